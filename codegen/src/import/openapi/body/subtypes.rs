//! The types that may stand in for a parent with a `discriminator`.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::import::budget::NODE_BYTES;
use crate::import::openapi::document::Document;
use crate::import::{entries, list};
use crate::schema::{Kind, Schema};
use crate::text::escape_step;

/// Where a document keeps its named types.
const FOLDERS: [&str; 2] = ["/components/schemas", "/definitions"];

/// Those that its `mapping` names, and those that extend it, at any remove.
pub(super) fn subtypes(document: &Document, parent: &Schema) -> Vec<Schema> {
    let Kind::Ref(key) = &parent.kind else { return Vec::new() };
    let discriminator = document.target(key).ok().and_then(|it| it.get("discriminator"));
    let Some(discriminator) = discriminator else { return Vec::new() };

    let mapped = entries(&discriminator["mapping"]).filter_map(|(_, target)| target.as_str());
    let mapped = mapped.map(|target| {
        document.budget.spend(NODE_BYTES + target.len());
        if target.contains('#') { target.to_owned() } else { format!("#{}/{target}", FOLDERS[0]) }
    });
    let mut keys = vec![key.clone()];
    keys.extend(mapped.filter(|key| key.starts_with('#') && document.target(key).is_ok()));
    let children = document.children.get_or_init(|| children(document.root()));
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    let mut next = 0;
    while let Some(key) = keys.get(next).cloned() {
        next += 1;
        document.budget.spend(NODE_BYTES + key.len());
        if seen.insert(key.clone()) {
            keys.extend(children.get(&key).into_iter().flatten().cloned());
            found.push(document.schema(&json!({"$ref": escape_step(&key).replace('%', "%25")})));
        }
    }
    // The first is the parent itself.
    found.split_off(1)
}

/// For each named type, those that have it in their `allOf`.
fn children(root: &Value) -> HashMap<String, Vec<String>> {
    let mut children: HashMap<_, Vec<_>> = HashMap::new();
    for folder in FOLDERS {
        for (name, schema) in root.pointer(folder).into_iter().flat_map(entries) {
            for reference in list(schema, "allOf").iter().filter_map(|part| part.get("$ref")) {
                if let Kind::Ref(parent) = Schema::from_json(&json!({"$ref": reference})).kind {
                    children
                        .entry(parent)
                        .or_default()
                        .push(format!("#{folder}/{}", escape_step(name)));
                }
            }
        }
    }
    children
}
