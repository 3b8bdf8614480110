//! Made-up texts and numbers that meet their formats, patterns and bounds.

use agent_cli_codegen::text::kebab;
use regex_lite::Regex;
use serde_json::{Value, json};

use super::pattern::matching;
use crate::call::validate::Checker;
use crate::schema::{Bound, Kind, Length, Range, Schema, Types};

const MAX_LENGTH: u64 = 4096;
/// 2025-01-31T12:00:00Z.
const UNIX_TIME: i64 = 1_738_324_800;

/// A value of a type that has no parts, for the field called `key`.
pub(super) fn sample(schema: &Schema, key: &str, types: &Types) -> Value {
    let usual = if schema.format.as_deref() == Some("unix-time") { UNIX_TIME } else { 1 };
    match &schema.kind {
        Kind::Boolean => true.into(),
        Kind::Integer(range) => integer(range, usual),
        Kind::Number(range) => number(range, usual),
        Kind::File => "./file".into(),
        Kind::String { length, pattern } => {
            let last_word = kebab(key).rsplit('-').next().and_then(named);
            let usual = schema.format.as_deref().and_then(formatted).or(last_word);
            let fits = |text: &str| Checker::accepts(types, &mut text.into(), schema);
            text(usual.unwrap_or("text"), *length, pattern.as_deref(), fits).into()
        }
        // An empty text is there to clear the field.
        Kind::Enum(variants) => {
            let telling = variants.iter().find(|variant| variant.value != "");
            telling.or(variants.first()).map(|it| it.value.clone()).unwrap_or_default()
        }
        _ => Value::Null,
    }
}

/// The item at `index` of a list whose items must differ, and whose first is `value`.
pub(super) fn nth(value: Value, index: usize, schema: &Schema) -> Value {
    match (&schema.kind, value) {
        (Kind::Enum(variants), value) => variants.get(index).map_or(value, |it| it.value.clone()),
        (_, Value::String(mut text)) => {
            let number = index.to_string();
            text.truncate(text.floor_char_boundary(text.len().saturating_sub(number.len())));
            (text + &number).into()
        }
        (_, value) => value.as_i64().map_or(value, |it| it.saturating_add(index as i64).into()),
    }
}

fn text(usual: &str, length: Length, pattern: Option<&str>, fits: impl Fn(&str) -> bool) -> String {
    let least = length.min.unwrap_or(0).min(MAX_LENGTH);
    let count = (usual.len() as u64).max(least).min(length.max.unwrap_or(MAX_LENGTH));
    let fitted: String = usual.chars().cycle().take(count as usize).collect();
    // A pattern that cannot be checked here is more likely met by a text that was made from it.
    let Some(pattern) = pattern.filter(|it| !fits(&fitted) || Regex::new(it).is_err()) else {
        return fitted;
    };
    let repeats = (1..=least.max(1) as usize).take(64).chain([least as usize, 0]);
    repeats.filter_map(|it| matching(pattern, it)).find(|it| fits(it)).unwrap_or(fitted)
}

/// `usual`, or the nearest whole number that is allowed.
fn integer(range: &Range, usual: i64) -> Value {
    let end = |bound: &Bound, round: fn(f64) -> f64, inwards: i128| {
        let exact = bound.value.as_i128();
        let near = bound.value.as_f64()?;
        let is_outside = bound.exclusive && near.fract() == 0.0;
        let whole = exact.unwrap_or(round(near) as i128);
        Some(whole.saturating_add(if is_outside { inwards } else { 0 }))
    };
    let least = range.min.as_ref().and_then(|it| end(it, f64::ceil, 1)).unwrap_or(i128::MIN);
    let most = range.max.as_ref().and_then(|it| end(it, f64::floor, -1)).unwrap_or(i128::MAX);
    serde_json::Number::from_i128(i128::from(usual).max(least).min(most)).into()
}

/// The middle of a narrow range, and otherwise a whole number.
fn number(range: &Range, usual: i64) -> Value {
    let whole = integer(range, usual);
    let end = |bound: &Option<Bound>| bound.as_ref()?.value.as_f64();
    match (end(&range.min), end(&range.max)) {
        (Some(least), Some(most)) if most - least <= 1.0 => json!(least.midpoint(most)),
        _ => whole,
    }
}

fn formatted(format: &str) -> Option<&'static str> {
    Some(match format {
        "date" => "2025-01-31",
        "date-time" => "2025-01-31T12:00:00Z",
        "time" => "12:00:00Z",
        "duration" => "PT1H",
        "email" | "idn-email" => "user@example.com",
        "uri" | "url" | "iri" | "uri-reference" => "https://example.com",
        "hostname" | "idn-hostname" => "example.com",
        "uuid" | "uuid4" | "guid" => "3fa85f64-5717-4562-b3fc-2c963f66afa6",
        "ip" | "ipv4" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        "byte" | "base64" => "dGV4dA==",
        "int32" | "int64" | "uint32" | "uint64" | "decimal" | "snowflake" => "1",
        "currency" => "usd",
        _ => return None,
    })
}

/// Many documents state no format, where the last word of the field's name tells it.
fn named(word: &str) -> Option<&'static str> {
    ["email", "url", "uri", "uuid", "hostname", "currency"]
        .contains(&word)
        .then(|| formatted(word))?
}
