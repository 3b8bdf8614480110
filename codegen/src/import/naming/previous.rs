//! Recognises the operations of the previous import, so that they keep their names.

use std::collections::HashMap;
use std::hash::Hash;

use crate::import::endpoint;
use crate::manifest::{Command, Manifest};
use crate::text::replace_placeholders;

/// An operation is the same one if it has kept its ID or its endpoint.
#[derive(Default)]
pub(super) struct PreviousNames<'a> {
    by_endpoint_and_id: NameIndex<'a, (String, Option<String>)>,
    by_id: NameIndex<'a, String>,
    by_endpoint: NameIndex<'a, String>,
}

impl<'a> PreviousNames<'a> {
    pub(super) fn new(manifest: &'a Manifest) -> Self {
        let mut names = Self::default();
        for command in &manifest.commands {
            names.by_endpoint_and_id.insert(endpoint_and_id(command), &command.name);
            names.by_endpoint.insert(endpoint_without_names(command), &command.name);
            if let Some(id) = &command.operation {
                names.by_id.insert(id.clone(), &command.name);
            }
        }
        names
    }

    pub(super) fn name_of(&self, command: &Command) -> Option<&'a str> {
        self.by_endpoint_and_id
            .get(&endpoint_and_id(command))
            .or_else(|| self.by_id.get(command.operation.as_ref()?))
            .or_else(|| self.by_endpoint.get(&endpoint_without_names(command)))
    }
}

fn endpoint_and_id(command: &Command) -> (String, Option<String>) {
    (endpoint(command), command.operation.clone())
}

/// `GET /orders/{}`, since renaming a placeholder does not make another operation.
fn endpoint_without_names(command: &Command) -> String {
    replace_placeholders(&endpoint(command), "{}")
}

/// Names by key. A key that several commands share identifies none of them, and holds `None`.
#[derive(Default)]
struct NameIndex<'a, K>(HashMap<K, Option<&'a str>>);

impl<'a, K: Eq + Hash> NameIndex<'a, K> {
    fn insert(&mut self, key: K, name: &'a str) {
        self.0.entry(key).and_modify(|shared| *shared = None).or_insert(Some(name));
    }

    fn get(&self, key: &K) -> Option<&'a str> {
        *self.0.get(key)?
    }
}
