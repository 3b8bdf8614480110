//! A document with the files that it refers to, and the types that its references name.

use std::cell::{OnceCell, Ref, RefCell};
use std::collections::{BTreeMap, HashMap};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::Error;
use crate::import::budget::{Budget, NODE_BYTES, own_weight};
use crate::import::parse::{parse, too_large};
use crate::import::report::{Finding, Findings};
use crate::import::{Files, MAX_DOCUMENT_BYTES};
use crate::manifest::Command;
use crate::media::MediaType;
use crate::schema::{Kind, Schema, Types};
use crate::text::{Names, escape_step, unescape_step};

const MAX_FILES: usize = 10_000;
pub(super) const MAX_HOPS: usize = 32;

pub(super) struct Document {
    root: Value,
    /// By their paths from the root's folder.
    others: HashMap<String, Result<Value, String>>,
    /// By `file#pointer`, until they get their real names.
    types: RefCell<Types>,
    broken: RefCell<Vec<String>>,
    pub(super) budget: Budget,
    /// The named types that extend each named type, once a body has asked.
    pub(super) children: OnceCell<HashMap<String, Vec<String>>>,
}

impl Document {
    pub(super) fn new(
        mut root: Value,
        mut size: usize,
        read: Files<'_>,
        findings: &mut Findings,
    ) -> Result<Self, Error> {
        let mut pending = Vec::new();
        let mut others = HashMap::new();
        anchor(&mut root, "", &mut pending);
        while let Some(path) = pending.pop() {
            if others.contains_key(&path) {
                continue;
            }
            let text = if path.contains("://") {
                Err("a reference is never fetched".to_owned())
            } else {
                read(&path)
            };
            size += text.as_ref().map_or(0, String::len);
            if size > MAX_DOCUMENT_BYTES || others.len() == MAX_FILES {
                return Err(too_large());
            }
            let mut file =
                text.and_then(|text| parse(&text, findings).map_err(|error| error.to_string()));
            file.iter_mut().for_each(|file| anchor(file, &path, &mut pending));
            others.insert(path, file);
        }
        let budget = Budget::new(size);
        Ok(Self {
            root,
            others,
            types: RefCell::default(),
            broken: RefCell::default(),
            budget,
            children: OnceCell::new(),
        })
    }

    pub(super) fn root(&self) -> &Value {
        &self.root
    }

    pub(super) fn root_mut(&mut self) -> &mut Value {
        &mut self.root
    }

    /// The object at the end of `value`'s references.
    pub(super) fn follow<'a>(&'a self, mut value: &'a Value) -> Result<&'a Value, String> {
        for _ in 0..MAX_HOPS {
            let Some(next) = self.hop(value) else { return Ok(value) };
            value = next?;
        }
        Err("its references go round in a circle".to_owned())
    }

    /// What `value` refers to, if it is a reference.
    pub(super) fn hop(&self, value: &Value) -> Option<Result<&Value, String>> {
        let reference = value["$ref"].as_str()?;
        self.budget.spend(4 * NODE_BYTES + reference.len());
        Some(self.target(&unescape_step(&percent_decode_str(reference).decode_utf8_lossy())))
    }

    pub(super) fn target(&self, key: &str) -> Result<&Value, String> {
        let (file, pointer) = key.split_once('#').unwrap_or((key, ""));
        let whole = match self.others.get(file) {
            Some(other) => other
                .as_ref()
                .map_err(|cause| format!("the reference to `{file}` fails: {cause}"))?,
            None => &self.root,
        };
        let found = whole.pointer(pointer).filter(|value| value.is_object() || value.is_boolean());
        found.ok_or_else(|| format!("the reference `{key}` leads nowhere"))
    }

    /// `json` in normal form. The types that it leads to become known.
    pub(super) fn schema(&self, json: &Value) -> Schema {
        if self.budget.check().is_err() {
            return Schema::default();
        }
        let schema = Schema::from_json(json);
        let mut pending = Vec::new();
        self.note(&schema, &mut pending);
        while let Some(key) = pending.pop().filter(|_| self.budget.check().is_ok()) {
            if !self.types.borrow().0.contains_key(&key) {
                let target = self.target(&key).map_err(|why| self.broken.borrow_mut().push(why));
                let named = target.map(Schema::from_json).unwrap_or_default();
                self.note(&named, &mut pending);
                self.types.borrow_mut().0.insert(key, named);
            }
        }
        schema
    }

    /// Charges `schema` to the budget, and lists its references.
    pub(super) fn note(&self, schema: &Schema, references: &mut Vec<String>) {
        schema.walk(&mut |part| {
            self.budget.spend(own_weight(part));
            if let Kind::Ref(key) = &part.kind {
                references.push(key.clone());
            }
        });
    }

    /// Charges for reading `value` this deep, through its references.
    pub(super) fn charge_for(&self, value: &Value, depth: usize) -> Result<(), Error> {
        self.budget.spend(NODE_BYTES / 2 + value.as_str().map_or(0, str::len));
        self.budget.check()?;
        let inner = |it| self.charge_for(self.follow(it).unwrap_or(it), depth - 1);
        match value {
            Value::Array(items) if depth > 0 => items.iter().try_for_each(inner),
            Value::Object(fields) if depth > 0 => {
                self.budget.spend(fields.keys().map(String::len).sum());
                fields.values().try_for_each(inner)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn types(&self) -> Ref<'_, Types> {
        self.types.borrow()
    }

    /// The named types, under readable names, with `commands` changed to match.
    pub(super) fn finish<'a>(
        &self,
        commands: impl Iterator<Item = &'a mut Command>,
        findings: &mut Findings,
    ) -> Types {
        for why in self.broken.take() {
            findings.add(Finding::new(format!("A type is left open, as {why}")));
        }
        let Types(types) = self.types.take();
        let mut keys: Vec<_> = types.keys().cloned().collect();
        // Where names collide, the schemas of the root document keep theirs.
        keys.sort_by_key(|key| (!key.starts_with('#'), key.matches('/').count()));
        let mut taken = Names::default();
        let names: BTreeMap<_, _> = keys
            .into_iter()
            .map(|key| (taken.claim(&type_name(&key), ""), key))
            .map(|(name, key)| (key, name))
            .collect();
        let rename = |schema: &mut Schema| {
            schema.walk_mut(&mut |part| {
                part.description = super::tidy(&part.description);
                if let Kind::Ref(key) = &mut part.kind {
                    *key = names.get(key).cloned().unwrap_or_default();
                }
            });
        };
        commands.flat_map(Command::schemas_mut).for_each(rename);
        let named = types.into_iter().map(|(key, mut schema)| {
            rename(&mut schema);
            without_files(&mut schema);
            (names.get(&key).cloned().unwrap_or_default(), schema)
        });
        Types(named.collect())
    }
}

/// Only the parts of a multipart or raw body are files; anywhere else `binary` is just a string.
pub(super) fn without_files(schema: &mut Schema) {
    schema.walk_mut(&mut |part| {
        if part.kind == Kind::File {
            part.kind = Schema::string().kind;
        }
    });
}

fn type_name(key: &str) -> String {
    let (file, pointer) = key.split_once('#').unwrap_or((key, ""));
    let stem = || file.rsplit('/').next().and_then(|name| name.split('.').next());
    let last =
        pointer.rsplit('/').next().filter(|it| !it.is_empty()).or_else(stem).unwrap_or_default();
    let name = unescape_step(last)
        .replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_");
    if name.is_empty() { "Root".to_owned() } else { name }
}

/// Rewrites each reference in `value` as its escaped `file#pointer`, which means the same from any
/// file and survives [`Schema::from_json`] whole. Lists the files that are named.
fn anchor(value: &mut Value, file: &str, named: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| anchor(item, file, named)),
        Value::Object(fields) => {
            let mut is_binary = false;
            for (key, field) in fields.iter_mut() {
                match (key.as_str(), field) {
                    ("$ref", Value::String(reference)) => {
                        *reference = absolute(reference, file, named)
                    }
                    ("contentEncoding", Value::String(encoding)) => {
                        is_binary = encoding == "binary"
                    }
                    ("contentMediaType", Value::String(media)) => {
                        let media = MediaType::new(media);
                        is_binary |= !media.is_any_json() && media.top_level() != "text";
                    }
                    (_, field) => anchor(field, file, named),
                }
            }
            // How OpenAPI 3.1 says what 3.0 called `binary`.
            if is_binary
                && fields.get("contentEncoding").is_none_or(|encoding| encoding == "binary")
            {
                fields.extend([
                    ("type".to_owned(), "string".into()),
                    ("format".to_owned(), "binary".into()),
                ]);
            }
        }
        _ => {}
    }
}

fn absolute(reference: &str, from: &str, named: &mut Vec<String>) -> String {
    let (path, pointer) = reference.split_once('#').unwrap_or((reference, ""));
    let [path, pointer] = [path, pointer].map(|text| percent_decode_str(text).decode_utf8_lossy());
    let file = if path.is_empty() {
        from.to_owned()
    } else if path.contains("://") || path.starts_with('/') {
        path.into_owned()
    } else {
        let mut parts: Vec<_> = from.split('/').collect();
        parts.pop();
        for part in path.split('/').filter(|part| *part != ".") {
            if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
                parts.push(part);
            }
        }
        parts.join("/")
    };
    let key = escape_step(&format!("{file}#{pointer}")).replace('%', "%25");
    named.extend((file != from && !file.is_empty()).then_some(file));
    key
}
