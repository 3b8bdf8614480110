//! A type as the validator reads it: all the schemas that one value must fit, and the rules of the
//! command that it belongs to.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use serde_json::Value;

use crate::schema::{Extra, Field, Kind, Schema, Types};

static NOTHING: LazyLock<Schema> = LazyLock::new(|| Kind::Union(Vec::new()).into());

/// An old and a new type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Pair<'a> {
    Types(Shape<'a>, Shape<'a>),
    /// One choice of each. No part of these is a reference, a union or an intersection.
    Choices(Shape<'a>, Shape<'a>),
}

/// The values that fit all of its parts. With no parts, that is any value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Shape<'a> {
    pub(super) types: ByAddress<'a, Types>,
    pub(super) rules: Rules,
    pub(super) parts: Vec<Part<'a>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Rules {
    pub(super) is_output: bool,
    /// Whether the secret fields of an output are masked.
    pub(super) masks: bool,
    /// Whether an output passes through its type, as a struct's does. An imported one only describes.
    pub(super) drops_unknown_keys: bool,
    /// This and the next two are the switches of the SDK's `Checker` that have these names.
    pub(super) is_lenient: bool,
    pub(super) refuses_unknown_keys: bool,
    pub(super) null_removes_keys: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Part<'a> {
    pub(super) schema: ByAddress<'a, Schema>,
    pub(super) null: Null,
    /// False in an intersection, where an object sees only some of the keys, and so refuses none.
    pub(super) is_whole: bool,
    /// Whether what it says of a read-only key is meant for the other parts too. It is not from
    /// inside a union, or from another declaration of the same field.
    pub(super) shares_read_only: bool,
}

/// What the place of a value says of `null`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Null {
    AsTyped,
    Taken,
    Refused,
}

/// A reference that equals only itself, so that looking it up costs nothing.
pub(super) struct ByAddress<'a, T>(pub(super) &'a T);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JsonType {
    Any,
    Boolean,
    Integer,
    Number,
    Text,
    File,
    List,
    Object,
    /// An enum with values of several types.
    Mixed,
}

/// What the objects of a choice say together.
pub(super) struct Record<'a> {
    pub(super) keys: Vec<Key<'a>>,
    places: HashMap<&'a str, usize>,
    /// The type of the keys that it does not declare.
    pub(super) others: Shape<'a>,
    pub(super) is_closed: bool,
}

pub(super) struct Key<'a> {
    pub(super) name: &'a str,
    pub(super) shape: Shape<'a>,
    pub(super) is_required: bool,
    pub(super) dropped: Dropped,
    /// Whether another part of its object takes it for one of its undeclared keys, and checks that.
    is_also_undeclared: bool,
    /// It has no advice.
    pub(super) deprecated: Option<&'static str>,
    pub(super) default: Option<&'a Value>,
}

/// An imported command drops a key that only the server sets, and does not check it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dropped {
    No,
    /// The other parts of its object still check it.
    ByOnePart,
    Yes,
}

impl<'a> Shape<'a> {
    pub(super) fn new(types: &'a Types, rules: Rules, part: Part<'a>) -> Self {
        Self { types: ByAddress(types), rules, parts: vec![part] }
    }

    /// Another type of the same command.
    pub(super) fn with(&self, parts: Vec<Part<'a>>) -> Self {
        Self { types: self.types.clone(), rules: self.rules, parts }
    }

    /// Without the `null` that it takes only for being optional.
    pub(super) fn as_required(&self) -> Self {
        let mut shape = self.clone();
        for part in shape.parts.iter_mut().filter(|part| part.null == Null::Taken) {
            part.null = Null::AsTyped;
        }
        shape
    }

    pub(super) fn schemas(&self) -> impl Iterator<Item = &'a Schema> {
        self.parts.iter().map(|part| part.schema.0)
    }

    /// The type of a choice's values.
    pub(super) fn json_type(&self) -> JsonType {
        let mut found = JsonType::Any;
        for own in self.schemas().map(|schema| JsonType::of(&schema.kind)) {
            if own.is_within(found) {
                found = own;
            }
        }
        found
    }

    /// The only values of a choice, if it is an enum.
    pub(super) fn constants(&self) -> Option<Vec<&'a Value>> {
        self.schemas().find_map(constants)
    }

    /// How many items a choice has, if it is a tuple.
    pub(super) fn tuple_length(&self) -> Option<usize> {
        self.schemas().find_map(|schema| match &schema.kind {
            Kind::Tuple(positions) => Some(positions.len()),
            _ => None,
        })
    }

    /// The type of a choice's item at `index`.
    pub(super) fn item(&self, index: usize) -> Self {
        let items = self.schemas().filter_map(|schema| match &schema.kind {
            Kind::Array { items, .. } => Some(&**items),
            Kind::Tuple(positions) => positions.get(index),
            _ => None,
        });
        self.with(items.map(Part::new).collect())
    }

    pub(super) fn record(&self) -> Record<'a> {
        let others = self.with(Vec::new());
        let mut record =
            Record { keys: Vec::new(), places: HashMap::new(), others, is_closed: false };
        for part in &self.parts {
            let Kind::Object { fields, extra } = &part.schema.0.kind else { continue };
            let mut is_declared = vec![false; record.keys.len()];
            for field in fields.iter().filter(|it| self.travels(it)) {
                let place = record.declare(field, part.shares_read_only);
                if let Some(is_declared) = is_declared.get_mut(place) {
                    *is_declared = true;
                }
            }
            let is_closed = part.is_whole
                && match extra {
                    Extra::Typed(_) => false,
                    Extra::Denied => true,
                    Extra::Unstated => self.rules.refuses_unknown_keys && !fields.is_empty(),
                };
            record.is_closed |= is_closed;
            let others = match extra {
                Extra::Typed(values) => Part::new(values).or_null(self.rules.null_removes_keys),
                _ if is_closed && !self.rules.is_output => Part::new(&NOTHING),
                _ => continue,
            };
            // The keys of the other parts are undeclared to this one.
            for (key, _) in record.keys.iter_mut().zip(is_declared).filter(|(_, is)| !is) {
                key.shape.parts.push(others.clone());
                key.is_also_undeclared = true;
            }
            record.others.parts.push(others);
        }
        for key in record.keys.iter_mut().filter(|key| key.is_also_undeclared) {
            key.dropped = key.dropped.min(Dropped::ByOnePart);
        }
        record
    }

    fn travels(&self, field: &Field) -> bool {
        let is_write_only =
            field.schema.write_only || self.types.0.resolve(&field.schema).write_only;
        !(self.rules.is_output && is_write_only)
    }
}

impl<'a> Record<'a> {
    pub(super) fn key(&self, name: &str) -> Option<&Key<'a>> {
        self.keys.get(*self.places.get(name)?)
    }

    /// Returns the place of the field's key.
    fn declare(&mut self, field: &'a Field, shares_read_only: bool) -> usize {
        let Field { name, schema, required } = field;
        let place = *self.places.entry(name).or_insert(self.keys.len());
        if place == self.keys.len() {
            self.keys.push(Key {
                name,
                shape: self.others.clone(),
                is_required: false,
                dropped: Dropped::No,
                is_also_undeclared: !self.others.parts.is_empty(),
                deprecated: None,
                default: None,
            });
        }
        let rules = self.others.rules;
        let types = self.others.types.0;
        let is_read_only = !rules.is_output && types.is_read_only(schema);
        let key = &mut self.keys[place];
        key.is_required |= *required && !is_read_only;
        if is_read_only && rules.is_lenient {
            if !shares_read_only {
                key.dropped = key.dropped.max(Dropped::ByOnePart);
                return place;
            }
            key.dropped = Dropped::Yes;
        }
        key.deprecated = key.deprecated.or(schema.deprecated.then_some(""));
        key.default = key.default.or(schema.default.as_ref());
        if !(rules.is_lenient && types.resolve(schema).may_mean_anything()) {
            key.shape.parts.push(Part::new(schema).or_null(rules.is_lenient && !required));
        }
        place
    }
}

impl Key<'_> {
    pub(super) fn step(&self) -> String {
        format!(".{}", self.name)
    }
}

impl<'a> Part<'a> {
    pub(super) fn new(schema: &'a Schema) -> Self {
        Self {
            schema: ByAddress(schema),
            null: Null::AsTyped,
            is_whole: true,
            shares_read_only: true,
        }
    }

    pub(super) fn or_null(self, is_taken: bool) -> Self {
        if is_taken { Self { null: Null::Taken, ..self } } else { self }
    }
}

impl JsonType {
    pub(super) fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Any | Kind::Null | Kind::Ref(_) | Kind::Union(_) | Kind::All(_) => Self::Any,
            Kind::Boolean => Self::Boolean,
            Kind::Integer(_) => Self::Integer,
            Kind::Number(_) => Self::Number,
            Kind::String { .. } => Self::Text,
            Kind::File => Self::File,
            Kind::Array { .. } | Kind::Tuple(_) => Self::List,
            Kind::Object { .. } => Self::Object,
            Kind::Enum(variants) => {
                let types = variants.iter().map(|variant| Self::of_value(&variant.value));
                types.reduce(Self::common).unwrap_or(Self::Mixed)
            }
        }
    }

    pub(super) fn of_value(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_f64() => Self::Number,
            Value::Number(_) => Self::Integer,
            Value::String(_) => Self::Text,
            Value::Null | Value::Array(_) | Value::Object(_) => Self::Mixed,
        }
    }

    /// A file is given as its path.
    pub(super) fn as_given(self) -> Self {
        if self == Self::File { Self::Text } else { self }
    }

    /// Whether all values of this type may be of the `outer` one.
    pub(super) fn is_within(self, outer: Self) -> bool {
        self == outer
            || outer == Self::Any
            || (outer == Self::Mixed && self != Self::Any)
            || (self == Self::Integer && outer == Self::Number)
    }

    /// Whether a value may have both types.
    pub(super) fn overlaps(self, other: Self) -> bool {
        self.is_within(other) || other.is_within(self)
    }

    fn common(self, other: Self) -> Self {
        if self.is_within(other) {
            other
        } else if other.is_within(self) {
            self
        } else {
            Self::Mixed
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Any => "any value",
            Self::Boolean => "a boolean",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::Text => "text",
            Self::File => "a file",
            Self::List => "a list",
            Self::Object => "an object",
            Self::Mixed => "a value of mixed type",
        }
    }
}

/// The values of an enum.
pub(super) fn constants(schema: &Schema) -> Option<Vec<&Value>> {
    let Kind::Enum(variants) = &schema.kind else { return None };
    Some(variants.iter().map(|variant| &variant.value).collect())
}

impl<T> Clone for ByAddress<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<T> PartialEq for ByAddress<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for ByAddress<'_, T> {}

impl<T> Hash for ByAddress<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
