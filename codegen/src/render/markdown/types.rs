//! Types in words and tables.
//!
//! A named type has one page, to which its users link, so cycles end and the pages grow only as the
//! manifest does. What a user repeats of a named type is limited to a fixed size.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::outline::FileNames;
use super::page::{Page, table};
use super::text::{code, inline, link, plain};
use crate::manifest::Manifest;
use crate::render::File;
use crate::schema::{Extra, Kind, Schema, Types, Variant};
use crate::text::shorten;
use crate::usage::limits;

const FOLDER: &str = "types/";
/// The bytes of a named type's table that a command shows in place.
const LONGEST_REPEATED_TABLE: usize = 3000;
/// A named enum with more values has a page.
const MOST_REPEATED_VALUES: usize = 12;
/// In characters, of a text that may be repeated.
const LONGEST_TEXT: usize = 300;

/// The file of each named type that has a page.
pub(super) type TypeFiles<'a> = BTreeMap<&'a str, String>;

/// For the types that `roots` lead to, less those that a word or two describe.
pub(super) fn file_names<'a>(
    types: &'a Types,
    roots: impl IntoIterator<Item = &'a Schema>,
) -> TypeFiles<'a> {
    let needs_page = |name: &&str| match types.0.get(*name).map(|it| &types.resolve(it).kind) {
        Some(Kind::Enum(variants)) => variants.len() > MOST_REPEATED_VALUES,
        Some(Kind::Object { .. } | Kind::Array { .. } | Kind::Tuple(_)) => true,
        Some(Kind::Union(_) | Kind::All(_)) => true,
        _ => false,
    };
    let mut files = FileNames::default();
    let names = types.names_used_by(roots).into_iter().filter(needs_page);
    names.map(|name| (name, files.claim(name))).collect()
}

pub(super) fn pages(manifest: &Manifest, files: &TypeFiles<'_>) -> Vec<File> {
    let types = &manifest.types;
    let describer = Describer { types, files, folder: "", tables: HashMap::new() };
    let page = |(name, file): (&&str, &String)| {
        let schema = types.0.get(*name)?;
        let mut page = Page::default();
        page.heading(1, name);
        page.docs(&schema.description);
        let cli = link(manifest.program(), "../index.md");
        page.block(&format!("A type of {cli}: {}.", describer.name(schema)));
        page.block(&describer.facts(schema).join(" "));
        page.block(&describer.own_fields(schema));
        Some(page.finish(&format!("{FOLDER}{file}")))
    };
    files.iter().filter_map(page).collect()
}

/// Writes Markdown about schemas, for the pages of one folder.
pub(super) struct Describer<'a> {
    types: &'a Types,
    files: &'a TypeFiles<'a>,
    /// The way from that folder to the types' pages.
    folder: &'static str,
    /// The fields of those named types that are small enough to be shown in place.
    tables: HashMap<&'a str, String>,
}

impl<'a> Describer<'a> {
    pub(super) fn for_commands(types: &'a Types, files: &'a TypeFiles<'a>) -> Self {
        let describer = Self { types, files, folder: FOLDER, tables: HashMap::new() };
        let table = |name: &&'a str| Some((*name, describer.own_fields(types.0.get(*name)?)));
        let small =
            files.keys().filter_map(table).filter(|(_, it)| it.len() <= LONGEST_REPEATED_TABLE);
        let tables = small.collect();
        Self { tables, ..describer }
    }

    /// Such as `list of [Order](types/order.md)`.
    pub(super) fn name(&self, schema: &Schema) -> String {
        let is_nullable = schema.nullable || self.types.resolve(schema).nullable;
        self.name_without_null(schema) + if is_nullable { " or null" } else { "" }
    }

    pub(super) fn name_without_null(&self, schema: &Schema) -> String {
        match self.page_of(schema) {
            Some((name, file)) => {
                link(&shorten(name, LONGEST_TEXT), &format!("{}{file}", self.folder))
            }
            None => self.name_of_kind(self.types.resolve(schema)),
        }
    }

    fn name_of_kind(&self, schema: &Schema) -> String {
        let names = |parts: &[Schema]| parts.iter().map(|it| self.grouped(it)).collect::<Vec<_>>();
        match &schema.kind {
            Kind::Any | Kind::Ref(_) => "any value".to_owned(),
            Kind::Null => "null".to_owned(),
            Kind::Boolean => "boolean".to_owned(),
            Kind::Integer(_) => "integer".to_owned(),
            Kind::Number(_) => "number".to_owned(),
            Kind::File => "file".to_owned(),
            Kind::String { .. } => match &schema.format {
                Some(format) => format!("string ({})", plain(&shorten(format, LONGEST_TEXT))),
                None => "string".to_owned(),
            },
            Kind::Enum(_) => "choice".to_owned(),
            Kind::Array { items, .. } => format!("list of {}", self.grouped(items)),
            Kind::Tuple(parts) => format!("list of exactly ({})", names(parts).join(", ")),
            Kind::Object { fields, extra: Extra::Typed(values) } if fields.is_empty() => {
                format!("map of {}", self.grouped(values))
            }
            Kind::Object { .. } => "object".to_owned(),
            Kind::Union(parts) | Kind::All(parts) if parts.is_empty() => "no value".to_owned(),
            Kind::Union(parts) => distinct(names(parts)).join(" or "),
            Kind::All(parts) => distinct(names(parts)).join(" and "),
        }
    }

    /// In brackets if it has several parts, since `list of A or B` could be read in two ways.
    fn grouped(&self, schema: &Schema) -> String {
        let has_parts = schema.nullable || matches!(schema.kind, Kind::Union(_) | Kind::All(_));
        if has_parts { format!("({})", self.name(schema)) } else { self.name(schema) }
    }

    /// Its own description, or else that of its named type.
    pub(super) fn description(&self, schema: &Schema) -> String {
        let inherited = || shorten(&self.types.resolve(schema).description, LONGEST_TEXT);
        let own = &schema.description;
        sentence(if own.is_empty() { inline(&inherited()) } else { inline(own) })
    }

    /// Sentences on its values and limits.
    pub(super) fn facts(&self, schema: &Schema) -> Vec<String> {
        let mut variants = Vec::new();
        self.collect_variants(schema, &mut variants);
        let values = distinct(variants.into_iter().map(variant).collect());
        let limits = limits(schema, self.types);
        let limits: Vec<_> = limits.iter().map(|it| code(&shorten(it, LONGEST_TEXT))).collect();
        let examples: Vec<_> = schema.examples.iter().take(1).map(value).collect();
        let lists = [("Values", values), ("Limits", limits), ("Example", examples)];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        lists.map(|(title, items)| format!("{title}: {}.", items.join(", "))).collect()
    }

    /// Those of a type with a page are on that page.
    fn collect_variants<'s>(&'s self, schema: &'s Schema, found: &mut Vec<&'s Variant>) {
        if self.page_of(schema).is_some() {
            return;
        }
        match &self.types.resolve(schema).kind {
            Kind::Enum(variants) => found.extend(variants),
            Kind::Array { items, .. } => self.collect_variants(items, found),
            Kind::Union(parts) | Kind::All(parts) => {
                for part in parts {
                    self.collect_variants(part, found);
                }
            }
            _ => {}
        }
    }

    /// The table of the fields of `schema` or of its items. It is empty if there are none, or if
    /// they are a large named type's.
    pub(super) fn fields(&self, schema: &Schema) -> String {
        match &schema.kind {
            Kind::Array { items, .. } => self.fields(items),
            Kind::Ref(name) => self.tables.get(name.as_str()).cloned().unwrap_or_default(),
            _ => self.own_fields(schema),
        }
    }

    fn own_fields(&self, schema: &Schema) -> String {
        let mut rows = Vec::new();
        self.collect_rows(schema, "", "", &mut rows);
        table(["Field", "Type", "Default", "Description"], rows)
    }

    /// `path` leads to `schema`, and `note` says in which variant of a union that is.
    fn collect_rows(&self, schema: &Schema, path: &str, note: &str, rows: &mut Vec<[String; 4]>) {
        let path = shorten(path, LONGEST_TEXT);
        let below =
            |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
        match &schema.kind {
            Kind::Object { fields, extra } => {
                for field in fields {
                    let path = below(&field.name);
                    rows.push(self.row(&path, &field.schema, field.required, note));
                    self.collect_rows(&field.schema, &path, note, rows);
                }
                if let Extra::Typed(values) = extra {
                    if !fields.is_empty() {
                        rows.push(self.row(&below("*"), values, false, note));
                    }
                    self.collect_rows(values, &below("*"), note, rows);
                }
            }
            Kind::Array { items, .. } => {
                let path = if path.is_empty() { String::new() } else { format!("{path}[]") };
                self.collect_rows(items, &path, note, rows);
            }
            Kind::Tuple(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    self.collect_rows(part, &format!("{path}[{index}]"), note, rows);
                }
            }
            Kind::Union(parts) => {
                for (part, number) in parts.iter().zip(1..) {
                    let note = format!("In variant {number} of {}.", parts.len());
                    self.collect_rows(part, &path, &note, rows);
                }
            }
            Kind::All(parts) => {
                for part in parts {
                    self.collect_rows(part, &path, note, rows);
                }
            }
            _ => {}
        }
    }

    fn row(&self, path: &str, schema: &Schema, is_required: bool, note: &str) -> [String; 4] {
        let mut sentences = vec![note.to_owned(), self.description(schema)];
        sentences.extend(self.facts(schema));
        let marks = [
            (self.types.is_read_only(schema), "Only the server sets it."),
            (self.types.resolve(schema).is_secret(), "It is secret."),
            (schema.deprecated, "Deprecated."),
        ];
        sentences.extend(marks.iter().filter(|(is_set, _)| *is_set).map(|(_, it)| it.to_string()));
        sentences.retain(|sentence| !sentence.is_empty());
        let name = self.name(schema) + if is_required { "" } else { ", optional" };
        let default = schema.default.as_ref().filter(|it| !it.is_null()).map(value);
        [code(path), name, default.unwrap_or_default(), sentences.join(" ")]
    }

    /// The name and the file of the type that `schema` refers to, if that has a page.
    fn page_of<'s>(&'s self, schema: &'s Schema) -> Option<(&'s str, &'s str)> {
        let Kind::Ref(name) = &schema.kind else { return None };
        Some((name, self.files.get(name.as_str())?))
    }
}

/// A default or an example.
pub(super) fn value(value: &Value) -> String {
    code(&crate::text::plain(value))
}

/// With a full stop, so that another sentence can follow.
pub(super) fn sentence(text: String) -> String {
    let has_end = text.trim_end_matches(['*', '_', '"']).ends_with(['.', '!', '?', ':', '…']);
    if text.is_empty() || has_end { text } else { text + "." }
}

fn variant(variant: &Variant) -> String {
    let label = code(&shorten(&variant.label(), LONGEST_TEXT));
    let meaning = inline(&shorten(variant.description.trim_end_matches('.'), LONGEST_TEXT));
    if meaning.is_empty() { label } else { format!("{label} ({meaning})") }
}

fn distinct(mut texts: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.retain(|text| seen.insert(text.clone()));
    texts
}
