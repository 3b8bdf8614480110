//! Replaces or narrows the type of a parameter.

use serde::Deserialize;
use serde_json::{Map, Number, Value};

use crate::schema::{Bound, Kind, Length, Range, Schema, Types};

/// The value of a `type` key.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TypeName {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
    Any,
}

/// Gives `schema` the type `name`, or the one that the JSON Schema `json` describes. Its
/// description stays.
pub(super) fn replace(
    schema: &mut Schema,
    name: Option<TypeName>,
    json: Option<&Map<String, Value>>,
) -> Result<(), String> {
    let mut new = match (name, json) {
        (None, None) => return Ok(()),
        (Some(_), Some(_)) => return Err("`type` and `schema` exclude each other".to_owned()),
        (None, Some(json)) => Schema::from_json(&json.clone().into()),
        (Some(TypeName::String), None) => Schema::string(),
        (Some(TypeName::Integer), None) => Kind::Integer(Range::default()).into(),
        (Some(TypeName::Number), None) => Kind::Number(Range::default()).into(),
        (Some(TypeName::Boolean), None) => Kind::Boolean.into(),
        (Some(TypeName::Array), None) => Schema::array(Schema::default()),
        (Some(TypeName::Object), None) => Schema::object([]),
        (Some(TypeName::Any), None) => Schema::default(),
    };
    let mut has_reference = false;
    new.walk(&mut |part| has_reference |= matches!(part.kind, Kind::Ref(_)));
    if has_reference {
        return Err("a `schema` cannot hold a `$ref`; an overlay can".to_owned());
    }
    if json.is_some() && new.kind == Kind::Any {
        return Err("its `schema` names no type; for none, say `type = \"any\"`".to_owned());
    }
    if new.description.is_empty() {
        new.description = std::mem::take(&mut schema.description);
    }
    *schema = new;
    Ok(())
}

pub(super) fn limit_range(
    schema: &mut Schema,
    min: Option<&Number>,
    max: Option<&Number>,
    types: &Types,
) -> Result<(), String> {
    if min.is_none() && max.is_none() {
        return Ok(());
    }
    let (Kind::Integer(range) | Kind::Number(range)) = types.element_kind_mut(schema) else {
        return Err("`min` and `max` are for numbers".to_owned());
    };
    range.min = min.cloned().map(Bound::inclusive).or(range.min.take());
    range.max = max.cloned().map(Bound::inclusive).or(range.max.take());
    match (&range.min, &range.max) {
        (Some(min), Some(max)) if min.value.as_f64() > max.value.as_f64() => {
            Err(format!("`max` is {}, below the `min` of {}", max.value, min.value))
        }
        _ => Ok(()),
    }
}

pub(super) fn limit_length(
    schema: &mut Schema,
    limit: Length,
    types: &Types,
) -> Result<(), String> {
    if limit == Length::default() {
        return Ok(());
    }
    let (Kind::String { length, .. } | Kind::Array { length, .. }) = types.kind_mut(schema) else {
        return Err("`min_length` and `max_length` are for text and lists".to_owned());
    };
    *length = Length::new(limit.min.or(length.min), limit.max.or(length.max));
    match (length.min, length.max) {
        (Some(min), Some(max)) if min > max => {
            Err(format!("`max_length` is {max}, below the `min_length` of {min}"))
        }
        _ => Ok(()),
    }
}

pub(super) fn limit_pattern(
    schema: &mut Schema,
    wanted: Option<&str>,
    types: &Types,
) -> Result<(), String> {
    let Some(wanted) = wanted else { return Ok(()) };
    regex_lite::Regex::new(wanted).map_err(|cause| format!("its `pattern` is invalid: {cause}"))?;
    let Kind::String { pattern, .. } = types.element_kind_mut(schema) else {
        return Err("`pattern` is for text".to_owned());
    };
    *pattern = Some(wanted.to_owned());
    Ok(())
}
