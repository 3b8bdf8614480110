//! Makes up arguments that fit a command, for `--input-example`.

use std::cell::Cell;

use serde_json::{Value, json};

use super::Checker;
use super::body::whole_body;
use crate::call::Args;
use crate::manifest::{Command, Param, Relation};
use crate::schema::{Bound, Kind, Range, Schema, Types};

/// Circular types that require themselves are cut here.
const MAX_DEPTH: usize = 8;
const MAX_LENGTH: u64 = 4096;
/// So are those that multiply, at this many values in all.
const MAX_VALUES: usize = 10_000;

/// What stands for a value of no type.
const ANYTHING: &str = "value";

/// The required arguments, and those that have an example or a default.
pub(crate) fn example(command: &Command, types: &Types) -> Args {
    let values_left = Cell::new(MAX_VALUES);
    let shown = command.params.iter().filter_map(|param| {
        let stated = stated(&param.schema, types).or_else(|| param.default.clone());
        let made_up =
            || param.must_be_given().then(|| sample(&param.schema, types, 0, &values_left));
        Some((param.name.clone(), stated.or_else(made_up)?))
    });
    let mut args: Args = shown.collect();
    keep_relations(command, &mut args, |param| sample(&param.schema, types, 0, &values_left));
    // Which fields a body with variants needs shows only in the schema of all of it.
    let needs_body = command.route.as_ref().is_some_and(|route| route.body_required);
    if let Some(whole) = whole_body(command).filter(|it| needs_body && !args.contains_key(&it.name))
    {
        let body = sample(&whole.schema, types, 0, &values_left);
        if body.as_object().is_none_or(|fields| !fields.is_empty()) {
            args.insert(whole.name.clone(), body);
        }
    }
    args
}

/// Adds what the command's rules need, and takes away what they forbid.
fn keep_relations(command: &Command, args: &mut Args, made_up: impl Fn(&Param) -> Value) {
    for relation in command.relations() {
        let has = |param: &Param| args.contains_key(&param.name);
        let needed = match relation {
            Relation::Conflict(one, other) if has(one) => {
                args.shift_remove(&other.name);
                None
            }
            Relation::Requires(one, other) if has(one) && !has(other) => Some(other),
            Relation::AnyOf(params) if !params.iter().any(|param| has(param)) => {
                params.first().copied()
            }
            _ => None,
        };
        args.extend(needed.map(|param| (param.name.clone(), made_up(param))));
    }
}

/// Documents have examples that break their own schema, so each is checked.
fn stated(schema: &Schema, types: &Types) -> Option<Value> {
    let mut examples = schema.examples.iter().filter(|example| !example.is_null()).cloned();
    examples.find_map(|mut it| Checker::accepts(types, &mut it, schema).then_some(it))
}

fn sample(schema: &Schema, types: &Types, depth: usize, values_left: &Cell<usize>) -> Value {
    values_left.update(|left| left.saturating_sub(1));
    if let Some(example) = stated(schema, types) {
        return example;
    }
    let inner = |schema| sample(schema, types, depth + 1, values_left);
    if depth > MAX_DEPTH || (depth > 0 && values_left.get() == 0) {
        return Value::Null;
    }
    match &schema.kind {
        Kind::Any => ANYTHING.into(),
        Kind::Boolean => true.into(),
        Kind::Integer(range) => number(range, true),
        Kind::Number(range) => number(range, false),
        Kind::File => "./file".into(),
        Kind::String { length, pattern } => {
            let text = formatted(schema.format.as_deref());
            let count = (text.len() as u64).max(length.min.unwrap_or(0));
            let count = count.min(length.max.unwrap_or(MAX_LENGTH)).min(MAX_LENGTH) as usize;
            let fitted = |text: &str| text.chars().cycle().take(count).collect::<String>().into();
            let candidates = [text, "1", "A"].map(fitted);
            let fits = |it: &&Value| {
                pattern.is_none() || Checker::accepts(types, &mut (*it).clone(), schema)
            };
            candidates.iter().find(fits).unwrap_or(&candidates[0]).clone()
        }
        Kind::Enum(variants) => variants.first().map(|it| it.value.clone()).unwrap_or_default(),
        Kind::Array { items, length, .. } => {
            let count =
                length.min.unwrap_or(0).max(u64::from(depth < 4)).min(length.max.unwrap_or(16));
            (0..count.min(16)).map(|_| inner(items)).collect()
        }
        Kind::Tuple(positions) => positions.iter().map(inner).collect(),
        Kind::Object { fields, .. } => {
            let required =
                fields.iter().filter(|field| field.required && !types.is_read_only(&field.schema));
            required.map(|field| (field.name.clone(), inner(&field.schema))).collect()
        }
        Kind::Union(choices) => choices.first().map(inner).unwrap_or_default(),
        Kind::All(parts) => {
            let mut value = parts.iter().map(inner).reduce(merged).unwrap_or_default();
            // One part may require a key whose type is in another.
            for field in types.fields(schema) {
                if let Some(slot) = value.get_mut(&field.name).filter(|it| **it == ANYTHING) {
                    *slot = inner(&field.schema);
                }
            }
            value
        }
        Kind::Ref(name) => types.0.get(name).map(inner).unwrap_or_default(),
        _ => Value::Null,
    }
}

fn merged(first: Value, second: Value) -> Value {
    match (first, second) {
        (Value::Object(first), Value::Object(second)) => first.into_iter().chain(second).collect(),
        (first, _) => first,
    }
}

/// 1, or the nearest number that is allowed.
fn number(range: &Range, is_whole: bool) -> Value {
    let end = |bound: &Option<Bound>, inwards: f64| {
        let bound = bound.as_ref()?;
        let step = if is_whole { inwards } else { inwards / 100.0 };
        Some(bound.value.as_f64()? + if bound.exclusive { step } else { 0.0 })
    };
    let number = 1_f64.max(end(&range.min, 1.0).unwrap_or(f64::MIN));
    let number = number.min(end(&range.max, -1.0).unwrap_or(f64::MAX));
    if is_whole || number.fract() == 0.0 { json!(number.ceil() as i64) } else { json!(number) }
}

fn formatted(format: Option<&str>) -> &'static str {
    match format.unwrap_or_default() {
        "date" => "2025-01-31",
        "date-time" => "2025-01-31T12:00:00Z",
        "time" => "12:00:00Z",
        "email" => "user@example.com",
        "uri" | "url" => "https://example.com",
        "uuid" => "3fa85f64-5717-4562-b3fc-2c963f66afa6",
        "ip" | "ipv4" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        "byte" => "dGV4dA==",
        _ => "text",
    }
}
