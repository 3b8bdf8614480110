//! Joins a struct's schema with its `#[arg]` options into parameters.

use serde_json::{Map, Value};

use crate::manifest::Param;
use crate::schema::{Bound, Extra, Field, Kind, Length, Schema, Types};

/// The options of one field.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "only the macro fills these")]
pub struct Arg {
    /// What the field's schema has under `x-arg`.
    pub tag: &'static str,
    /// Its name in Rust.
    pub field: &'static str,
    pub param: Param,
    pub positional: bool,
    pub min: Option<Value>,
    pub max: Option<Value>,
    pub length: Length,
    pub pattern: Option<String>,
    pub examples: Vec<Value>,
}

#[derive(Default)]
pub(super) struct Arguments {
    pub(super) params: Vec<Param>,
    pub(super) blank: Value,
    pub(super) mistakes: Vec<String>,
    pub(super) names: FieldNames,
}

/// Each argument's name, with that of its field if the macro has passed it on.
#[derive(Debug, Default)]
pub(super) struct FieldNames(Vec<(String, &'static str)>);

impl FieldNames {
    /// The argument that an author means by `written`: its name or its field's, in any letter case.
    pub(super) fn resolve(&self, written: &str) -> Option<&str> {
        let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let is_alike = |name: &str| !name.is_empty() && letters(name) == letters(written);
        let exact = self.0.iter().find(|(name, _)| name == written);
        let alike = || self.0.iter().find(|(name, field)| is_alike(name) || is_alike(field));
        exact.or_else(alike).map(|(name, _)| name.as_str())
    }
}

pub(super) fn read(json: &Value, args: &[Arg], types: &Types) -> Arguments {
    let mut read = Arguments::default();
    let fields = match Schema::from_json(json).kind {
        Kind::Null => return read,
        Kind::Object { fields, extra: Extra::Unstated | Extra::Denied } => fields,
        _ => {
            read.mistakes.push("only a struct can be flattened into its arguments".to_owned());
            Vec::new()
        }
    };
    let mut blank = Map::new();
    let mut positions = 0..;
    for Field { name, mut schema, required, .. } in fields {
        let tag = json["properties"][&name]["x-arg"].as_str();
        let arg = args.iter().find(|arg| Some(arg.tag) == tag);
        if tag.is_some() && arg.is_none() {
            let mistake =
                "`#[arg]` needs an `#[args]` group that is flattened by `#[arg(flatten)]`";
            read.mistakes.push(format!("`{name}`: {mistake}"));
        }
        let arg = arg.cloned().unwrap_or_default();
        if let Err(mistake) = constrain(&mut schema, &arg, types) {
            read.mistakes.push(format!("`{name}`: {mistake}"));
        }
        let when_left_out = match &types.resolve(&schema).kind {
            Kind::Boolean => Some(Value::Bool(false)),
            Kind::Array { length, .. } if length.min.unwrap_or(0) == 0 => {
                Some(Value::Array(Vec::new()))
            }
            _ => None,
        };
        schema.default.take_if(|default| Some(&*default) == when_left_out.as_ref());
        schema.examples.extend(arg.examples);
        let is_required = required && when_left_out.is_none() && arg.param.default.is_none();
        blank.extend(when_left_out.filter(|_| required).map(|value| (name.clone(), value)));
        read.names.0.push((name.clone(), arg.field));
        let mut param = arg.param;
        param.wire.take_if(|wire| *wire == name);
        param.position = arg.positional.then(|| positions.next()).flatten();
        param.required = is_required || param.piped;
        param.name = name;
        param.schema = schema;
        read.params.push(param);
    }
    for written in read.params.iter_mut().flat_map(Param::related_names_mut) {
        if let Some(name) = read.names.resolve(written) {
            name.clone_into(written);
        }
    }
    Arguments { blank: blank.into(), ..read }
}

/// On a list, lengths count its items, and the other limits apply to each item.
fn constrain(schema: &mut Schema, arg: &Arg, types: &Types) -> Result<(), &'static str> {
    if arg.length != Length::default() {
        let (Kind::String { length, .. } | Kind::Array { length, .. }) = types.kind_mut(schema)
        else {
            return Err("`min_length` and `max_length` are for text and lists");
        };
        *length = Length::new(arg.length.min.or(length.min), arg.length.max.or(length.max));
    }
    if let Some(wanted) = &arg.pattern {
        let Kind::String { pattern, .. } = types.element_kind_mut(schema) else {
            return Err("`pattern` is for text");
        };
        *pattern = Some(wanted.clone());
    }
    for (limit, is_min) in [(&arg.min, true), (&arg.max, false)] {
        let Some(limit) = limit else { continue };
        let (Kind::Integer(range) | Kind::Number(range), Value::Number(value)) =
            (types.element_kind_mut(schema), limit)
        else {
            return Err("`min` and `max` are for numbers");
        };
        let end = if is_min { &mut range.min } else { &mut range.max };
        *end = Some(Bound::inclusive(value.clone()));
    }
    Ok(())
}
