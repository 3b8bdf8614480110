//! Checks one value against one schema.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use agent_cli_codegen::text::{plain, shorten};
use regex_lite::Regex;
use serde_json::{Map, Number, Value};

use super::dialect::{is_respelled_number, may_be_parsed, may_match_elsewhere};
use super::problem::{MAX_PROBLEMS, Problem, ProblemKind};
use crate::base::Json;
use crate::base::json::{List, unpack};
use crate::schema::{Extra, Field, Kind, Length, Range, Schema, Types, Variant};

/// Bounds on the work for one value, since nested unions multiply it.
const MAX_DEPTH: usize = 400;
const MAX_STEPS: usize = 50_000_000;
const STEPS_PER_PART: usize = 50_000;

pub(crate) struct Checker<'a> {
    /// Whether an object that declares keys, and says nothing of others, refuses them.
    pub(crate) refuses_unknown_keys: bool,
    pub(crate) hides_values: bool,
    /// Whether the schema comes from a document, and so is only a hint of what the server takes.
    pub(crate) is_lenient: bool,
    /// Whether the keys that only the server sets are taken out of the value.
    pub(crate) drops_read_only: bool,
    /// What helps more than a regular expression does.
    pub(crate) pattern_hint: Option<String>,
    /// Whether any key of a map may be `null`.
    pub(crate) null_removes_keys: bool,
    pub(crate) problems: Vec<Problem>,
    pub(crate) files: Vec<String>,
    types: &'a Types,
    place: String,
    patterns: HashMap<&'a str, Option<Regex>>,
    /// Set while a choice of a union is tried: the problems beyond this count are its own.
    trial: Option<usize>,
    /// The named types that the value at `place` is being checked against.
    entered: Vec<&'a str>,
    /// The keys of the value at `place` that some part of its schema calls read-only.
    read_only: HashSet<&'a str>,
    /// How many read-only keys were left in, since a trial must not change the value.
    spared: usize,
    depth: usize,
    steps_left: usize,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(types: &'a Types, name: &str) -> Self {
        Self {
            refuses_unknown_keys: false,
            hides_values: false,
            is_lenient: false,
            drops_read_only: false,
            null_removes_keys: false,
            read_only: HashSet::new(),
            spared: 0,
            pattern_hint: None,
            problems: Vec::new(),
            files: Vec::new(),
            types,
            place: name.to_owned(),
            patterns: HashMap::new(),
            trial: None,
            entered: Vec::new(),
            depth: 0,
            steps_left: 0,
        }
    }

    pub(crate) fn accepts(types: &'a Types, value: &mut Value, schema: &'a Schema) -> bool {
        let mut checker = Self { steps_left: allowance(value), ..Self::new(types, "") };
        checker.attempt(value, schema, true).is_none()
    }

    pub(crate) fn check(&mut self, value: &mut Value, schema: &'a Schema) {
        self.steps_left = allowance(value);
        self.check_part(value, schema, true);
    }

    /// Checks a long list an item at a time, and returns it in its canonical form.
    pub(crate) fn check_packed(&mut self, list: Json, schema: &'a Schema) -> Json {
        let Kind::Array { items, length, .. } = &self.types.resolve(schema).kind else {
            self.mismatch(&Value::Array(Vec::new()), schema);
            return list;
        };
        self.length(list.count().unwrap_or_default(), *length, "item");
        self.steps_left = MAX_STEPS;
        let mut checked = List::default();
        let mut index = 0;
        list.each_item(|text| {
            let (mut item, digits) = unpack(text);
            self.within(format_args!("[{index}]"), |it| it.check_part(&mut item, items, true));
            checked.push(&digits.write(&item));
            index += 1;
        });
        checked.finish()
    }

    /// `is_whole` is false for one part of an intersection, which sees only some of the keys.
    fn check_part(&mut self, value: &mut Value, schema: &'a Schema, is_whole: bool) {
        let most = self.trial.map_or(MAX_PROBLEMS, |before| before + 1);
        if self.problems.len() >= most || (schema.nullable && value.is_null()) {
            return;
        }
        if self.depth == MAX_DEPTH || self.steps_left == 0 {
            return self.complain(ProblemKind::Invalid, "is too intricate to check".to_owned());
        }
        if self.is_lenient && is_respelled_number(value, schema) {
            return;
        }
        self.steps_left -= 1;
        self.depth += 1;
        self.canonicalise(value, &schema.kind);
        match (&schema.kind, &mut *value) {
            (Kind::Any, _) | (Kind::Null, Value::Null) | (Kind::Boolean, Value::Bool(_)) => {}
            (Kind::Number(range), Value::Number(number)) => self.range(number, range),
            (Kind::Integer(range), Value::Number(number)) if !number.is_f64() => {
                self.range(number, &schema.with_width(range));
            }
            (Kind::String { length, pattern }, Value::String(text)) => {
                self.length(text.chars().count(), *length, "character");
                self.pattern(text, pattern.as_deref());
            }
            (Kind::File, Value::String(path)) => self.files.push(path.clone()),
            (Kind::Enum(variants), value) if variants.iter().any(|it| it.value == *value) => {}
            (Kind::Array { items, length, unique }, Value::Array(values)) => {
                self.length(values.len(), *length, "item");
                self.items(values, std::iter::repeat(&**items));
                if *unique && values.iter().collect::<HashSet<_>>().len() < values.len() {
                    self.complain(ProblemKind::Invalid, "must not repeat an item".to_owned());
                }
            }
            (Kind::Tuple(positions), Value::Array(values)) if positions.len() == values.len() => {
                self.items(values, positions.iter());
            }
            (Kind::Object { fields, extra }, Value::Object(object)) => {
                self.object(object, fields, extra, is_whole);
            }
            (Kind::Union(choices), _) => self.union(value, schema, choices, is_whole),
            (Kind::All(parts), _) => self.intersection(value, schema, parts),
            (Kind::Ref(name), _) => self.named(value, name, is_whole),
            _ => self.mismatch(value, schema),
        }
        self.depth -= 1;
    }

    fn intersection(&mut self, value: &mut Value, schema: &'a Schema, parts: &'a [Schema]) {
        if !self.is_lenient {
            return parts.iter().for_each(|part| self.check_part(value, part, false));
        }
        // What one part says of `null` or of a read-only key is meant for all.
        if value.is_null() && parts.iter().any(|part| self.types.allows_null(part)) {
            return;
        }
        let outer = self.read_only.clone();
        for part in self.types.parts(schema, &mut BTreeSet::new()) {
            self.steps_left = self.steps_left.saturating_sub(1);
            let Kind::Object { fields, .. } = part else { continue };
            let read_only = fields.iter().filter(|field| self.types.is_read_only(&field.schema));
            self.read_only.extend(read_only.map(|field| field.name.as_str()));
        }
        parts.iter().for_each(|part| self.check_part(value, part, false));
        self.read_only = outer;
    }

    /// A union's choices often extend the union itself, which then has nothing more to say.
    fn named(&mut self, value: &mut Value, name: &'a str, is_whole: bool) {
        if let Some(schema) = self.types.0.get(name).filter(|_| !self.entered.contains(&name)) {
            if self.is_lenient && may_be_parsed(value, schema) {
                return;
            }
            self.entered.push(name);
            self.check_part(value, schema, is_whole);
            self.entered.pop();
        }
    }

    /// The first problem that `value` has as a `schema`, which is not reported.
    fn attempt(
        &mut self,
        value: &mut Value,
        schema: &'a Schema,
        is_whole: bool,
    ) -> Option<Problem> {
        let before = self.problems.len();
        let files = self.files.len();
        let outer = self.trial.replace(before);
        self.check_part(value, schema, is_whole);
        self.trial = outer;
        let problem = self.problems.split_off(before).into_iter().next();
        if problem.is_some() {
            self.files.truncate(files);
        }
        problem
    }

    fn union(&mut self, value: &mut Value, schema: &Schema, choices: &'a [Schema], is_whole: bool) {
        let mut telling = Vec::new();
        for choice in choices {
            let spared = self.spared;
            let files = self.files.len();
            let Some(problem) = self.attempt(value, choice, is_whole) else {
                // Now that the choice is known, its read-only keys can go.
                if self.trial.is_none() && self.spared > spared {
                    self.files.truncate(files);
                    self.check_part(value, choice, is_whole);
                }
                return;
            };
            // A wrong tag says only that another choice was meant.
            if problem.param != self.place && problem.kind != ProblemKind::NotAVariant {
                telling.push((choice, problem));
            }
        }
        // The choice that declares most of the value's keys is the one that was meant.
        let declared = |choice: &Schema| {
            self.types
                .fields(choice)
                .iter()
                .filter(|field| value.get(&field.name).is_some())
                .count()
        };
        let closest = match self.trial {
            Some(_) => telling.into_iter().next(),
            None => telling.into_iter().rev().max_by_key(|(choice, _)| declared(choice)),
        };
        match closest {
            Some((_, problem)) => self.problems.push(problem),
            None => self.mismatch(value, schema),
        }
    }

    fn items(&mut self, values: &mut [Value], schemas: impl Iterator<Item = &'a Schema>) {
        for (index, (value, schema)) in values.iter_mut().zip(schemas).enumerate() {
            self.within(format_args!("[{index}]"), |checker| {
                checker.check_part(value, schema, true)
            });
        }
    }

    fn object(
        &mut self,
        object: &mut Map<String, Value>,
        fields: &'a [Field],
        extra: &'a Extra,
        is_whole: bool,
    ) {
        // Tags go first, so that the wrong choice of a union fails at once.
        let is_tag = |field: &&Field| matches!(field.schema.kind, Kind::Enum(_));
        for field in fields.iter().filter(is_tag).chain(fields.iter().filter(|it| !is_tag(it))) {
            self.field(object, field);
        }
        let names = || fields.iter().map(|field| field.name.as_str());
        let is_closed = match extra {
            Extra::Unstated => self.refuses_unknown_keys && is_whole && !fields.is_empty(),
            extra => *extra == Extra::Denied && is_whole,
        };
        if !is_closed && !matches!(extra, Extra::Typed(_)) {
            return;
        }
        let known: HashSet<_> = names().collect();
        for (key, value) in object.iter_mut().filter(|(key, _)| !known.contains(key.as_str())) {
            self.within(format_args!(".{key}"), |checker| {
                if let Extra::Typed(values) = extra {
                    if !(checker.null_removes_keys && value.is_null()) {
                        checker.check_part(value, values, true);
                    }
                } else if checker.problems.len() < MAX_PROBLEMS {
                    checker.problems.push(Problem::unknown(checker.place.clone(), key, names()));
                }
            });
        }
    }

    fn field(&mut self, object: &mut Map<String, Value>, field: &'a Field) {
        let is_read_only =
            self.types.is_read_only(&field.schema) || self.read_only.contains(field.name.as_str());
        if is_read_only && self.drops_read_only {
            match self.trial {
                Some(_) => self.spared += usize::from(object.contains_key(&field.name)),
                None => drop(object.shift_remove(&field.name)),
            }
            return;
        }
        // Servers write `null` for what is not set, whatever their documents say.
        let is_excused = |value: &Value| {
            (value.is_null() && !field.required)
                || is_read_only
                || self.types.resolve(&field.schema).may_mean_anything()
        };
        if self.is_lenient && object.get(&field.name).is_some_and(is_excused) {
            return;
        }
        self.within(format_args!(".{}", field.name), |checker| match object.get_mut(&field.name) {
            Some(value) => checker.check_part(value, &field.schema, true),
            None if field.required && !is_read_only => {
                checker.problems.push(Problem::missing(&checker.place));
            }
            None => {}
        });
    }

    fn within(&mut self, step: std::fmt::Arguments<'_>, check: impl FnOnce(&mut Self)) {
        let outer = self.place.len();
        let entered = std::mem::take(&mut self.entered);
        let read_only = std::mem::take(&mut self.read_only);
        let _infallible = self.place.write_fmt(step);
        check(self);
        self.place.truncate(outer);
        self.entered = entered;
        self.read_only = read_only;
    }

    /// `5.0` is the integer `5`. Text that differs from just one variant in letter case is that
    /// variant, except on trial, where another choice may want it as it is.
    fn canonicalise(&self, value: &mut Value, kind: &Kind) {
        const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
        match (kind, &*value) {
            (Kind::Integer(_), Value::Number(number)) if number.is_f64() => {
                if let Some(whole) =
                    number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < LARGEST_EXACT)
                {
                    *value = (whole as i64).into();
                }
            }
            (Kind::Enum(variants), Value::Number(number)) if number.is_f64() => {
                let exact = number.as_f64().filter(|it| it.abs() < LARGEST_EXACT);
                if let Some(same) = exact.and_then(|n| variants.iter().find(|it| it.value == n)) {
                    *value = same.value.clone();
                }
            }
            (Kind::Enum(variants), Value::String(text)) if self.trial.is_none() => {
                let text = text.to_lowercase();
                let is_alike =
                    |it: &&Variant| it.value.as_str().is_some_and(|it| it.to_lowercase() == text);
                let mut alike = variants.iter().filter(is_alike);
                if let (Some(only), None) = (alike.next(), alike.next()) {
                    *value = only.value.clone();
                }
            }
            _ => {}
        }
    }

    fn range(&mut self, number: &Number, range: &Range) {
        let ends = [
            (&range.min, Ordering::Less, "at least", "above"),
            (&range.max, Ordering::Greater, "at most", "below"),
        ];
        for (bound, outside, inclusive, exclusive) in ends {
            let Some(bound) = bound else { continue };
            let order = match (number.as_i128(), bound.value.as_i128()) {
                (Some(number), Some(bound)) => Some(number.cmp(&bound)),
                _ => number.as_f64().partial_cmp(&bound.value.as_f64()),
            };
            if order == Some(outside) || (bound.exclusive && order == Some(Ordering::Equal)) {
                let relation = if bound.exclusive { exclusive } else { inclusive };
                self.complain(
                    ProblemKind::OutOfRange,
                    format!("must be {relation} {}", bound.value),
                );
            }
        }
    }

    fn length(&mut self, count: usize, length: Length, unit: &str) {
        let short = length.min.filter(|min| (count as u64) < *min).map(|min| ("least", min));
        let long = length.max.filter(|max| (count as u64) > *max).map(|max| ("most", max));
        if let Some((end, limit)) = short.or(long) {
            let plural = if limit == 1 { "" } else { "s" };
            self.complain(
                ProblemKind::OutOfRange,
                format!("must have at {end} {limit} {unit}{plural}"),
            );
        }
    }

    /// A pattern in a dialect that we cannot read is left to the server.
    fn pattern(&mut self, text: &str, pattern: Option<&'a str>) {
        let Some(pattern) = pattern else { return };
        let regex = self.patterns.entry(pattern).or_insert_with(|| Regex::new(pattern).ok());
        let fails = regex.as_ref().is_some_and(|regex| !regex.is_match(text));
        if fails && !(self.is_lenient && may_match_elsewhere(text, pattern)) {
            let earlier = self.problems.len();
            self.complain(ProblemKind::Invalid, format!("must match {pattern}"));
            if let Some(problem) = self.problems.get_mut(earlier) {
                problem.hint.clone_from(&self.pattern_hint);
            }
        }
    }

    fn mismatch(&mut self, value: &Value, schema: &Schema) {
        let mut complaint =
            format!("must be {}", agent_cli_codegen::usage::expectation(schema, self.types));
        if !self.hides_values && !value.is_array() && !value.is_object() {
            // Or `"1"` would read as the number that was asked for.
            let is_disguised = value.as_str().is_some_and(|text| text.parse::<Value>().is_ok());
            let kind = if is_disguised { "the string " } else { "" };
            let _infallible = write!(complaint, ", not {kind}`{}`", shorten(&plain(value), 40));
        }
        let is_enum = |schema| matches!(self.types.resolve(schema).kind, Kind::Enum(_));
        let is_enum = match &self.types.resolve(schema).kind {
            Kind::Union(choices) => choices.iter().any(is_enum),
            _ => is_enum(schema),
        };
        self.complain(
            if is_enum { ProblemKind::NotAVariant } else { ProblemKind::Invalid },
            complaint,
        );
    }

    fn complain(&mut self, kind: ProblemKind, complaint: String) {
        self.problems.push(Problem::new(kind, &self.place, complaint));
    }
}

/// How many steps checking `value` may take.
fn allowance(value: &Value) -> usize {
    let inner = match value {
        Value::Array(items) => items.iter().map(allowance).fold(0, usize::saturating_add),
        Value::Object(fields) => fields.values().map(allowance).fold(0, usize::saturating_add),
        _ => 0,
    };
    inner.saturating_add(STEPS_PER_PART).min(MAX_STEPS)
}
