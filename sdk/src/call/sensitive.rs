//! Finds the secrets among a command's arguments, by their schemas and at any depth.

use agent_cli_codegen::secret_name::is_credential_name;
use serde_json::Value;

use super::expected::Expected;
use crate::manifest::Param;
use crate::schema::{Extra, Kind, Schema, Types};

/// Calls `visit` on each part of an argument's `value` that is a secret.
pub(crate) fn each_secret(
    param: &Param,
    value: &mut Value,
    types: &Types,
    visit: &mut impl FnMut(&mut Value),
) {
    let is_credential = value.is_string() && is_named_like_credential(param);
    if !param.sensitive && !is_credential {
        within(value, alternatives([&param.schema], types), types, visit);
    } else if !value.is_null() {
        visit(value);
    }
}

/// Whether all of `param` is a secret, whatever its type says.
pub(crate) fn is_secret(param: &Param) -> bool {
    param.sensitive || is_named_like_credential(param)
}

fn is_named_like_credential(param: &Param) -> bool {
    param.is_sent_as_text() && is_credential_name(param.wire_name())
}

/// A value is a secret if any of the `schemas` that it may have says so.
fn within(
    value: &mut Value,
    schemas: Vec<&Schema>,
    types: &Types,
    visit: &mut impl FnMut(&mut Value),
) {
    if schemas.is_empty() || value.is_null() {
        return;
    }
    if schemas.iter().any(|schema| schema.is_secret()) {
        return visit(value);
    }
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate().filter(|(_, it)| !it.is_null()) {
                let of_item = schemas.iter().filter_map(|schema| match &schema.kind {
                    Kind::Array { items, .. } => Some(&**items),
                    Kind::Tuple(positions) => positions.get(index),
                    _ => None,
                });
                within(item, alternatives(of_item, types), types, visit);
            }
        }
        Value::Object(object) => {
            for (key, field) in object {
                let of_field = schemas.iter().filter_map(|schema| field_schema(schema, key));
                within(field, alternatives(of_field, types), types, visit);
            }
        }
        _ => {}
    }
}

fn field_schema<'a>(object: &'a Schema, key: &str) -> Option<&'a Schema> {
    let Kind::Object { fields, extra } = &object.kind else { return None };
    match (fields.iter().find(|field| field.name == key), extra) {
        (Some(field), _) => Some(&field.schema),
        (None, Extra::Typed(values)) => Some(values),
        (None, _) => None,
    }
}

/// `roots`, and every schema that they refer to or combine. A cycle is followed once.
fn alternatives<'a>(
    roots: impl IntoIterator<Item = &'a Schema>,
    types: &'a Types,
) -> Vec<&'a Schema> {
    Expected::new(types, roots).alternatives()
}

/// Drops from piped `records` the fields that their type does not declare. Nothing uses those, and
/// nothing is known of what they hold.
pub(crate) fn drop_undeclared(param: &Param, records: &mut Value, types: &Types) {
    let Some(record) = types.items(&param.schema) else { return };
    let schemas = alternatives([record], types);
    if !schemas
        .iter()
        .any(|it| matches!(&it.kind, Kind::Object { fields, .. } if !fields.is_empty()))
    {
        return;
    }
    for record in records.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        record.retain(|key, _| schemas.iter().any(|schema| field_schema(schema, key).is_some()));
    }
}
