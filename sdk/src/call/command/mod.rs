//! What a command is: the traits behind `#[command]`, and the list that registers it.

mod aliases;
mod binding;
mod definition;
mod draft;
pub(crate) mod field_types;
mod formatter;
mod group;
mod list;
mod loaded;
mod params;
mod registry;
mod task_rule;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use aliases::Alias;
pub(crate) use definition::Action;
pub use definition::{Definition, Schemas};
pub use draft::Draft;
pub(crate) use draft::through;
pub use formatter::Formatter;
pub use group::{ArgGroup, Claims, Declared};
pub use list::Commands;
pub(crate) use list::Found;
pub(crate) use loaded::{Loaded, Role};
pub use params::Arg;
pub(crate) use registry::{ReadCatalog, Registry};
pub use task_rule::TaskRule;

use crate::base::{Json, Result};
use crate::call::{Context, Output};
use crate::manifest::{Effect, Surface};
use crate::schema::Schema;

/// A command's arguments, by name.
pub type Args = serde_json::Map<String, Value>;

/// A struct marked [`#[command]`](macro@crate::command). Only that macro implements this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a command",
    label = "add `#[command]` to this type"
)]
pub trait Command {
    #[doc(hidden)]
    const NAME: &'static str;
    #[doc(hidden)]
    const DOCS: &'static str;
    #[doc(hidden)]
    const ALIASES: &'static [&'static str];
    #[doc(hidden)]
    const HIDDEN: bool;
    #[doc(hidden)]
    const SURFACES: &'static [Surface];
    #[doc(hidden)]
    fn define(schemas: &mut Schemas) -> Definition;
}

/// Marks the commands that may implement [`Run`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot implement `Run`",
    label = "only a `#[command]` without a route can",
    note = "a route is exported to SDKs and specs, so it must be what runs"
)]
pub trait HandWritten {}

/// What a route's payload can be mapped through. It turns three unmet bounds into one error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a model",
    label = "add `#[model]` to this type, or to the one inside it"
)]
pub trait Model {
    fn schema(schemas: &mut Schemas) -> Schema;
    fn map(payload: &Json) -> Result<Json>;
    fn map_list(payload: &Json) -> Result<Json>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + JsonSchema> Model for T {
    fn schema(schemas: &mut Schemas) -> Schema {
        schemas.output::<T>()
    }

    fn map(payload: &Json) -> Result<Json> {
        through::<T>(payload)
    }

    fn map_list(payload: &Json) -> Result<Json> {
        payload.through_items::<T>()
    }
}

/// The handler of a command that has no route.
///
/// ```
/// use agent_cli_sdk::prelude::*;
///
/// /// Greet someone.
/// #[command(effect = "read")]
/// struct Greet {
///     /// Who to greet.
///     name: String,
/// }
///
/// impl Run for Greet {
///     type Output = String;
///
///     async fn run(self, _: &Context) -> Result<String> {
///         Ok(format!("Hello, {}!", self.name))
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has neither a route nor a handler",
    label = "add a route, such as `get = \"/orders\"`, or implement `Run`"
)]
pub trait Run: HandWritten + Sized + Send {
    /// What it returns: a model, or another [`Output`].
    type Output: Output;

    #[doc(hidden)]
    const ANY_ENDPOINT: bool = false;

    /// Does the work. The arguments have been validated, and the caller has confirmed if need be.
    fn run(self, cx: &Context) -> impl Future<Output = Result<Self::Output>> + Send;

    /// Says what `run` would do. `--dry-run` calls this instead, lets it only read, and shows the
    /// result as `data.preview`.
    fn preview(self, cx: &Context) -> impl Future<Output = Result<Value>> + Send {
        let _ = cx;
        async { Ok(Value::Null) }
    }

    /// Narrows the declared effect for these arguments. A call that only reads needs no `--yes`.
    fn effect(&self) -> Effect {
        Effect::Destructive
    }
}

/// Lists [`#[command]`](macro@crate::command) types as [`Commands`].
#[macro_export]
macro_rules! commands {
    ($($command:ty),* $(,)?) => {
        $crate::Commands::default()$(.with::<$command>())*
    };
}
