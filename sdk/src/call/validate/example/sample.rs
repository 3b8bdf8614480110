//! Makes up one value of a type, with only the fields that it needs.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{kubernetes, scalar};
use crate::call::validate::Checker;
use crate::manifest::Param;
use crate::schema::{Field, Kind, Length, Schema, Types};

const MAX_DEPTH: usize = 48;
/// Types that multiply are cut at this many values in all.
const MAX_VALUES: usize = 10_000;
const MAX_ITEMS: u64 = 1000;

/// What stands for a value of no type.
const ANYTHING: &str = "value";

pub(super) struct Sampler<'a> {
    types: &'a Types,
    is_kubernetes: bool,
    /// The named types that the value in the making is inside. One that comes again is `null`,
    /// which makes a union take another choice, and a list stay empty.
    entered: Vec<&'a str>,
    depth: usize,
    values_left: usize,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(types: &'a Types, is_kubernetes: bool) -> Self {
        Self { types, is_kubernetes, entered: Vec::new(), depth: 0, values_left: MAX_VALUES }
    }

    pub(super) fn of(&mut self, param: &'a Param) -> Value {
        self.sample(&param.schema, param.wire_name())
    }

    /// `key` is the name of the field that the value is for.
    fn sample(&mut self, schema: &'a Schema, key: &str) -> Value {
        self.values_left = self.values_left.saturating_sub(1);
        if self.depth == MAX_DEPTH || (self.depth > 0 && self.values_left == 0) {
            return Value::Null;
        }
        if let Some(stated) = self.stated(schema, key) {
            return stated;
        }
        self.depth += 1;
        let value = match &schema.kind {
            Kind::Any => ANYTHING.into(),
            Kind::Array { items, length, unique } => self.list(items, *length, *unique, key),
            Kind::Tuple(positions) => positions.iter().map(|it| self.sample(it, key)).collect(),
            Kind::Object { fields, .. } => self.object(fields),
            Kind::Union(choices) => self.choice(choices, key),
            Kind::All(parts) => self.intersection(schema, parts, key),
            Kind::Ref(name) => self.named(name, key),
            _ => scalar::sample(schema, key, self.types),
        };
        self.depth -= 1;
        value
    }

    /// The first example or default that is valid, as many in documents are not.
    fn stated(&self, schema: &Schema, key: &str) -> Option<Value> {
        let known = kubernetes::value(key).filter(|_| self.is_kubernetes);
        let is_empty =
            |value: &Value| value.is_null() || *value == "" || *value == Value::Array(vec![]);
        let stated = schema.examples.iter().chain(&schema.default).chain(&known);
        stated.filter(|value| !is_empty(value)).find_map(|stated| {
            let mut value = stated.clone();
            self.drop_optional(&mut value, schema);
            self.drop_read_only(&mut value, schema);
            Checker::accepts(self.types, &mut value, schema).then_some(value)
        })
    }

    /// An object that requires nothing keeps its keys, since they are all that it shows.
    fn drop_optional(&self, value: &mut Value, schema: &Schema) {
        if let (Value::Array(values), Some(items)) = (&mut *value, self.types.items(schema)) {
            values.iter_mut().for_each(|item| self.drop_optional(item, items));
        }
        let Value::Object(object) = value else { return };
        let declared = self.declared(schema);
        let is_required = |key: &str| declared.iter().any(|it| it.required && it.name == key);
        if declared.iter().any(|field| field.required) {
            object.retain(|key, _| is_required(key) || declared.iter().all(|it| it.name != *key));
        }
        for field in self.types.fields(schema) {
            if let Some(inner) = object.get_mut(&field.name) {
                self.drop_optional(inner, &field.schema);
            }
        }
    }

    fn drop_read_only(&self, value: &mut Value, schema: &Schema) {
        let mut checker = Checker::new(self.types, "");
        checker.is_lenient = true;
        checker.drops_read_only = true;
        checker.check(value, schema);
    }

    /// The fields of every part of `schema`. One name may come several times.
    fn declared<'s>(&self, schema: &'s Schema) -> Vec<&'s Field>
    where
        'a: 's,
    {
        let parts = self.types.parts(schema, &mut BTreeSet::new());
        let objects = parts.into_iter().filter_map(|part| match part {
            Kind::Object { fields, .. } => Some(fields),
            _ => None,
        });
        objects.flatten().collect()
    }

    fn fits(&self, value: &Value, schema: &Schema) -> bool {
        !value.is_null() && Checker::accepts(self.types, &mut value.clone(), schema)
    }

    fn named(&mut self, name: &'a str, key: &str) -> Value {
        let Some(schema) = self.types.0.get(name).filter(|_| !self.entered.contains(&name)) else {
            return Value::Null;
        };
        self.entered.push(name);
        let value = self.sample(schema, key);
        self.entered.pop();
        value
    }

    fn object(&mut self, fields: &'a [Field]) -> Value {
        let keys: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        let mut object = Map::new();
        for field in fields.iter().filter(|field| !self.types.is_read_only(&field.schema)) {
            if field.required || (self.is_kubernetes && kubernetes::needs(&keys, &field.name)) {
                object.insert(field.name.clone(), self.sample(&field.schema, &field.name));
            }
        }
        object.into()
    }

    /// It has an item if it may, to show what one is like.
    fn list(&mut self, items: &'a Schema, length: Length, unique: bool, key: &str) -> Value {
        let least = length.min.unwrap_or(0);
        let count = least.max(1).min(length.max.unwrap_or(MAX_ITEMS)).min(MAX_ITEMS);
        let mut values = Vec::new();
        for index in 0..count as usize {
            let value = self.sample(items, key);
            if least == 0 && !self.fits(&value, items) {
                break;
            }
            let resolved = self.types.resolve(items);
            values.push(if unique && count > 1 {
                scalar::nth(value, index, resolved)
            } else {
                value
            });
        }
        values.into()
    }

    /// The first choice that gives a valid value, and one on its way out only if no other does.
    fn choice(&mut self, choices: &'a [Schema], key: &str) -> Value {
        let mut choices: Vec<_> = choices.iter().collect();
        choices.sort_by_key(|choice| self.types.resolve(choice).deprecated);
        let mut first = None;
        for choice in choices {
            let value = self.sample(choice, key);
            if self.fits(&value, choice) {
                return value;
            }
            first.get_or_insert(value);
        }
        first.unwrap_or_default()
    }

    fn intersection(&mut self, schema: &'a Schema, parts: &'a [Schema], key: &str) -> Value {
        let samples: Vec<_> = parts.iter().map(|part| self.sample(part, key)).collect();
        if !samples.iter().any(Value::is_object) {
            let fitting = samples.iter().find(|sample| self.fits(sample, schema));
            return fitting.or(samples.first()).cloned().unwrap_or_default();
        }
        let mut object = Map::new();
        for (key, value) in samples.iter().filter_map(Value::as_object).flatten() {
            if value != ANYTHING || !object.contains_key(key) {
                object.insert(key.clone(), value.clone());
            }
        }
        // One part may require a key to which another gives its type, or a narrower one.
        for field in self.declared(schema).into_iter().filter(|it| it.schema.kind != Kind::Any) {
            if let Some(value) = object.get_mut(&field.name)
                && (*value == ANYTHING || !self.fits(value, &field.schema))
            {
                *value = self.sample(&field.schema, &field.name);
            }
        }
        let mut value = object.into();
        self.drop_read_only(&mut value, schema);
        value
    }
}
