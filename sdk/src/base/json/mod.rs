//! JSON kept as text, so that digits and key order survive and no tree is built.

mod buffer;
mod digits;
mod input;
mod lex;
mod members;
mod minify;
mod nesting;
mod outline;
mod packed;
mod pick;
mod through;

use std::borrow::Cow;
use std::fmt;
use std::str::Utf8Error;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use bytestring::ByteString;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

pub(crate) use buffer::Buffer;
pub(crate) use digits::Digits;
#[cfg(feature = "mcp")]
pub(crate) use digits::would_round;
pub(crate) use input::parse_input;
#[cfg(feature = "jq")]
pub(crate) use lex::depth;
pub(crate) use lex::{Scalar, tokens};
pub(crate) use members::{each_member, unquote};
pub(crate) use nesting::Nesting;
pub(crate) use packed::{parse_argument, parse_arguments, parse_with_digits, unpack};
pub(crate) use pick::Pick;

use self::minify::minify;
use self::outline::Outline;
use crate::base::{Error, Result};

/// Passes a payload through an author's type.
pub(crate) type Mapper = fn(&Json) -> Result<Json>;

/// Valid, compact JSON text. Cloning it and taking parts of it copy nothing.
///
/// ```
/// use agent_cli_sdk::Json;
///
/// let json = Json::parse(r#"{ "price": 19.10, "tags": ["new"] }"#)?;
/// assert_eq!(json.as_str(), r#"{"price":19.10,"tags":["new"]}"#);
/// assert_eq!(json.get::<String>("/tags/0").as_deref(), Some("new"));
/// # Ok::<(), agent_cli_sdk::Error>(())
/// ```
#[derive(Clone)]
pub struct Json {
    text: ByteString,
    outline: OnceLock<Arc<Outline>>,
}

impl Json {
    /// Checks `text` and drops its white space.
    pub fn parse(text: impl Into<Vec<u8>>) -> Result<Self> {
        Self::read(Buffer::Heap(text.into()))
    }

    pub(crate) fn read(bytes: Buffer) -> Result<Self> {
        let invalid = |cause: &dyn fmt::Display| Error::decode(format!("Invalid JSON: {cause}"));
        let json = Self::compact(bytes).map_err(|error| invalid(&error))?;
        let outline = Outline::of(json.as_str()).map_err(|error| invalid(&error))?;
        Ok(Self { outline: Arc::new(outline).into(), ..json })
    }

    /// Serialises `value`.
    pub fn new<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        Self::written(Buffer::Heap(serde_json::to_vec(value).map_err(unwritable)?))
    }

    /// Wraps what serde has written.
    fn written(bytes: Buffer) -> Result<Self> {
        // A `RawValue` inside may bring white space.
        Self::compact(bytes).map_err(unwritable)
    }

    fn compact(mut bytes: Buffer) -> Result<Self, Utf8Error> {
        let kept = minify(&mut bytes);
        bytes.truncate(kept);
        ByteString::try_from(Bytes::from_owner(bytes)).map(Self::trusted)
    }

    /// Wraps text that is known to be valid and compact.
    pub(crate) fn trusted(text: impl Into<ByteString>) -> Self {
        Self { text: text.into(), outline: OnceLock::new() }
    }

    pub(crate) fn array(items: impl IntoIterator<Item = Self>) -> Self {
        let mut list = List::default();
        items.into_iter().for_each(|item| list.push(&item));
        list.finish()
    }

    pub(crate) fn object(fields: impl IntoIterator<Item = (impl AsRef<str>, Self)>) -> Self {
        let mut text = "{".to_owned();
        for (index, (key, value)) in fields.into_iter().enumerate() {
            let comma = if index == 0 { "" } else { "," };
            text.extend([comma, &Value::from(key.as_ref()).to_string(), ":", value.as_str()]);
        }
        Self::trusted(text + "}")
    }

    pub(crate) fn null() -> Self {
        Self::trusted("null")
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The value at a JSON pointer, if there is one of that type.
    pub fn get<T: DeserializeOwned>(&self, pointer: &str) -> Option<T> {
        serde_json::from_str(self.at(pointer)?.as_str()).ok()
    }

    /// The part at a JSON pointer.
    pub fn at(&self, pointer: &str) -> Option<Self> {
        let Some(path) = pointer.strip_prefix('/') else {
            return pointer.is_empty().then(|| self.clone());
        };
        let mut steps = path.split('/').peekable();
        let mut json = self.clone();
        while let Some(step) = steps.next() {
            json = if json.is_array() {
                json.items().into_iter().nth(step.parse().ok()?)?
            } else {
                json.member(&agent_cli_codegen::text::unescape_step(step), steps.peek().is_some())?
            };
        }
        Some(json)
    }

    /// The value of `key`. An object that is looked `inside` is read once, however many pointers
    /// lead through it.
    fn member(&self, key: &str, inside: bool) -> Option<Self> {
        let field = self.outline().fields.iter().rfind(|field| field.key == key)?;
        let part = self.part(self.as_str().get(field.span.clone())?);
        let outline = match field.len {
            Some(len) => Arc::new(Outline::array(len)),
            None if inside && part.is_object() => Arc::clone(
                field
                    .inner
                    .get_or_init(|| Arc::new(Outline::of(part.as_str()).unwrap_or_default())),
            ),
            None => return Some(part),
        };
        Some(Self { outline: outline.into(), ..part })
    }

    /// Reads the whole as a `T`.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        // Tracking the place is slow, so it is done only to explain a failure.
        let decoded = serde_json::from_str(self.as_str()).or_else(|_| self.decode_placed());
        decoded.map_err(|mismatch| mismatch.in_data(self))
    }

    /// Reads the whole as a `T`, or says where it is none.
    pub(crate) fn decode_placed<T: DeserializeOwned>(&self) -> Result<T, Mismatch> {
        let mut parser = serde_json::Deserializer::from_str(self.as_str());
        serde_path_to_error::deserialize(&mut parser).map_err(Mismatch::new)
    }

    /// What `mapper` makes of it, if there is one.
    pub(crate) fn mapped(self, mapper: Option<Mapper>) -> Result<Self> {
        match mapper {
            Some(map) => map(&self),
            None => Ok(self),
        }
    }

    pub(crate) fn is_array(&self) -> bool {
        self.as_str().starts_with('[')
    }

    pub(crate) fn is_object(&self) -> bool {
        self.as_str().starts_with('{')
    }

    pub(crate) fn is_container(&self) -> bool {
        self.is_array() || self.is_object()
    }

    /// The content of a string, and any other value as JSON.
    pub(crate) fn plain(&self) -> Cow<'_, str> {
        unquote(self.as_str())
    }

    /// The keys and values of an object. Any other value has none.
    pub(crate) fn fields(&self) -> Vec<(String, Self)> {
        let mut fields = Vec::new();
        if self.is_object() {
            let _valid = each_member(self.as_str(), |key, value| {
                fields.push((unquote(key.unwrap_or_default()).into_owned(), self.part(value)));
            });
        }
        fields
    }

    /// A copy with `value` at `keys`, and an object at each step there. Other keys keep their order
    /// and their digits.
    pub(crate) fn replaced(&self, keys: &[String], value: Self) -> Self {
        let Some((key, rest)) = keys.split_first() else { return value };
        let mut fields = self.fields();
        match fields.iter_mut().find(|(name, _)| name == key) {
            Some((_, inner)) => *inner = inner.replaced(rest, value),
            None => fields.push((key.clone(), Self::null().replaced(rest, value))),
        }
        Self::object(fields)
    }

    pub(crate) fn shape(&self) -> Shape {
        match self.as_str().as_bytes().first() {
            Some(b'[') => Shape::Array(self.items()),
            Some(b'{') => Shape::Object(self.fields()),
            _ => Shape::Scalar,
        }
    }

    /// A copy with a string in place of each key, string or number for which `replace` gives one.
    pub(crate) fn replace_scalars(&self, replace: impl Fn(Scalar<'_>) -> Option<String>) -> Self {
        Self::trusted(lex::replace_scalars(self.as_str(), replace))
    }

    pub(crate) fn is_null(&self) -> bool {
        self.as_str() == "null"
    }

    /// How many items it has, if it is an array.
    pub(crate) fn count(&self) -> Option<usize> {
        self.is_array().then(|| self.outline().len)
    }

    /// The items of an array, or else the value alone. `null` has none.
    pub(crate) fn items(&self) -> Vec<Self> {
        let mut items = Vec::new();
        self.each_item(|item| items.push(self.part(item)));
        items
    }

    /// The last item of an array, found without reading the others.
    pub(crate) fn last_item(&self) -> Option<Self> {
        let items = self.as_str().strip_prefix('[')?.strip_suffix(']')?;
        let last = &items[lex::last_item_start(items)..];
        (!last.is_empty()).then(|| self.part(last))
    }

    /// Like [`Json::items`], without collecting them.
    pub(crate) fn each_item<'a>(&'a self, mut visit: impl FnMut(&'a str)) {
        if self.is_array() {
            let _valid = each_member(self.as_str(), |_, item| visit(item));
        } else if !self.is_null() {
            visit(self.as_str());
        }
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Arc::new(Outline::of(self.as_str()).unwrap_or_default()))
    }

    /// `part` is a slice of this one's text.
    fn part(&self, part: &str) -> Self {
        Self::trusted(self.text.slice_ref(part))
    }
}

/// The top level of a value.
pub(crate) enum Shape {
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
    Scalar,
}

/// Builds an array from items and from other arrays.
#[derive(Default)]
pub(crate) struct List {
    text: String,
    len: usize,
}

impl List {
    pub(crate) fn push(&mut self, item: &Json) {
        self.append(item.as_str(), 1);
    }

    pub(crate) fn extend(&mut self, array: &Json) {
        if let Some(len @ 1..) = array.count() {
            self.append(&array.as_str()[1..array.text.len() - 1], len);
        }
    }

    fn append(&mut self, items: &str, len: usize) {
        self.text.push(if self.len == 0 { '[' } else { ',' });
        self.text.push_str(items);
        self.len += len;
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn finish(mut self) -> Json {
        self.text.push_str(if self.len == 0 { "[]" } else { "]" });
        let outline = Arc::new(Outline::array(self.len));
        Json { outline: outline.into(), ..Json::trusted(self.text) }
    }
}

/// Why some JSON is no value of a type.
pub(crate) struct Mismatch {
    /// Such as `orders[2].status`.
    pub(crate) place: String,
    pub(crate) cause: String,
    /// The place as a JSON pointer.
    pointer: String,
}

impl Mismatch {
    fn new(error: serde_path_to_error::Error<serde_json::Error>) -> Self {
        // Nobody has seen the compact text, so its line and column would not help.
        let text = error.inner().to_string();
        let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => format!("/{index}"),
            other => format!("/{}", agent_cli_codegen::text::escape_step(&other.to_string())),
        };
        let pointer = error.path().iter().map(step).collect();
        Self { place: error.path().to_string(), cause: cause.to_owned(), pointer }
    }

    fn in_data(self, data: &Json) -> Error {
        let Self { place, cause, pointer } = self;
        let cause = agent_cli_codegen::text::shorten(&cause, 300);
        let error = Error::decode(format!(
            "The data does not have the expected shape at `{place}`: {cause}"
        ));
        // Text that a type refuses is most often a value that the API has added to an enum.
        if !data.at(&pointer).is_some_and(|value| value.as_str().starts_with('"')) {
            return error;
        }
        error.hint(
            "The value may be newer than this CLI. If the field is an enum, the CLI's author can \
             accept any value with a `#[serde(other)]` variant",
        )
    }
}

fn unwritable(cause: impl fmt::Display) -> Error {
    Error::contract(format!("A value cannot be written as JSON: {cause}"))
}

pub(crate) fn to_value(value: impl Serialize) -> Result<Value> {
    // By way of text, or `0.1_f32` would gain digits.
    Json::new(&value)?.decode()
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        Self::trusted(value.to_string())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Json {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let raw: &RawValue =
            serde_json::from_str(self.as_str()).map_err(serde::ser::Error::custom)?;
        raw.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Json {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&Box::<RawValue>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl schemars::JsonSchema for Json {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Json".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        true.into()
    }
}
