//! The options of `#[command(…)]`.

use proc_macro2::TokenStream;
use syn::{Ident, LitStr};

use crate::attr::{Entries, Errors, Shape, Table};

pub(crate) const METHODS: &[&str] = &["get", "head", "post", "put", "patch", "delete"];
pub(crate) const PAGING_STYLES: &[&str] =
    &["cursor", "link", "next_url", "page", "offset", "after"];

const COMMAND: Table = &[
    ("name", Shape::Text),
    ("get", Shape::Text),
    ("head", Shape::Text),
    ("post", Shape::Text),
    ("put", Shape::Text),
    ("patch", Shape::Text),
    ("delete", Shape::Text),
    ("header", Shape::Repeated(&Shape::Text)),
    ("body", Shape::Choice(&["json", "form", "multipart", "raw"])),
    ("data", Shape::Text),
    ("output", Shape::Type),
    ("paginate", Shape::Nested(PAGINATE)),
    ("stream", Shape::Switch),
    ("download", Shape::Switch),
    ("task", Shape::Nested(TASK)),
    ("effect", Shape::Choice(&["read", "write", "destructive"])),
    ("confirm", Shape::Switch),
    ("idempotency", Shape::Choice(&["optional", "required"])),
    ("input", Shape::Choice(&["json"])),
    ("text", Shape::Expr),
    ("example", Shape::Repeated(&Shape::Text)),
    ("deprecated", Shape::Text),
    ("anonymous", Shape::Switch),
    ("scopes", Shape::Text),
    ("local", Shape::Switch),
];

const PAGINATE: Table = &[
    ("cursor", Shape::Text),
    ("next", Shape::Text),
    ("link", Shape::Switch),
    ("next_url", Shape::Text),
    ("page", Shape::Text),
    ("first", Shape::Expr),
    ("offset", Shape::Text),
    ("after", Shape::Text),
    ("id", Shape::Text),
    ("has_more", Shape::Text),
    ("total", Shape::Text),
];

const TASK: Table = &[
    ("id", Shape::Text),
    ("poll", Shape::Text),
    ("status", Shape::Text),
    ("done", Shape::Repeated(&Shape::Text)),
    ("failed", Shape::Repeated(&Shape::Text)),
    ("result", Shape::Text),
    ("output", Shape::Type),
];

pub(crate) struct Options(pub(crate) Entries);

impl Options {
    pub(crate) fn parse(tokens: TokenStream, errors: &mut Errors) -> Self {
        let mut entries = Entries::default();
        errors.keep(entries.read(tokens, COMMAND));
        Self(entries)
    }

    /// The method and the path, unless the command is hand-written.
    pub(crate) fn route(&self) -> Option<(&Ident, &LitStr)> {
        let method = self.0.keys_among(METHODS).next()?;
        Some((method, self.0.text(&method.to_string())?))
    }

    /// The names in braces in the route's path.
    pub(crate) fn placeholders(&self) -> Vec<String> {
        let path = self.route().map(|(_, path)| path.value()).unwrap_or_default();
        let names = path.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
        names.map(|(name, _)| name.to_owned()).collect()
    }
}
