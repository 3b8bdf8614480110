//! Mistakes in a route, and in how fields bind to it.

use syn::LitStr;

use super::{at_most_one, check_pointers};
use crate::errors::Errors;
use crate::field::Field;
use crate::options::{
    BodyKind, CommandOptions, Endpoint, Key, Location, Method, PagingOptions, PagingStyle,
    in_written_order,
};
use crate::path_template::has_paired_braces;

pub(super) fn check(options: &CommandOptions, fields: &[Field], errors: &mut Errors) {
    let Some(endpoint) = options.endpoint.value() else {
        return refuse_route_options(options, fields, errors);
    };
    at_most_one(options.endpoint.keys(), errors);
    let kinds_of_reply =
        [options.paginate.key(), options.stream.key(), options.download.key(), options.task.key()];
    at_most_one(in_written_order(kinds_of_reply), errors);
    if options.download.is_set() {
        let shown = [options.text.key(), options.render.key(), options.columns.key()];
        for key in
            in_written_order([options.data.key(), options.output.key()].into_iter().chain(shown))
        {
            errors.add(key, format!("a download has no JSON for `{key}` to work on"));
        }
    }
    check_pointers(&[options.data.value()], errors);
    for header in options.headers.values().filter(|header| !header.value().contains(": ")) {
        errors.add(header, "expected a header such as \"Api-Version: 2\"");
    }
    if let Some((key, paging)) = options.paginate.entry() {
        check_paging(key, paging, errors);
    }
    match path_problem(&endpoint.path) {
        Some(problem) => errors.add(&endpoint.path, problem),
        None => check_placeholders(endpoint, fields, errors),
    }
    check_body(options, endpoint, fields, errors);
}

/// Reports the options that mean nothing on a hand-written command.
fn refuse_route_options(options: &CommandOptions, fields: &[Field], errors: &mut Errors) {
    let others = [
        options.body.key(),
        options.data.key(),
        options.output.key(),
        options.paginate.key(),
        options.stream.key(),
        options.download.key(),
    ];
    let mut keys = in_written_order(options.headers.keys().map(Some).chain(others));
    for Field { arg, .. } in fields {
        let others =
            [arg.slashes.key(), arg.style.key(), arg.explode.key(), arg.content_types.key()];
        keys.extend(in_written_order(arg.placement.keys().map(Some).chain(others)));
    }
    for key in keys {
        errors.add(key, format!("`{key}` needs a route, such as `get = \"/orders\"`"));
    }
}

fn path_problem(path: &LitStr) -> Option<&'static str> {
    let path = path.value();
    let (_, query) = path.split_once('?').unwrap_or_default();
    if !path.starts_with('/') {
        Some("a path starts with `/`; the host belongs in `base_url`")
    } else if !has_paired_braces(&path) {
        Some("each placeholder is a name between `{` and `}`")
    } else if path.contains(['#', ' ']) || query.contains('{') {
        Some("a path holds no spaces, fragment or query placeholders; other fields go to the query")
    } else {
        None
    }
}

fn check_placeholders(endpoint: &Endpoint, fields: &[Field], errors: &mut Errors) {
    let names = endpoint.placeholders();
    // A flattened or piped field has keys of its own, which a macro cannot see.
    let has_hidden_keys = fields.iter().any(|field| field.is_flattened || field.arg.piped.is_set());
    for name in &names {
        if !has_hidden_keys && !fields.iter().any(|field| field.fills(name)) {
            errors.add(&endpoint.path, format!("no field fills `{{{name}}}`"));
        }
    }
    for field in fields {
        if !names.iter().any(|name| field.fills(name)) {
            if let Some(key) = field.arg.slashes.key() {
                errors.add(key, "`slashes` is for a field that fills a placeholder");
            }
        } else if let Some(key) = field.arg.placement.key() {
            errors.add(key, format!("`{}` already goes in the path", field.ident));
        } else if field.is("Option") && !field.arg.default.is_set() {
            errors.add(&field.ident, "a field in the path cannot be optional");
        }
    }
}

fn check_paging(key: &Key, paging: &PagingOptions, errors: &mut Errors) {
    let Some((style_key, style)) = paging.style.entry() else {
        return errors
            .add(key, "`paginate` needs one of: cursor, link, next_url, page, offset, after");
    };
    at_most_one(paging.style.keys(), errors);
    let sources = in_written_order([paging.next.key(), paging.next_header.key()]);
    at_most_one(sources.iter().copied(), errors);
    if matches!(style, PagingStyle::Cursor(_)) && sources.is_empty() {
        errors
            .add(style_key, "`cursor` needs `next`, a pointer to the next cursor in the response");
    }
    let styles = || paging.style.values();
    if let Some(key) = sources.first()
        && !styles().any(|style| matches!(style, PagingStyle::Cursor(_)))
    {
        errors.add(key, format!("`{key}` goes with `cursor`"));
    }
    if let Some(key) = paging.then_get.key()
        && !styles().any(|style| matches!(style, PagingStyle::NextUrl(_) | PagingStyle::Link))
    {
        errors.add(key, "`then_get` goes with `next_url` or `link`");
    }
    check_pointers(&paging.beside.values().map(Some).collect::<Vec<_>>(), errors);
    if let Some(key) = paging.first.key()
        && !styles().any(|style| matches!(style, PagingStyle::Page(_) | PagingStyle::Offset(_)))
    {
        errors.add(key, "`first` goes with `page` or `offset`");
    }
    if let Some(key) = paging.total_is_hint.key()
        && !paging.total.is_set()
    {
        errors.add(key, "`total_is_hint` goes with `total`");
    }
    if let Some(key) = paging.page_count.key()
        && !styles().any(|style| matches!(style, PagingStyle::Page(_)))
    {
        errors.add(key, "`page_count` goes with `page`");
    }
    if let Some(key) = paging.id.key()
        && !styles().any(|style| matches!(style, PagingStyle::After(_)))
    {
        errors.add(key, "`id` goes with `after`");
    }
    let next_url = if let PagingStyle::NextUrl(pointer) = style { Some(pointer) } else { None };
    let PagingOptions { next, id, has_more, total, page_count, .. } = paging;
    check_pointers(
        &[next.value(), next_url, id.value(), has_more.value(), total.value(), page_count.value()],
        errors,
    );
}

fn check_body(
    options: &CommandOptions,
    endpoint: &Endpoint,
    fields: &[Field],
    errors: &mut Errors,
) {
    let names = endpoint.placeholders();
    let has_body_by_default = matches!(endpoint.method, Method::Post | Method::Put | Method::Patch);
    let is_in_body = |field: &&Field| match field.arg.location() {
        Some(location) => matches!(location, Location::Body | Location::WholeBody),
        // Beside a whole body, its fields go to the query.
        None if field.is_flattened => false,
        None => has_body_by_default && !names.iter().any(|name| field.fills(name)),
    };
    let whole = fields.iter().find(|field| field.arg.location() == Some(Location::WholeBody));
    if let Some(whole) = whole {
        for other in fields.iter().filter(is_in_body).filter(|it| it.ident != whole.ident) {
            let message = format!("`{}` is the whole body; add `#[arg(query)]` here", whole.ident);
            errors.add(&other.ident, message);
        }
    } else if let Some(raw) = options.body.value().filter(|body| body.variant == BodyKind::Raw)
        && !fields.iter().any(Field::is_group)
    {
        errors.add(&raw.literal, "a raw body needs a field with `#[arg(whole_body)]`");
    }
    if options.body.variant() != Some(BodyKind::Multipart) {
        let others =
            fields.iter().filter(|field| field.element_type().as_deref() != Some("Upload"));
        for key in others.filter_map(|field| field.arg.content_types.key()) {
            errors.add(key, "`content_type` is for an upload, or a part of `body = \"multipart\"`");
        }
    }
    let takes_files = matches!(options.body.variant(), Some(BodyKind::Multipart | BodyKind::Raw));
    for field in fields {
        if !takes_files && field.element_type().as_deref() == Some("Upload") {
            errors.add(&field.ident, "an upload needs `body = \"multipart\"` or `body = \"raw\"`");
        }
    }
}
