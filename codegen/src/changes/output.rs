//! Whether one choice of a new output can be read as one of the old was.
//!
//! Bounds, lengths and patterns are not compared, since nothing holds a result to them.

use super::findings::{Findings, code};
use super::input::{checked_format, compare_items, refused_constants};
use super::shape::{JsonType, Record, Shape, constants};
use crate::schema::{Kind, Schema};
use crate::text::plain;

pub(super) fn compare<'a>(old: &Shape<'a>, new: &Shape<'a>, found: &mut Findings<'a>) {
    let (before, now) = (old.json_type(), new.json_type());
    let known = json_types(old);
    if !json_types(new).iter().all(|now| known.iter().any(|it| now.is_within(*it))) {
        return found.breaking("", &format!("is now {}, not {}", now.words(), before.words()));
    }
    if before == JsonType::Any && !matches!(now, JsonType::List | JsonType::Object) {
        return;
    }
    if let Some(known) = enumeration(old) {
        compare_constants(known, enumeration(new), found);
    }
    match now {
        JsonType::Text => {
            let formats: Vec<_> = new.schemas().filter_map(checked_format).collect();
            for lost in old.schemas().filter_map(checked_format).filter(|it| !formats.contains(it))
            {
                found.breaking("", &format!("no longer has the format {}", code(lost)));
            }
        }
        JsonType::Integer => {
            let has_grown = !old.schemas().any(Schema::may_outgrow_a_double)
                && new.schemas().all(Schema::may_outgrow_a_double);
            found.breaking_if(has_grown, "", "now has 64 bits");
        }
        JsonType::List => {
            if old.tuple_length().is_some_and(|it| Some(it) != new.tuple_length()) {
                return found.breaking("", "has another length");
            }
            compare_items(old, new, found);
        }
        JsonType::Object => compare_keys(&old.record(), &new.record(), found),
        _ => {}
    }
}

/// The types of a choice's values. An enum may have several, of which its other parts allow fewer.
fn json_types(choice: &Shape<'_>) -> Vec<JsonType> {
    let types_of = |schema: &Schema| {
        let mut types = match constants(schema) {
            Some(values) => values.into_iter().map(JsonType::of_value).collect(),
            None => vec![JsonType::of(&schema.kind).as_given()],
        };
        types.dedup();
        types
    };
    let Some(listed) = enumeration(choice) else { return vec![choice.json_type()] };
    let mut types = types_of(listed);
    for allowed in choice.schemas().map(types_of) {
        types.retain(|own| allowed.iter().any(|it| it.overlaps(*own)));
    }
    types
}

/// The shortest list of a choice's values, if it has any.
fn enumeration<'a>(choice: &Shape<'a>) -> Option<&'a Schema> {
    let counted = choice.schemas().filter_map(|schema| match &schema.kind {
        Kind::Enum(variants) => Some((schema, variants.len())),
        _ => None,
    });
    Some(counted.min_by_key(|(_, count)| *count)?.0)
}

/// An enum may gain values, and lose some. If it does both, one may have been renamed.
fn compare_constants(old: &Schema, new: Option<&Schema>, found: &mut Findings<'_>) {
    let Some(new) = new else { return found.changed("", "may now have other values") };
    let only_in = |one, other| refused_constants(constants(one).unwrap_or_default(), other);
    let gained = only_in(new, old);
    for value in only_in(old, new) {
        let text = format!("is never {} now", code(&plain(value)));
        if gained.is_empty() {
            found.changed("", &text);
        } else {
            found.breaking("", &text);
        }
    }
    for value in gained {
        found.added("", &format!("may now be {}", code(&plain(value))));
    }
}

fn compare_keys<'a>(old: &Record<'a>, new: &Record<'a>, found: &mut Findings<'a>) {
    for before in &old.keys {
        let step = before.step();
        let Some(now) = new.key(before.name) else {
            found.breaking(&step, "is gone");
            continue;
        };
        found.breaking_if(before.is_required && !now.is_required, &step, "may now be absent");
        found.changed_if(now.is_required && !before.is_required, &step, "is always there now");
        found.deprecation(before.deprecated, now.deprecated, &step);
        found.compare(&step, before.shape.clone(), now.shape.clone());
    }
    let was_map = !old.others.parts.is_empty() && !old.is_closed;
    let was_open = was_map || (old.keys.is_empty() && !old.is_closed);
    let is_struct = !new.keys.is_empty() && new.others.parts.is_empty();
    if was_open && is_struct && new.others.rules.drops_unknown_keys {
        return found.breaking("", "now has only the fields of its new type");
    }
    for now in new.keys.iter().filter(|now| old.key(now.name).is_none()) {
        found.added(&now.step(), "is new");
        // A caller who goes through all keys of a map meets this one too.
        if was_map {
            found.compare(&now.step(), old.others.clone(), now.shape.clone());
        }
    }
    if was_map && new.is_closed {
        found.breaking(".*", "is gone");
    } else if was_open {
        found.compare(".*", old.others.clone(), new.others.clone());
    }
}
