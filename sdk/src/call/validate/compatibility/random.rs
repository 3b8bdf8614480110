//! Random commands, small changes to them, and values that mostly fit them.
//!
//! Everything comes from small pools, so that limits, constants and keys often meet. One thing is
//! left out, as the comparison does not promise it: a value's key that an open record did not
//! declare, and now does.

use serde_json::{Map, Value, json};

use crate::call::Args;
use crate::manifest::{Command, Effect, Location, Manifest, Method, Param, Route};
use crate::schema::{Bound, Extra, Field, Kind, Length, Range, Schema, Types, Variant};

const TYPE_NAMES: [&str; 3] = ["A", "B", "C"];
const OLD_KEYS: [&str; 3] = ["a", "b", "c"];
/// No value for an old type has these.
const NEW_KEYS: [&str; 3] = ["p", "q", "r"];
/// Values have this undeclared, and a map may come to declare it.
const MAP_KEY: &str = "m";
const TEXTS: [&str; 7] = ["", "a", "b", "ab", "abc", "7", "abcde"];

pub(super) struct Random {
    rng: fastrand::Rng,
    keys: [&'static str; 3],
    has_read_only: bool,
}

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), keys: OLD_KEYS, has_read_only: true }
    }

    pub(super) fn for_outputs(self) -> Self {
        Self { has_read_only: false, ..self }
    }

    /// The same on every platform, which `Rng::usize` is not.
    fn below(&mut self, end: usize) -> usize {
        self.rng.u32(..end as u32) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, pool: &[T]) -> T {
        pool[self.below(pool.len())].clone()
    }

    pub(super) fn command(&mut self) -> Command {
        let mut command = Command::new("put");
        command.imported = self.one_in(2);
        command.effect = self.pick(&[Effect::Write, Effect::Write, Effect::Destructive]);
        command.route = Some(Route::new(self.pick(&[Method::Post, Method::Patch]), "/"));
        for name in ["x", "y"] {
            let location = self.pick(&[Location::Body, Location::Body, Location::Query]);
            let mut param = Param::new(name).located(location);
            param.schema = self.schema(if name == "x" { 3 } else { 0 });
            param.required = self.one_in(3);
            command.params.push(param);
        }
        command.assign_flags();
        command
    }

    pub(super) fn types(&mut self) -> Types {
        Types(TYPE_NAMES.iter().map(|name| ((*name).to_owned(), self.schema(2))).collect())
    }

    pub(super) fn schema(&mut self, depth: usize) -> Schema {
        let inner = depth.saturating_sub(1);
        let kind = match self.below(if depth == 0 { 10 } else { 24 }) {
            0 => self.pick(&[Kind::Any, Kind::Null, Kind::Boolean, Kind::Boolean, Kind::File]),
            1 | 2 => Kind::Integer(self.range()),
            3 => Kind::Number(self.range()),
            4 | 5 => Kind::String { length: self.length(), pattern: self.pattern() },
            6 | 7 => Kind::Enum((0..=self.below(3)).map(|_| self.variant()).collect()),
            8 | 9 => Kind::Ref(self.pick(&TYPE_NAMES).to_owned()),
            10 | 11 => {
                let items = Box::new(self.schema(inner));
                Kind::Array { items, length: self.length(), unique: self.one_in(5) }
            }
            12 => Kind::Tuple(vec![self.schema(inner), self.schema(inner)]),
            13..=15 => Kind::Union((0..2 + self.below(2)).map(|_| self.schema(inner)).collect()),
            16 => Kind::All(vec![self.schema(inner), self.schema(inner)]),
            17 => Kind::All(vec![self.object(inner).into(), self.object(inner).into()]),
            _ => self.object(inner),
        };
        let mut schema = Schema::from(kind);
        schema.nullable = self.one_in(6);
        schema.format = self.format();
        schema
    }

    fn object(&mut self, depth: usize) -> Kind {
        let mut fields = Vec::new();
        for name in self.keys {
            if !self.one_in(3) {
                let mut field = Field::optional(name, self.schema(depth));
                field.required = self.one_in(3);
                field.schema.read_only = self.has_read_only && self.one_in(12);
                fields.push(field);
            }
        }
        Kind::Object { fields, extra: self.extra(depth) }
    }

    fn extra(&mut self, depth: usize) -> Extra {
        match self.below(5) {
            0 => Extra::Denied,
            1 => Extra::Typed(Box::new(self.schema(depth))),
            _ => Extra::Unstated,
        }
    }

    fn range(&mut self) -> Range {
        let mut end = |pool: &[i64]| match self.below(5) {
            0 => Some(Bound::inclusive(self.pick(pool))),
            1 => Some(Bound::exclusive(self.pick(pool))),
            _ => None,
        };
        Range::new(end(&[-1, 0, 1]), end(&[2, 3, 1 << 40]))
    }

    fn length(&mut self) -> Length {
        let min = self.pick(&[None, None, None, Some(0), Some(1), Some(2)]);
        Length::new(min, self.pick(&[None, None, None, Some(2), Some(3)]))
    }

    fn pattern(&mut self) -> Option<String> {
        self.pick(&[None, None, None, None, Some("^a"), Some("b")]).map(str::to_owned)
    }

    fn format(&mut self) -> Option<String> {
        self.one_in(5).then(|| self.pick(&["int32", "uint32", "int64", "uint64"]).to_owned())
    }

    fn variant(&mut self) -> Variant {
        let pool =
            [json!("a"), json!("b"), json!("ab"), json!("abc"), json!(0), json!(3), json!(true)];
        Variant::new(self.pick(&pool))
    }

    /// `old` after one or two small changes.
    pub(super) fn mutated(&mut self, old: &Manifest) -> Manifest {
        self.keys = NEW_KEYS;
        self.has_read_only = false;
        let mut new = old.clone();
        let types = &old.types;
        let used = types.used_by(old.commands[0].schemas());
        for round in 0..=self.below(2) {
            let command = &mut new.commands[0];
            if !command.params.is_empty() && self.one_in(6) {
                self.mutate_command(command);
                continue;
            }
            let is_input = !command.params.is_empty();
            let own = command.schemas_mut().filter(|it| !(is_input && it.is_blank()));
            let named = new.types.0.iter_mut().filter(|(name, _)| used.0.contains_key(*name));
            let mut roots: Vec<_> = own.chain(named.map(|(_, schema)| schema)).collect();
            let mut count = 0;
            roots.iter().for_each(|root| root.walk(&mut |_| count += 1));
            let mut to_skip = Some(self.below(count.max(1)));
            for root in &mut roots {
                root.walk_mut(&mut |schema| {
                    if to_skip == Some(0) {
                        self.mutate(schema, types, round == 0);
                    }
                    to_skip = to_skip.and_then(|it| it.checked_sub(1));
                });
            }
        }
        new
    }

    fn mutate_command(&mut self, command: &mut Command) {
        let at = self.below(2);
        let other = vec![command.params[1 - at].name.clone()];
        let param = &mut command.params[at];
        match self.below(9) {
            0 => param.required = !param.required,
            1 => param.conflicts_with = other,
            2 => param.requires = other,
            3 => param.required_unless = other,
            4 => param.location = Some(self.pick(&[Location::Body, Location::Query])),
            5 => param.piped = true,
            6 => command.imported = !command.imported,
            7 => command.effect = self.pick(&[Effect::Write, Effect::Destructive]),
            _ => command.route = Some(Route::new(self.pick(&[Method::Post, Method::Patch]), "/")),
        }
    }

    fn mutate(&mut self, schema: &mut Schema, types: &Types, is_first: bool) {
        let mut itself = schema.clone();
        itself.read_only = false;
        match self.below(12) {
            0 => schema.nullable = !schema.nullable,
            1 => schema.format = self.format(),
            2 => schema.kind = self.schema(1).kind,
            3 => schema.kind = Kind::Union(vec![itself, self.schema(1)]),
            4 => schema.kind = Kind::Union(vec![self.schema(1), itself]),
            5 => schema.kind = Kind::All(vec![itself, self.schema(1)]),
            _ => self.mutate_kind(&mut schema.kind, types, is_first),
        }
    }

    fn mutate_kind(&mut self, kind: &mut Kind, types: &Types, is_first: bool) {
        let is_heads = self.one_in(2);
        match kind {
            Kind::Integer(range) if is_heads => *kind = Kind::Number(range.clone()),
            Kind::Number(range) if is_heads => *kind = Kind::Integer(range.clone()),
            Kind::Integer(range) | Kind::Number(range) => *range = self.range(),
            Kind::String { pattern, .. } if is_heads => *pattern = self.pattern(),
            Kind::Array { unique, .. } if is_heads => *unique = !*unique,
            Kind::String { length, .. } | Kind::Array { length, .. } => *length = self.length(),
            Kind::Enum(variants) if is_heads => variants.push(self.variant()),
            Kind::Enum(variants) if variants.len() > 1 => drop(variants.pop()),
            Kind::Enum(_) => {
                *kind = Kind::String { length: self.length(), pattern: self.pattern() }
            }
            Kind::Tuple(positions) => {
                let items = Box::new(Kind::Union(positions.clone()).into());
                *kind = Kind::Array { items, length: self.length(), unique: false };
            }
            Kind::Union(parts) | Kind::All(parts) if is_heads => parts.reverse(),
            Kind::Union(parts) | Kind::All(parts) => drop(parts.pop()),
            Kind::Ref(name) => *kind = types.0[name].kind.clone(),
            Kind::Object { fields, extra } => match (self.below(5), fields.last_mut()) {
                (0, Some(_)) => drop(fields.pop()),
                (1, Some(field)) => field.required = !field.required,
                (2, _) => *extra = self.extra(0),
                _ => {
                    let is_map = is_first && matches!(extra, Extra::Typed(_));
                    let name = if is_map { MAP_KEY } else { "s" };
                    fields.retain(|field| field.name != name);
                    fields.push(Field::optional(name, self.schema(0)));
                }
            },
            _ => *kind = Kind::Any,
        }
    }

    pub(super) fn args(&mut self, command: &Command, types: &Types) -> Args {
        let mut args = Args::new();
        for param in &command.params {
            if param.required || !self.one_in(4) {
                args.insert(param.name.clone(), self.value(&param.schema, types, 6));
            }
        }
        args
    }

    pub(super) fn value(&mut self, schema: &Schema, types: &Types, depth: usize) -> Value {
        if depth == 0 || self.one_in(16) {
            return self.anything();
        }
        if self.one_in(if schema.nullable { 4 } else { 20 }) {
            return Value::Null;
        }
        let inner = depth - 1;
        match &schema.kind {
            Kind::Boolean => self.one_in(2).into(),
            Kind::Number(_) if self.one_in(2) => self.pick(&[-0.5, 0.5, 2.5]).into(),
            Kind::Integer(_) | Kind::Number(_) => self.integer(),
            Kind::String { .. } | Kind::File => self.pick(&TEXTS).into(),
            Kind::Enum(variants) => self.pick(variants).value,
            Kind::Array { items, .. } => {
                (0..self.below(5)).map(|_| self.value(items, types, inner)).collect()
            }
            Kind::Tuple(positions) => {
                positions.iter().map(|it| self.value(it, types, inner)).collect()
            }
            Kind::Object { fields, extra } => {
                let mut object = Map::new();
                for field in fields {
                    if field.required || self.one_in(2) {
                        object.insert(field.name.clone(), self.value(&field.schema, types, inner));
                    }
                }
                match extra {
                    Extra::Typed(values) if self.one_in(2) => {
                        object.insert(MAP_KEY.to_owned(), self.value(values, types, inner));
                    }
                    _ if self.one_in(6) => drop(object.insert("z".to_owned(), self.anything())),
                    _ => {}
                }
                object.into()
            }
            Kind::Union(choices) if !choices.is_empty() => {
                let at = self.below(choices.len());
                self.value(&choices[at], types, inner)
            }
            Kind::All(parts) => {
                let values = parts.iter().map(|part| self.value(part, types, inner));
                let merged = values.reduce(|one, other| match (one, other) {
                    (Value::Object(one), Value::Object(other)) => {
                        one.into_iter().chain(other).collect()
                    }
                    (one, _) => one,
                });
                merged.unwrap_or_default()
            }
            Kind::Ref(name) => self.value(&types.0[name], types, inner),
            _ => self.anything(),
        }
    }

    fn integer(&mut self) -> Value {
        if self.one_in(5) {
            return self.pick(&[
                json!(1_u64 << 31),
                json!(1_u64 << 40),
                json!(u64::MAX),
                json!(i64::MIN),
            ]);
        }
        self.pick(&[-2, -1, 0, 1, 2, 3, 4]).into()
    }

    fn anything(&mut self) -> Value {
        match self.below(3) {
            0 => self.integer(),
            1 => self.pick(&TEXTS).into(),
            _ => self.pick(&[
                Value::Null,
                json!(false),
                json!(0.5),
                json!([]),
                json!({}),
                json!({"z": 1}),
            ]),
        }
    }
}
