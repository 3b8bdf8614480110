//! A schema in as much detail as there is room for.
//!
//! An outline is JSON Schema without references. Wherever it leaves out fields, choices or values,
//! the key `folded` counts them.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use agent_cli_codegen::text::one_line;
use serde_json::{Map, Value, json};

use super::{clip, next_position, size};
use crate::schema::{Extra, Field, Kind, Schema, Types, Variant};

/// No type takes fewer bytes, so the room limits the work too.
const LEAST_BYTES_PER_TYPE: usize = 8;
/// With its reference.
const LEAST_BYTES_PER_NAMED_TYPE: usize = 25;
/// Lists and unions cost no depth, and may hold themselves.
const MAX_NESTING: usize = 16;
/// A longer pattern or default is left out, unless its own field is opened.
const LONGEST_KEYWORD: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Input,
    Result,
}

#[derive(Clone, Copy)]
struct Detail {
    /// How many levels of fields are shown.
    depth: usize,
    /// The bytes of each description on the first of those levels.
    description: usize,
    /// The most values of an enum, or choices of a union, below the top.
    entries: usize,
}

const fn detail(depth: usize, description: usize, entries: usize) -> Detail {
    Detail { depth, description, entries }
}

const LEAST: Detail = detail(1, 0, 6);
/// A caller needs to know what an argument means.
const FOR_INPUT: &[Detail] = &[
    detail(4, 600, 50),
    detail(2, 300, 30),
    detail(2, 120, 20),
    detail(1, 300, 30),
    detail(1, 140, 20),
    detail(1, 70, 12),
    LEAST,
];
/// Of a result, it needs the paths to pick.
const FOR_RESULT: &[Detail] =
    &[detail(4, 200, 20), detail(2, 100, 12), detail(2, 0, 6), detail(1, 100, 12), LEAST];

pub(super) struct Outliner<'a> {
    pub(super) types: &'a Types,
    pub(super) direction: Direction,
}

impl Outliner<'_> {
    /// All of `schema`, if that fits.
    pub(super) fn exact(&self, schema: &Schema, room: usize) -> Option<Value> {
        let most = room / LEAST_BYTES_PER_NAMED_TYPE;
        let mut count = 0;
        let used = Types::reachable([schema], |name| {
            count += 1;
            self.types.0.get(name).filter(|_| count <= most).cloned()
        });
        (count <= most).then(|| used.document(schema)).filter(|it| size(it) <= room)
    }

    /// An outline of the entries that follow `skip`, and where the rest starts if not all fit.
    pub(super) fn page(&self, schema: &Schema, skip: usize, room: usize) -> (Value, Option<usize>) {
        let attempt = |detail, count: usize| {
            let types_left = room / LEAST_BYTES_PER_TYPE;
            let mut pass = Pass { outliner: self, detail, types_left, nesting: 0, total: 0 };
            let window = Some(skip..skip.saturating_add(count));
            let outline =
                pass.outline(schema, Spot { depth: detail.depth, text: room / 4, window });
            (outline.filter(|it| size(it) <= room), pass.total)
        };
        let details = if self.direction == Direction::Input { FOR_INPUT } else { FOR_RESULT };
        if let Some(all) = details.iter().find_map(|it| attempt(*it, usize::MAX).0) {
            return (all, None);
        }
        // Choices are too large even so, if each shows its fields. Their tags tell them apart.
        let has_choices =
            !choices(self.types.items(schema).unwrap_or(schema), self.types).is_empty();
        let least = if has_choices { Detail { depth: 0, ..LEAST } } else { LEAST };
        let (_, total) = attempt(least, 0);
        let counts: Vec<_> = (1..=total.saturating_sub(skip).min(room)).collect();
        let taken = counts.partition_point(|count| attempt(least, *count).0.is_some());
        let page = attempt(least, taken).0.unwrap_or_else(|| json!({}));
        (page, next_position(skip, taken, total))
    }
}

/// The choices of the unions that `schema` is, or has as parts.
pub(super) fn choices<'a>(schema: &'a Schema, types: &'a Types) -> Vec<&'a Schema> {
    let parts = types.parts(schema, &mut BTreeSet::new());
    let unions = parts.into_iter().filter_map(|part| match part {
        Kind::Union(choices) => Some(choices),
        _ => None,
    });
    unions.flatten().collect()
}

/// Where in the outline a type is.
#[derive(Clone)]
struct Spot {
    /// How many more levels of fields are shown.
    depth: usize,
    /// The bytes of its description.
    text: usize,
    /// At the top, which of its entries are shown.
    window: Option<Range<usize>>,
}

impl Spot {
    fn below(depth: usize, text: usize) -> Self {
        Self { depth, text, window: None }
    }
}

/// One try at an outline. Its methods return `None` once that cannot fit.
struct Pass<'a> {
    outliner: &'a Outliner<'a>,
    detail: Detail,
    types_left: usize,
    nesting: usize,
    /// How many entries there are at the top.
    total: usize,
}

impl<'a> Pass<'a> {
    fn outline(&mut self, schema: &Schema, spot: Spot) -> Option<Value> {
        self.types_left = self.types_left.checked_sub(1)?;
        if self.nesting == MAX_NESTING {
            return Some(json!({}));
        }
        self.nesting += 1;
        let types = self.outliner.types;
        let resolved = types.resolve(schema);
        let mut outline = self.shape(resolved, &spot)?;
        self.nesting -= 1;

        if types.allows_null(schema) {
            allow_null(&mut outline);
        }
        let documented = if schema.description.is_empty() { resolved } else { schema };
        if spot.text > 0 && !documented.description.is_empty() {
            outline["description"] = clip(&one_line(&documented.description), spot.text).into();
        }
        if let Some(default) = schema.default.as_ref().or(resolved.default.as_ref()) {
            outline["default"] = default.clone();
        }
        if schema.deprecated {
            outline["deprecated"] = true.into();
        }
        let longest = LONGEST_KEYWORD.max(spot.text / 2);
        outline.as_object_mut()?.retain(|keyword, value| {
            !matches!(keyword.as_str(), "pattern" | "default" | "format") || size(value) <= longest
        });
        Some(outline)
    }

    /// The keywords that say what fits, apart from `null`.
    fn shape(&mut self, schema: &Schema, spot: &Spot) -> Option<Value> {
        let types = self.outliner.types;
        match &schema.kind {
            Kind::Enum(variants) => Some(self.values(variants, spot)),
            Kind::Array { items, length, .. } => {
                let items = self.outline(items, Spot { text: 0, ..spot.clone() })?;
                let mut list = json!({"type": "array", "items": items});
                if let Some(least) = length.min.filter(|least| *least > 0) {
                    list["minItems"] = least.into();
                }
                Some(list)
            }
            Kind::Tuple(positions) => Some(json!({"type": "array", "folded": positions.len()})),
            Kind::All(parts) if types.parts(schema, &mut BTreeSet::new()).is_empty() => {
                self.outline(parts.first().unwrap_or(&Schema::default()), spot.clone())
            }
            Kind::Object { .. } | Kind::Union(_) | Kind::All(_) => self.composite(schema, spot),
            Kind::Ref(_) => Some(json!({})),
            // Limits say nothing to whoever reads a result.
            Kind::String { .. } if self.outliner.direction == Direction::Result => {
                Some(Schema::string().to_json())
            }
            scalar => {
                let mut bare = Schema::from(scalar.clone());
                bare.format.clone_from(&schema.format);
                Some(bare.to_json())
            }
        }
    }

    fn values(&mut self, variants: &[Variant], spot: &Spot) -> Value {
        let window = self.window(spot, variants.len());
        let shown = variants.iter().take(window.end).skip(window.start);
        let values: Vec<_> = shown.map(|variant| &variant.value).collect();
        match variants.len() - values.len() {
            0 => json!({"enum": values}),
            // As an `enum`, they would seem to be all.
            folded => json!({"examples": values, "folded": folded}),
        }
    }

    /// An object, a union, or both at once. Its entries are its fields and then its choices.
    fn composite(&mut self, schema: &Schema, spot: &Spot) -> Option<Value> {
        let types = self.outliner.types;
        let (fields, required) = self.fields(schema);
        let choices = choices(schema, types);
        let total = fields.len() + choices.len();
        let window = self.window(spot, total);
        let is_top = spot.window.is_some();

        let text = if spot.depth == self.detail.depth { self.detail.description } else { 0 };
        let inner = Spot::below(spot.depth.saturating_sub(1), text);
        let mut properties = Map::new();
        for (index, field) in fields.iter().enumerate() {
            let is_shown = if is_top {
                window.contains(&index)
            } else {
                spot.depth > 0 || is_tag(field, types)
            };
            if is_shown {
                properties.insert(field.name.clone(), self.outline(&field.schema, inner.clone())?);
            }
        }
        let first = if is_top { fields.len() } else { 0 };
        let mut any_of = Vec::new();
        for (index, choice) in choices.iter().enumerate() {
            if window.contains(&(first + index)) {
                any_of.push(self.outline(choice, Spot::below(spot.depth, text.min(80)))?);
            }
        }

        let mut outline = json!({});
        if choices.is_empty() || !fields.is_empty() {
            outline["type"] = "object".into();
        }
        let folded = total - properties.len() - any_of.len();
        let required: Vec<_> =
            properties.keys().filter(|it| required.contains(it.as_str())).collect();
        if !required.is_empty() && (is_top || spot.depth > 0) {
            outline["required"] = json!(required);
        }
        if !properties.is_empty() {
            outline["properties"] = properties.into();
        }
        if let Kind::Object { extra: Extra::Typed(values), .. } = &schema.kind {
            outline["additionalProperties"] = self.outline(values, Spot { text: 0, ..inner })?;
        }
        if !any_of.is_empty() {
            outline["anyOf"] = any_of.into();
        }
        if folded > 0 {
            outline["folded"] = folded.into();
        }
        Some(outline)
    }

    /// The fields that travel in this direction, the required first, and the names of those. A
    /// result's keep their order, and none is called required.
    fn fields<'s>(&self, schema: &'s Schema) -> (Vec<&'s Field>, HashSet<&'s str>)
    where
        'a: 's,
    {
        let types = self.outliner.types;
        let mut fields = types.fields(schema);
        let mut required = HashSet::new();
        if self.outliner.direction == Direction::Input {
            for part in types.parts(schema, &mut BTreeSet::new()) {
                let Kind::Object { fields, .. } = part else { continue };
                required.extend(fields.iter().filter(|it| it.required).map(|it| it.name.as_str()));
            }
            fields.retain(|field| !types.is_read_only(&field.schema));
            fields.sort_by_key(|field| {
                (!required.contains(field.name.as_str()), field.schema.deprecated)
            });
        }
        (fields, required)
    }

    fn window(&mut self, spot: &Spot, total: usize) -> Range<usize> {
        let Some(window) = &spot.window else { return 0..self.detail.entries };
        self.total = total;
        window.clone()
    }
}

/// Whether it has just one value, and so says which variant its object is.
fn is_tag(field: &Field, types: &Types) -> bool {
    matches!(&types.resolve(&field.schema).kind, Kind::Enum(values) if values.len() == 1)
}

fn allow_null(outline: &mut Value) {
    if let Some(name) = outline.get_mut("type").filter(|it| it.is_string() && **it != "null") {
        *name = json!([name.take(), "null"]);
    }
    for (keyword, null) in [("enum", Value::Null), ("anyOf", json!({"type": "null"}))] {
        if let Some(Value::Array(choices)) = outline.get_mut(keyword) {
            choices.push(null);
        }
    }
}
