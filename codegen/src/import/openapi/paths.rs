//! Finds a document's operations. Those that are given by reference are first written out in
//! place, so that no reader meets a reference to one.

use serde_json::{Map, Value};

use super::Source;
use super::document::{Document, MAX_HOPS};
use crate::Error;
use crate::import::budget::weight;
use crate::import::parse::{EARLIER_ITEMS, EARLIER_OPERATIONS, PATHS, is_method};
use crate::import::{Remark, entries, list};
use crate::text::one_line;

const OTHER_METHODS: &str = "additionalOperations";

/// A reference that leads nowhere stays, so that its operations are reported as skipped.
pub(super) fn write_out(document: &mut Document) -> Result<(), Error> {
    for key in PATHS {
        if let Some(paths) = resolved(document, &document.root()[key])? {
            document.root_mut()[key] = paths;
        }
        let mut written = Vec::new();
        for (path, item) in entries(&document.root()[key]).filter(|(_, it)| has_reference(it)) {
            let mut item = item.clone();
            write_out_item(document, &mut item)?;
            for earlier in list_mut(&mut item, EARLIER_ITEMS) {
                write_out_item(document, earlier)?;
            }
            written.push((path.to_owned(), item));
        }
        for (path, item) in written {
            document.root_mut()[key][path] = item;
        }
    }
    Ok(())
}

pub(super) fn sources<'a>(
    document: &'a Document,
    skipped: &mut Vec<Remark>,
) -> Result<Vec<Source<'a>>, Error> {
    let mut sources = Vec::new();
    for key in PATHS {
        let paths = &document.root()[key];
        if let Err(reason) = document.follow(paths) {
            skipped.push(Remark { name: key.to_owned(), reason });
        }
        for (path, item) in entries(paths).filter(|(path, _)| !path.starts_with("x-")) {
            for item in items(item) {
                if let Err(reason) = document.follow(item) {
                    skipped.push(Remark { name: one_line(path), reason });
                    continue;
                }
                for (method, operation) in operations(item) {
                    let is_extra = key != "paths";
                    let source = Source { method, path, item, operation, is_extra, rules: vec![] };
                    source.charge_to(document)?;
                    sources.push(source);
                }
            }
        }
    }
    Ok(sources)
}

/// A key of `x-ms-paths` has a query only to differ from other keys. This drops the pairs that are
/// not for the server, and those that a required parameter sends anyway.
pub(super) fn without_marks(path: &str, declared: &[&Value]) -> String {
    let Some((path, query)) = path.split_once('?') else { return path.to_owned() };
    let required = declared.iter().filter(|it| it["in"] == "query" && it["required"] == true);
    let marks: std::collections::HashSet<_> =
        required.filter_map(|it| it["name"].as_str()).chain(["_overload"]).collect();
    let is_sent = |pair: &&str| !marks.contains(pair.split('=').next().unwrap_or_default());
    match query.split('&').filter(is_sent).collect::<Vec<_>>().join("&") {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}

/// All the items of one path.
fn items(item: &Value) -> impl Iterator<Item = &Value> {
    [item].into_iter().chain(list(item, EARLIER_ITEMS))
}

fn operations(item: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let usual = entries(item).filter(|(key, _)| is_method(key));
    let earlier = list(item, EARLIER_OPERATIONS).iter().flat_map(entries);
    usual.chain(entries(&item[OTHER_METHODS])).chain(earlier)
}

fn has_reference(item: &Value) -> bool {
    let is_reference = |value: &Value| value["$ref"].is_string();
    items(item).any(|it| is_reference(it) || operations(it).any(|(_, it)| is_reference(it)))
}

fn list_mut<'a>(value: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn write_out_item(document: &Document, item: &mut Value) -> Result<(), Error> {
    let resolve = |value: &mut Value| -> Result<(), Error> {
        if let Some(whole) = resolved(document, value)? {
            *value = whole;
        }
        Ok(())
    };
    let resolve_each = |operations: &mut Value| {
        operations.as_object_mut().into_iter().flat_map(Map::values_mut).try_for_each(resolve)
    };
    resolve(item)?;
    list_mut(item, EARLIER_OPERATIONS).try_for_each(resolve_each)?;
    item.get_mut(OTHER_METHODS).into_iter().try_for_each(resolve_each)?;
    let usual = item.as_object_mut().into_iter().flatten().filter(|(key, _)| is_method(key));
    usual.map(|(_, operation)| operation).try_for_each(resolve)
}

/// What `value` refers to, with the keys that stand beside each reference on the way.
fn resolved(document: &Document, value: &Value) -> Result<Option<Value>, Error> {
    if !value["$ref"].is_string() || document.follow(value).is_err() {
        return Ok(None);
    }
    let hops = std::iter::successors(Some(value), |it| document.hop(it)?.ok()).take(MAX_HOPS);
    let mut whole = Map::new();
    for hop in hops.collect::<Vec<_>>().into_iter().rev() {
        document.budget.spend(weight(hop));
        document.budget.check()?;
        refine(&mut whole, entries(hop).filter(|(key, _)| *key != "$ref").collect());
    }
    Ok(Some(whole.into()))
}

/// Parameters add up, and so do the keys of an operation. Any other sibling replaces what is there.
fn refine(base: &mut Map<String, Value>, siblings: Vec<(&str, &Value)>) {
    for (key, sibling) in siblings {
        match (base.entry(key).or_insert(Value::Null), sibling) {
            (Value::Array(all), Value::Array(more)) if key == "parameters" => {
                all.extend_from_slice(more);
            }
            (Value::Object(operation), Value::Object(_)) if is_method(key) => {
                refine(operation, entries(sibling).collect());
            }
            (place, _) => place.clone_from(sibling),
        }
    }
}
