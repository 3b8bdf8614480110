//! The one normal form of a type, which every consumer reads in place of raw JSON Schema.

mod leeway;
mod read;
mod types;
mod write;

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

pub use types::Types;

/// A type with its documentation. It is stored as JSON Schema 2020-12.
///
/// ```
/// use agent_cli_codegen::schema::{Kind, Schema};
/// use serde_json::json;
///
/// let schema = Schema::from_json(&json!({"anyOf": [{"type": "boolean"}, {"type": "null"}]}));
/// assert_eq!((schema.kind, schema.nullable), (Kind::Boolean, true));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
#[non_exhaustive]
pub struct Schema {
    /// The shape of the value.
    pub kind: Kind,
    /// Whether `null` is allowed too.
    pub nullable: bool,
    /// What the value means.
    pub description: String,
    /// JSON Schema's `format`, such as `uint32` or `date-time`.
    pub format: Option<String>,
    /// What applies when the value is left out. It is described, never sent.
    pub default: Option<Value>,
    /// Sample values.
    pub examples: Vec<Value>,
    /// Whether the value is on its way out.
    pub deprecated: bool,
    /// Whether only the server sets the value.
    pub read_only: bool,
    /// Whether the server never gives the value back.
    pub write_only: bool,
}

/// The shape of a value.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// Any JSON value.
    #[default]
    Any,
    /// Only `null`.
    Null,
    /// `true` or `false`.
    Boolean,
    /// A whole number.
    Integer(Range),
    /// Any number.
    Number(Range),
    /// Text.
    String {
        /// How many characters it may have.
        length: Length,
        /// A regular expression that must match somewhere in it.
        pattern: Option<String>,
    },
    /// The path of a local file whose content is sent.
    File,
    /// One of a fixed list of values.
    Enum(Vec<Variant>),
    /// A list of like items.
    Array {
        /// The type of each item.
        items: Box<Schema>,
        /// How many items it may have.
        length: Length,
        /// Whether the items must differ.
        unique: bool,
    },
    /// A list with a type for each position.
    Tuple(Vec<Schema>),
    /// A record, a map, or both.
    Object {
        /// The declared keys.
        fields: Vec<Field>,
        /// What other keys may hold.
        extra: Extra,
    },
    /// At least one of these. With none, no value fits.
    Union(Vec<Schema>),
    /// All of these at once.
    All(Vec<Schema>),
    /// The entry of [`Types`] with this name.
    Ref(String),
}

/// The numbers that a value may take.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// The lower end.
    pub min: Option<Bound>,
    /// The upper end.
    pub max: Option<Bound>,
}

/// One end of a [`Range`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bound {
    /// Where the range ends.
    pub value: Number,
    /// Whether `value` itself is outside the range.
    pub exclusive: bool,
}

/// Inclusive limits on a count of characters or items.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Length {
    /// The fewest.
    pub min: Option<u64>,
    /// The most.
    pub max: Option<u64>,
}

/// One value of a [`Kind::Enum`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// The value on the wire.
    pub value: Value,
    /// What it means.
    pub description: String,
}

/// One declared key of a [`Kind::Object`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The key on the wire.
    pub name: String,
    /// The type of its value.
    pub schema: Schema,
    /// Whether it must be present.
    pub required: bool,
}

/// What an object says about keys that it does not declare.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Extra {
    /// Nothing.
    #[default]
    Unstated,
    /// They are an error.
    Denied,
    /// They hold this type, as in a map.
    Typed(Box<Schema>),
}

impl Schema {
    /// Whether its text stands for bytes, in base64.
    pub fn is_base64(&self) -> bool {
        matches!(self.format.as_deref(), Some("byte" | "base64"))
    }

    /// Text of any length.
    pub fn string() -> Self {
        Kind::String { length: Length::default(), pattern: None }.into()
    }

    /// A list of any length.
    pub fn array(items: Self) -> Self {
        Kind::Array { items: Box::new(items), length: Length::default(), unique: false }.into()
    }

    /// A record that says nothing of other keys.
    pub fn object(fields: impl IntoIterator<Item = Field>) -> Self {
        Kind::Object { fields: fields.into_iter().collect(), extra: Extra::Unstated }.into()
    }

    /// Whether a value of it must be kept out of previews, errors and logs.
    pub fn is_secret(&self) -> bool {
        self.write_only || self.format.as_deref() == Some("password")
    }

    /// Whether this says nothing at all.
    pub fn is_blank(&self) -> bool {
        *self == Self::default()
    }

    /// Calls `visit` on this schema and all that it contains, without following references.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            Kind::Array { items, .. } => items.walk(visit),
            Kind::Tuple(parts) | Kind::Union(parts) | Kind::All(parts) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
            Kind::Object { fields, extra } => {
                fields.iter().for_each(|field| field.schema.walk(visit));
                if let Extra::Typed(values) = extra {
                    values.walk(visit);
                }
            }
            _ => {}
        }
    }

    /// Like [`Schema::walk`], for changing. It descends into whatever `visit` leaves behind.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children_mut().into_iter().for_each(|child| child.walk_mut(visit));
    }

    pub(crate) fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            Kind::Array { items, .. } => vec![items],
            Kind::Tuple(parts) | Kind::Union(parts) | Kind::All(parts) => {
                parts.iter_mut().collect()
            }
            Kind::Object { fields, extra } => {
                let values = match extra {
                    Extra::Typed(values) => Some(&mut **values),
                    _ => None,
                };
                fields.iter_mut().map(|field| &mut field.schema).chain(values).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl From<Kind> for Schema {
    fn from(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl Range {
    /// The numbers between two ends, either of which may be open.
    pub fn new(min: Option<Bound>, max: Option<Bound>) -> Self {
        Self { min, max }
    }
}

impl Bound {
    /// An end that is itself in the range.
    pub fn inclusive(value: impl Into<Number>) -> Self {
        Self { value: value.into(), exclusive: false }
    }

    /// An end that is just outside the range.
    pub fn exclusive(value: impl Into<Number>) -> Self {
        Self { value: value.into(), exclusive: true }
    }
}

impl Length {
    /// A count between two ends, either of which may be open.
    pub fn new(min: Option<u64>, max: Option<u64>) -> Self {
        Self { min, max }
    }
}

impl Field {
    /// A key that must be present.
    pub fn required(name: impl Into<String>, schema: Schema) -> Self {
        Self { name: name.into(), schema, required: true }
    }

    /// A key that may be absent.
    pub fn optional(name: impl Into<String>, schema: Schema) -> Self {
        Self { name: name.into(), schema, required: false }
    }
}

impl Variant {
    /// A value without a description.
    pub fn new(value: impl Into<Value>) -> Self {
        Self { value: value.into(), description: String::new() }
    }

    /// The value as it is typed on a command line.
    pub fn label(&self) -> String {
        crate::text::plain(&self.value).into_owned()
    }
}
