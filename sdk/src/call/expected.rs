//! What a value inside an argument may be, through references, intersections and unions.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::schema::{Extra, Field, Kind, Schema, Types};

/// The text that a caller gave for a key of an object, if any.
pub(crate) type Siblings<'s> = &'s dyn Fn(&str) -> Option<&'s str>;

/// The types that are declared for one value. It has several where the variants of a union share a
/// key, and none where anything goes.
#[derive(Clone)]
pub(crate) struct Expected<'a> {
    types: &'a Types,
    declared: Vec<&'a Schema>,
}

impl<'a> Expected<'a> {
    pub(crate) fn new(types: &'a Types, declared: impl IntoIterator<Item = &'a Schema>) -> Self {
        Self { types, declared: declared.into_iter().collect() }
    }

    /// All that is declared, as one type.
    pub(crate) fn schema(&self) -> Cow<'a, Schema> {
        // One part of an intersection may only describe what another part gives a type.
        let mut typed = self.declared.iter().copied().filter(|it| it.kind != Kind::Any);
        let Some(first) = typed.next() else { return Cow::Owned(Schema::default()) };
        let kind = |schema| &self.types.resolve(schema).kind;
        if typed.clone().all(|other| kind(other) == kind(first)) {
            return Cow::Borrowed(first);
        }
        Cow::Owned(Schema::union([first].into_iter().chain(typed).cloned()))
    }

    /// What is declared, and every type that it refers to or combines.
    pub(crate) fn alternatives(&self) -> Vec<&'a Schema> {
        self.alternatives_where(|_| true)
    }

    /// A choice of a union counts only if it `is_possible`. A cycle is followed once.
    fn alternatives_where(&self, is_possible: impl Fn(&'a Schema) -> bool) -> Vec<&'a Schema> {
        let mut found = self.declared.clone();
        let mut followed = BTreeSet::new();
        let mut next = 0;
        while let Some(&schema) = found.get(next) {
            match &schema.kind {
                Kind::Ref(name) if followed.insert(name) => found.extend(self.types.0.get(name)),
                Kind::Union(choices) => found.extend(choices.iter().filter(|it| is_possible(it))),
                Kind::All(parts) => found.extend(parts),
                _ => {}
            }
            next += 1;
        }
        found
    }

    /// The keys that any alternative declares. One name may come several times.
    pub(crate) fn fields(&self) -> Vec<&'a Field> {
        objects(self.alternatives()).flat_map(|(fields, _)| fields).collect()
    }

    /// What the keys hold that are not declared, if any alternative takes such keys.
    pub(crate) fn other_keys(&self) -> Option<Self> {
        let alternatives = self.alternatives();
        let values = map_values(alternatives.clone());
        let is_open = |schema: &&Schema| {
            matches!(schema.kind, Kind::Any | Kind::Object { extra: Extra::Unstated, .. })
        };
        let is_untyped = alternatives.is_empty() || alternatives.iter().any(is_open);
        (!values.is_empty() || (is_untyped && self.fields().is_empty()))
            .then(|| Self::new(self.types, values))
    }

    /// Whether the value may be an object.
    pub(crate) fn has_keys(&self) -> bool {
        !self.fields().is_empty() || self.other_keys().is_some()
    }

    /// The value at `key`. Of a union's variants, those are passed over whose tag differs from the
    /// one among `siblings`.
    pub(crate) fn at(&self, key: &str, siblings: Siblings<'_>) -> Self {
        let is_other_tag = |field: &&Field| match &self.types.resolve(&field.schema).kind {
            Kind::Enum(tags) => siblings(&field.name)
                .is_some_and(|given| !tags.iter().any(|it| it.label().eq_ignore_ascii_case(given))),
            _ => false,
        };
        let possible =
            self.alternatives_where(|choice| !self.types.fields(choice).iter().any(is_other_tag));
        let fields = objects(possible.clone()).flat_map(|(fields, _)| fields);
        let declared: Vec<_> = fields.filter(|it| it.name == key).map(|it| &it.schema).collect();
        Self::new(self.types, if declared.is_empty() { map_values(possible) } else { declared })
    }

    /// The item of a list at `index`.
    pub(crate) fn item(&self, index: usize) -> Self {
        let items = self.alternatives().into_iter().filter_map(|schema| match &schema.kind {
            Kind::Array { items, .. } => Some(&**items),
            Kind::Tuple(positions) => positions.get(index),
            _ => None,
        });
        Self::new(self.types, items)
    }

    /// Whether some alternative is of a kind that `fits`.
    pub(crate) fn may_be(&self, fits: impl Fn(&Kind) -> bool) -> bool {
        self.alternatives().iter().any(|schema| fits(&schema.kind))
    }

    pub(crate) fn is_secret(&self) -> bool {
        self.alternatives().iter().any(|schema| schema.is_secret())
    }
}

fn objects(schemas: Vec<&Schema>) -> impl Iterator<Item = (&[Field], &Extra)> {
    schemas.into_iter().filter_map(|schema| match &schema.kind {
        Kind::Object { fields, extra } => Some((fields.as_slice(), extra)),
        _ => None,
    })
}

fn map_values(schemas: Vec<&Schema>) -> Vec<&Schema> {
    let values = objects(schemas).filter_map(|(_, extra)| match extra {
        Extra::Typed(values) => Some(&**values),
        _ => None,
    });
    values.collect()
}
