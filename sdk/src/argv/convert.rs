//! Converts text to the JSON value that a schema wants. What does not convert stays text, for the
//! validator to refuse.

use agent_cli_codegen::text::plain;
use serde_json::Value;

use crate::Limits;
use crate::json::parse_input;
use crate::schema::{Kind, Schema, Types};
use crate::validate::Checker;

/// The error continues a sentence that starts with the argument's name.
pub(crate) fn convert(
    text: &str,
    schema: &Schema,
    types: &Types,
    limits: &Limits,
) -> Result<Value, String> {
    let json = || parse_input(text, limits);
    let converted = match &types.resolve(schema).kind {
        Kind::String { .. } | Kind::File => None,
        Kind::Enum(variants) => match variants.iter().find(|variant| variant.label() == text) {
            Some(variant) => Some(variant.value.clone()),
            None => (text == "null" && types.allows_null(schema)).then_some(Value::Null),
        },
        Kind::Boolean | Kind::Null => parse_input(&text.to_ascii_lowercase(), limits).ok(),
        Kind::Integer(_) | Kind::Number(_) => {
            let integer = text
                .parse::<i64>()
                .map(Value::from)
                .or_else(|_| text.parse::<u64>().map(Value::from));
            let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
            if integer.is_err()
                && !digits.is_empty()
                && digits.bytes().all(|it| it.is_ascii_digit())
            {
                return Err("does not fit 64 bits".to_owned());
            }
            let is_fraction = text.contains('.');
            let fraction =
                || text.parse().ok().filter(|_| is_fraction).and_then(serde_json::Number::from_f64);
            integer.ok().or_else(|| fraction().map(Value::from)).or_else(|| json().ok())
        }
        Kind::Array { .. } => return convert_list(&[text], schema, types, limits),
        Kind::Object { .. } | Kind::Tuple(_) => {
            Some(json().map_err(|cause| format!("is not valid JSON: {cause}"))?)
        }
        Kind::Any | Kind::Union(_) | Kind::All(_) | Kind::Ref(_) => {
            let is_container = text.trim_start().starts_with(['[', '{']);
            let fits = |mut value: Value| Checker::accepts(types, &mut value, schema);
            let is_exact =
                |value: &Value| is_container || (!value.is_string() && plain(value) == text);
            match json() {
                // `1.10` would lose a digit as a number, so it stays text where text will do.
                Ok(value) if is_exact(&value) && fits(value.clone()) => Some(value),
                Err(cause)
                    if is_container
                        && (types.resolve(schema).kind == Kind::Any || !fits(text.into())) =>
                {
                    return Err(format!("is not valid JSON: {cause}"));
                }
                _ if fits(text.into()) => None,
                other => other.ok(),
            }
        }
    };
    Ok(converted
        .filter(|value| !value.is_string() || !text.starts_with('"'))
        .unwrap_or_else(|| text.into()))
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
        return parse_input(text, limits).map_err(|cause| format!("is not valid JSON: {cause}"));
    }
    let one = |text: &&str| match kind {
        Kind::Array { .. } => {
            parse_input(text, limits).map_err(|cause| format!("is not valid JSON: {cause}"))
        }
        _ => convert(text, items, types, limits),
    };
    texts.iter().map(one).collect()
}
