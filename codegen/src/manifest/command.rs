//! A command as its callers see it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Credential, Flag, Param, Route, Secrets, Surface, Task, is_default};
use crate::schema::{Extra, Field, Kind, Schema};
use crate::text::{Names, kebab};

/// One command: its words, arguments, effect and result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Command {
    /// Its words, such as `orders list`.
    pub name: String,
    /// Further words for it, each in place of its last.
    #[serde(skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// One line on what it does.
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    /// The rest of its documentation.
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    /// The most that it may do.
    pub effect: Effect,
    /// Whether it needs confirmation although it is not destructive.
    #[serde(skip_serializing_if = "is_default")]
    pub confirm: bool,
    /// Whether the server honours `Idempotency-Key`.
    #[serde(skip_serializing_if = "is_default")]
    pub idempotency: Option<Idempotency>,
    /// Its arguments.
    #[serde(skip_serializing_if = "is_default")]
    pub params: Vec<Param>,
    /// Whether it reads its arguments from stdin when it is given none.
    #[serde(skip_serializing_if = "is_default")]
    pub stdin_json: bool,
    /// The kind of its result.
    #[serde(skip_serializing_if = "is_default")]
    pub returns: Returns,
    /// The type of `data`; for a stream, of one record.
    #[serde(skip_serializing_if = "Schema::is_blank")]
    pub output: Schema,
    /// The fields of `data` that text for people shows, in order, as paths for `--pick`. If there
    /// are none, it shows those that fit.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
    /// What becomes of the secret fields in its result, if that has any.
    #[serde(skip_serializing_if = "is_default")]
    pub secrets: Option<Secrets>,
    /// Fields of its result that are secret although their type does not say so. Each is a name, or
    /// a dotted path, and counts at any depth.
    #[serde(skip_serializing_if = "is_default")]
    pub secret_fields: Vec<String>,
    /// The request that it sends, unless it is hand-written.
    #[serde(skip_serializing_if = "is_default")]
    pub route: Option<Route>,
    /// Its ID in the document that it was imported from.
    #[serde(skip_serializing_if = "is_default")]
    pub operation: Option<String>,
    /// Whether it was imported from a document that gives it no ID.
    #[serde(skip_serializing_if = "is_default")]
    pub imported: bool,
    /// The long task that it starts.
    #[serde(skip_serializing_if = "is_default")]
    pub task: Option<Task>,
    /// Sample arguments, as typed after its name.
    #[serde(skip_serializing_if = "is_default")]
    pub examples: Vec<String>,
    /// Why it is on its way out, or what to use in its place.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Option<String>,
    /// Whether it is sent without credentials.
    #[serde(skip_serializing_if = "is_default")]
    pub anonymous: bool,
    /// The credentials that it takes, if not the CLI's usual ones. It sends the first that the
    /// user has.
    #[serde(skip_serializing_if = "is_default")]
    pub credentials: Vec<Credential>,
    /// The OAuth scopes that it needs.
    #[serde(skip_serializing_if = "is_default")]
    pub scopes: Vec<String>,
    /// Whether it works on this machine and not on the API.
    #[serde(skip_serializing_if = "is_default")]
    pub local: bool,
    /// Whether its caller chooses the endpoint, as with `api`. A policy allows it only by name.
    #[serde(skip_serializing_if = "is_default")]
    pub any_endpoint: bool,
    /// Whether it is never listed or suggested.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Where it can be called. If empty, that is everywhere, or for a local command only on the
    /// command line. Ask [`Command::is_on`].
    #[serde(skip_serializing_if = "is_default")]
    pub surfaces: Vec<Surface>,
    /// Its usual words, if it is a built-in or an imported command that this CLI has renamed.
    #[serde(skip_serializing_if = "is_default")]
    pub renamed_from: Option<String>,
}

/// How much a command or a request may change, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// Changes nothing.
    Read,
    /// Creates or changes something.
    #[default]
    Write,
    /// Deletes something, or cannot be undone.
    Destructive,
}

/// Whether a command takes `--idempotency-key`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Idempotency {
    /// It may have one.
    Optional,
    /// It must have one.
    Required,
}

/// The kind of a command's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Returns {
    /// One JSON value.
    #[default]
    Json,
    /// A list that comes in pages.
    Pages,
    /// Records, as they arrive.
    Stream,
    /// Bytes for `--output-file`.
    File,
    /// Text that is printed without an envelope.
    Text,
}

impl Command {
    /// A hand-written write with these words and no arguments. Set its fields to say more.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Whether it refuses to run without `--yes`.
    pub fn needs_confirmation(&self) -> bool {
        self.confirm || self.effect == Effect::Destructive
    }

    /// Whether it comes from a document, which may be wrong about its API.
    pub fn is_imported(&self) -> bool {
        self.imported || self.operation.is_some()
    }

    /// The kind of its result for these arguments, one of which may switch it to a stream.
    pub fn returns_for(&self, args: &Map<String, Value>) -> Returns {
        let switch = self.route.as_ref().and_then(|route| route.stream_when.as_ref());
        let is_on = switch.and_then(|name| args.get(name)).is_some_and(|value| *value == true);
        if is_on { Returns::Stream } else { self.returns }
    }

    /// Whether it gives records as they arrive, always or for some arguments.
    pub fn may_stream(&self) -> bool {
        self.returns == Returns::Stream
            || self.route.as_ref().is_some_and(|route| route.stream_when.is_some())
    }

    /// Its words before this CLI renamed it, if it did.
    pub fn usual_name(&self) -> &str {
        self.renamed_from.as_ref().unwrap_or(&self.name)
    }

    /// The argument that takes records from stdin.
    pub fn piped_param(&self) -> Option<&Param> {
        self.params.iter().find(|param| param.piped)
    }

    /// The argument with this name.
    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    /// Its positional arguments in order, then its flags.
    pub fn ordered_params(&self) -> Vec<&Param> {
        let mut params: Vec<_> = self.params.iter().collect();
        params.sort_by_key(|param| param.position.unwrap_or(usize::MAX));
        params
    }

    /// The type of the JSON object that holds its arguments.
    pub fn input(&self) -> Schema {
        let fields = self.params.iter().map(|param| Field {
            name: param.name.clone(),
            required: param.must_be_given(),
            schema: Schema { default: param.shown_default().cloned(), ..param.schema.clone() },
        });
        let has_dropped_keys = self.route.as_ref().is_some_and(|it| !it.dropped_keys.is_empty());
        let is_open = self.sends_other_keys() || has_dropped_keys;
        let extra = if is_open { Extra::Unstated } else { Extra::Denied };
        Kind::Object { fields: fields.collect(), extra }.into()
    }

    /// Whether the keys of its input that name no argument are sent in the body. In a search or a
    /// deletion they are not, since a filter with a typo would be ignored, and so match everything.
    pub fn sends_other_keys(&self) -> bool {
        self.effect == Effect::Write && self.route.as_ref().is_some_and(|route| route.open_body)
    }

    /// Every schema in it.
    pub fn schemas(&self) -> impl Iterator<Item = &Schema> {
        let result = self.task.as_ref().map(|task| &task.output);
        self.params.iter().map(|param| &param.schema).chain([&self.output]).chain(result)
    }

    /// Every schema in it, for changing.
    pub fn schemas_mut(&mut self) -> impl Iterator<Item = &mut Schema> {
        let result = self.task.as_mut().map(|task| &mut task.output);
        self.params
            .iter_mut()
            .map(|param| &mut param.schema)
            .chain([&mut self.output])
            .chain(result)
    }

    /// Gives each argument a flag that no other argument has, and that is not [reserved](Flag::is_reserved).
    pub fn assign_flags(&mut self) {
        let mut flags = Names::default();
        for param in &mut self.params {
            let flag = kebab(if param.flag.is_empty() { &param.name } else { &param.flag });
            let prefix = if Flag::reserved(&flag).is_some() { "param-" } else { "" };
            param.flag = flags.claim(&format!("{prefix}{flag}"), "-");
        }
    }
}

impl Effect {
    /// `read`, `write` or `destructive`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Destructive => "destructive",
        }
    }
}
