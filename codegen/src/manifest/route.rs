//! The request that a command sends, as data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Effect, ErrorRule, Location, Param, is_default};
use crate::media::{Media, MediaType};

/// Which endpoint a command calls, and where the payload is in its response.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Route {
    /// The HTTP method.
    pub method: Method,
    /// The path under the base URL, with `{placeholders}`.
    pub path: String,
    /// An address to use in place of the base URL. One that starts with `./` is below the base URL,
    /// and one that starts with `/` is on its origin.
    #[serde(skip_serializing_if = "is_default")]
    pub server: Option<String>,
    /// Headers that every request has, such as `accept` or a special `content-type`.
    #[serde(skip_serializing_if = "is_default")]
    pub headers: BTreeMap<String, String>,
    /// How the body is encoded.
    #[serde(skip_serializing_if = "is_default")]
    pub body: BodyKind,
    /// Further media types for the body. One is used if it fits the file or the value.
    #[serde(skip_serializing_if = "is_default")]
    pub content_types: Vec<String>,
    /// Whether `{}` is sent when no argument gives a body.
    #[serde(skip_serializing_if = "is_default")]
    pub body_required: bool,
    /// Whether a write sends the keys of its input that name no argument, as fields of the body.
    #[serde(skip_serializing_if = "is_default")]
    pub open_body: bool,
    /// Keys of the input that are accepted and not sent, such as those that only the server sets.
    #[serde(skip_serializing_if = "is_default")]
    pub dropped_keys: Vec<String>,
    /// Parameters that are no arguments: each is always sent with its `default`.
    #[serde(skip_serializing_if = "is_default")]
    pub fixed: Vec<Param>,
    /// A JSON pointer to the payload; empty for the whole response.
    #[serde(skip_serializing_if = "is_default")]
    pub data: String,
    /// Keys of `meta`, each with a JSON pointer to its value in the response.
    #[serde(skip_serializing_if = "is_default")]
    pub meta: BTreeMap<String, String>,
    /// How to ask for the next page.
    #[serde(skip_serializing_if = "is_default")]
    pub paging: Option<Paging>,
    /// How the payload is reshaped, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    /// Other media types that the response can have. The extension of `--output-file` picks one.
    #[serde(skip_serializing_if = "is_default")]
    pub also_accepts: Vec<String>,
    /// The boolean argument that turns the response into a stream of records.
    #[serde(skip_serializing_if = "is_default")]
    pub stream_when: Option<String>,
    /// The 3xx statuses that are its answer, and so are not followed.
    #[serde(skip_serializing_if = "is_default")]
    pub success: Vec<u16>,
    /// What marks an error in the body of a successful response.
    #[serde(skip_serializing_if = "is_default")]
    pub error_rules: Vec<ErrorRule>,
}

/// One change to a payload. On a list, `Select` and `Rename` apply to each item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    /// Keeps what is at this path of keys and indices, in which `*` is every item.
    Extract(Vec<String>),
    /// Keeps these keys.
    Select(Vec<String>),
    /// Renames keys.
    Rename(BTreeMap<String, String>),
}

/// An HTTP method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[expect(missing_docs, reason = "the names are HTTP's")]
#[non_exhaustive]
pub enum Method {
    #[default]
    Get,
    Head,
    Options,
    Trace,
    Query,
    Post,
    Put,
    Patch,
    Delete,
}

/// The encoding of a request body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BodyKind {
    /// `application/json`.
    #[default]
    Json,
    /// `application/x-www-form-urlencoded`, with nested keys in brackets.
    Form,
    /// `multipart/form-data`.
    Multipart,
    /// One file or string, as it is.
    Raw,
}

/// How an endpoint pages its list.
///
/// ```
/// use agent_cli_codegen::manifest::Paging;
///
/// let by_cursor = Paging::cursor("cursor", "/next_cursor");
/// let in_a_body = Paging::cursor("/pagination/after", "/pages/next/after");
/// let by_last_id = Paging::after("starting_after").has_more("/has_more");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paging {
    /// What names the next page.
    #[serde(flatten)]
    pub style: PagingStyle,
    /// A JSON pointer to a boolean that is false on the last page.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_more: Option<String>,
    /// A pointer to the number of items in all pages.
    #[serde(default, skip_serializing_if = "is_default")]
    pub total: Option<String>,
    /// Whether that number may count less, such as one page, so that reaching it ends nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub total_is_hint: bool,
    /// A pointer to the number of pages, where those are numbered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub page_count: Option<String>,
    /// Whether a next page's URL is fetched with a GET and no body, whatever the route's method.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then_get: bool,
    /// Pointers to what a page holds beside its items, which goes into `meta.beside`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub beside: Vec<String>,
}

/// What names the next page. Each `param` is sent with the route's other fields. One that is nested
/// in a field is named by a JSON pointer, as in `/pagination/cursor`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "snake_case")]
#[non_exhaustive]
pub enum PagingStyle {
    /// A token from the previous response.
    Cursor {
        /// The parameter that takes it.
        param: String,
        /// A pointer to it.
        next: String,
    },
    /// A token from a header of the previous response.
    HeaderCursor {
        /// The parameter that takes it.
        param: String,
        /// The header's name.
        header: String,
    },
    /// The `Link` header's `next` relation.
    Link,
    /// A URL in the previous response.
    NextUrl {
        /// A pointer to it.
        next: String,
    },
    /// A page number.
    Page {
        /// The parameter that takes it.
        param: String,
        /// The number of the first page.
        #[serde(default = "first_page")]
        first: u64,
    },
    /// The count of items to skip.
    Offset {
        /// The parameter that takes it.
        param: String,
        /// The offset of the first item.
        #[serde(default, skip_serializing_if = "is_default")]
        first: u64,
    },
    /// The ID of the last item seen.
    After {
        /// The parameter that takes it.
        param: String,
        /// A pointer to the ID within an item.
        #[serde(default = "usual_id")]
        id: String,
    },
}

fn first_page() -> u64 {
    1
}

fn usual_id() -> String {
    "/id".to_owned()
}

impl Route {
    /// A route that sends JSON, and whose payload is the whole response.
    pub fn new(method: Method, path: impl Into<String>) -> Self {
        Self { method, path: path.into(), ..Self::default() }
    }

    /// The method and the path, as in `GET /orders/{id}`.
    pub fn endpoint(&self) -> String {
        format!("{} {}", self.method.as_str(), self.path)
    }
}

impl BodyKind {
    /// The encoding of a body that has this media type.
    pub fn of(media: &MediaType) -> Self {
        match media.kind() {
            Media::Form => Self::Form,
            Media::Multipart => Self::Multipart,
            Media::Json | Media::JsonLines if media.is_standard_json() => Self::Json,
            _ => Self::Raw,
        }
    }
}

impl Method {
    /// The name on the wire.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Head => "HEAD",
            Self::Options => "OPTIONS",
            Self::Trace => "TRACE",
            Self::Query => "QUERY",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }

    /// What a request with this method is taken to do.
    pub fn effect(self) -> Effect {
        match self {
            Self::Get | Self::Head | Self::Options | Self::Trace | Self::Query => Effect::Read,
            Self::Post | Self::Put | Self::Patch => Effect::Write,
            Self::Delete => Effect::Destructive,
        }
    }

    /// Whether it changes what exists, so that a `null` differs from an absent field.
    pub fn updates(self) -> bool {
        matches!(self, Self::Put | Self::Patch)
    }

    /// Where a field goes unless it says otherwise.
    pub fn default_location(self) -> Location {
        match self {
            Self::Post | Self::Put | Self::Patch | Self::Query => Location::Body,
            _ => Location::Query,
        }
    }
}

impl Paging {
    /// Sends the value at the JSON pointer `next` as `param`.
    pub fn cursor(param: impl Into<String>, next: impl Into<String>) -> Self {
        PagingStyle::Cursor { param: param.into(), next: next.into() }.into()
    }

    /// Sends the value of the response's `header` as `param`.
    pub fn header_cursor(param: impl Into<String>, header: impl Into<String>) -> Self {
        PagingStyle::HeaderCursor { param: param.into(), header: header.into() }.into()
    }

    /// Follows the `Link` header.
    pub fn link() -> Self {
        PagingStyle::Link.into()
    }

    /// Follows the URL at the JSON pointer `next`.
    pub fn next_url(next: impl Into<String>) -> Self {
        PagingStyle::NextUrl { next: next.into() }.into()
    }

    /// Counts pages from 1 in `param`.
    pub fn page(param: impl Into<String>) -> Self {
        PagingStyle::Page { param: param.into(), first: first_page() }.into()
    }

    /// Sends the count of items seen as `param`.
    pub fn offset(param: impl Into<String>) -> Self {
        PagingStyle::Offset { param: param.into(), first: 0 }.into()
    }

    /// Sends the last item's `id` as `param`.
    pub fn after(param: impl Into<String>) -> Self {
        PagingStyle::After { param: param.into(), id: usual_id() }.into()
    }

    /// With [`Paging::page`] or [`Paging::offset`], counts from `number`.
    pub fn first(mut self, number: u64) -> Self {
        if let PagingStyle::Page { first, .. } | PagingStyle::Offset { first, .. } = &mut self.style
        {
            *first = number;
        }
        self
    }

    /// Stops when the boolean at this JSON pointer is false.
    pub fn has_more(self, pointer: impl Into<String>) -> Self {
        Self { has_more: Some(pointer.into()), ..self }
    }

    /// Stops after as many items as the number at this JSON pointer.
    pub fn total(self, pointer: impl Into<String>) -> Self {
        Self { total: Some(pointer.into()), ..self }
    }

    /// Goes on past the [`Paging::total`], which then only shows that a list has ended short.
    pub fn total_is_hint(self) -> Self {
        Self { total_is_hint: true, ..self }
    }

    /// With [`Paging::page`], stops after as many pages as the number at this JSON pointer.
    pub fn page_count(self, pointer: impl Into<String>) -> Self {
        Self { page_count: Some(pointer.into()), ..self }
    }

    /// Fetches each next URL with a GET and no body, although the first request is a POST.
    pub fn then_get(self) -> Self {
        Self { then_get: true, ..self }
    }

    /// Keeps what each page has at this JSON pointer, in `meta.beside`.
    pub fn beside(mut self, pointer: impl Into<String>) -> Self {
        self.beside.push(pointer.into());
        self
    }

    /// The parameter that carries the position, unless whole URLs do.
    pub fn param(&self) -> Option<&str> {
        match &self.style {
            PagingStyle::Cursor { param, .. }
            | PagingStyle::HeaderCursor { param, .. }
            | PagingStyle::Page { param, .. }
            | PagingStyle::Offset { param, .. }
            | PagingStyle::After { param, .. } => Some(param),
            PagingStyle::Link | PagingStyle::NextUrl { .. } => None,
        }
    }
}

impl From<PagingStyle> for Paging {
    fn from(style: PagingStyle) -> Self {
        Self {
            style,
            total_is_hint: false,
            has_more: None,
            total: None,
            page_count: None,
            then_get: false,
            beside: Vec::new(),
        }
    }
}
