//! Whether a new type can stand in for an old one, one level at a time.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use crate::schema::{Bound, Extra, Field, Kind, Length, Range, Schema, Types, Variant};

/// An input may widen, and an output may gain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Input,
    Output,
}

/// What is wrong, to follow the name of the value: ` has another type`, or `.id is gone`.
type Verdict = Result<(), String>;

pub(super) struct Comparer<'a> {
    side: Side,
    old_types: &'a Types,
    new_types: &'a Types,
    /// The old and new parts that must fit in their turn, each after the step that leads to it.
    pub(super) parts: Vec<(String, &'a Schema, &'a Schema)>,
}

impl<'a> Comparer<'a> {
    pub(super) fn new(side: Side, old_types: &'a Types, new_types: &'a Types) -> Self {
        Self { side, old_types, new_types, parts: Vec::new() }
    }

    /// Compares two schemas whose references have been resolved.
    pub(super) fn compare(&mut self, old: &'a Schema, new: &'a Schema) -> Verdict {
        let is_input = self.side == Side::Input;
        let (given, taken) = if is_input { (old, new) } else { (new, old) };
        if taken.kind == Kind::Any || given.kind == Kind::Null {
            return Ok(());
        }
        match (&old.kind, &new.kind) {
            (Kind::Union(_), _) | (_, Kind::Union(_)) => self.choices(old, new),
            (Kind::All(_), _) | (_, Kind::All(_)) => self.intersections(old, new),
            (Kind::Object { .. }, Kind::Object { .. }) => self.objects(old, new),
            (
                Kind::Array { items: old, length: before, unique: was_unique },
                Kind::Array { items: new, length: now, unique },
            ) => {
                self.parts.push((if is_input { "" } else { "[]" }.to_owned(), old, new));
                check(!is_input || *was_unique || !unique, " no longer takes repeated items")?;
                check(!is_input || holds_length(now, before), " has a tighter limit")
            }
            (Kind::Tuple(old), Kind::Tuple(new)) => {
                let pairs = old.iter().zip(new).enumerate();
                self.parts.extend(pairs.map(|(at, (old, new))| (format!("[{at}]"), old, new)));
                check(old.len() == new.len(), " has another length")
            }
            _ if is_input => takes(&new.kind, &old.kind),
            _ => check(is_among(&new.kind, &old.kind), OTHER_TYPE),
        }
    }

    fn objects(&mut self, old: &'a Schema, new: &'a Schema) -> Verdict {
        let is_input = self.side == Side::Input;
        let travels = |field: &&Field, types: &Types| {
            let is_other_way = |it: &Schema| if is_input { it.read_only } else { it.write_only };
            !is_other_way(&field.schema) && !is_other_way(types.resolve(&field.schema))
        };
        let mut before = self.old_types.fields(old);
        let mut now = self.new_types.fields(new);
        before.retain(|field| travels(field, self.old_types));
        now.retain(|field| travels(field, self.new_types));

        let by_name: HashMap<_, _> = now.iter().map(|field| (&field.name, field)).collect();
        for Field { name, schema, required } in &before {
            let field = by_name.get(name).ok_or_else(|| format!(".{name} is gone"))?;
            if !is_input && *required && !field.required {
                return Err(format!(".{name} may now be absent"));
            }
            self.parts.push((format!(".{name}"), schema, &field.schema));
        }
        let required: HashSet<_> =
            before.iter().filter(|it| it.required).map(|it| &it.name).collect();
        if is_input
            && let Some(field) = now.iter().find(|it| it.required && !required.contains(&it.name))
        {
            return Err(format!(".{} is now required", field.name));
        }
        match (extra(old), extra(new)) {
            (Extra::Typed(old), Extra::Typed(new)) => self.parts.push((".*".to_owned(), old, new)),
            (Extra::Unstated | Extra::Typed(_), Extra::Denied) if is_input => {
                return Err(" no longer takes other keys".to_owned());
            }
            (Extra::Unstated, Extra::Typed(values)) if is_input && values.kind != Kind::Any => {
                return Err(".* has another type".to_owned());
            }
            (Extra::Typed(_), Extra::Denied) => return Err(".* is gone".to_owned()),
            _ => {}
        }
        Ok(())
    }

    /// The objects of an intersection count as one, and its other parts are compared in order.
    fn intersections(&mut self, old: &'a Schema, new: &'a Schema) -> Verdict {
        let others = |schema: &'a Schema, types: &'a Types| -> Vec<&'a Schema> {
            let parts = match &schema.kind {
                Kind::All(parts) => parts,
                _ => std::slice::from_ref(schema),
            };
            let is_other = |part: &&Schema| {
                !matches!(types.resolve(part).kind, Kind::Object { .. } | Kind::All(_) | Kind::Any)
            };
            parts.iter().filter(is_other).collect()
        };
        let before = others(old, self.old_types);
        let now = others(new, self.new_types);
        self.parts.extend(before.iter().zip(&now).map(|(old, new)| (String::new(), *old, *new)));
        self.objects(old, new)?;
        let is_narrower = now.len() > before.len();
        check(before.len() == now.len() || is_narrower != (self.side == Side::Input), OTHER_TYPE)
    }

    /// Each choice that may be given needs one that takes it. An output may gain kinds of object.
    fn choices(&mut self, old: &'a Schema, new: &'a Schema) -> Verdict {
        let before = Choices::of(old, self.old_types);
        let now = Choices::of(new, self.new_types);
        let is_input = self.side == Side::Input;
        let (given, taken) = if is_input { (&before, &now) } else { (&now, &before) };
        for (choice, signs) in &given.all {
            let (sureness, partner) = taken.partner(signs).ok_or(OTHER_TYPE)?;
            // A partner that has its own match is only of the same JSON type, so this one is new.
            let is_gained = !is_input
                && sureness >= Choices::SURE
                && given.partner(&taken.all[partner].1).is_some_and(|(it, _)| it < Choices::SURE);
            let partner = taken.all[partner].0;
            if is_input {
                self.parts.push((String::new(), choice, partner));
            } else if !is_gained {
                self.parts.push((String::new(), partner, choice));
            }
        }
        Ok(())
    }
}

/// The choices of a union, and the signs by which each is known again.
struct Choices<'a> {
    all: Vec<(&'a Schema, Vec<String>)>,
    by_sign: HashMap<String, usize>,
}

impl<'a> Choices<'a> {
    /// How many of the signs tell one choice from every other: its name, content, tag and keys.
    const SURE: usize = 4;

    fn of(schema: &'a Schema, types: &'a Types) -> Self {
        let mut choices = Self { all: Vec::new(), by_sign: HashMap::new() };
        let mut seen = HashSet::new();
        let mut pending = vec![schema];
        while let Some(choice) = pending.pop() {
            let resolved = types.resolve(choice);
            if let Kind::Union(parts) = &resolved.kind {
                if seen.insert(std::ptr::from_ref(resolved)) {
                    pending.extend(parts.iter().rev());
                }
                continue;
            }
            let signs = signs(choice, types);
            for sign in signs.iter().take(Self::SURE + 1).filter(|it| !it.is_empty()) {
                choices.by_sign.entry(sign.clone()).or_insert(choices.all.len());
            }
            choices.all.push((choice, signs));
        }
        choices
    }

    /// The first of `signs` that a choice has, and that choice.
    fn partner(&self, signs: &[String]) -> Option<(usize, usize)> {
        signs.iter().enumerate().find_map(|(at, sign)| Some((at, *self.by_sign.get(sign)?)))
    }
}

/// From the surest to the least sure, and then the wider types that would do. Some are empty.
fn signs(choice: &Schema, types: &Types) -> Vec<String> {
    let resolved = types.resolve(choice);
    let fields = types.fields(resolved);
    let tag = |field: &&Field| match &types.resolve(&field.schema).kind {
        Kind::Enum(only) if only.len() == 1 => Some(format!("{}={} ", field.name, only[0].value)),
        _ => None,
    };
    let name = match &choice.kind {
        Kind::Ref(name) => format!("#{name}"),
        _ => String::new(),
    };
    let content = match &resolved.kind {
        Kind::Enum(variants) => variants.iter().map(|it| format!("|{}", it.value)).collect(),
        Kind::Array { items, .. } => format!("[{}]", json_type(&types.resolve(items).kind)),
        Kind::Object { .. } | Kind::All(_) => String::new(),
        scalar => format!("{scalar:?}"),
    };
    let tags: String = fields.iter().filter_map(tag).collect();
    let keys: String = fields.iter().map(|field| format!(".{}", field.name)).collect();
    let tags_and_keys = if tags.is_empty() { String::new() } else { format!("{tags}{keys}") };
    let content = if content.is_empty() { tags_and_keys } else { content };
    let keys = if tags.is_empty() { keys } else { String::new() };
    let json_type = json_type(&resolved.kind);
    let wider = if json_type == "integer" { "number" } else { "" };
    vec![name, content, tags, keys, json_type.to_owned(), wider.to_owned(), "any".to_owned()]
}

const OTHER_TYPE: &str = " has another type";

fn check(holds: bool, reason: &str) -> Verdict {
    if holds { Ok(()) } else { Err(reason.to_owned()) }
}

fn extra(schema: &Schema) -> &Extra {
    match &schema.kind {
        Kind::Object { extra, .. } => extra,
        _ => &Extra::Unstated,
    }
}

/// Whether the input `new` takes every value that `old` did.
fn takes(new: &Kind, old: &Kind) -> Verdict {
    const TIGHTER: &str = " has a tighter limit";
    let lost = |variant: &Variant| Err(format!(" no longer takes `{}`", variant.label()));
    match (old, new) {
        (Kind::Enum(before), Kind::Enum(now)) => {
            let allowed: HashSet<_> = now.iter().map(|it| it.value.to_string()).collect();
            before.iter().find(|it| !allowed.contains(&it.value.to_string())).map_or(Ok(()), lost)
        }
        (_, Kind::Enum(_)) if is_among(old, new) => Err(" now takes only some values".to_owned()),
        (Kind::Integer(before), Kind::Integer(now) | Kind::Number(now))
        | (Kind::Number(before), Kind::Number(now)) => check(holds_range(now, before), TIGHTER),
        (Kind::String { length: before, pattern: was }, Kind::String { length, pattern }) => {
            check(holds_length(length, before), TIGHTER)?;
            check(pattern.is_none() || pattern == was, " must match another pattern")
        }
        _ => check(is_among(old, new), OTHER_TYPE),
    }
}

/// Whether values of `inner` have the JSON type of `outer`.
fn is_among(inner: &Kind, outer: &Kind) -> bool {
    let (inner, outer) = (json_type(inner), json_type(outer));
    inner == outer || (inner, outer) == ("integer", "number")
}

fn json_type(kind: &Kind) -> &'static str {
    match kind {
        Kind::Any | Kind::Ref(_) | Kind::Union(_) => "any",
        Kind::Null => "null",
        Kind::Boolean => "boolean",
        Kind::Integer(_) => "integer",
        Kind::Number(_) => "number",
        Kind::String { .. } => "string",
        Kind::File => "file",
        Kind::Array { .. } | Kind::Tuple(_) => "array",
        Kind::Object { .. } | Kind::All(_) => "object",
        Kind::Enum(variants) => {
            let all =
                |test: fn(&serde_json::Value) -> bool| variants.iter().all(|it| test(&it.value));
            if all(serde_json::Value::is_string) {
                "string"
            } else if all(serde_json::Value::is_boolean) {
                "boolean"
            } else if all(|it| it.is_i64() || it.is_u64()) {
                "integer"
            } else if all(serde_json::Value::is_number) {
                "number"
            } else {
                "mixed"
            }
        }
    }
}

fn holds_length(outer: &Length, inner: &Length) -> bool {
    outer.min.unwrap_or(0) <= inner.min.unwrap_or(0)
        && outer.max.unwrap_or(u64::MAX) >= inner.max.unwrap_or(u64::MAX)
}

fn holds_range(outer: &Range, inner: &Range) -> bool {
    reaches(outer.min.as_ref(), inner.min.as_ref(), Ordering::Less)
        && reaches(outer.max.as_ref(), inner.max.as_ref(), Ordering::Greater)
}

/// Whether the end `outer` lies at least as far `outwards` as `inner`.
fn reaches(outer: Option<&Bound>, inner: Option<&Bound>, outwards: Ordering) -> bool {
    let (Some(outer), Some(inner)) = (outer, inner) else { return outer.is_none() };
    let order = match (outer.value.as_i128(), inner.value.as_i128()) {
        (Some(outer), Some(inner)) => Some(outer.cmp(&inner)),
        _ => outer.value.as_f64().partial_cmp(&inner.value.as_f64()),
    };
    order == Some(outwards)
        || (order == Some(Ordering::Equal) && (inner.exclusive || !outer.exclusive))
}
