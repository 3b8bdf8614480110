//! Converts an argument's text to the JSON value that its schema wants.
//!
//! Text that does not convert is passed on as a string, so that the validator can refuse it and
//! name the type that it expected. An error from here continues a sentence that starts with the
//! argument's name, as in "is not valid JSON".

use agent_cli_codegen::text::plain;
use serde_json::{Number, Value};

use crate::base::Limits;
use crate::base::json::parse_input;
use crate::call::validate::Checker;
use crate::schema::{Kind, Schema, Types};

/// The value of an argument that was given once.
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
        Kind::Integer(_) | Kind::Number(_) => parse_number(text, limits)?,
        Kind::Array { .. } => return convert_list(&[text], schema, types, limits),
        Kind::Object { .. } | Kind::Tuple(_) => Some(parse_json(text, limits)?),
        _ => parse_unless_text(text, schema, types, limits)?,
    };
    match converted {
        // Quotes that got past the shell belong to the value, but reading it as JSON removed them.
        Some(Value::String(_)) if text.starts_with('"') => Ok(text.into()),
        Some(value) => Ok(value),
        None => Ok(text.into()),
    }
}

/// The value of a list, from one text for each item or from a single JSON array.
pub(crate) fn convert_list(
    texts: &[&str],
    schema: &Schema,
    types: &Types,
    limits: &Limits,
) -> Result<Value, String> {
    let item_schema = item_schema(schema, types).ok_or("is given twice")?;
    let item_kind = &types.resolve(item_schema).kind;

    // Where one item may itself start with `[`, such a text is that item and not the whole list.
    let item_may_start_with_bracket =
        matches!(item_kind, Kind::String { .. } | Kind::File | Kind::Array { .. } | Kind::Tuple(_));
    if let [text] = texts
        && text.starts_with('[')
        && !item_may_start_with_bracket
    {
        return parse_json(text, limits);
    }

    let convert_item = |text: &&str| match item_kind {
        // An inner list has no flag of its own to repeat, so it is always JSON.
        Kind::Array { .. } => parse_json(text, limits),
        _ => convert(text, item_schema, types, limits),
    };
    texts.iter().map(convert_item).collect()
}

/// The schema of the items, if `schema` is a list or a union that includes one.
fn item_schema<'a>(schema: &'a Schema, types: &'a Types) -> Option<&'a Schema> {
    match &types.resolve(schema).kind {
        Kind::Union(choices) => choices.iter().find_map(|choice| types.items(choice)),
        _ => types.items(schema),
    }
}

/// Also takes what people type and JSON refuses, such as `+5`, `007` and `.5`.
fn parse_number(text: &str, limits: &Limits) -> Result<Option<Value>, String> {
    if let Ok(signed) = text.parse::<i64>() {
        return Ok(Some(signed.into()));
    }
    if let Ok(unsigned) = text.parse::<u64>() {
        return Ok(Some(unsigned.into()));
    }
    // As a float, a longer integer would silently lose its last digits.
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("does not fit 64 bits".to_owned());
    }
    if text.contains('.')
        && let Some(decimal) = text.parse().ok().and_then(Number::from_f64)
    {
        return Ok(Some(decimal.into()));
    }
    // What remains is `1e3`, `null`, or no number at all.
    Ok(parse_input(text, limits).ok())
}

/// For a schema that allows several kinds of value: `text` as JSON, or `None` if it is better read
/// as a string.
fn parse_unless_text(
    text: &str,
    schema: &Schema,
    types: &Types,
    limits: &Limits,
) -> Result<Option<Value>, String> {
    let is_accepted = |mut value: Value| Checker::accepts(types, &mut value, schema);
    let is_array_or_object = text.trim_start().starts_with(['[', '{']);

    let value = match parse_json(text, limits) {
        Ok(value) => value,
        Err(complaint) => {
            // `{"a":` is a typo, unless the schema itself says that a string is welcome.
            let is_untyped = types.resolve(schema).kind == Kind::Any;
            let is_typo = is_array_or_object && (is_untyped || !is_accepted(text.into()));
            return if is_typo { Err(complaint) } else { Ok(None) };
        }
    };

    // `1.10` would lose a digit as a number, so it stays a string where a string is accepted.
    let is_lossless = is_array_or_object || (!value.is_string() && plain(&value) == text);
    if is_lossless && is_accepted(value.clone()) {
        return Ok(Some(value));
    }
    if is_accepted(text.into()) {
        return Ok(None);
    }
    Ok(Some(value))
}

fn parse_json(text: &str, limits: &Limits) -> Result<Value, String> {
    parse_input(text, limits).map_err(|cause| format!("is not valid JSON: {cause}"))
}
