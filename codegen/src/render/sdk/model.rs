//! Types as both SDK languages see them: every object has a name, and intersections are merged.

use std::collections::{BTreeSet, HashMap};

use heck::ToUpperCamelCase;
use serde_json::Value;

use crate::manifest::Manifest;
use crate::schema::{Extra, Field, Kind, Range, Schema, Types};
use crate::text::{Names, kebab};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Any,
    Never,
    Null,
    Boolean,
    /// `is_wide` if it may pass 2^53.
    Integer {
        is_wide: bool,
    },
    Number,
    String,
    Literal(Vec<Value>),
    List(Box<Self>),
    Tuple(Vec<Self>),
    Map(Box<Self>),
    Union(Vec<Self>),
    Named(String),
}

pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) docs: String,
    pub(super) shape: Shape,
}

pub(super) enum Shape {
    /// `is_open` if it is also a map.
    Record {
        members: Vec<Member>,
        is_open: bool,
    },
    Alias(Type),
}

pub(super) struct Member {
    pub(super) key: String,
    pub(super) docs: String,
    pub(super) of: Type,
    pub(super) is_required: bool,
}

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
}

impl<'a> Model<'a> {
    pub(super) fn new(manifest: &'a Manifest, reserved: &[&str]) -> Self {
        let types = &manifest.types;
        let used = types.names_used_by(manifest.exported().flat_map(|command| command.schemas()));
        let params = manifest.exported().flat_map(|command| &command.params);
        let inputs: BTreeSet<_> = types.names_used_by(params.map(|param| &param.schema));
        let mut model = Self {
            declarations: Vec::new(),
            types,
            names: Names::reserving(reserved.iter().copied()),
            identifiers: HashMap::new(),
            hoisted: HashMap::new(),
            is_input: false,
        };
        for &name in &used {
            let identifier = model.name(name);
            model.identifiers.insert(name, identifier);
        }
        for name in used {
            let (Some(schema), Some(identifier)) =
                (types.0.get(name), model.identifiers.get(name).cloned())
            else {
                continue;
            };
            model.is_input = inputs.contains(name);
            model.declare(identifier, schema);
        }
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
        let bare = match &schema.kind {
            Kind::Ref(name) => {
                self.identifiers.get(name.as_str()).cloned().map_or(Type::Any, Type::Named)
            }
            _ if self.is_record(schema) => self.hoist(schema, hint),
            _ => self.unnamed(schema, hint),
        };
        // A record's own declaration cannot say that it may be null, so each use does.
        let target = self.types.resolve(schema);
        let is_nullable = schema.nullable || (target.nullable && self.is_record(target));
        if is_nullable { union([bare, Type::Null]) } else { bare }
    }

    fn unnamed(&mut self, schema: &Schema, hint: &str) -> Type {
        match &schema.kind {
            Kind::Any | Kind::Ref(_) => Type::Any,
            Kind::Null => Type::Null,
            Kind::Boolean => Type::Boolean,
            Kind::Integer(range) => {
                Type::Integer { is_wide: is_wide(range, schema.format.as_deref()) }
            }
            Kind::Number(_) => Type::Number,
            Kind::String { .. } | Kind::File => Type::String,
            Kind::Enum(variants) => {
                Type::Literal(variants.iter().map(|it| it.value.clone()).collect())
            }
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
            Kind::Union(choices) => union(
                choices
                    .iter()
                    .map(|it| self.lower(it, &format!("{hint} {}", tag(it))))
                    .collect::<Vec<_>>(),
            ),
            Kind::All(parts) => match distributed(parts) {
                Some(choices) => self.unnamed(&Kind::Union(choices).into(), hint),
                None => parts.first().map_or(Type::Any, |first| self.lower(first, hint)),
            },
        }
    }

    fn is_record(&self, schema: &Schema) -> bool {
        match &schema.kind {
            Kind::Object { fields, .. } => !fields.is_empty(),
            Kind::All(parts) => {
                !parts.iter().any(is_choice) && !self.types.fields(schema).is_empty()
            }
            _ => false,
        }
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
        Member {
            key: field.name.clone(),
            docs: docs(&field.schema),
            of: self.lower(&field.schema, &format!("{owner} {}", field.name)),
            is_required: field.required && !(self.is_input && field.schema.read_only),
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

fn is_choice(schema: &Schema) -> bool {
    matches!(schema.kind, Kind::Union(_))
}

/// `A & (B | C)` as `A & B`, `A & C`. Only one union is spread, or the result could explode.
fn distributed(parts: &[Schema]) -> Option<Vec<Schema>> {
    let Kind::Union(choices) = &parts.iter().find(|part| is_choice(part))?.kind else {
        return None;
    };
    let common = parts.iter().filter(|part| !is_choice(part));
    Some(
        choices
            .iter()
            .map(|it| Kind::All([it].into_iter().chain(common.clone()).cloned().collect()).into())
            .collect(),
    )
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

pub(super) fn union(choices: impl IntoIterator<Item = Type>) -> Type {
    let mut flat = Vec::new();
    for choice in choices
        .into_iter()
        .flat_map(|it| if let Type::Union(inner) = it { inner } else { vec![it] })
    {
        if choice == Type::Any {
            return Type::Any;
        }
        if choice != Type::Never && !flat.contains(&choice) {
            flat.push(choice);
        }
    }
    flat.sort_by_key(|choice| *choice == Type::Null);
    if flat.len() > 1 { Type::Union(flat) } else { flat.pop().unwrap_or(Type::Never) }
}

fn is_wide(range: &Range, format: Option<&str>) -> bool {
    let is_safe = |bound: &Option<crate::schema::Bound>| {
        bound
            .as_ref()
            .and_then(|it| it.value.as_f64())
            .is_some_and(|it| it.abs() < (1_u64 << 53) as f64)
    };
    matches!(format, Some("int64" | "uint64" | "int128" | "uint128"))
        && !(is_safe(&range.min) && is_safe(&range.max))
}
