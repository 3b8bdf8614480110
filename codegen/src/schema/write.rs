//! Writes a [`Schema`] as JSON Schema 2020-12.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::{Extra, Kind, Length, Range, Schema, Variant};
use crate::text::escape_step;

/// A reference is a URI, in which these are escaped.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl Schema {
    /// This type as JSON Schema, with references into `#/$defs`.
    pub fn to_json(&self) -> Value {
        let mut out = Keywords::default();
        out.kind(&self.kind);
        out.set_some("format", self.format.as_deref());
        if self.nullable && !matches!(self.kind, Kind::Any | Kind::Null) {
            out.allow_null();
        }
        out.set_some("description", Some(&*self.description).filter(|text| !text.is_empty()));
        out.set_some("default", self.default.clone());
        out.set_some("examples", Some(self.examples.clone()).filter(|list| !list.is_empty()));
        out.set_some("deprecated", self.deprecated.then_some(true));
        out.set_some("readOnly", self.read_only.then_some(true));
        out.set_some("writeOnly", self.write_only.then_some(true));
        Value::Object(out.0)
    }
}

impl From<Schema> for Value {
    fn from(schema: Schema) -> Self {
        schema.to_json()
    }
}

#[derive(Default)]
struct Keywords(Map<String, Value>);

impl Keywords {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    fn set_some(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.set(key, value);
        }
    }

    fn kind(&mut self, kind: &Kind) {
        let each = |parts: &[Schema]| parts.iter().map(Schema::to_json).collect::<Value>();
        match kind {
            Kind::Any => {}
            Kind::Null => self.set("type", "null"),
            Kind::Boolean => self.set("type", "boolean"),
            Kind::Integer(range) => self.number("integer", range),
            Kind::Number(range) => self.number("number", range),
            Kind::String { length, pattern } => {
                self.set("type", "string");
                self.length(*length, "minLength", "maxLength");
                self.set_some("pattern", pattern.as_deref());
            }
            Kind::File => {
                self.set("type", "string");
                self.set("format", "file-path");
            }
            Kind::Enum(variants) => self.variants(variants),
            Kind::Array { items, length, unique } => {
                self.set("type", "array");
                self.set("items", items.to_json());
                self.length(*length, "minItems", "maxItems");
                self.set_some("uniqueItems", unique.then_some(true));
            }
            Kind::Tuple(positions) => {
                let count = Some(positions.len() as u64);
                self.set("type", "array");
                self.set("prefixItems", each(positions));
                self.length(Length { min: count, max: count }, "minItems", "maxItems");
            }
            Kind::Object { fields, extra } => {
                self.set("type", "object");
                let properties = fields.iter().map(|f| (f.name.clone(), f.schema.to_json()));
                self.set("properties", properties.collect::<Map<_, _>>());
                let required: Vec<_> =
                    fields.iter().filter(|f| f.required).map(|f| f.name.as_str()).collect();
                self.set_some("required", Some(required).filter(|names| !names.is_empty()));
                match extra {
                    Extra::Unstated => {}
                    Extra::Denied => self.set("additionalProperties", false),
                    Extra::Typed(values) => self.set("additionalProperties", values.to_json()),
                }
            }
            Kind::Union(choices) if choices.is_empty() => self.set("anyOf", json!([false])),
            Kind::Union(choices) => self.set("anyOf", each(choices)),
            Kind::All(parts) => self.set("allOf", each(parts)),
            Kind::Ref(name) => {
                let step = escape_step(name);
                self.set("$ref", format!("#/$defs/{}", utf8_percent_encode(&step, RESERVED)));
            }
        }
    }

    fn number(&mut self, name: &str, range: &Range) {
        self.set("type", name);
        let ends = [
            (&range.min, "minimum", "exclusiveMinimum"),
            (&range.max, "maximum", "exclusiveMaximum"),
        ];
        for (bound, inclusive_key, exclusive_key) in ends {
            if let Some(bound) = bound {
                let key = if bound.exclusive { exclusive_key } else { inclusive_key };
                self.set(key, bound.value.clone());
            }
        }
    }

    fn length(&mut self, length: Length, min: &str, max: &str) {
        self.set_some(min, length.min);
        self.set_some(max, length.max);
    }

    fn variants(&mut self, variants: &[Variant]) {
        let all = |test: fn(&Value) -> bool| variants.iter().all(|variant| test(&variant.value));
        self.set_some("type", all(Value::is_string).then_some("string"));
        self.set_some("type", all(Value::is_i64).then_some("integer"));
        if variants.iter().all(|variant| variant.description.is_empty()) {
            self.set("enum", variants.iter().map(|v| v.value.clone()).collect::<Value>());
            return;
        }
        let documented = variants.iter().map(|variant| match variant.description.as_str() {
            "" => json!({"const": variant.value}),
            description => json!({"const": variant.value, "description": description}),
        });
        self.set("anyOf", documented.collect::<Value>());
    }

    fn allow_null(&mut self) {
        if self.0.contains_key("$ref") || self.0.contains_key("allOf") {
            let inner = std::mem::take(&mut self.0);
            self.set("anyOf", vec![inner]);
        }
        if let Some(name) = self.0.get_mut("type") {
            *name = json!([name.take(), "null"]);
        }
        for (key, null) in [("enum", Value::Null), ("anyOf", json!({"type": "null"}))] {
            if let Some(Value::Array(choices)) = self.0.get_mut(key) {
                choices.push(null);
            }
        }
    }
}
