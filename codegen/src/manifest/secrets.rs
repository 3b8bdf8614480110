//! The secrets in a command's result, and what becomes of them.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Command, Effect};
use crate::schema::{Kind, Schema, Types};

/// What becomes of the secret fields in a command's result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Secrets {
    /// They are masked, unless the caller passes `--reveal`.
    Masked,
    /// The command makes them, and they may never be shown again. So they are shown.
    Issued,
}

impl Secrets {
    /// `masked` or `issued`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Masked => "masked",
            Self::Issued => "issued",
        }
    }
}

/// Tells which commands return a secret, in time that grows only with the size of the types.
#[doc(hidden)]
#[derive(Debug)]
pub struct SecretFinder<'a> {
    /// The named types that hold a secret, at any depth.
    holders: HashSet<&'a str>,
}

impl<'a> SecretFinder<'a> {
    pub fn new(types: &'a Types) -> Self {
        let mut pending = Vec::new();
        let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
        for (name, schema) in &types.0 {
            schema.walk(&mut |part| {
                if part.is_masked() {
                    pending.push(name.as_str());
                } else if let Kind::Ref(used) = &part.kind {
                    users.entry(used).or_default().push(name);
                }
            });
        }
        let mut holders = HashSet::new();
        while let Some(name) = pending.pop() {
            if holders.insert(name) {
                pending.extend(users.remove(name).unwrap_or_default());
            }
        }
        Self { holders }
    }

    /// Whether the type of that name holds a secret.
    pub fn is_holder(&self, name: &str) -> bool {
        self.holders.contains(name)
    }

    /// Whether the data of `command`, or the result of its task, has a secret field.
    pub fn is_returned_by(&self, command: &Command) -> bool {
        let mut is_found = !command.secret_fields.is_empty();
        for result in command.results() {
            result.walk(&mut |part| {
                is_found |= part.is_masked()
                    || matches!(&part.kind, Kind::Ref(name) if self.is_holder(name));
            });
        }
        is_found
    }

    /// Has a read mask the secrets that it returns. Only its author knows what a write should do.
    pub fn mask_if_read(&self, command: &mut Command) {
        if command.effect == Effect::Read && self.is_returned_by(command) {
            command.secrets.get_or_insert(Secrets::Masked);
        }
    }
}

impl Schema {
    /// Whether a value of it is masked in a result. `#[field(secret)]` and an API's document both
    /// say so with the format `password`.
    pub fn is_masked(&self) -> bool {
        self.format.as_deref() == Some("password")
    }
}

impl Command {
    /// The type of its data, and that of its task's result.
    pub fn results(&self) -> impl Iterator<Item = &Schema> {
        [&self.output].into_iter().chain(self.task.as_ref().map(|task| &task.output))
    }

    /// The names of the fields that the types of its results mark as secret.
    #[doc(hidden)]
    pub fn marked_fields(&self, types: &Types) -> BTreeSet<String> {
        let named = types.names_used_by(self.results());
        let named = named.into_iter().filter_map(|name| types.0.get(name));
        let mut names = BTreeSet::new();
        for schema in named.chain(self.results()) {
            schema.walk(&mut |part| {
                let Kind::Object { fields, .. } = &part.kind else { return };
                let marked = fields.iter().filter(|field| is_masked_whole(&field.schema, types));
                names.extend(marked.map(|field| field.name.clone()));
            });
        }
        names
    }
}

/// Whether a value of `schema` may be a secret or a list of them, and does not merely hold one.
fn is_masked_whole(schema: &Schema, types: &Types) -> bool {
    let mut followed = HashSet::new();
    let mut pending = vec![schema];
    while let Some(schema) = pending.pop() {
        if schema.is_masked() {
            return true;
        }
        match &schema.kind {
            Kind::Ref(name) if followed.insert(name) => pending.extend(types.0.get(name)),
            Kind::Union(parts) | Kind::All(parts) => pending.extend(parts),
            Kind::Array { items, .. } => pending.push(items),
            _ => {}
        }
    }
    false
}
