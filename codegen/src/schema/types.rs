//! Named types. They stay shared, because real ones are cyclic.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Field, Kind, Schema};

/// References that lead only to further references are followed this far.
const MAX_HOPS: usize = 32;

/// The targets of [`Kind::Ref`], by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Types(pub BTreeMap<String, Schema>);

impl Types {
    /// Collects the types that `roots` lead to, asking `load` once for each.
    pub fn reachable<'a>(
        roots: impl IntoIterator<Item = &'a Schema>,
        mut load: impl FnMut(&str) -> Option<Schema>,
    ) -> Self {
        let mut found = BTreeMap::new();
        let mut pending: Vec<String> = roots.into_iter().flat_map(references).collect();
        while let Some(name) = pending.pop() {
            found.entry(name).or_insert_with_key(|name| {
                let schema = load(name).unwrap_or_default();
                pending.extend(references(&schema));
                schema
            });
        }
        Self(found)
    }

    /// Those of these types that `roots` lead to.
    pub fn used_by<'a>(&self, roots: impl IntoIterator<Item = &'a Schema>) -> Self {
        Self::reachable(roots, |name| self.0.get(name).cloned())
    }

    /// The names of the types that `roots` lead to.
    pub(crate) fn names_used_by<'a>(
        &self,
        roots: impl IntoIterator<Item = &'a Schema>,
    ) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<String> = roots.into_iter().flat_map(references).collect();
        while let Some(name) = pending.pop() {
            if let Some((name, schema)) = self.0.get_key_value(&name)
                && found.insert(name.as_str())
            {
                pending.extend(references(schema));
            }
        }
        found
    }

    /// The schema at the end of `schema`'s references. A broken or circular one stays as it is.
    pub fn resolve<'a>(&'a self, schema: &'a Schema) -> &'a Schema {
        self.hops(schema).last().unwrap_or(schema)
    }

    /// Whether `schema`, or a type that it refers to, allows `null`.
    pub fn allows_null(&self, schema: &Schema) -> bool {
        self.hops(schema).any(|hop| hop.nullable || matches!(hop.kind, Kind::Any | Kind::Null))
    }

    /// Whether `schema`, or a type that it refers to, is only ever set by the server.
    pub fn is_read_only(&self, schema: &Schema) -> bool {
        self.hops(schema).any(|hop| hop.read_only)
    }

    /// The objects and unions that all hold for a value of `schema`, through references and
    /// intersections. The named types in `seen` are passed over, and the others are added to it.
    pub fn parts<'a>(&'a self, schema: &'a Schema, seen: &mut BTreeSet<&'a str>) -> Vec<&'a Kind> {
        let mut found = Vec::new();
        let mut pending = vec![schema];
        while let Some(schema) = pending.pop() {
            match &schema.kind {
                Kind::Ref(name) if seen.insert(name) => pending.extend(self.0.get(name)),
                Kind::All(parts) => pending.extend(parts.iter().rev()),
                Kind::Object { .. } | Kind::Union(_) => found.push(&schema.kind),
                _ => {}
            }
        }
        found
    }

    fn hops<'a>(&'a self, schema: &'a Schema) -> impl Iterator<Item = &'a Schema> {
        let next = |schema: &&'a Schema| match &schema.kind {
            Kind::Ref(name) => self.0.get(name),
            _ => None,
        };
        std::iter::successors(Some(schema), next).take(MAX_HOPS)
    }

    /// The type of each item, if `schema` is a list.
    pub fn items<'a>(&'a self, schema: &'a Schema) -> Option<&'a Schema> {
        match &self.resolve(schema).kind {
            Kind::Array { items, .. } => Some(items),
            _ => None,
        }
    }

    /// The kind of `schema`, for changing. A named type is copied into it first, so that the type's
    /// other users keep it as it is.
    pub fn kind_mut<'a>(&self, schema: &'a mut Schema) -> &'a mut Kind {
        let Schema { kind, format, .. } = self.resolve(schema).clone();
        schema.nullable = self.allows_null(schema);
        schema.kind = kind;
        schema.format = format;
        &mut schema.kind
    }

    /// As [`Types::kind_mut`], but of a list it is the kind of each item.
    pub fn element_kind_mut<'a>(&self, schema: &'a mut Schema) -> &'a mut Kind {
        match self.kind_mut(schema) {
            Kind::Array { items, .. } => self.kind_mut(items),
            kind => kind,
        }
    }

    /// Every key that `schema` declares, also through references and intersections. Where two
    /// parts declare one key, the later type wins.
    pub fn fields<'a>(&'a self, schema: &'a Schema) -> Vec<&'a Field> {
        let mut found: Vec<&Field> = Vec::new();
        let mut places = HashMap::new();
        for part in self.parts(schema, &mut BTreeSet::new()) {
            let Kind::Object { fields, .. } = part else { continue };
            for field in fields {
                let place = *places.entry(&field.name).or_insert(found.len());
                match found.get_mut(place) {
                    // Every part holds, so one that names no type leaves the earlier.
                    Some(_) if field.schema.kind == Kind::Any => {}
                    Some(earlier) => *earlier = field,
                    None => found.push(field),
                }
            }
        }
        found
    }

    /// `schema` as a JSON Schema document, with the types that it needs under `$defs`.
    pub fn document(&self, schema: &Schema) -> Value {
        let mut document = schema.to_json();
        let used = self.used_by([schema]).0;
        if !used.is_empty() {
            document["$defs"] = used.into_iter().collect();
        }
        document
    }

    /// Adds `other`. A type whose name is taken by a different type gains `suffix`, in `other` and
    /// in `users`, the schemas that refer to `other`.
    pub fn merge<'a>(
        &mut self,
        mut other: Self,
        suffix: &str,
        users: impl IntoIterator<Item = &'a mut Schema>,
    ) {
        let mut renamed = BTreeMap::new();
        // Renaming one type changes those that refer to it, so repeat until nothing clashes.
        while let Some(name) = other.0.iter().find_map(|(name, schema)| {
            self.0.get(name).is_some_and(|ours| ours != schema).then(|| name.clone())
        }) {
            let mut fresh = format!("{name}{suffix}");
            while self.0.contains_key(&fresh) || other.0.contains_key(&fresh) {
                fresh.push('_');
            }
            let schema = other.0.remove(&name).unwrap_or_default();
            other.0.insert(fresh.clone(), schema);
            renamed.insert(name, fresh);
            other.0.values_mut().for_each(|schema| rename(schema, &renamed));
        }
        users.into_iter().for_each(|schema| rename(schema, &renamed));
        self.0.append(&mut other.0);
    }
}

fn references(schema: &Schema) -> Vec<String> {
    let mut names = Vec::new();
    schema.walk(&mut |part| {
        if let Kind::Ref(name) = &part.kind {
            names.push(name.clone());
        }
    });
    names
}

fn rename(schema: &mut Schema, renamed: &BTreeMap<String, String>) {
    schema.walk_mut(&mut |part| {
        if let Kind::Ref(name) = &mut part.kind
            && let Some(fresh) = renamed.get(name)
        {
            name.clone_from(fresh);
        }
    });
}
