//! One value of a request or a response, as far as paging is concerned.

use std::collections::HashSet;

use crate::import::budget::{Budget, NODE_BYTES};
use crate::import::terms::opening_words;
use crate::schema::{Field, Kind, Schema, Types};

/// A union with more choices than this is searched only that far.
const MOST_CHOICES: usize = 16;
const MOST_PROSE_BYTES: usize = 400;

pub(super) struct Slot<'a> {
    /// How the manifest names it: a parameter's name, or a JSON pointer.
    pub(super) address: String,
    /// Its own name, squashed.
    pub(super) name: String,
    /// The same of the object that holds it; empty at the top.
    pub(super) parent: String,
    pub(super) schema: &'a Schema,
    pub(super) types: &'a Types,
}

impl<'a> Slot<'a> {
    pub(super) fn resolved(&self) -> &'a Schema {
        self.types.resolve(self.schema)
    }

    /// Whether it can be a token or a URL.
    pub(super) fn is_text(&self) -> bool {
        let is_text = |it: &Schema| matches!(it.kind, Kind::String { .. } | Kind::Any);
        choices(self.schema, self.types).into_iter().any(is_text)
    }

    pub(super) fn is_count(&self) -> bool {
        let schema = self.resolved();
        match schema.kind {
            Kind::Integer(_) | Kind::Number(_) => true,
            // Protobuf's JSON writes a large number as text, and some documents every parameter.
            Kind::String { .. } | Kind::Any => {
                schema.format.as_deref().is_some_and(|it| it.contains("int"))
                    || self.default().is_some()
                    || self.says(&["number of", "page number"])
            }
            _ => false,
        }
    }

    pub(super) fn is_switch(&self) -> bool {
        self.resolved().kind == Kind::Boolean
    }

    pub(super) fn is_time(&self) -> bool {
        self.resolved()
            .format
            .as_deref()
            .is_some_and(|it| it.contains("date") || it.contains("time"))
            || (self.says(&["timestamp", "time", "date", "datetime", "epoch", "seconds"])
                && !self.says(&["id", "cursor"]))
    }

    /// Whether its format or an example shows it to be a URL.
    pub(super) fn is_url(&self) -> bool {
        let mut examples = self.schema.examples.iter().filter_map(|it| it.as_str());
        matches!(self.resolved().format.as_deref(), Some("uri" | "url" | "uri-reference"))
            || examples.any(|it| it.starts_with("http"))
    }

    pub(super) fn default(&self) -> Option<u64> {
        let default = self.schema.default.as_ref().or(self.resolved().default.as_ref())?;
        default.as_u64().or_else(|| default.as_str()?.parse().ok())
    }

    pub(super) fn minimum(&self) -> Option<u64> {
        let (Kind::Integer(range) | Kind::Number(range)) = &self.resolved().kind else {
            return None;
        };
        let min = range.min.as_ref()?;
        let value = min.value.as_f64().filter(|value| (0.0..=1.0).contains(value))?;
        Some(value as u64 + u64::from(min.exclusive))
    }

    /// The words that its description opens with.
    pub(super) fn prose(&self) -> Vec<String> {
        let own = Some(&self.schema.description).filter(|it| !it.is_empty());
        opening_words(own.unwrap_or(&self.resolved().description), MOST_PROSE_BYTES)
    }

    /// Whether its description has one of `phrases`, as whole words.
    pub(super) fn says(&self, phrases: &[&str]) -> bool {
        let prose = format!(" {} ", self.prose().join(" "));
        phrases.iter().any(|phrase| prose.contains(&format!(" {phrase} ")))
    }
}

/// What `schema` may be, resolved: its choices if it is a union, or else itself.
pub(super) fn choices<'a>(schema: &'a Schema, types: &'a Types) -> Vec<&'a Schema> {
    let schema = types.resolve(schema);
    let Kind::Union(choices) = &schema.kind else { return vec![schema] };
    choices.iter().take(MOST_CHOICES).map(|choice| types.resolve(choice)).collect()
}

/// The keys that `schema` may have, in any of its choices or in those of its parts.
pub(super) fn fields<'a>(schema: &'a Schema, types: &'a Types, budget: &Budget) -> Vec<&'a Field> {
    let mut shapes = choices(schema, types);
    if let Kind::All(parts) = &types.resolve(schema).kind {
        let is_union = |part: &&Schema| matches!(types.resolve(part).kind, Kind::Union(_));
        let unions = parts.iter().take(MOST_CHOICES).filter(is_union);
        shapes.extend(unions.flat_map(|union| choices(union, types)));
    }
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for shape in shapes.into_iter().take_while(|_| budget.check().is_ok()) {
        for field in types.fields(shape) {
            budget.spend(NODE_BYTES + field.name.len());
            if seen.insert(&field.name) {
                found.push(field);
            }
        }
    }
    found
}
