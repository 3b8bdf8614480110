//! Mistakes in a route, and in how fields bind to it.

use syn::{Ident, LitStr};

use super::{at_most_one, pointers};
use crate::attr::{Entries, Errors};
use crate::field::{Field, LOCATIONS};
use crate::options::{METHODS, Options, PAGING_STYLES};

const ROUTE_OPTIONS: &[&str] =
    &["header", "body", "data", "output", "paginate", "stream", "download"];
const ROUTE_ARGS: &[&str] =
    &["query", "header", "body", "whole_body", "slashes", "style", "explode"];

pub(super) fn check(options: &Options, fields: &[Field], errors: &mut Errors) {
    let entries = &options.0;
    let Some((method, path)) = options.route() else {
        let on_fields = fields.iter().flat_map(|field| field.arg.keys_among(ROUTE_ARGS));
        for key in entries.keys_among(ROUTE_OPTIONS).chain(on_fields) {
            errors.add(key, format!("`{key}` needs a route, such as `get = \"/orders\"`"));
        }
        return;
    };
    at_most_one(entries, METHODS, errors);
    at_most_one(entries, &["paginate", "stream", "download", "task"], errors);
    if entries.has("download") {
        for key in entries.keys_among(&["data", "output", "text"]) {
            errors.add(key, format!("a download has no JSON for `{key}` to work on"));
        }
    }
    pointers(entries, &["data"], errors);
    for header in entries.texts("header").filter(|header| !header.value().contains(": ")) {
        errors.add(header, "expected a header such as \"Api-Version: 2\"");
    }
    if let (Some(key), Some(paging)) = (entries.key("paginate"), entries.nested("paginate")) {
        paginate(key, paging, errors);
    }
    if is_well_formed(path, errors) {
        placeholders(options, path, fields, errors);
    }
    body(method, options, fields, errors);
}

fn is_well_formed(path: &LitStr, errors: &mut Errors) -> bool {
    let text = path.value();
    let braces: String = text.matches(['{', '}']).collect();
    let problem = if !text.starts_with('/') {
        "a path starts with `/`; the host belongs in `base_url`"
    } else if braces != "{}".repeat(braces.len() / 2) || text.contains("{}") {
        "each placeholder is a name between `{` and `}`"
    } else if text.contains(['#', ' '])
        || text.split_once('?').is_some_and(|(_, q)| q.contains('{'))
    {
        "a path holds no spaces, fragment or query placeholders; other fields go to the query"
    } else {
        return true;
    };
    errors.add(path, problem);
    false
}

fn placeholders(options: &Options, path: &LitStr, fields: &[Field], errors: &mut Errors) {
    let names = options.placeholders();
    // These bring keys that only their types know.
    let has_hidden_keys = fields.iter().any(|field| field.is_flattened || field.arg.has("piped"));
    for name in &names {
        if !has_hidden_keys && !fields.iter().any(|field| field.answers_to(name)) {
            errors.add(path, format!("no field fills `{{{name}}}`"));
        }
    }
    for field in fields {
        if !names.iter().any(|name| field.answers_to(name)) {
            if let Some(key) = field.arg.key("slashes") {
                errors.add(key, "`slashes` is for a field that fills a placeholder");
            }
        } else if let Some(key) = field.arg.keys_among(LOCATIONS).next() {
            errors.add(key, format!("`{}` already goes in the path", field.ident));
        } else if field.is("Option") && !field.arg.has("default") {
            errors.add(&field.ident, "a field in the path cannot be optional");
        }
    }
}

fn paginate(key: &Ident, paging: &Entries, errors: &mut Errors) {
    if paging.keys_among(PAGING_STYLES).next().is_none() {
        return errors.add(key, format!("`paginate` needs one of: {}", PAGING_STYLES.join(", ")));
    }
    at_most_one(paging, PAGING_STYLES, errors);
    if let Some(cursor) = paging.key("cursor").filter(|_| !paging.has("next")) {
        errors.add(cursor, "`cursor` needs `next`, a pointer to the next cursor in the response");
    }
    for (option, style) in [("next", "cursor"), ("first", "page"), ("id", "after")] {
        if let Some(key) = paging.key(option).filter(|_| !paging.has(style)) {
            errors.add(key, format!("`{option}` goes with `{style}`"));
        }
    }
    pointers(paging, &["next", "next_url", "id", "has_more", "total"], errors);
}

fn body(method: &Ident, options: &Options, fields: &[Field], errors: &mut Errors) {
    let names = options.placeholders();
    let has_body_by_default = ["post", "put", "patch"].iter().any(|name| method == name);
    let is_in_body = |field: &&Field| match field.arg.keys_among(LOCATIONS).next() {
        Some(key) => key == "body" || key == "whole_body",
        None => has_body_by_default && !names.iter().any(|name| field.answers_to(name)),
    };
    let whole = fields.iter().find(|field| field.arg.has("whole_body"));
    let kind = options.0.string("body").unwrap_or_default();
    if let Some(whole) = whole {
        for other in fields.iter().filter(is_in_body).filter(|it| it.ident != whole.ident) {
            let message = format!("`{}` is the whole body; add `#[arg(query)]` here", whole.ident);
            errors.add(&other.ident, message);
        }
    } else if let Some(raw) = options.0.text("body").filter(|_| kind == "raw") {
        errors.add(raw, "a raw body needs a field with `#[arg(whole_body)]`");
    }
    for field in fields.iter().filter(|field| field.element_type().as_deref() == Some("Upload")) {
        if kind != "multipart" && kind != "raw" {
            errors.add(&field.ident, "an upload needs `body = \"multipart\"` or `body = \"raw\"`");
        }
    }
}
