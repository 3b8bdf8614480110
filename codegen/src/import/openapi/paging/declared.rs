//! Paging that a document states for an SDK generator, in that generator's extension.

use serde_json::Value;

use super::slot::Slot;
use super::style::{Evidence, PAGES, numbered, skipping};
use crate::import::{list, text};
use crate::manifest::{Paging, PagingStyle};
use crate::text::escape_step;

/// No path in an extension is longer, and a shared one is read for each operation.
const MOST_PATH_BYTES: usize = 200;

pub(super) enum Declared {
    Unpaged,
    Paged { paging: Paging, data: String },
}

/// `None` if there is no such extension, or one that names what the request does not have.
pub(super) fn read(root: &Value, operation: &Value, evidence: &Evidence<'_>) -> Option<Declared> {
    let (paging, data) = if let Some(own) = operation.get("x-fern-pagination") {
        let extension = match own {
            Value::Bool(true) => &root["x-fern-pagination"],
            Value::Bool(false) => return Some(Declared::Unpaged),
            _ => own,
        };
        (fern(extension, evidence)?, pointer(&extension["results"]))
    } else if let Some(extension) = operation.get("x-speakeasy-pagination") {
        (speakeasy(extension, evidence)?, pointer(&extension["outputs"]["results"]))
    } else {
        let extension = operation.get("x-ms-pageable")?;
        if extension.get("nextLinkName")?.is_null() {
            return Some(Declared::Unpaged);
        }
        let key = |name| Some(format!("/{}", escape_step(extension[name].as_str()?)));
        let paging = evidence.by_url(Paging::next_url(key("nextLinkName")?));
        (paging, key("itemName").or_else(|| Some("/value".to_owned())))
    };
    let data = data.or_else(|| Some(evidence.list?.pointer.clone()))?;
    Some(Declared::Paged { paging, data })
}

fn fern(extension: &Value, evidence: &Evidence<'_>) -> Option<Paging> {
    let param = |key| input(evidence, &pointer(&extension[key])?);
    let mut paging = if let Some(cursor) = param("cursor") {
        by_cursor(cursor, &extension["next_cursor"], evidence)?
    } else if let Some(offset) = param("offset") {
        // Fern's `offset` is a page's number or an item's, so only its name can tell.
        if PAGES.has(&offset.name) { numbered(offset) } else { skipping(offset) }
    } else {
        let next = pointer(&extension["next_uri"]).or_else(|| pointer(&extension["next_path"]))?;
        evidence.by_url(Paging::next_url(next))
    };
    paging.has_more = pointer(&extension["has-next-page"]);
    Some(paging)
}

fn speakeasy(extension: &Value, evidence: &Evidence<'_>) -> Option<Paging> {
    let outputs = &extension["outputs"];
    let param = |role: &str| {
        let declared = list(extension, "inputs").iter().find(|it| it["type"] == role)?;
        input(evidence, &format!("/{}", escape_step(text(declared, "name"))))
    };
    if let Some(next) = pointer(&outputs["nextUrl"]) {
        Some(evidence.by_url(Paging::next_url(next)))
    } else if let Some(cursor) = param("cursor") {
        by_cursor(cursor, &outputs["nextCursor"], evidence)
    } else if let Some(page) = param("page") {
        let mut paging = numbered(page);
        if matches!(paging.style, PagingStyle::Page { first: 1, .. }) {
            paging.page_count = pointer(&outputs["numPages"]);
        }
        Some(paging)
    } else {
        Some(skipping(param("offset")?))
    }
}

/// The cursor at the path `next`, which may lead into the last item.
fn by_cursor(param: &Slot<'_>, next: &Value, evidence: &Evidence<'_>) -> Option<Paging> {
    let path = next.as_str().filter(|path| path.len() <= MOST_PATH_BYTES)?;
    let last_item = ["[-1]", "[-1:]", "[(@.length-1)]"];
    if let Some((_, id)) = last_item.iter().find_map(|step| path.split_once(step)) {
        let id = pointer(&format!("${id}").into())?;
        return Some(PagingStyle::After { param: param.address.clone(), id }.into());
    }
    let next = pointer(next)?;
    let is_url = evidence.page.slots.iter().any(|it| it.address == next && it.is_url());
    Some(if is_url {
        evidence.by_url(Paging::next_url(next))
    } else {
        Paging::cursor(&param.address, next)
    })
}

/// The request's value at `pointer`, or else a nested one that ends so.
fn input<'a>(evidence: &Evidence<'a>, pointer: &str) -> Option<&'a Slot<'a>> {
    let is_it = |it: &&Slot<'_>| pointer.strip_prefix('/') == Some(&it.address);
    let outer = evidence.inputs.iter().find(is_it);
    outer.or_else(|| evidence.inputs.iter().find(|it| it.address.ends_with(pointer)))
}

/// A path of keys such as `$.a.b` or `$response.a.b`, as a JSON pointer.
fn pointer(path: &Value) -> Option<String> {
    let path = path.as_str().filter(|path| path.len() <= MOST_PATH_BYTES)?.trim_end_matches("[*]");
    let is_plain = path.starts_with('$') && !path.contains(['[', '*']);
    is_plain.then(|| path.split('.').skip(1).map(|key| format!("/{}", escape_step(key))).collect())
}
