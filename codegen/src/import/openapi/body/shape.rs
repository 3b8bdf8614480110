//! The keys that a body may have, gathered from all the parts and variants of its schema.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::import::budget::NODE_BYTES;
use crate::import::openapi::document::Document;
use crate::schema::{Extra, Field, Kind, Schema, Types};

/// A key to which the variants give more types than this takes any value.
const MOST_TYPES: usize = 64;

/// One key of a body.
pub(super) struct Key {
    pub(super) name: String,
    pub(super) schema: Schema,
    pub(super) required: bool,
    pub(super) read_only: bool,
}

#[derive(Default)]
pub(super) struct Shape {
    /// The keys that every value may have.
    pub(super) shared: Vec<Key>,
    /// The other keys of its variants. None is required.
    pub(super) of_variants: Vec<Key>,
    /// Whether an object may be a value, and may have keys that are not declared.
    pub(super) is_open: bool,
}

impl Shape {
    /// `subtypes` are variants that `schema` does not list itself.
    pub(super) fn of(document: &Document, schema: &Schema, subtypes: &[Schema]) -> Self {
        let types = &*document.types();
        let mut walk = Walk {
            document,
            types,
            seen: BTreeSet::new(),
            variants: subtypes.iter().collect(),
            has_object: false,
        };
        let (fields, is_closed) = walk.fields(schema);
        let shared = by_name(fields).into_iter().map(|same| intersected(&same, types));
        let mut shape = Self { shared: shared.collect(), ..Self::default() };

        let mut fields = Vec::new();
        while let Some(variant) = walk.variants.pop_front() {
            fields.append(&mut walk.fields(variant).0);
        }
        let places: HashMap<_, _> =
            shape.shared.iter().enumerate().map(|(place, key)| (key.name.clone(), place)).collect();
        for key in by_name(fields).iter().map(|same| united(same, types)) {
            match places.get(&key.name).map(|place| &mut shape.shared[*place]) {
                Some(shared) if shared.schema.is_blank() => shared.schema = key.schema,
                Some(_) => {}
                None => shape.of_variants.push(key),
            }
        }
        shape.is_open = walk.has_object && !is_closed;
        shape
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.shared.iter().chain(&self.of_variants)
    }
}

/// Visits each named type once, so that variants with a common base cost no more than their size.
struct Walk<'a> {
    document: &'a Document,
    types: &'a Types,
    seen: BTreeSet<&'a str>,
    /// Those that are still to be visited.
    variants: VecDeque<&'a Schema>,
    has_object: bool,
}

impl<'a> Walk<'a> {
    /// The fields of `schema`'s parts, and whether any part denies other keys.
    fn fields(&mut self, schema: &'a Schema) -> (Vec<&'a Field>, bool) {
        let mut found = Vec::new();
        let mut is_closed = false;
        for part in self.types.parts(schema, &mut self.seen) {
            match part {
                Kind::Union(choices) => self.variants.extend(choices),
                Kind::Object { fields, extra } => {
                    self.has_object = true;
                    is_closed |= *extra == Extra::Denied;
                    found.extend(fields);
                }
                _ => {}
            }
        }
        self.document.budget.spend(NODE_BYTES);
        for field in &found {
            self.document.budget.spend(field.name.len());
            self.document.note(&field.schema, &mut Vec::new());
        }
        (found, is_closed)
    }
}

/// The fields that share a name, in the order in which the names first come.
fn by_name(fields: Vec<&Field>) -> Vec<Vec<&Field>> {
    let mut groups: Vec<Vec<&Field>> = Vec::new();
    let mut places = HashMap::new();
    for field in fields {
        let place = *places.entry(&field.name).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(field),
            None => groups.push(vec![field]),
        }
    }
    groups
}

/// A key of which each of `fields` is true. The last type is taken for the narrowest.
fn intersected(fields: &[&Field], types: &Types) -> Key {
    let typed = fields.iter().rfind(|field| field.schema.kind != Kind::Any);
    let mut schema = typed.unwrap_or(&fields[0]).schema.clone();
    schema.write_only = fields.iter().any(|field| field.schema.write_only);
    Key {
        name: fields[0].name.clone(),
        schema,
        required: fields.iter().any(|field| field.required),
        read_only: fields.iter().any(|field| types.is_read_only(&field.schema)),
    }
}

/// A key of which one of `fields` is true.
fn united(fields: &[&Field], types: &Types) -> Key {
    let mut choices: Vec<Schema> = Vec::new();
    for field in fields.iter().filter(|field| !field.schema.is_blank()) {
        // Tags in named types merge into one list of values only if they are written out.
        let resolved = types.resolve(&field.schema);
        let is_tag = matches!(&resolved.kind, Kind::Enum(values) if values.len() == 1);
        let choice = if is_tag { resolved } else { &field.schema };
        match choices.iter().position(|known| known.kind == choice.kind) {
            Some(known) => choices[known].nullable |= choice.nullable,
            None => choices.push(choice.clone()),
        }
        if choices.len() > MOST_TYPES {
            choices.clear();
            break;
        }
    }
    // What all of them say is about the key, and not about one of its values.
    let first = choices.first().map(|choice| choice.description.clone());
    let common = first.filter(|text| choices.iter().all(|choice| choice.description == *text));
    if common.is_some() {
        choices.iter_mut().for_each(|choice| choice.description.clear());
    }
    let mut schema = match choices.len() {
        0 | 1 => choices.pop().unwrap_or_default(),
        _ => Schema { default: None, examples: Vec::new(), ..Schema::union(choices) },
    };
    schema.description = common.unwrap_or(schema.description);
    schema.write_only = fields.iter().any(|field| field.schema.is_secret());
    // An example of one variant's key would be mixed with those of the others.
    schema.examples.clear();
    Key {
        name: fields[0].name.clone(),
        schema,
        required: false,
        read_only: fields.iter().all(|field| types.is_read_only(&field.schema)),
    }
}
