//! An argument or a value inside one, and its name on a command line, such as `to.geo.lat`.

use std::borrow::Cow;

use agent_cli_codegen::text::kebab;
use serde_json::Value;

use super::command::Loaded;
use super::expected::Expected;
use crate::base::text::nearest;
use crate::client::{can_send_empty_list, can_send_null};
use crate::manifest::{Command, Location, Param};
use crate::schema::{Field, Kind, Schema, Types};

/// As deep as JSON input may nest by default.
const MAX_KEYS: usize = 64;
const MOST_LISTED: usize = 12;

#[derive(Clone)]
pub(crate) struct Place<'a> {
    pub(crate) param: &'a Param,
    /// The way from the argument to the value, as on the wire.
    pub(crate) keys: Vec<String>,
    /// Its usual flag, without the dashes.
    pub(crate) name: String,
    pub(crate) expected: Expected<'a>,
    types: &'a Types,
}

/// Why a name leads nowhere.
pub(crate) enum Miss {
    /// With the name that may have been meant.
    Typo(String),
    /// With a sentence on what there is in its place.
    Other(String),
    Unknown,
}

impl<'a> Place<'a> {
    pub(crate) fn of(param: &'a Param, types: &'a Types) -> Self {
        let expected = Expected::new(types, [&param.schema]);
        Self { param, keys: Vec::new(), name: param.flag.clone(), expected, types }
    }

    /// The place that `name` stands for. With `takes_any_key`, an object may have undeclared keys.
    pub(crate) fn find(loaded: &'a Loaded, name: &str, takes_any_key: bool) -> Result<Self, Miss> {
        let params = &loaded.definition.command.params;
        // As among plain flags, one argument's own flag wins over another's alias or name.
        let flags = params.iter().map(|param| (&param.flag, param));
        let others = params
            .iter()
            .flat_map(|param| param.aliases.iter().chain([&param.name]).map(move |it| (it, param)));
        let Some((param, rest)) = longest_match(name, flags.chain(others)) else {
            return Err(Self::meant(loaded, name).map_or(Miss::Unknown, Miss::Typo));
        };
        let place = Self::of(param, &loaded.types).follow(rest, takes_any_key)?;
        if !takes_any_key && loaded.definition.typed.is_none() && place.is_read_only() {
            return Err(Miss::Other(format!("`{}` is read-only", place.name)));
        }
        Ok(place)
    }

    /// Whether it is in a body, at or inside a key that only the server sets. An imported command
    /// drops such keys, so that a record can be written back.
    fn is_read_only(&self) -> bool {
        if !matches!(self.param.location, Some(Location::Body | Location::WholeBody)) {
            return false;
        }
        let mut expected = Expected::new(self.types, [&self.param.schema]);
        for key in &self.keys {
            // Each variant may declare it in its own way.
            let mut fields = expected.fields();
            fields.retain(|field| field.name == *key);
            if !fields.is_empty() && fields.iter().all(|it| self.types.is_read_only(&it.schema)) {
                return true;
            }
            expected = expected.at(key, &|_| None);
        }
        false
    }

    /// What `name`, which starts with no argument, may stand for: a field that lacks its argument's
    /// name, or a misspelt argument.
    fn meant(loaded: &'a Loaded, name: &str) -> Option<String> {
        let params = &loaded.definition.command.params;
        let mut roots = params.iter().map(|param| Self::of(param, &loaded.types));
        let (head, rest) = split_key(name);
        let has_it =
            |root: &Self| longest_match(name, spellings(&root.expected.fields())).is_some();
        if let Some(root) = roots.clone().find(has_it) {
            return Some(format!("{}.{name}", root.name));
        }
        let flag = nearest(head, params.iter().map(|param| &param.flag))?;
        let root = roots.find(|root| root.name == *flag)?;
        root.follow(rest, false).ok().map(|place| place.name)
    }

    fn follow(mut self, mut rest: Option<&str>, takes_any_key: bool) -> Result<Self, Miss> {
        while let Some(path) = rest {
            if self.keys.len() == MAX_KEYS {
                return Err(Miss::Other(format!("A name has at most {MAX_KEYS} keys")));
            }
            (self, rest) = self.step(path, takes_any_key)?;
        }
        Ok(self)
    }

    /// The place at the first key of `path`, and what follows that key.
    fn step<'p>(
        &self,
        path: &'p str,
        takes_any_key: bool,
    ) -> Result<(Self, Option<&'p str>), Miss> {
        let fields = self.expected.fields();
        if let Some((field, rest)) = longest_match(path, spellings(&fields)) {
            return Ok((self.at(&field.name, &usual_spelling(field, &fields)), rest));
        }
        let (key, rest) = split_key(path);
        let similar = nearest(key, fields.iter().map(|field| usual_spelling(field, &fields)));
        let is_taken = match self.expected.other_keys() {
            // Where the values have no keys, the dots belong to this one: `labels.k8s.io/app`.
            Some(values) if !values.has_keys() && !path.is_empty() => {
                return Ok((self.at(&unescape(path), path), None));
            }
            // Documents allow any other key by habit, which is not to hide a typo.
            Some(values) => values.schema().kind != Kind::Any || similar.is_none(),
            None => false,
        };
        if !key.is_empty() && (is_taken || (takes_any_key && self.expected.has_keys())) {
            return Ok((self.at(&unescape(key), key), rest));
        }
        Err(match similar {
            Some(similar) => {
                let rest = rest.map(|rest| format!(".{rest}")).unwrap_or_default();
                Miss::Typo(format!("{}.{similar}{rest}", self.name))
            }
            None => Miss::Other(self.what_it_has()),
        })
    }

    fn at(&self, key: &str, spelling: &str) -> Self {
        let mut keys = self.keys.clone();
        keys.push(key.to_owned());
        let name = format!("{}.{spelling}", self.name);
        Self { keys, name, expected: self.expected.at(key, &|_| None), ..*self }
    }

    fn what_it_has(&self) -> String {
        let name = &self.name;
        let fields = self.fields();
        let keys: Vec<_> =
            fields.iter().take(MOST_LISTED).map(|it| &it.name[name.len() + 1..]).collect();
        if !keys.is_empty() {
            let more = if fields.len() > MOST_LISTED { ", …" } else { "" };
            format!("The keys of `{name}` are {}{more}", keys.join(", "))
        } else if self.expected.has_keys() {
            format!("A key must follow `{name}.`")
        } else if self.is_list() {
            format!("`{name}` is a list; repeat --{name} with each whole item")
        } else {
            format!("`{name}` has no keys")
        }
    }

    /// The declared keys that a caller can set, each once.
    pub(crate) fn fields(&self) -> Vec<Self> {
        let fields = self.expected.fields();
        let mut found: Vec<Self> = Vec::new();
        for field in fields.iter().filter(|field| !self.types.is_read_only(&field.schema)) {
            if !found.iter().any(|earlier| earlier.keys.last() == Some(&field.name)) {
                found.push(self.at(&field.name, &usual_spelling(field, &fields)));
            }
        }
        found
    }

    /// Its type, among the variants that are possible beside what is `given` at other keys of the
    /// same argument.
    pub(crate) fn schema_beside(&self, given: &[(&[String], &str)]) -> Cow<'a, Schema> {
        let mut expected = Expected::new(self.types, [&self.param.schema]);
        for (depth, key) in self.keys.iter().enumerate() {
            let sibling = |name: &str| {
                let is_it = |keys: &[String]| {
                    keys.split_last()
                        .is_some_and(|(last, way)| last == name && *way == self.keys[..depth])
                };
                given.iter().find(|(keys, _)| is_it(keys)).map(|(_, text)| *text)
            };
            expected = expected.at(key, &sibling);
        }
        Some(expected.schema()).filter(|it| it.kind != Kind::Any).unwrap_or_else(|| self.schema())
    }

    pub(crate) fn schema(&self) -> Cow<'a, Schema> {
        self.expected.schema()
    }

    pub(crate) fn is_list(&self) -> bool {
        self.types.items(&self.schema()).is_some()
    }

    pub(crate) fn is_boolean(&self) -> bool {
        self.types.resolve(&self.schema()).kind == Kind::Boolean
    }

    /// Whether its value, or a value around it, must not be shown.
    pub(crate) fn is_secret(&self) -> bool {
        let mut expected = Expected::new(self.types, [&self.param.schema]);
        for key in &self.keys {
            if expected.is_secret() {
                return true;
            }
            expected = expected.at(key, &|_| None);
        }
        super::sensitive::is_secret(self.param)
            || expected.is_secret()
            || expected.item(0).is_secret()
    }

    pub(crate) fn can_be_null(&self, command: &Command) -> bool {
        command.route.as_ref().is_none_or(|route| can_send_null(self.param, self.keys.len(), route))
    }

    pub(crate) fn can_be_empty_list(&self, command: &Command) -> bool {
        let route = command.route.as_ref();
        route.is_none_or(|route| can_send_empty_list(self.param, self.keys.len(), route))
    }

    /// The object for `--input` that has `value` here.
    pub(crate) fn as_input(&self, value: Value) -> Value {
        let keys = [&self.param.name].into_iter().chain(&self.keys);
        keys.rev().fold(value, |inner, key| Value::from_iter([(key.clone(), inner)]))
    }

    /// The other flag that is worth a mention: `--to.KEY` for an object, or `--no-tags` for a list
    /// in an update.
    pub(crate) fn other_flag(&self, command: &Command) -> Option<String> {
        let updates = command.route.as_ref().is_some_and(|route| route.method.updates());
        if self.expected.may_be(|kind| matches!(kind, Kind::Object { .. })) {
            return self.expected.has_keys().then(|| format!("--{}.KEY", self.name));
        }
        let is_cleared = updates && self.is_list() && !self.param.piped;
        (is_cleared && self.can_be_empty_list(command)).then(|| format!("--no-{}", self.name))
    }
}

/// Each field under its name on the wire, and then in kebab case.
fn spellings<'a>(fields: &[&'a Field]) -> Vec<(String, &'a Field)> {
    let on_wire = fields.iter().map(|&field| (field.name.clone(), field));
    let in_kebab = fields.iter().filter(|it| it.name.is_ascii()).map(|&it| (kebab(&it.name), it));
    on_wire.chain(in_kebab).collect()
}

/// Kebab case, unless that would lead to another of `fields`.
fn usual_spelling(field: &Field, fields: &[&Field]) -> String {
    let words = kebab(&field.name);
    let is_shared = words != field.name
        && fields.iter().any(|other| other.name != field.name && kebab(&other.name) == words);
    if is_shared || !field.name.is_ascii() { field.name.clone() } else { words }
}

/// What has the longest of the `names` that `path` starts with, and the keys after it. A name may
/// hold dots itself. Of equal names, the first wins.
pub(crate) fn longest_match<T>(
    path: &str,
    names: impl IntoIterator<Item = (impl AsRef<str>, T)>,
) -> Option<(T, Option<&str>)> {
    let matches =
        names.into_iter().filter_map(|(name, it)| match path.strip_prefix(name.as_ref())? {
            "" => Some((it, None)),
            rest => Some((it, Some(rest.strip_prefix('.')?))),
        });
    matches.min_by_key(|(_, rest)| rest.map(str::len))
}

/// Splits at the first dot that no backslash precedes.
fn split_key(path: &str) -> (&str, Option<&str>) {
    match path.match_indices('.').find(|(at, _)| !path[..*at].ends_with('\\')) {
        Some((at, _)) => (&path[..at], Some(&path[at + 1..])),
        None => (path, None),
    }
}

fn unescape(key: &str) -> String {
    key.replace(r"\.", ".")
}
