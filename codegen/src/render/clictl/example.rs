//! The shape of a nested argument. clictl's types cannot state it, so an example shows it.

use serde_json::{Value, json};

use crate::schema::{Extra, Kind, Schema};

/// Below this many levels, an object shows only its required fields.
const FULL_LEVELS: usize = 2;

/// JSON text, if `schema` is an object or a list. It is a tool's, so it has no references.
pub(super) fn of_nested(schema: &Schema) -> Option<String> {
    let example = shape(schema, 0);
    (example.is_object() || example.is_array()).then(|| example.to_string())
}

fn shape(schema: &Schema, level: usize) -> Value {
    match &schema.kind {
        Kind::Null => Value::Null,
        Kind::Boolean => true.into(),
        Kind::Integer(_) | Kind::Number(_) => 1.into(),
        Kind::Enum(variants) => variants.first().map_or(Value::Null, |it| it.value.clone()),
        Kind::Array { items, .. } => json!([shape(items, level)]),
        Kind::Object { fields, extra: Extra::Typed(values) } if fields.is_empty() => {
            json!({"key": shape(values, level + 1)})
        }
        Kind::Object { fields, .. } => {
            let shown = fields.iter().filter(|field| field.required || level < FULL_LEVELS);
            shown.map(|field| (field.name.clone(), shape(&field.schema, level + 1))).collect()
        }
        Kind::Union(choices) => choices.first().map_or(Value::Null, |it| shape(it, level)),
        Kind::All(parts) => {
            let objects = parts.iter().filter_map(|it| shape(it, level).as_object().cloned());
            objects.flatten().collect()
        }
        _ => schema.format.as_deref().unwrap_or("text").into(),
    }
}
