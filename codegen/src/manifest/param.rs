//! An argument, and where a route puts it.

use heck::ToShoutySnakeCase;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Completion, is_default};
use crate::schema::{Kind, Schema, Types};

/// One argument of a command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Param {
    /// Its key in `--input`, the SDKs and MCP.
    pub name: String,
    /// Its long flag, without the dashes.
    pub flag: String,
    /// Its name in the request, where that differs from `name`.
    #[serde(skip_serializing_if = "is_default")]
    pub wire: Option<String>,
    /// Whether `wire` is a JSON pointer into the body; see [`Param::in_body_at`].
    #[serde(skip_serializing_if = "is_default")]
    pub nested: bool,
    /// The part of the request that carries it. Hand-written commands have none.
    #[serde(rename = "in", skip_serializing_if = "is_default")]
    pub location: Option<Location>,
    /// Its place among the positional arguments.
    #[serde(skip_serializing_if = "is_default")]
    pub position: Option<usize>,
    /// Whether it must have a value; see also [`Param::must_be_given`].
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    /// Its type and documentation.
    pub schema: Schema,
    /// What is used, and sent, when the caller leaves it out.
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<Value>,
    /// The setting that fills it when the caller leaves it out. That wins over `default`.
    #[serde(skip_serializing_if = "is_default")]
    pub setting: Option<String>,
    /// The arguments that cannot be given with it, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub conflicts_with: Vec<String>,
    /// The arguments that must all be given with it.
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Vec<String>,
    /// The arguments of which one must be given if it is not.
    #[serde(skip_serializing_if = "is_default")]
    pub required_unless: Vec<String>,
    /// Where a shell finds values to offer for it.
    #[serde(skip_serializing_if = "is_default")]
    pub complete: Option<Completion>,
    /// Its one-letter flag.
    #[serde(skip_serializing_if = "is_default")]
    pub short: Option<char>,
    /// Further long flags.
    #[serde(skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// Why it is on its way out, or what to use in its place.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Option<String>,
    /// Whether its value is kept out of errors, previews and logs.
    #[serde(skip_serializing_if = "is_default")]
    pub sensitive: bool,
    /// Whether it is a list of records that may come from stdin.
    #[serde(skip_serializing_if = "is_default")]
    pub piped: bool,
    /// Whether a path value may hold slashes.
    #[serde(skip_serializing_if = "is_default")]
    pub slashes: bool,
    /// OpenAPI's `allowReserved`: punctuation is escaped only where it would end the value.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_reserved: bool,
    /// Whether a URL may stand in place of a file. It is sent as text.
    #[serde(skip_serializing_if = "is_default")]
    pub or_url: bool,
    /// Whether its `null` in a whole record only says that there is no file, and so is not sent.
    #[serde(skip_serializing_if = "is_default")]
    pub omit_null: bool,
    /// The media types that it may have as a part of a multipart body.
    #[serde(skip_serializing_if = "is_default")]
    pub content_types: Vec<String>,
    /// How a list or an object is written.
    #[serde(skip_serializing_if = "is_default")]
    pub style: Option<Style>,
    /// OpenAPI's `explode`, which by default is true for [`Style::Form`] and [`Style::Cookie`].
    #[serde(skip_serializing_if = "is_default")]
    pub explode: Option<bool>,
}

/// A part of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Location {
    /// A placeholder in the path.
    Path,
    /// The query string.
    Query,
    /// A header.
    Header,
    /// A cookie.
    Cookie,
    /// One field of the body.
    Body,
    /// All of the body.
    WholeBody,
}

/// How a value is written into a URL, header or form. The names are OpenAPI's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Style {
    /// `id=1&id=2`, or `id=1,2` unexploded.
    Form,
    /// `1,2`.
    Simple,
    /// `.1,2`, or `.1.2` exploded.
    Label,
    /// `;id=1,2`, or `;id=1;id=2` exploded.
    Matrix,
    /// `id=1%202`.
    SpaceDelimited,
    /// `id=1%7C2`.
    PipeDelimited,
    /// `id=1%092`.
    TabDelimited,
    /// `filter[state]=open`, to any depth.
    DeepObject,
    /// JSON text.
    Json,
    /// `id=1; id=2`, with nothing escaped.
    Cookie,
}

impl Param {
    /// An optional argument of any type. [`Command::assign_flags`](super::Command::assign_flags)
    /// gives it its flag.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sends it in this part of the request.
    #[must_use]
    pub fn located(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    /// Its name in the request.
    pub fn wire_name(&self) -> &str {
        self.wire.as_deref().unwrap_or(&self.name)
    }

    /// Whether its value is the path of a file to upload, or a list of those.
    pub fn takes_files(&self, types: &Types) -> bool {
        types.resolve(types.items(&self.schema).unwrap_or(&self.schema)).kind == Kind::File
    }

    /// Whether it goes in the query, a header or a cookie, none of which can hold a `null`.
    pub fn is_sent_as_text(&self) -> bool {
        matches!(self.location, Some(Location::Query | Location::Header | Location::Cookie))
    }

    /// The default to show: the one that is sent, or else the one that the server describes.
    pub fn shown_default(&self) -> Option<&Value> {
        self.default.as_ref().or(self.schema.default.as_ref())
    }

    /// How a command line names it: `--limit`, or `ID` for a positional.
    pub fn spelling(&self) -> String {
        match self.position {
            Some(_) => self.flag.to_shouty_snake_case(),
            None => format!("--{}", self.flag),
        }
    }
}
