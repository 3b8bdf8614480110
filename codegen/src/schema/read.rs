//! Normalises every dialect of JSON Schema (schemars, Swagger 2, OpenAPI 3) into a [`Schema`].

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::{Bound, Extra, Field, Kind, Length, Range, Schema, Variant};
use crate::media::{Media, MediaType};
use crate::text::{plain, unescape_step};

type Keywords = Map<String, Value>;

impl Schema {
    /// Reads JSON Schema. Keywords that the normal form lacks are dropped, so the result may
    /// accept more than the original. A `$ref` is named by its last segment.
    pub fn from_json(json: &Value) -> Self {
        let keywords = match json {
            Value::Object(keywords) => keywords,
            Value::Bool(false) => return Kind::Union(Vec::new()).into(),
            _ => return Self::default(),
        };
        let mut parts = Vec::new();
        if let Some(reference) = text(keywords, "$ref") {
            let segment = reference.rsplit('/').next().unwrap_or(reference);
            let name = percent_decode_str(segment).decode_utf8_lossy();
            parts.push(Kind::Ref(unescape_step(&name)).into());
        }
        parts.extend(list(keywords, "allOf").iter().map(Self::from_json));
        let is_composed = !parts.is_empty();
        for choice in ["oneOf", "anyOf"].map(|key| list(keywords, key)) {
            if !choice.is_empty() {
                parts.push(Self::union(choice.iter().map(Self::from_json)));
            }
        }
        parts.push(own_type(keywords));
        if is_composed {
            share_required(&mut parts, keywords);
        }
        let mut schema = intersection(parts);
        // Beside a reference, `allOf` is the only place that OpenAPI 3.0 has for this.
        if inline_parts(keywords).any(|part| is_nullable(part) && !part.contains_key("type")) {
            allow_null(&mut schema);
        }
        annotated(schema, keywords)
    }

    /// The simplest schema that accepts what any of `choices` accepts.
    pub fn union(choices: impl IntoIterator<Item = Self>) -> Self {
        let mut nullable = false;
        let mut kept: Vec<Self> = Vec::new();
        for mut choice in choices.into_iter().flat_map(alternatives) {
            nullable |= std::mem::take(&mut choice.nullable);
            match &mut choice.kind {
                Kind::Any => return Self::default(),
                Kind::Null => nullable = true,
                Kind::Enum(variants) => {
                    if let [only] = variants.as_mut_slice()
                        && only.description.is_empty()
                    {
                        only.description = std::mem::take(&mut choice.description);
                    }
                    match kept.last_mut().map(|last| &mut last.kind) {
                        Some(Kind::Enum(earlier)) => earlier.append(variants),
                        _ => kept.push(choice),
                    }
                }
                _ => kept.push(choice),
            }
        }
        kept.dedup();
        match <[Self; 1]>::try_from(kept) {
            Ok([only]) => Self { nullable, ..only },
            Err(kept) if kept.is_empty() && nullable => Kind::Null.into(),
            Err(kept) => Self { nullable, ..Kind::Union(kept).into() },
        }
    }
}

impl From<Value> for Schema {
    fn from(json: Value) -> Self {
        Self::from_json(&json)
    }
}

/// The choices of a union, with `null` among them if it is allowed. Any other type is one choice.
fn alternatives(schema: Schema) -> Vec<Schema> {
    let Kind::Union(mut choices) = schema.kind else { return vec![schema] };
    choices.extend(schema.nullable.then(|| Kind::Null.into()));
    choices
}

/// Allows `null`, unless the type does so anyway.
fn allow_null(schema: &mut Schema) {
    schema.nullable = !matches!(schema.kind, Kind::Any | Kind::Null);
}

fn inline_parts(keywords: &Keywords) -> impl Iterator<Item = &Keywords> {
    list(keywords, "allOf").iter().filter_map(Value::as_object)
}

fn is_nullable(keywords: &Keywords) -> bool {
    is_set(keywords, "nullable") || is_set(keywords, "x-nullable")
}

/// A `required` in or beside `allOf` is about the keys of every part. Those that no part here
/// declares belong to a named type, and get a part of their own that only requires them.
fn share_required(parts: &mut Vec<Schema>, keywords: &Keywords) {
    let lists = inline_parts(keywords).chain([keywords]).flat_map(|it| list(it, "required"));
    let names: Vec<_> = lists.filter_map(Value::as_str).collect();
    let required: HashSet<_> = names.iter().copied().collect();
    let mut placed = HashSet::new();
    for part in parts.iter_mut() {
        let Kind::Object { fields, .. } = &mut part.kind else { continue };
        for field in fields {
            if let Some(name) = required.get(field.name.as_str()) {
                field.required = true;
                placed.insert(*name);
            }
        }
    }
    let others = names.into_iter().filter(|name| placed.insert(name));
    let others: Vec<_> = others.map(|name| Field::required(name, Schema::default())).collect();
    if !others.is_empty() {
        // The last part is the schema's own type, which is dropped from there if it is bare.
        parts.insert(parts.len().saturating_sub(1), Schema::object(others));
    }
}

fn intersection(parts: Vec<Schema>) -> Schema {
    let read_only = parts.iter().any(|part| part.read_only);
    let write_only = parts.iter().any(|part| part.write_only);
    Schema { read_only, write_only, ..common_type(parts) }
}

fn common_type(mut parts: Vec<Schema>) -> Schema {
    let description = parts.iter().map(|part| &part.description).find(|text| !text.is_empty());
    let description = description.cloned().unwrap_or_default();
    parts.retain(|part| part.kind != Kind::Any);
    // A bare `type` beside an enum, a union or a reference only repeats what they say.
    while parts.len() > 1
        && let Some(bare) = parts.pop_if(|last| is_bare_type(last))
    {
        if bare.nullable {
            parts.iter_mut().for_each(allow_null);
        }
    }
    match <[Schema; 1]>::try_from(parts) {
        Ok([only]) => Schema { description, ..only },
        Err(parts) if parts.is_empty() => Schema { description, ..Schema::default() },
        Err(parts) => Schema {
            nullable: parts.iter().all(|part| part.nullable),
            description,
            ..Kind::All(parts).into()
        },
    }
}

fn is_bare_type(schema: &Schema) -> bool {
    match &schema.kind {
        Kind::Object { fields, extra } => fields.is_empty() && !matches!(extra, Extra::Typed(_)),
        Kind::Integer(range) | Kind::Number(range) => *range == Range::default(),
        Kind::Union(choices) => choices.iter().all(is_bare_type),
        kind => *kind == Kind::Boolean || *kind == Schema::string().kind,
    }
}

fn own_type(keywords: &Keywords) -> Schema {
    let values = keywords.get("const").map_or(list(keywords, "enum"), std::slice::from_ref);
    let names: Vec<&str> = match keywords.get("type") {
        Some(Value::String(name)) => vec![name],
        Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).collect(),
        _ => vec![implied_type(keywords)],
    };
    // Documents that put an array's `enum` on the array itself mean it for the items.
    if values.is_empty() || (names == ["array"] && !values.iter().any(Value::is_array)) {
        return Schema::union(names.iter().map(|name| named_type(name, keywords).into()));
    }
    let is_text = names.iter().filter(|name| **name != "null").eq([&"string"]);
    let choices = values.iter().map(|value| match value {
        Value::Null => Kind::Null.into(),
        // Its author left out the quotes.
        Value::Bool(_) | Value::Number(_) if is_text && !is_int_or_string(keywords) => {
            Kind::Enum(vec![Variant::new(plain(value))]).into()
        }
        _ => Kind::Enum(vec![Variant::new(value.clone())]).into(),
    });
    let other_text = (is_text && is_open_enum(keywords)).then(Schema::string);
    let mut schema = Schema::union(choices.chain(other_text));
    if names.contains(&"null") {
        allow_null(&mut schema);
    }
    schema
}

/// Whether the values are only those known today.
fn is_open_enum(keywords: &Keywords) -> bool {
    keywords.get("x-ms-enum").is_some_and(|it| it["modelAsString"] == true)
        || text(keywords, "x-speakeasy-unknown-values") == Some("allow")
}

/// Swagger 2.0 has no unions, so this one is written as a format.
fn is_int_or_string(keywords: &Keywords) -> bool {
    text(keywords, "format") == Some("int-or-string")
}

/// The type that the other keywords imply, for a schema that names none.
fn implied_type(keywords: &Keywords) -> &'static str {
    if keywords.contains_key("properties") || keywords.contains_key("additionalProperties") {
        "object"
    } else if keywords.contains_key("items") {
        "array"
    } else if raw_media_type(keywords).is_some() {
        "file"
    } else {
        "any"
    }
}

fn named_type(name: &str, keywords: &Keywords) -> Kind {
    match name {
        "null" => Kind::Null,
        "boolean" => Kind::Boolean,
        "integer" => Kind::Integer(range(keywords)),
        "number" => Kind::Number(range(keywords)),
        "file" => Kind::File,
        "string" if is_binary(keywords) => Kind::File,
        "string" if is_int_or_string(keywords) => {
            Kind::Union(vec![Kind::Integer(Range::default()).into(), Schema::string()])
        }
        "string" => Kind::String {
            length: length(keywords, "minLength", "maxLength"),
            pattern: text(keywords, "pattern").map(str::to_owned),
        },
        "array" => array(keywords),
        "object" => object(keywords),
        _ => Kind::Any,
    }
}

/// How OpenAPI 3.1 marks a file, in place of `format: binary`. Encoded content is only a string.
fn raw_media_type(keywords: &Keywords) -> Option<&str> {
    text(keywords, "contentMediaType").filter(|_| !keywords.contains_key("contentEncoding"))
}

fn is_binary(keywords: &Keywords) -> bool {
    let is_text = |media: MediaType| {
        media.top_level() == "text"
            || matches!(media.kind(), Media::Text | Media::Html)
            || media.essence().ends_with("json")
    };
    matches!(text(keywords, "format"), Some("binary" | "file-path"))
        || raw_media_type(keywords).is_some_and(|media_type| !is_text(MediaType::new(media_type)))
}

fn array(keywords: &Keywords) -> Kind {
    let length = length(keywords, "minItems", "maxItems");
    let positions = list(keywords, "prefixItems");
    let count = Some(positions.len() as u64);
    if !positions.is_empty() && length.min == count && length.max == count {
        return Kind::Tuple(positions.iter().map(Schema::from_json).collect());
    }
    let items = keywords.get("items").filter(|_| positions.is_empty());
    Kind::Array {
        items: Box::new(items.map(Schema::from_json).unwrap_or_default()),
        length,
        unique: is_set(keywords, "uniqueItems"),
    }
}

fn object(keywords: &Keywords) -> Kind {
    let entries = |key| keywords.get(key).and_then(Value::as_object).into_iter().flatten();
    let required: HashSet<_> =
        list(keywords, "required").iter().filter_map(Value::as_str).collect();
    let fields = entries("properties").map(|(name, schema)| Field {
        name: name.clone(),
        schema: Schema::from_json(schema),
        required: required.contains(name.as_str()),
    });
    let other = keywords.get("additionalProperties").or(keywords.get("unevaluatedProperties"));
    let mut maps: Vec<&Value> = entries("patternProperties").map(|(_, values)| values).collect();
    maps.extend(other.filter(|other| **other != false));
    let extra = if !maps.is_empty() {
        Extra::Typed(Box::new(Schema::union(maps.into_iter().map(Schema::from_json))))
    } else if keywords.contains_key("additionalProperties") {
        Extra::Denied
    } else {
        Extra::Unstated
    };
    Kind::Object { fields: fields.collect(), extra }
}

/// Documents often put a number in quotes.
fn number(keywords: &Keywords, key: &str) -> Option<serde_json::Number> {
    match keywords.get(key)? {
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_number().cloned(),
    }
}

fn range(keywords: &Keywords) -> Range {
    let bound = |inclusive_key, exclusive_key| {
        let number = |key| number(keywords, key);
        match number(exclusive_key) {
            Some(value) => Some(Bound { value, exclusive: true }),
            // Before OpenAPI 3.1 the exclusive keyword is a switch on the inclusive one.
            None => number(inclusive_key)
                .map(|value| Bound { value, exclusive: is_set(keywords, exclusive_key) }),
        }
    };
    Range { min: bound("minimum", "exclusiveMinimum"), max: bound("maximum", "exclusiveMaximum") }
}

fn length(keywords: &Keywords, min: &str, max: &str) -> Length {
    let count = |key| number(keywords, key)?.as_u64();
    Length { min: count(min), max: count(max) }
}

/// What OpenAPI 3.1 says with `contentEncoding`, earlier versions said with a format.
fn encoding_as_format(keywords: &Keywords) -> Option<&'static str> {
    match text(keywords, "contentEncoding")?.to_ascii_lowercase().as_str() {
        "base64" => Some("byte"),
        "base64url" => Some("base64url"),
        _ => None,
    }
}

fn annotated(mut schema: Schema, keywords: &Keywords) -> Schema {
    if is_nullable(keywords) {
        allow_null(&mut schema);
    }
    schema.deprecated |= is_set(keywords, "deprecated");
    schema.read_only |= is_set(keywords, "readOnly");
    schema.write_only |= is_set(keywords, "writeOnly");
    let title = text(keywords, "title").filter(|_| keywords.contains_key("const"));
    if let Some(description) = text(keywords, "description").or(title) {
        description.trim().clone_into(&mut schema.description);
    }
    let format = text(keywords, "format").or_else(|| encoding_as_format(keywords));
    if let Some(format) = format.filter(|_| schema.kind != Kind::File) {
        schema.format = Some(format.to_owned());
    }
    if let Some(default) = keywords.get("default").filter(|default| !default.is_null()) {
        schema.default = Some(default.clone());
    }
    schema
        .examples
        .extend(list(keywords, "examples").iter().chain(keywords.get("example")).cloned());
    if let [only] = list(keywords, "x-kubernetes-group-version-kind") {
        show_resource_type(&mut schema, only);
    }
    schema
}

/// Kubernetes says only in an extension what a resource's `apiVersion` and `kind` must be.
fn show_resource_type(schema: &mut Schema, resource: &Value) {
    let Kind::Object { fields, .. } = &mut schema.kind else { return };
    let part = |key: &str| resource[key].as_str().unwrap_or_default();
    let api_version = format!("{}/{}", part("group"), part("version"));
    for field in fields {
        match field.name.as_str() {
            "apiVersion" => field.schema.examples.push(api_version.trim_start_matches('/').into()),
            "kind" => field.schema.examples.push(part("kind").into()),
            _ => {}
        }
    }
}

fn text<'a>(keywords: &'a Keywords, key: &str) -> Option<&'a str> {
    keywords.get(key)?.as_str()
}

fn list<'a>(keywords: &'a Keywords, key: &str) -> &'a [Value] {
    keywords.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn is_set(keywords: &Keywords, key: &str) -> bool {
    keywords.get(key) == Some(&Value::Bool(true))
}
