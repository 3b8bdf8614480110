//! Puts `[REDACTED]` in place of the secret fields of a result, in one pass over its text.
//!
//! A field is judged by its type where the result's type declares it, so that the `key` of a label
//! is not taken for the `key` of a login. Where the type says nothing, as of an error's details or
//! a response with another shape than was promised, a field is judged by its name.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::command::Loaded;
use crate::base::Json;
use crate::base::json::{tokens, unquote};
use crate::base::secrets::REDACTED;
use crate::schema::{Extra, Kind, Schema, Types};

/// The secret fields of one command's results.
#[derive(Default)]
pub(crate) struct Mask {
    /// Without one, no type is known.
    command: Option<Arc<Loaded>>,
    /// The fields that are secret wherever no type says otherwise.
    marked: BTreeSet<String>,
    /// The names and dotted paths of `secret_fields`, which are secret wherever they are.
    listed: BTreeSet<String>,
}

impl Mask {
    pub(crate) fn of(loaded: Arc<Loaded>) -> Self {
        let command = &loaded.definition.command;
        Self {
            marked: command.marked_fields(&loaded.types),
            listed: command.secret_fields.iter().cloned().collect(),
            command: Some(loaded),
        }
    }

    /// For data of any type.
    pub(crate) fn of_names(names: BTreeSet<String>) -> Self {
        Self { listed: names, ..Self::default() }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.marked.iter().chain(&self.listed)
    }

    /// Whether a field with this name may be a secret.
    pub(crate) fn has_name(&self, key: &str) -> bool {
        self.names().any(|name| name == key || name.rsplit('.').next() == Some(key))
    }

    /// Whether `text`, which may be JSON or a part of it, has such a name as a key.
    pub(crate) fn is_named_in(&self, text: &str) -> bool {
        let pieces = text.split('"');
        let mut with_next = pieces.clone().zip(pieces.skip(1));
        with_next.any(|(piece, next)| next.trim_start().starts_with(':') && self.has_name(piece))
    }

    /// For the command's data, one of its items, or its task's result.
    pub(crate) fn apply(&self, data: &Json) -> Json {
        let Some(loaded) = &self.command else { return self.apply_by_name(data) };
        let command = &loaded.definition.command;
        let is_secret_itself = command.output.kind == Kind::Any
            && command.route.as_ref().is_some_and(|route| self.is_at(&route.data));
        if is_secret_itself {
            return Self::apply_to_all(data);
        }
        let roots = command.results().filter(|it| it.kind != Kind::Any || it.is_masked());
        self.rewrite(data, Places::new(&loaded.types, Place::new(roots.collect(), &loaded.types)))
    }

    /// For anything else that may hold such data.
    pub(crate) fn apply_by_name(&self, data: &Json) -> Json {
        self.rewrite(data, Places::new(&Types::default(), Place::default()))
    }

    /// For a value that is a secret as a whole.
    pub(crate) fn apply_to_all(data: &Json) -> Json {
        Self::default().rewrite(data, Places::new(&Types::default(), Place::secret()))
    }

    /// Whether a JSON pointer leads to a field with a secret's name.
    pub(crate) fn is_at(&self, pointer: &str) -> bool {
        let last = pointer.rsplit('/').next().unwrap_or_default();
        self.has_name(&agent_cli_codegen::text::unescape_step(last))
    }

    /// A secret keeps its shape: each string, number and boolean in it is replaced, and `null` stays.
    fn rewrite(&self, data: &Json, mut places: Places<'_>) -> Json {
        let text = data.as_str();
        let mut masked = String::new();
        let mut copied = 0;
        let mut place = ROOT;
        // Each open object's own place, and the key that is being read in it. A list needs no
        // entry, since its items share its place.
        let mut objects: Vec<(usize, Cow<'_, str>)> = Vec::new();
        for span in tokens(text) {
            let token = &text[span.clone()];
            match token {
                "{" => objects.push((place, Cow::default())),
                "}" => place = objects.pop().map_or(ROOT, |(own, _)| own),
                "[" | "]" | "," | ":" | "null" => {}
                key if text[span.end..].starts_with(':') => {
                    let Some((object, current)) = objects.last_mut() else { continue };
                    *current = unquote(key);
                    place = places.field(*object, current);
                    let is_named = place == UNDECLARED && self.marked.contains(&**current);
                    if is_named || self.is_listed(&objects) {
                        place = SECRET;
                    }
                }
                _scalar => {
                    if places.is_secret(place) {
                        masked.extend([&text[copied..span.start], "\"", REDACTED, "\""]);
                        copied = span.end;
                    }
                }
            }
        }
        if copied == 0 { data.clone() } else { Json::trusted(masked + &text[copied..]) }
    }

    /// Whether the keys that lead to a value end with a listed name or path.
    fn is_listed(&self, objects: &[(usize, Cow<'_, str>)]) -> bool {
        let keys = || objects.iter().rev().map(|(_, key)| &**key);
        self.listed.iter().any(|path| {
            let steps = path.rsplit('.');
            keys().next() == Some(path) || keys().take(steps.clone().count()).eq(steps)
        })
    }
}

const ROOT: usize = 0;
/// Anywhere inside a secret.
const SECRET: usize = 1;
/// Anywhere that no type describes.
const UNDECLARED: usize = 2;

/// The places in a type that the data has reached so far. Each is worked out once, however many
/// items pass through it.
struct Places<'a> {
    types: &'a Types,
    known: Vec<Place<'a>>,
}

#[derive(Default)]
struct Place<'a> {
    /// Every type that a value here may have, or an item of it if it is a list.
    schemas: Vec<&'a Schema>,
    is_secret: bool,
    /// Where each declared key leads, once that is known.
    fields: HashMap<&'a str, Option<usize>>,
    other_keys: Option<usize>,
}

impl<'a> Places<'a> {
    fn new(types: &'a Types, root: Place<'a>) -> Self {
        Self { types, known: vec![root, Place::secret(), Place::default()] }
    }

    fn is_secret(&self, place: usize) -> bool {
        self.known[place].is_secret
    }

    /// The place of the value at `key` in an object that is at `object`.
    fn field(&mut self, object: usize, key: &str) -> usize {
        let next = self.known.len();
        let object = &mut self.known[object];
        if object.is_secret {
            return SECRET;
        }
        let leads_to = object.fields.get_mut(key).unwrap_or(&mut object.other_keys);
        if let Some(known) = *leads_to {
            return known;
        }
        let schemas: Vec<_> = object.schemas.iter().filter_map(|it| type_at(it, key)).collect();
        if schemas.is_empty() {
            return *leads_to.insert(UNDECLARED);
        }
        *leads_to = Some(next);
        self.known.push(Place::new(schemas, self.types));
        next
    }
}

impl<'a> Place<'a> {
    fn secret() -> Self {
        Self { is_secret: true, ..Self::default() }
    }

    /// A value is a secret if any of the types that it may have says so.
    fn new(mut schemas: Vec<&'a Schema>, types: &'a Types) -> Self {
        let mut fields = HashMap::new();
        let mut followed = BTreeSet::new();
        let mut next = 0;
        while let Some(&schema) = schemas.get(next) {
            match &schema.kind {
                Kind::Ref(name) if followed.insert(name) => schemas.extend(types.0.get(name)),
                Kind::Union(parts) | Kind::All(parts) | Kind::Tuple(parts) => schemas.extend(parts),
                Kind::Array { items, .. } => schemas.push(items),
                Kind::Object { fields: declared, .. } => {
                    fields.extend(declared.iter().map(|field| (field.name.as_str(), None)));
                }
                _ => {}
            }
            next += 1;
        }
        let is_secret = schemas.iter().any(|schema| schema.is_masked());
        Self { schemas, is_secret, fields, other_keys: None }
    }
}

/// What is declared to be any JSON holds no secret, whatever its keys are called.
fn type_at<'a>(object: &'a Schema, key: &str) -> Option<&'a Schema> {
    match &object.kind {
        Kind::Any => Some(object),
        Kind::Object { fields, extra } => match (fields.iter().find(|it| it.name == key), extra) {
            (Some(field), _) => Some(&field.schema),
            (None, Extra::Typed(values)) => Some(values),
            (None, _) => None,
        },
        _ => None,
    }
}
