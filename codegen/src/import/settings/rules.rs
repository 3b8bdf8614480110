//! Corrections for a pattern of commands or of parameters. Of two that disagree, the later wins.
//!
//! A key is a field, a line in `apply`, and a test in `check` if it can clash with something. An
//! error is a clause such as "`short` is a letter", to which the caller adds the rule and the command.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Number, Value};

use super::pattern::Texts;
use super::relations::CompleteKeys;
use super::responses::{Answers, ErrorKeys, Several, TaskKeys};
use super::retype::{self, TypeName};
use super::{bodies, checks};
use crate::manifest::{
    BodyKind, Command, Effect, Idempotency, Location, Param, Returns, Secrets, Style, Surface,
};
use crate::schema::{Length, Types};
use crate::text::one_line;

/// A `[[commands]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::import) struct CommandRule {
    #[serde(rename = "match")]
    pub(super) commands: Texts,
    pub(in crate::import) effect: Option<Effect>,
    confirm: Option<bool>,
    #[serde(alias = "alias")]
    aliases: Option<Texts>,
    hidden: Option<bool>,
    surfaces: Option<Vec<Surface>>,
    summary: Option<String>,
    description: Option<String>,
    #[serde(alias = "example")]
    examples: Option<Texts>,
    columns: Option<Texts>,
    secrets: Option<Secrets>,
    secret_fields: Option<Texts>,
    deprecated: Option<OrFalse<String>>,
    idempotency: Option<OrFalse<Idempotency>>,
    input: Option<Input>,
    body: Option<BodyKind>,
    content_type: Option<String>,
    anonymous: Option<bool>,
    credential: Option<Texts>,
    scopes: Option<Texts>,
    server: Option<String>,
    pub(super) data: Option<String>,
    #[serde(default)]
    meta: BTreeMap<String, String>,
    pub(super) paging: Option<super::PagingRule>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    accept: Option<Several<String>>,
    returns: Option<Returns>,
    stream_when: Option<Several<String>>,
    success: Option<Several<u16>>,
    task: Option<Several<TaskKeys>>,
    error: Option<Several<ErrorKeys>>,
}

/// A `[[params]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::import) struct ParamRule {
    #[serde(rename = "match")]
    pub(super) params: Texts,
    /// The commands whose parameters are meant; by default all.
    #[serde(rename = "of")]
    pub(super) commands: Option<Texts>,
    /// The part of the request whose parameters are meant; by default all.
    #[serde(rename = "in")]
    pub(super) location: Option<Location>,
    sensitive: Option<bool>,
    flag: Option<String>,
    short: Option<char>,
    #[serde(alias = "alias")]
    aliases: Option<Texts>,
    positional: Option<bool>,
    required: Option<bool>,
    default: Option<Value>,
    setting: Option<OrFalse<String>>,
    conflicts_with: Option<Texts>,
    requires: Option<Texts>,
    required_unless: Option<Texts>,
    complete: Option<OrFalse<CompleteKeys>>,
    description: Option<String>,
    example: Option<Value>,
    deprecated: Option<OrFalse<String>>,
    pub(super) hidden: Option<bool>,
    pub(super) piped: Option<bool>,
    send_in: Option<Location>,
    send_as: Option<String>,
    slashes: Option<bool>,
    allow_reserved: Option<bool>,
    pub(super) fixed: Option<Value>,
    file: Option<bool>,
    content_type: Option<Texts>,
    style: Option<Style>,
    explode: Option<bool>,
    #[serde(rename = "type")]
    type_name: Option<TypeName>,
    schema: Option<Map<String, Value>>,
    min: Option<Number>,
    max: Option<Number>,
    min_length: Option<u64>,
    max_length: Option<u64>,
    pattern: Option<String>,
}

/// A value, or `false` to take away the one that the document gave.
#[derive(Clone, Debug)]
struct OrFalse<T>(Option<T>);

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    Json,
}

impl CommandRule {
    /// Whether it has a key that readers ask for through `Source::setting`.
    pub(super) fn changes_reading(&self) -> bool {
        self.effect.is_some()
    }

    pub(super) fn answers(&self) -> Answers<'_> {
        Answers {
            accept: self.accept.as_ref(),
            returns: self.returns,
            stream_when: self.stream_when.as_ref(),
            success: self.success.as_ref(),
            task: self.task.as_ref(),
            error: self.error.as_ref(),
        }
    }

    pub(super) fn apply(&self, command: &mut Command) -> Result<(), String> {
        set(&mut command.effect, &self.effect);
        set(&mut command.confirm, &self.confirm);
        set(&mut command.aliases, &self.aliases.as_ref().map(|it| it.as_slice().to_vec()));
        set(&mut command.hidden, &self.hidden);
        set(&mut command.surfaces, &self.surfaces);
        set(&mut command.summary, &self.summary.as_deref().map(one_line));
        set(&mut command.description, &self.description);
        set(&mut command.examples, &self.examples.as_ref().map(|it| it.as_slice().to_vec()));
        set(&mut command.deprecated, &self.deprecated.clone().map(|it| it.0));
        set(&mut command.idempotency, &self.idempotency.clone().map(|it| it.0));
        if let Some(columns) = &self.columns {
            command.columns = checks::columns(columns.as_slice())?;
        }
        set(&mut command.secrets, &self.secrets.map(Some));
        // Rules add up, so that a later one cannot unmask a field by a slip.
        let lists = self.secret_fields.iter().flat_map(Texts::as_slice);
        for path in lists.flat_map(|list| list.split(',')).map(|path| path.trim().to_owned()) {
            if path.is_empty() || path.starts_with('/') {
                return Err("`secret_fields` takes names or dotted paths".to_owned());
            }
            if !command.secret_fields.contains(&path) {
                command.secret_fields.push(path);
            }
        }
        command.stdin_json |= self.input.is_some();
        if let Some(content_type) = &self.content_type {
            checks::header("content-type", content_type)?;
        }
        bodies::encode_as(command, self.body, self.content_type.as_deref());
        bodies::relieve_headers(command, self.headers.keys());
        self.apply_auth(command);
        let Some(route) = &mut command.route else { return Ok(()) };
        set(&mut route.server, &self.server.clone().map(|it| Some(it).filter(|it| it != "./")));
        set(&mut route.data, &self.data);
        for (key, pointer) in &self.meta {
            checks::meta(key, pointer)?;
            route.meta.insert(key.clone(), pointer.clone());
        }
        for (name, value) in &self.headers {
            checks::header(name, value)?;
            route.headers.insert(name.to_ascii_lowercase(), value.clone());
        }
        Ok(())
    }

    fn apply_auth(&self, command: &mut Command) {
        let words = |text: &String| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        if let Some(credentials) = &self.credential {
            let named = credentials.as_slice().iter().map(words);
            command.credentials = named.filter(|secrets| !secrets.is_empty()).collect();
            command.anonymous = false;
        }
        set(&mut command.anonymous, &self.anonymous);
        if let Some(scopes) = &self.scopes {
            command.scopes = scopes.as_slice().iter().flat_map(words).collect();
        }
    }

    /// Whether its keys can work on `command`, once every rule has been applied.
    pub(super) fn check(&self, command: &Command) -> Result<(), String> {
        if self.confirm == Some(false) && !command.confirm && command.needs_confirmation() {
            return Err("a destructive command always needs --yes; set its `effect`".to_owned());
        }
        if self.input.is_some() && command.piped_param().is_some() {
            return Err("stdin cannot hold both its `input` and `piped` records".to_owned());
        }
        if let Some(surfaces) = &self.surfaces {
            checks::surfaces(surfaces)?;
        }
        if let Some(mistake) = command.meta_mistake().filter(|_| !self.meta.is_empty()) {
            return Err(mistake);
        }
        if let Some(data) = &self.data {
            checks::pointer("data", data)?;
            if command.returns == Returns::File {
                return Err("a download has no JSON for `data` to point into".to_owned());
            }
        }
        Ok(())
    }
}

impl ParamRule {
    /// A new positional goes to `next_position`.
    pub(super) fn apply(
        &self,
        param: &mut Param,
        next_position: usize,
        types: &Types,
    ) -> Result<(), String> {
        set(&mut param.sensitive, &self.sensitive);
        set(&mut param.flag, &self.flag);
        set(&mut param.short, &self.short.map(Some));
        set(&mut param.aliases, &self.aliases.as_ref().map(|it| it.as_slice().to_vec()));
        if let Some(is_positional) = self.positional {
            param.position = is_positional.then(|| param.position.unwrap_or(next_position));
        }
        if let Some(default) = self.fixed.as_ref().or(self.default.as_ref()) {
            param.default = Some(default.clone());
            param.required = false;
        }
        set(&mut param.setting, &self.setting.clone().map(|it| it.0));
        let names = |texts: &Option<Texts>| texts.as_ref().map(|it| it.as_slice().to_vec());
        set(&mut param.conflicts_with, &names(&self.conflicts_with));
        set(&mut param.requires, &names(&self.requires));
        set(&mut param.required_unless, &names(&self.required_unless));
        // A document has no word for "one of these", so it may call each of them required.
        param.required &=
            param.required_unless.is_empty() || param.location == Some(Location::Path);
        if let Some(OrFalse(keys)) = &self.complete {
            param.complete = keys.as_ref().map(CompleteKeys::completion).transpose()?;
        }
        set(&mut param.required, &self.required);
        set(&mut param.deprecated, &self.deprecated.clone().map(|it| it.0));
        set(&mut param.piped, &self.piped);
        if self.send_in.is_some() || self.send_as.is_some() {
            if param.location == Some(Location::Path) || self.send_in == Some(Location::Path) {
                return Err("`send_in` and `send_as` cannot change the path".to_owned());
            }
            set(&mut param.location, &self.send_in.map(Some));
            match &self.send_as {
                Some(field) if param.location == Some(Location::Body) => {
                    *param = std::mem::take(param).in_body_at(field);
                }
                name => set(&mut param.wire, &name.clone().map(Some)),
            }
        }
        set(&mut param.slashes, &self.slashes);
        set(&mut param.allow_reserved, &self.allow_reserved);
        set(&mut param.content_types, &self.content_type.as_ref().map(|it| it.as_slice().to_vec()));
        if let Some(is_file) = self.file {
            bodies::set_file(param, is_file, types)?;
        }
        set(&mut param.style, &self.style.map(Some));
        set(&mut param.explode, &self.explode.map(Some));

        let schema = &mut param.schema;
        retype::replace(schema, self.type_name, self.schema.as_ref())?;
        retype::limit_range(schema, self.min.as_ref(), self.max.as_ref(), types)?;
        retype::limit_length(schema, Length::new(self.min_length, self.max_length), types)?;
        retype::limit_pattern(schema, self.pattern.as_deref(), types)?;
        set(&mut schema.description, &self.description);
        set(&mut schema.examples, &self.example.clone().map(|it| vec![it]));
        set(&mut schema.deprecated, &self.deprecated.as_ref().map(|it| it.0.is_some()));
        Ok(())
    }

    /// Whether its keys can work on `param`, once every rule has been applied.
    pub(super) fn check(
        &self,
        param: &Param,
        command: &Command,
        types: &Types,
    ) -> Result<(), String> {
        if self.flag.is_some() || self.aliases.is_some() {
            checks::flags(param, command)?;
        }
        if self.short.is_some() {
            checks::short(param, command)?;
        }
        if self.required.is_some() {
            checks::required(param)?;
        }
        let is_retyped = self.type_name.is_some() || self.schema.is_some();
        let is_placed = self.positional.is_some() || self.required.is_some();
        if param.position.is_some() && (is_placed || is_retyped || self.default.is_some()) {
            checks::positional(param, command, types)?;
        }
        if self.fixed.is_some() && param.takes_files(types) {
            return Err("a file cannot be `fixed`".to_owned());
        }
        if self.content_type.is_some() && !bodies::may_be_a_part(param, command, types) {
            return Err("`content_type` is for a part of a multipart body".to_owned());
        }
        if let Some(default) = &param.default {
            checks::value(
                if self.fixed.is_some() { "fixed" } else { "default" },
                default,
                &param.schema,
                types,
            )?;
        }
        if let Some(example) = self.example.as_ref().and(param.schema.examples.first()) {
            checks::value("example", example, &param.schema, types)?;
        }
        if self.slashes.is_some() && param.location != Some(Location::Path) {
            return Err("`slashes` is for the path; add `in = \"path\"`".to_owned());
        }
        if self.send_in.is_some() || self.send_as.is_some() {
            checks::place(param, command, types)?;
        }
        if self.style.is_some() || self.explode.is_some() {
            checks::style(param, command)?;
        }
        Ok(())
    }
}

impl<'de, T: serde::de::DeserializeOwned> Deserialize<'de> for OrFalse<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Bool(false) => Ok(Self(None)),
            value => T::deserialize(value)
                .map(|value| Self(Some(value)))
                .map_err(|cause| serde::de::Error::custom(format!("{cause}, or `false`"))),
        }
    }
}

fn set<T: Clone>(field: &mut T, correction: &Option<T>) {
    if let Some(value) = correction {
        field.clone_from(value);
    }
}
