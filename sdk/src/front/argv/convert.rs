//! Converts text to the JSON value that a schema wants. What does not convert stays text, for the
//! validator to refuse.

use agent_cli_codegen::text::plain;
use serde_json::{Number, Value};

use crate::base::Limits;
use crate::base::json::parse_input;
use crate::call::validate::Checker;
use crate::schema::{Kind, Schema, Types};

/// The error continues a sentence that starts with the argument's name.
pub(crate) fn convert(
    text: &str,
    schema: &Schema,
    types: &Types,
    limits: &Limits,
) -> Result<Value, String> {
    let converted = match &types.resolve(schema).kind {
        Kind::String { .. } | Kind::File => None,
        Kind::Enum(variants) => match variants.iter().find(|variant| variant.label() == text) {
            Some(variant) => Some(variant.value.clone()),
            None => (text == "null" && types.allows_null(schema)).then_some(Value::Null),
        },
        Kind::Boolean | Kind::Null => parse_input(&text.to_ascii_lowercase(), limits).ok(),
        Kind::Integer(_) | Kind::Number(_) => number(text, limits)?,
        Kind::Array { .. } => return convert_list(&[text], schema, types, limits),
        Kind::Object { .. } | Kind::Tuple(_) => Some(json(text, limits)?),
        Kind::Any | Kind::Union(_) | Kind::All(_) | Kind::Ref(_) => {
            best_fit(text, schema, types, limits)?
        }
    };
    // A caller's quotes are part of the text, so JSON must not strip them.
    let converted = converted.filter(|value| !value.is_string() || !text.starts_with('"'));
    Ok(converted.unwrap_or_else(|| text.into()))
}

/// Also takes what people type and JSON refuses, such as `+5`, `007` and `.5`.
fn number(text: &str, limits: &Limits) -> Result<Option<Value>, String> {
    if let Ok(signed) = text.parse::<i64>() {
        return Ok(Some(signed.into()));
    }
    if let Ok(unsigned) = text.parse::<u64>() {
        return Ok(Some(unsigned.into()));
    }
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("does not fit 64 bits".to_owned());
    }
    let fraction = text.parse().ok().filter(|_| text.contains('.')).and_then(Number::from_f64);
    Ok(fraction.map(Value::from).or_else(|| parse_input(text, limits).ok()))
}

/// For a schema that takes several kinds of value: JSON, or `None` where text is the better reading.
fn best_fit(
    text: &str,
    schema: &Schema,
    types: &Types,
    limits: &Limits,
) -> Result<Option<Value>, String> {
    let is_container = text.trim_start().starts_with(['[', '{']);
    let fits = |mut value: Value| Checker::accepts(types, &mut value, schema);
    // `1.10` would lose a digit as a number, so it stays text where text will do.
    let is_exact = |value: &Value| is_container || (!value.is_string() && plain(value) == text);
    let is_meant_as_json =
        || is_container && (types.resolve(schema).kind == Kind::Any || !fits(text.into()));
    match json(text, limits) {
        Ok(value) if is_exact(&value) && fits(value.clone()) => Ok(Some(value)),
        Err(complaint) if is_meant_as_json() => Err(complaint),
        _ if fits(text.into()) => Ok(None),
        other => Ok(other.ok()),
    }
}

fn json(text: &str, limits: &Limits) -> Result<Value, String> {
    parse_input(text, limits).map_err(|cause| format!("is not valid JSON: {cause}"))
}

/// The values of a repeated flag. Unless the items are text, one JSON array does as well.
pub(super) fn convert_list(
    texts: &[&str],
    schema: &Schema,
    types: &Types,
    limits: &Limits,
) -> Result<Value, String> {
    let choices = match &types.resolve(schema).kind {
        Kind::Union(choices) => choices.as_slice(),
        _ => std::slice::from_ref(schema),
    };
    let items = choices.iter().find_map(|choice| types.items(choice)).ok_or("is given twice")?;
    let kind = &types.resolve(items).kind;
    if let [text] = texts
        && text.starts_with('[')
        && !matches!(kind, Kind::String { .. } | Kind::File | Kind::Array { .. } | Kind::Tuple(_))
    {
        return json(text, limits);
    }
    let one = |text: &&str| match kind {
        Kind::Array { .. } => json(text, limits),
        _ => convert(text, items, types, limits),
    };
    texts.iter().map(one).collect()
}
