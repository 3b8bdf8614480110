//! Keys that come twice in one object, as in documents that were joined by hand or by a script.
//! No operation is lost to one. Of any other key, the later value is used and the loss is reported.

use serde_json::map::Entry;
use serde_json::{Map, Value};

use crate::import::report::{Finding, Findings};
use crate::text::shorten;

/// The keys of a document that hold paths. The second is Azure's, for operations that differ from
/// another only in their query.
pub(in crate::import) const PATHS: [&str; 2] = ["paths", "x-ms-paths"];
/// Where a path item lists the earlier items of its path.
pub(in crate::import) const EARLIER_ITEMS: &str = "x-earlier-items";
/// Where it lists the earlier operations of a method that it has twice, each as `{METHOD: …}`.
pub(in crate::import) const EARLIER_OPERATIONS: &str = "x-earlier-operations";

const METHODS: &[&str] =
    &["get", "head", "options", "trace", "query", "post", "put", "patch", "delete"];

pub(in crate::import) fn is_method(key: &str) -> bool {
    METHODS.iter().any(|method| method.eq_ignore_ascii_case(key))
}

/// Where in a document a value is, as far as that matters to a repeated key.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    role: Role,
    /// The nearest key above it.
    key: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Root,
    Paths,
    PathItem,
    Other,
}

impl Place<'_> {
    pub(super) const ROOT: Self = Self { role: Role::Root, key: "" };

    /// The place of this object's value at `key`.
    pub(super) fn of(self, key: &str) -> Place<'_> {
        let role = match self.role {
            Role::Root if PATHS.contains(&key) => Role::Paths,
            Role::Paths if key != "$ref" && !key.starts_with("x-") => Role::PathItem,
            _ => Role::Other,
        };
        Place { role, key }
    }

    /// Adds an entry to `object`, which is at this place.
    pub(super) fn insert(
        self,
        object: &mut Map<String, Value>,
        key: String,
        value: Value,
        findings: &mut Findings,
    ) {
        let entry = match object.entry(key) {
            Entry::Vacant(entry) => {
                entry.insert(value);
                return;
            }
            Entry::Occupied(entry) if *entry.get() == value => return,
            Entry::Occupied(entry) => entry,
        };
        let key = entry.key().clone();
        let inner = self.of(&key);
        match (inner.role, entry.into_mut(), value) {
            (Role::Paths, Value::Object(paths), Value::Object(more)) => {
                more.into_iter().for_each(|(path, item)| inner.insert(paths, path, item, findings));
            }
            (Role::PathItem, Value::Object(earlier), Value::Object(item)) => join(earlier, item),
            (_, Value::Array(all), Value::Array(more)) if key == "parameters" => all.extend(more),
            (_, earlier, value) => {
                let earlier = std::mem::replace(earlier, value);
                if self.role == Role::PathItem && is_method(&key) {
                    append(object, EARLIER_OPERATIONS, Value::from_iter([(key, earlier)]));
                } else {
                    findings.add(Finding::new(format!(
                        "The key `{}` comes twice under `{}`, and only its later value is used",
                        shorten(&key, 80),
                        shorten(if self.role == Role::Root { "/" } else { self.key }, 80)
                    )));
                }
            }
        }
    }
}

/// Makes one item of two that have the same path. Where that would change an operation, the
/// earlier item is kept whole inside the later.
fn join(item: &mut Map<String, Value>, later: Map<String, Value>) {
    let is_shared =
        ["parameters", "servers", "$ref"].iter().all(|it| item.get(*it) == later.get(*it));
    if is_shared && later.iter().all(|(key, value)| item.get(key).is_none_or(|it| it == value)) {
        return item.extend(later);
    }
    let mut earlier = std::mem::replace(item, later);
    if let Some(still_earlier) = earlier.shift_remove(EARLIER_ITEMS) {
        let between = item.insert(EARLIER_ITEMS.to_owned(), still_earlier);
        if let Some(Value::Array(between)) = between {
            between.into_iter().for_each(|it| append(item, EARLIER_ITEMS, it));
        }
    }
    append(item, EARLIER_ITEMS, earlier.into());
}

fn append(object: &mut Map<String, Value>, key: &str, value: Value) {
    match object.entry(key).or_insert(Value::Null) {
        Value::Array(list) => list.push(value),
        other => *other = vec![value].into(),
    }
}
