//! Writes YAML as JSON. A scalar without quotes is read by the type of its field, so `no`, `1.10`
//! and `007` stay text where text is wanted, and a number keeps its digits.

use std::collections::{HashMap, HashSet};

use agent_cli_codegen::text::{plain, shorten};
use agent_cli_codegen::yaml::{self, Bounds, Content, Node};
use serde_json::Value;

use crate::base::Limits;
use crate::base::json::Digits;
use crate::call::expected::Expected;
use crate::schema::Kind;

pub(super) fn as_json(
    text: &str,
    expected: &Expected<'_>,
    limits: &Limits,
) -> Result<String, String> {
    let bounds = Bounds { depth: limits.input_depth, alias_bytes: limits.input_bytes };
    let root = yaml::read(text, bounds)?.ok_or("it holds no value")?;
    let mut json = String::new();
    write(&root, expected, &mut json)?;
    Ok(json)
}

/// No error quotes a value, since it may be a secret.
fn write(node: &Node<'_>, expected: &Expected<'_>, json: &mut String) -> Result<(), String> {
    let line = node.line;
    if node.has_custom_tag {
        return Err(format!(
            "the value at line {line} has a tag; put text that starts with ! in quotes"
        ));
    }
    match &node.content {
        Content::Text(text) => *json += &Value::from(&**text).to_string(),
        Content::Plain(text) => {
            let value =
                scalar(text, expected).map_err(|why| format!("the number at line {line} {why}"))?;
            *json += Digits::find(&value, text).write(&value).as_str();
        }
        Content::List(items) => {
            json.push('[');
            for (index, item) in items.iter().enumerate() {
                *json += if index == 0 { "" } else { "," };
                write(item, &expected.item(index), json)?;
            }
            json.push(']');
        }
        Content::Map(entries) => write_object(entries, expected, json)?,
    }
    Ok(())
}

fn write_object(
    entries: &[(Node<'_>, Node<'_>)],
    expected: &Expected<'_>,
    json: &mut String,
) -> Result<(), String> {
    let by_key: HashMap<_, _> =
        entries.iter().filter_map(|(key, value)| Some((key.text()?, value.text()?))).collect();
    let mut seen = HashSet::new();
    json.push('{');
    for (key, value) in entries {
        let line = key.line;
        let key = key.text().ok_or_else(|| format!("the key at line {line} is not text"))?;
        *json += if seen.is_empty() { "" } else { "," };
        if !seen.insert(key) {
            return Err(format!("duplicate key `{}` at line {line}", shorten(key, 100)));
        }
        *json += &format!("{}:", Value::from(key));
        write(value, &expected.at(key, &|name| by_key.get(name).copied()), json)?;
    }
    json.push('}');
    Ok(())
}

/// What does not fit the type stays as YAML reads it, for the validator to refuse.
fn scalar(text: &str, expected: &Expected<'_>) -> Result<Value, &'static str> {
    let alternatives = expected.alternatives();
    let kinds = || alternatives.iter().map(|schema| &schema.kind);
    let variants = || {
        kinds().flat_map(|kind| match kind {
            Kind::Enum(variants) => variants.as_slice(),
            _ => &[],
        })
    };
    if let Some(variant) = variants().find(|variant| variant.label() == text) {
        return Ok(variant.value.clone());
    }
    if yaml::is_null(text) {
        return Ok(Value::Null);
    }
    let takes_boolean = kinds().any(|kind| *kind == Kind::Boolean);
    let takes_number = kinds().any(|kind| matches!(kind, Kind::Integer(_) | Kind::Number(_)));
    let takes_text = kinds().any(|kind| matches!(kind, Kind::String { .. } | Kind::File))
        || variants().any(|variant| variant.value.is_string());
    let typed = yaml::typed(text);
    if takes_text {
        // As for a flag, text gives way only to a value that is written the same.
        let is_wanted = |value: &Value| {
            (if value.is_boolean() { takes_boolean } else { takes_number }) && plain(value) == text
        };
        return Ok(typed.filter(is_wanted).unwrap_or_else(|| text.into()));
    }
    if takes_boolean && let Some(boolean) = boolean(text) {
        return Ok(boolean.into());
    }
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    match typed {
        Some(value) if is_integer && value.is_f64() => {
            Err("does not fit 64 bits; put it in quotes")
        }
        Some(value) => Ok(value),
        None if is_integer && takes_number => after_zeros(text),
        None => Ok(text.into()),
    }
}

/// Also the words of YAML 1.1, which much YAML is still written in.
fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// An integer with a leading zero, which is octal in YAML 1.1 and decimal in 1.2.
fn after_zeros(text: &str) -> Result<Value, &'static str> {
    let decimal: i64 = text.parse().map_err(|_| "does not fit 64 bits; put it in quotes")?;
    if i64::from_str_radix(text, 8).is_ok_and(|octal| octal != decimal) {
        return Err("may be octal or decimal; start it with 0o, or drop its leading zero");
    }
    Ok(decimal.into())
}
