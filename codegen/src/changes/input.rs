//! Whether one choice of a new input takes every value that one of the old did.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde_json::{Number, Value};

use super::findings::{Findings, code};
use super::shape::{Dropped, JsonType, Key, Record, Shape, constants};
use crate::schema::{Bound, Kind, Length, Range, Schema};
use crate::text::plain;

pub(super) fn compare<'a>(old: &Shape<'a>, new: &Shape<'a>, found: &mut Findings<'a>) {
    let (before, now) = (old.json_type(), new.json_type());
    if now == JsonType::Any {
        // Its path would be sent in place of its content.
        found.breaking_if(before == JsonType::File, "", "no longer takes a file");
        if before != JsonType::Any {
            found.added("", "now takes any value");
        }
        return;
    }
    if before == JsonType::Any {
        return found.breaking("", &format!("now takes only {}", now.words()));
    }

    let losses = losses(old, new);
    for loss in &losses {
        found.breaking("", loss);
    }
    if let (Some(known), Some(constants)) = (old.schemas().find(is_enum), new.constants()) {
        for value in refused_constants(constants, known) {
            found.added("", &format!("now takes {}", code(&plain(value))));
        }
    } else if losses.is_empty() && !self::losses(new, old).is_empty() {
        found.added("", "now takes more values");
    }

    if before == JsonType::List && now == JsonType::List {
        compare_items(old, new, found);
    } else if before == JsonType::Object && now == JsonType::Object {
        compare_keys(&old.record(), &new.record(), found);
    }
}

pub(super) fn compare_items<'a>(old: &Shape<'a>, new: &Shape<'a>, found: &mut Findings<'a>) {
    let Some(length) = old.tuple_length().or(new.tuple_length()) else {
        return found.compare("[]", old.item(0), new.item(0));
    };
    for index in 0..length {
        found.compare(&format!("[{index}]"), old.item(index), new.item(index));
    }
}

fn compare_keys<'a>(old: &Record<'a>, new: &Record<'a>, found: &mut Findings<'a>) {
    let is_dropped = |key: &Key<'_>| key.dropped == Dropped::Yes;
    for before in &old.keys {
        let step = before.step();
        let Some(now) = new.key(before.name) else {
            let is_now_a_map = new.keys.is_empty() && !new.others.parts.is_empty();
            // Any other key that is still let through no longer does what it did.
            if new.is_closed || !(is_now_a_map || is_dropped(before)) {
                found.breaking(&step, "is gone");
            } else if is_dropped(before) {
                found.compare(&step, before.shape.with(Vec::new()), new.others.clone());
            } else {
                found.compare(&step, before.shape.clone(), new.others.clone());
            }
            continue;
        };
        let is_newly_dropped = before.dropped == Dropped::No && now.dropped != Dropped::No;
        found.breaking_if(is_newly_dropped, &step, "is now set only by the server");
        if is_newly_dropped || is_dropped(now) {
            continue;
        }
        if is_dropped(before) && now.dropped == Dropped::ByOnePart {
            found.compare(&step, before.shape.with(Vec::new()), now.shape.clone());
        }
        let was_required = before.is_required && !is_dropped(before);
        let is_now_required = now.is_required && !was_required;
        found.breaking_if(is_now_required, &step, "is now required");
        found.changed_if(was_required && !now.is_required, &step, "is now optional");
        if let (Some(was), Some(is)) = (before.default, now.default)
            && !is_same_default(was, is)
            && !was_required
        {
            found.breaking(&step, &other_default(was, is));
        }
        found.deprecation(before.deprecated, now.deprecated, &step);
        let taken = if is_now_required { before.shape.as_required() } else { before.shape.clone() };
        found.compare(&step, taken, now.shape.clone());
    }

    // A record that says nothing of other keys promises nothing about them. A map does, and so does
    // an object that declares no key at all.
    let has_promised = !old.is_closed && (!old.others.parts.is_empty() || old.keys.is_empty());
    for now in new.keys.iter().filter(|now| old.key(now.name).is_none() && !is_dropped(now)) {
        if now.is_required {
            found.breaking(&now.step(), "is new, and required");
        } else {
            found.added(&now.step(), "is new");
        }
        if has_promised {
            found.compare(&now.step(), old.others.clone(), now.shape.clone());
        }
    }
    if new.is_closed {
        found.breaking_if(!old.is_closed, "", "no longer takes other keys");
    } else if !old.is_closed {
        found.compare(".*", old.others.clone(), new.others.clone());
    }
}

/// Generators of documents differ on whether they write `20` or `20.0`.
pub(super) fn is_same_default(old: &Value, new: &Value) -> bool {
    old == new || (old.is_f64() != new.is_f64() && old.as_f64() == new.as_f64())
}

pub(super) fn other_default(old: &Value, new: &Value) -> String {
    format!("now defaults to {}, not {}", code(&plain(new)), code(&plain(old)))
}

/// What `new` refuses although `old` took it, apart from their items and keys.
fn losses(old: &Shape<'_>, new: &Shape<'_>) -> Vec<String> {
    let mut losses = Vec::new();
    for now in new.schemas() {
        // A value fits every old part, so it is enough that one of them implies the new one.
        let by_part = old.schemas().map(|before| tighter_limits(before, now));
        losses.extend(by_part.min_by_key(Vec::len).unwrap_or_default());
    }
    losses
}

fn tighter_limits(old: &Schema, new: &Schema) -> Vec<String> {
    if let Some(constants) = constants(old) {
        let lost = refused_constants(constants, new).into_iter();
        return lost.map(|value| format!("no longer takes {}", code(&plain(value)))).collect();
    }
    let mut limits = Vec::new();
    match (&old.kind, &new.kind) {
        (Kind::Boolean, Kind::Boolean)
        | (Kind::File, Kind::File)
        | (Kind::Object { .. }, Kind::Object { .. }) => {}
        (Kind::Integer(before), Kind::Integer(now)) => {
            limits = tighter_range(&whole_range(old, before), &new.with_width(now));
        }
        (Kind::Integer(before), Kind::Number(now)) => {
            limits = tighter_range(&whole_range(old, before), now);
        }
        (Kind::Number(before), Kind::Number(now)) => limits = tighter_range(before, now),
        (Kind::Number(_), Kind::Integer(_)) => limits.push("no longer takes fractions".to_owned()),
        (Kind::String { length: before, pattern: was }, Kind::String { length, pattern }) => {
            limits = tighter_length(*before, *length, "characters");
            if let Some(pattern) = pattern.as_ref().filter(|_| pattern != was) {
                limits.push(format!("must now match {}", code(pattern)));
            }
            if let Some(format) = checked_format(new).filter(|it| Some(*it) != checked_format(old))
            {
                limits.push(format!("must now have the format {}", code(format)));
            } else if old.is_base64() && !new.is_base64() {
                limits.push("no longer stands for bytes".to_owned());
            }
        }
        (_, Kind::Enum(variants)) => {
            let values: Vec<_> = variants.iter().map(|it| code(&it.label())).collect();
            limits.push(format!("now takes only {}", values.join(", ")));
        }
        (before, now) => match (list_limits(before), list_limits(now)) {
            (Some((before, was_unique)), Some((now, is_unique))) => {
                limits = tighter_length(before, now, "items");
                if is_unique && !was_unique {
                    limits.push("no longer takes repeated items".to_owned());
                }
            }
            _ => limits.push(format!("no longer takes {}", JsonType::of(before).words())),
        },
    }
    limits
}

/// Those of `values` that `schema` refuses, or may refuse.
pub(super) fn refused_constants<'v>(mut values: Vec<&'v Value>, schema: &Schema) -> Vec<&'v Value> {
    let listed: HashSet<_> = constants(schema).into_iter().flatten().collect();
    let is_within = |number: &Number, range: &Range| {
        let only = Some(Bound::inclusive(number.clone()));
        tighter_range(&Range::new(only.clone(), only), range).is_empty()
    };
    let is_taken = |value: &Value| match (&schema.kind, value) {
        (Kind::Boolean, Value::Bool(_)) => true,
        (Kind::Number(range), Value::Number(number)) => is_within(number, range),
        (Kind::Integer(range), Value::Number(number)) => {
            !number.is_f64() && is_within(number, &schema.with_width(range))
        }
        (Kind::String { length, pattern: None }, Value::String(text)) => {
            let count = Some(text.chars().count() as u64);
            checked_format(schema).is_none()
                && tighter_length(Length::new(count, count), *length, "").is_empty()
        }
        _ => listed.contains(value),
    };
    values.retain(|value| !is_taken(value));
    values
}

fn is_enum(schema: &&Schema) -> bool {
    matches!(schema.kind, Kind::Enum(_))
}

/// The format of a string, which the server or the command's own type may insist on.
pub(super) fn checked_format(schema: &Schema) -> Option<&str> {
    schema.format.as_deref().filter(|_| !schema.is_masked())
}

/// How many items a list may have, and whether they must differ.
fn list_limits(kind: &Kind) -> Option<(Length, bool)> {
    match kind {
        Kind::Array { items: _, length, unique } => Some((*length, *unique)),
        Kind::Tuple(positions) => {
            let count = Some(positions.len() as u64);
            Some((Length::new(count, count), false))
        }
        _ => None,
    }
}

fn tighter_length(old: Length, Length { min, max }: Length, unit: &str) -> Vec<String> {
    let mut limits = Vec::new();
    if let Some(min) = min.filter(|min| *min > old.min.unwrap_or(0)) {
        limits.push(format!("must now have {min} or more {unit}"));
    }
    if let Some(max) = max.filter(|max| *max < old.max.unwrap_or(u64::MAX)) {
        limits.push(format!("must now have {max} or fewer {unit}"));
    }
    limits
}

/// The range of an integer with ends that are in it: above 0 is at least 1.
fn whole_range(schema: &Schema, range: &Range) -> Range {
    let Range { min, max } = schema.with_width(range);
    let close = |bound: Bound, inwards: i64| {
        let next = bound.value.as_i64().and_then(|value| value.checked_add(inwards));
        next.filter(|_| bound.exclusive).map_or(bound, Bound::inclusive)
    };
    Range::new(min.map(|it| close(it, 1)), max.map(|it| close(it, -1)))
}

fn tighter_range(old: &Range, Range { min, max }: &Range) -> Vec<String> {
    let mut limits = Vec::new();
    for (before, now, outwards, inclusive, exclusive) in [
        (&old.min, min, Ordering::Less, "at least", "above"),
        (&old.max, max, Ordering::Greater, "at most", "below"),
    ] {
        let Some(now) = now else { continue };
        if !before.as_ref().is_some_and(|before| reaches(now, before, outwards)) {
            let relation = if now.exclusive { exclusive } else { inclusive };
            limits.push(format!("must now be {relation} {}", now.value));
        }
    }
    limits
}

/// Whether the end `outer` lies at least as far `outwards` as `inner`.
fn reaches(outer: &Bound, inner: &Bound, outwards: Ordering) -> bool {
    let order = match (outer.value.as_i128(), inner.value.as_i128()) {
        (Some(outer), Some(inner)) => Some(outer.cmp(&inner)),
        _ => outer.value.as_f64().partial_cmp(&inner.value.as_f64()),
    };
    order == Some(outwards)
        || (order == Some(Ordering::Equal) && (inner.exclusive || !outer.exclusive))
}
