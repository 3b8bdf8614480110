//! What a `#[command]` struct can say of an imported command's body, and what it cannot.

use crate::manifest::{BodyKind, Command, Location, Param, Route};
use crate::schema::Types;

/// Why a struct would send other requests than the command does, to continue "as …".
pub(super) fn obstacle(command: &Command, route: &Route, types: &Types) -> Option<&'static str> {
    let any = |test: &dyn Fn(&Param) -> bool| command.params.iter().any(test);
    let has_file = any(&|it| it.takes_files(types));
    let takes_files = matches!(route.body, BodyKind::Multipart | BodyKind::Raw);
    if !route.content_types.is_empty() || (has_file && !takes_files) || any(&|it| it.or_url) {
        return Some("its media type depends on what it is given");
    }
    let has = |location| any(&|it| it.location == Some(location));
    if has(Location::Body) && has(Location::WholeBody) {
        return Some("its body can be given both whole and by its fields");
    }
    if !route.fixed.is_empty() || any(&|it| it.allow_reserved && !it.slashes) {
        return Some("it has a fixed value, or a query value that is not escaped");
    }
    None
}

/// The options of `#[arg]` that are about the body.
pub(super) fn arg_options(param: &Param, route: &Route) -> Vec<String> {
    let mut options: Vec<_> =
        param.content_types.iter().map(|name| format!("content_type = {name:?}")).collect();
    if route.body_required && param.location == Some(Location::WholeBody) {
        options.push("default = json!({})".to_owned());
    }
    options
}
