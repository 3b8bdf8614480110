//! Lowers schemas to the types of the SDKs: it names each object, and merges intersections.

use std::collections::HashMap;

use heck::ToUpperCamelCase;

use super::counts::counted;
use super::types::{Declaration, Member, Shape, Type, break_alias_cycles, distinct};
use crate::manifest::{Manifest, Surface};
use crate::schema::{Extra, Field, Kind, Schema, Types};
use crate::text::{Names, kebab};

/// Lowers schemas, and collects the declarations that they need.
pub(super) struct Model<'a> {
    pub(super) declarations: Vec<Declaration>,
    types: &'a Types,
    names: Names,
    /// The identifier of each named type.
    identifiers: HashMap<&'a str, String>,
    /// The identifier of each unnamed object, by its JSON. This also ends cycles.
    hoisted: HashMap<String, String>,
    /// Whether a caller writes the type at hand, and so leaves out what only the server sets.
    pub(super) is_input: bool,
    /// Whether a caller reads it.
    pub(super) is_output: bool,
}

impl<'a> Model<'a> {
    pub(super) fn new(manifest: &'a Manifest, reserved: &[&str]) -> Self {
        let types = &manifest.types;
        let used = types
            .names_used_by(manifest.listed_on(Surface::Sdk).flat_map(|command| command.schemas()));
        let params = manifest.listed_on(Surface::Sdk).flat_map(|command| &command.params);
        let inputs = types.names_used_by(params.map(|param| &param.schema));
        let results = manifest.listed_on(Surface::Sdk).flat_map(|command| {
            command.task.iter().map(|task| &task.output).chain([&command.output])
        });
        let outputs = types.names_used_by(results);
        let mut model = Self {
            declarations: Vec::new(),
            types,
            names: Names::reserving(reserved.iter().copied()),
            identifiers: HashMap::new(),
            hoisted: HashMap::new(),
            is_input: false,
            is_output: false,
        };
        for &name in &used {
            let identifier = model.name(name);
            model.identifiers.insert(name, identifier);
        }
        for name in used {
            let Some(schema) = types.0.get(name) else { continue };
            let Some(identifier) = model.identifiers.get(name).cloned() else { continue };
            model.is_input = inputs.contains(name);
            model.is_output = outputs.contains(name);
            model.declare(identifier, schema);
        }
        break_alias_cycles(&mut model.declarations);
        model
    }

    /// A fresh type name near `hint`.
    pub(super) fn name(&mut self, hint: &str) -> String {
        let is_fine = hint.starts_with(|c: char| c.is_ascii_uppercase())
            && hint.chars().all(|c| c.is_ascii_alphanumeric());
        let name = if is_fine { hint.to_owned() } else { kebab(hint).to_upper_camel_case() };
        let prefix = if name.starts_with(|c: char| c.is_ascii_digit()) { "Type" } else { "" };
        self.names.claim(&format!("{prefix}{name}"), "")
    }

    /// `hint` names an object that has no name of its own.
    pub(super) fn lower(&mut self, schema: &Schema, hint: &str) -> Type {
        let bare = if let Kind::Ref(name) = &schema.kind {
            self.identifiers.get(name.as_str()).cloned().map_or(Type::Any, Type::Named)
        } else if self.is_record(schema) {
            self.hoist(schema, hint)
        } else {
            self.unnamed(schema, hint)
        };
        // A record's own declaration cannot say that it may be null, so each use does.
        let target = self.types.resolve(schema);
        let is_nullable = schema.nullable || (target.nullable && self.is_record(target));
        if is_nullable { Type::union([bare, Type::Null]) } else { bare }
    }

    fn unnamed(&mut self, schema: &Schema, hint: &str) -> Type {
        match &schema.kind {
            Kind::Any | Kind::Ref(_) => Type::Any,
            Kind::Null => Type::Null,
            Kind::Boolean => Type::Boolean,
            Kind::Integer(_) => Type::Integer { is_wide: schema.may_outgrow_a_double() },
            Kind::Number(_) => Type::Number,
            Kind::String { .. } | Kind::File => Type::String,
            Kind::Enum(variants) => Type::Literal(distinct(variants.iter().map(|it| &it.value))),
            Kind::Array { items, .. } => {
                Type::List(Box::new(self.lower(items, &format!("{hint} item"))))
            }
            Kind::Tuple(positions) => {
                Type::Tuple(positions.iter().map(|it| self.lower(it, hint)).collect())
            }
            Kind::Object { extra: Extra::Typed(values), .. } => {
                Type::Map(Box::new(self.lower(values, &format!("{hint} value"))))
            }
            Kind::Object { .. } => Type::Map(Box::new(Type::Any)),
            Kind::Union(choices) => Type::union(
                choices
                    .iter()
                    .map(|it| self.lower(it, &format!("{hint} {}", tag(it))))
                    .collect::<Vec<_>>(),
            ),
            Kind::All(parts) => match self.distributed(parts) {
                Some(choices) => self.unnamed(&Kind::Union(choices).into(), hint),
                None => parts.first().map_or(Type::Any, |first| self.lower(first, hint)),
            },
        }
    }

    fn is_record(&self, schema: &Schema) -> bool {
        match &schema.kind {
            Kind::Object { fields, .. } => !fields.is_empty(),
            Kind::All(parts) => {
                parts.iter().all(|part| self.choices(part).is_none())
                    && !self.types.fields(schema).is_empty()
            }
            _ => false,
        }
    }

    /// The choices of a union that is part of an intersection. A named union counts only if its
    /// choices are records that do not extend it in turn, or spreading it would never end.
    fn choices<'s>(&'s self, part: &'s Schema) -> Option<&'s [Schema]> {
        let Kind::Union(choices) = &self.types.resolve(part).kind else { return None };
        let is_own_record = |choice| match &self.types.resolve(choice).kind {
            Kind::All(bases) => bases.iter().all(|base| base.kind != part.kind),
            kind => matches!(kind, Kind::Object { .. }),
        };
        (matches!(part.kind, Kind::Union(_)) || choices.iter().all(is_own_record))
            .then_some(choices)
    }

    /// `A & (B | C)` as `A & B`, `A & C`. Only one union is spread, or the result could explode.
    fn distributed(&self, parts: &[Schema]) -> Option<Vec<Schema>> {
        let choices = parts.iter().find_map(|part| self.choices(part))?;
        let common = parts.iter().filter(|part| self.choices(part).is_none());
        let with_common = |choice| [choice].into_iter().chain(common.clone()).cloned().collect();
        Some(choices.iter().map(|choice| Kind::All(with_common(choice)).into()).collect())
    }

    fn hoist(&mut self, schema: &Schema, hint: &str) -> Type {
        let key = Schema::from(schema.kind.clone()).to_json().to_string();
        if let Some(known) = self.hoisted.get(&key) {
            return Type::Named(known.clone());
        }
        let name = self.name(hint);
        self.hoisted.insert(key, name.clone());
        self.declare(name.clone(), schema);
        Type::Named(name)
    }

    fn declare(&mut self, name: String, schema: &Schema) {
        let shape = if self.is_record(schema) {
            let members = self
                .types
                .fields(schema)
                .into_iter()
                .map(|field| self.member(field, &name))
                .collect();
            Shape::Record {
                members,
                is_open: matches!(schema.kind, Kind::Object { extra: Extra::Typed(_), .. }),
            }
        } else {
            Shape::Alias(self.lower(schema, &name))
        };
        self.declarations.push(Declaration { name, docs: docs(schema), shape });
    }

    fn member(&mut self, field: &Field, owner: &str) -> Member {
        let of = self.lower(&field.schema, &format!("{owner} {}", field.name));
        Member {
            key: field.name.clone(),
            docs: docs(&field.schema),
            of: if self.is_output { counted(of, &field.name) } else { of },
            is_required: field.required && !(self.is_input && field.schema.read_only),
            deprecated: field.schema.deprecated.then(String::new),
        }
    }
}

fn docs(schema: &Schema) -> String {
    let Kind::Enum(variants) = &schema.kind else { return schema.description.clone() };
    let documented = variants.iter().filter(|variant| !variant.description.is_empty());
    let list: String =
        documented.map(|it| format!("\n- `{}`: {}", it.label(), it.description)).collect();
    format!("{}\n{list}", schema.description).trim().to_owned()
}

/// What tells one choice of a union from the others: its tag's value, or its only key.
fn tag(choice: &Schema) -> String {
    let own_fields = |schema: &Schema| match &schema.kind {
        Kind::Object { fields, .. } => fields.clone(),
        _ => Vec::new(),
    };
    let fields: Vec<_> = match &choice.kind {
        Kind::All(parts) => parts.iter().flat_map(own_fields).collect(),
        _ => own_fields(choice),
    };
    let tagged = fields.iter().find_map(|field| match &field.schema.kind {
        Kind::Enum(variants) if variants.len() == 1 => Some(variants[0].label()),
        _ => None,
    });
    tagged.or_else(|| (fields.len() == 1).then(|| fields[0].name.clone())).unwrap_or_default()
}
