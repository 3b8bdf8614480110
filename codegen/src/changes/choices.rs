//! Finds the counterpart of each choice of a type, and says which choices have come or gone.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::findings::{Findings, Need, code};
use super::input::refused_constants;
use super::shape::{JsonType, Pair, Record, Shape};
use super::spread::{Spread, is_other_spelling};
use crate::schema::Kind;

/// How many other choices are tried when a choice does not fit its counterpart.
const MAX_ALTERNATIVES: usize = 8;

pub(super) fn compare<'a>(old: &Shape<'a>, new: &Shape<'a>, found: &mut Findings<'a>) {
    let (Some(before), Some(now)) = (Spread::of(old), Spread::of(new)) else {
        return found.breaking("", "has changed, and is too intricate to compare");
    };
    if new.rules.is_output {
        found.breaking_if(
            now.is_masked && !before.is_masked,
            "",
            "is now secret, and needs --reveal",
        );
        compare_outputs(&before, &now, found);
    } else {
        compare_null_inputs(&before, &now, found);
        compare_inputs(&Choice::all(&before), &Choice::all(&now), found);
    }
}

fn compare_null_inputs(before: &Spread<'_>, now: &Spread<'_>, found: &mut Findings<'_>) {
    // `input` reports that it has gained a type, which says more.
    if before.is_any() && !now.is_any() {
        return;
    }
    let is_lost =
        (before.has_null && !now.has_null) || (before.declares_null && !now.declares_null);
    found.breaking_if(is_lost, "", "no longer takes null");
    if now.declares_null && !before.declares_null {
        found.added("", "now takes null");
    }
}

/// Each old choice needs a new one that takes all of its values.
fn compare_inputs<'a>(before: &[Choice<'a>], now: &[Choice<'a>], found: &mut Findings<'a>) {
    let partners = partners(before, now);
    for (old, partner) in before.iter().zip(&partners) {
        // The values of an enum may be shared out among several choices.
        if let Some(mut constants) = old.shape.constants().filter(|_| now.len() > 1) {
            for new in now {
                if let [only] = &new.shape.parts[..] {
                    constants = refused_constants(constants, only.schema.0);
                }
            }
            if constants.is_empty() {
                continue;
            }
        }
        let alike = now.iter().filter(|new| new.json_type.overlaps(old.json_type));
        let mut candidates = partner.map(|at| &now[at]).into_iter().chain(alike);
        match candidates.next() {
            Some(likeliest) => {
                let pair = |new: &Choice<'a>| Pair::Choices(old.shape.clone(), new.shape.clone());
                let others = candidates.filter(|it| !std::ptr::eq(*it, likeliest));
                let alternatives = others.take(MAX_ALTERNATIVES).map(pair).collect();
                found.needs.push(Need { step: String::new(), pair: pair(likeliest), alternatives });
            }
            None => found.breaking("", &format!("no longer takes {}", old.json_type.words())),
        }
    }
    for new in without_partner(now, &partners).filter(|it| !is_other_spelling(&it.shape)) {
        let is_alike = before.iter().any(|old| old.json_type == new.json_type);
        found.added("", &format!("now takes {}", new.words(is_alike)));
    }
}

/// Each new choice must be readable as an old one.
fn compare_outputs<'a>(before: &Spread<'a>, now: &Spread<'a>, found: &mut Findings<'a>) {
    if let Some(any) = before.choices.iter().find(|choice| choice.parts.is_empty()) {
        // Any type will do, unless a struct somewhere in it drops keys that got through before.
        let known = if now.is_any() { Choice::all(before) } else { Vec::new() };
        for new in Choice::all(now).into_iter().filter(|it| it.shape.rules.drops_unknown_keys) {
            if known.iter().any(|old| old.signature == new.signature) {
                continue;
            }
            let pair = Pair::Choices(any.clone(), new.shape);
            found.needs.push(Need { step: String::new(), pair, alternatives: Vec::new() });
        }
        return;
    }
    if now.is_any() {
        return found.breaking("", "no longer has a declared type");
    }
    found.breaking_if(now.has_null && !before.has_null, "", "may now be null");
    found.changed_if(before.has_null && !now.has_null, "", "is never null now");
    let (before, now) = (&Choice::all(before)[..], &Choice::all(now)[..]);
    if let ([old], [new]) = (before, now)
        && !new.json_type.overlaps(old.json_type)
    {
        let (old, new) = (old.json_type.words(), new.json_type.words());
        return found.breaking("", &format!("is now {new}, not {old}"));
    }

    let partners = partners(now, before);
    for (new, partner) in now.iter().zip(&partners) {
        let twin = || before.iter().find(|old| old.signature == new.signature);
        let partner = partner.map(|at| &before[at]).or_else(twin);
        if partner.is_none() && is_further_kind(new, before) {
            found.added("", &format!("may now be {}", new.words(true)));
            continue;
        }
        let alike = || before.iter().find(|old| new.json_type.is_within(old.json_type));
        let Some(likeliest) = partner.or_else(alike) else {
            found.breaking("", &format!("may now be {}", new.json_type.words()));
            continue;
        };
        let pair = |old: &Choice<'a>| Pair::Choices(old.shape.clone(), new.shape.clone());
        // An object that now fits a smaller one of the old union has still lost its fields.
        let is_twin =
            |it: &&Choice<'_>| it.signature == likeliest.signature && !std::ptr::eq(*it, likeliest);
        let twins = before.iter().filter(is_twin);
        let alternatives = twins.take(MAX_ALTERNATIVES).map(pair).collect();
        found.needs.push(Need { step: String::new(), pair: pair(likeliest), alternatives });
    }
    for old in without_partner(before, &partners) {
        let text = format!("is no longer {}", old.words(false));
        let has_twin = now.iter().any(|new| new.signature == old.signature);
        let loses_fields = old.json_type == JsonType::Object && !has_twin;
        if loses_fields || now.is_empty() {
            found.breaking("", &text);
        } else {
            found.changed_if(!has_twin, "", &text);
        }
    }
}

/// Whether `new` is one more kind of object where callers already tell kinds apart, and has the
/// keys that they could read without doing so.
fn is_further_kind(new: &Choice<'_>, before: &[Choice<'_>]) -> bool {
    let objects = before.iter().filter(|old| old.json_type == JsonType::Object);
    let records: Vec<_> = objects.map(|old| old.shape.record()).collect();
    let [first, _, ..] = &records[..] else { return false };
    let record = new.shape.record();
    let is_required =
        |record: &Record<'_>, name: &str| record.key(name).is_some_and(|it| it.is_required);
    new.json_type == JsonType::Object
        && first.keys.iter().all(|key| {
            is_required(&record, key.name) || !records.iter().all(|it| is_required(it, key.name))
        })
}

/// For each of `these`, the place of its counterpart among `those`. No two have the same.
fn partners(these: &[Choice<'_>], those: &[Choice<'_>]) -> Vec<Option<usize>> {
    let mut partners = vec![None; these.len()];
    let mut is_taken = vec![false; those.len()];
    for by_tags in [false, true] {
        let mut free = HashMap::<&str, Vec<usize>>::new();
        for (at, choice) in those.iter().enumerate().rev().filter(|(at, _)| !is_taken[*at]) {
            free.entry(if by_tags { &choice.tags } else { &choice.signature })
                .or_default()
                .push(at);
        }
        free.remove("");
        for (choice, partner) in these.iter().zip(&mut partners).filter(|(_, it)| it.is_none()) {
            let signature = if by_tags { &choice.tags } else { &choice.signature };
            *partner = free.get_mut(signature.as_str()).and_then(Vec::pop);
            if let Some(at) = *partner {
                is_taken[at] = true;
            }
        }
    }
    // The rest go by the keys that they share, the most alike first.
    let mut rest = Vec::new();
    for (index, choice) in these.iter().enumerate().filter(|(at, _)| partners[*at].is_none()) {
        for (at, other) in those.iter().enumerate().filter(|(at, _)| !is_taken[*at]) {
            if choice.json_type.overlaps(other.json_type) {
                let shared = choice.keys.intersection(&other.keys).count();
                let likeness = 2 * shared + usize::from(choice.json_type == other.json_type);
                rest.push((std::cmp::Reverse(likeness), index, at));
            }
        }
    }
    rest.sort_unstable();
    for (_, index, at) in rest {
        if partners[index].is_none() && !is_taken[at] {
            partners[index] = Some(at);
            is_taken[at] = true;
        }
    }
    partners
}

fn without_partner<'c, 'a>(
    choices: &'c [Choice<'a>],
    partners: &[Option<usize>],
) -> impl Iterator<Item = &'c Choice<'a>> + use<'c, 'a> {
    let taken: HashSet<_> = partners.iter().flatten().copied().collect();
    choices.iter().enumerate().filter(move |(at, _)| !taken.contains(at)).map(|(_, choice)| choice)
}

/// One choice of a type, and what it is known again by.
struct Choice<'a> {
    shape: Shape<'a>,
    json_type: JsonType,
    keys: BTreeSet<&'a str>,
    /// Its keys that have just one value, with those values.
    tags: String,
    /// Its type, tags and keys together.
    signature: String,
}

impl<'a> Choice<'a> {
    fn all(spread: &Spread<'a>) -> Vec<Self> {
        spread.choices.iter().cloned().map(Self::new).collect()
    }

    fn new(shape: Shape<'a>) -> Self {
        let types = shape.types.0;
        let json_type = shape.json_type();
        let record = shape.record();
        let mut tags = Vec::new();
        for key in &record.keys {
            for schema in key.shape.schemas() {
                if let Kind::Enum(variants) = &types.resolve(schema).kind
                    && let [only] = &variants[..]
                {
                    tags.push(format!("{}={}", key.name, only.label()));
                }
            }
        }
        tags.sort();
        let tags = tags.join(", ");
        let keys: BTreeSet<_> = record.keys.iter().map(|key| key.name).collect();
        let mut signature = format!("{} {tags}", json_type.words());
        for key in &keys {
            signature.extend([".", key]);
        }
        for item in shape.item(0).schemas() {
            signature += JsonType::of(&types.resolve(item).kind).words();
        }
        if let Some(first) = shape.constants().and_then(|all| all.first().copied()) {
            signature += &first.to_string();
        }
        Self { shape, json_type, keys, tags, signature }
    }

    fn words(&self, is_further: bool) -> String {
        if !self.tags.is_empty() {
            format!("an object with {}", code(&self.tags))
        } else if is_further {
            format!("{} of a further kind", self.json_type.words())
        } else {
            self.json_type.words().to_owned()
        }
    }
}
