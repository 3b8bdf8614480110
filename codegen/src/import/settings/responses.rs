//! The settings that say what a response is: its type, its kind, its task and its errors.

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::checks;
use crate::manifest::{Category, Command, ErrorRule, Manifest, Returns, Route, StatusRule, Task};
use crate::schema::{Kind, Schema, Types};
use crate::text::placeholders;

/// A value, a list of them, or `false` for none. Unlike an untagged enum, it keeps the error that
/// names a mistyped key.
#[derive(Clone, Debug)]
pub(super) struct Several<T>(Vec<T>);

/// What a `[[commands]]` table says about responses.
pub(super) struct Answers<'a> {
    pub(super) accept: Option<&'a Several<String>>,
    pub(super) returns: Option<Returns>,
    pub(super) stream_when: Option<&'a Several<String>>,
    pub(super) success: Option<&'a Several<u16>>,
    pub(super) task: Option<&'a Several<TaskKeys>>,
    pub(super) error: Option<&'a Several<ErrorKeys>>,
}

/// The table under `task`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TaskKeys {
    location: Option<bool>,
    id: Option<String>,
    poll: Option<String>,
    status: Option<String>,
    done: Option<Several<String>>,
    failed: Option<Several<String>>,
    result: Option<String>,
    error: Option<String>,
    #[serde(default)]
    people_wait: bool,
}

/// The table under `error`, or an `[[errors]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ErrorKeys {
    /// One status, or the lowest and the highest of a range.
    status: Option<Several<u16>>,
    at: Option<String>,
    is: Option<Value>,
    is_not: Option<Value>,
    message: Option<String>,
    #[serde(rename = "type")]
    category: Option<Category>,
    subtype: Option<String>,
}

impl Answers<'_> {
    /// The error says what cannot work.
    pub(super) fn apply(&self, command: &mut Command, types: &Types) -> Result<(), String> {
        let Some(mut route) = command.route.take() else { return Ok(()) };
        let applied = self.apply_to(&mut route, command, types);
        command.route = Some(route);
        applied
    }

    fn apply_to(
        &self,
        route: &mut Route,
        command: &mut Command,
        types: &Types,
    ) -> Result<(), String> {
        if let Some(returns) = self.returns {
            set_returns(returns, route, command)?;
        }
        if let Some(Several(media_types)) = self.accept {
            set_accept(media_types, route)?;
        }
        if let Some(Several(names)) = self.stream_when {
            let name = at_most_one("stream_when", names)?;
            route.stream_when = name.map(|name| switch(name, command, types)).transpose()?;
        }
        if let Some(Several(statuses)) = self.success {
            if let Some(status) = statuses.iter().find(|status| !(300..400).contains(*status)) {
                return Err(format!("`success` takes statuses from 300 to 399, and not {status}"));
            }
            route.success.clone_from(statuses);
        }
        if let Some(Several(tasks)) = self.task {
            command.task = at_most_one("task", tasks)?.map(|it| it.task(command)).transpose()?;
            if command.task.is_some() {
                stop_paging(route);
            }
        }
        if let Some(Several(rules)) = self.error {
            route.error_rules = rules.iter().map(ErrorKeys::body_rule).collect::<Result<_, _>>()?;
        }
        Ok(())
    }
}

/// Drops a guessed task from a command that has turned out to give no single JSON answer.
pub(super) fn settle(command: &mut Command) {
    let is_piped = command.piped_param().is_some();
    if command.returns != Returns::Json || (is_piped && command.task.iter().any(|it| it.location)) {
        command.task = None;
    }
}

/// Adds the `[[errors]]` tables to the manifest.
pub(super) fn add_errors(tables: &[ErrorKeys], manifest: &mut Manifest) -> Result<(), String> {
    for table in tables {
        match &table.status {
            Some(Several(statuses)) => manifest.status_rules.push(table.status_rule(statuses)?),
            None => manifest.error_rules.push(table.body_rule()?),
        }
    }
    Ok(())
}

fn set_returns(returns: Returns, route: &mut Route, command: &mut Command) -> Result<(), String> {
    if returns == Returns::Pages {
        return Err("`returns` is json, stream, file or text; set `paging` for a list".to_owned());
    }
    if returns == command.returns {
        return Ok(());
    }
    stop_paging(route);
    route.stream_when = None;
    // What was asked for and declared belongs to the kind that this replaces.
    if returns == Returns::Json {
        route.headers.remove("accept");
    }
    command.output = if returns == Returns::Text { Schema::string() } else { Schema::default() };
    command.returns = returns;
    Ok(())
}

fn stop_paging(route: &mut Route) {
    if route.paging.take().is_some() {
        route.data.clear();
    }
}

/// The first type is asked for, unless the name of a file picks one of the others.
fn set_accept(media_types: &[String], route: &mut Route) -> Result<(), String> {
    let is_valid =
        |it: &&String| it.contains('/') && it.bytes().all(|it| (b' '..=b'~').contains(&it));
    if let Some(bad) = media_types.iter().find(|it| !is_valid(it)) {
        return Err(format!("`accept` takes media types such as \"text/csv\", and not {bad:?}"));
    }
    route.headers.remove("accept");
    route.headers.extend(media_types.first().map(|it| ("accept".to_owned(), it.clone())));
    route.also_accepts = media_types.iter().skip(1).cloned().collect();
    Ok(())
}

fn switch(name: &str, command: &Command, types: &Types) -> Result<String, String> {
    if command.returns != Returns::Json {
        return Err("`stream_when` needs a command that otherwise returns JSON".to_owned());
    }
    let param = command.params.iter().find(|it| it.name == name || it.wire_name() == name);
    match param.filter(|it| types.resolve(&it.schema).kind == Kind::Boolean) {
        Some(param) => Ok(param.name.clone()),
        None => {
            Err(format!("`stream_when` names `{name}`, which is none of its boolean arguments"))
        }
    }
}

impl TaskKeys {
    fn task(&self, command: &Command) -> Result<Task, String> {
        if command.returns != Returns::Json {
            return Err("`task` needs a command that returns JSON".to_owned());
        }
        let words =
            |words: &Option<Several<String>>| words.clone().map(|it| it.0).unwrap_or_default();
        let mut task = Task {
            location: self.location.unwrap_or(self.poll.is_none()),
            id: pointer("id", &self.id)?.unwrap_or_default(),
            poll: self.poll.clone().unwrap_or_default(),
            status: pointer("status", &self.status)?.unwrap_or_default(),
            done: words(&self.done),
            failed: words(&self.failed),
            result: pointer("result", &self.result)?.unwrap_or_default(),
            output: Schema::default(),
            error: pointer("error", &self.error)?.unwrap_or_default(),
            people_wait: self.people_wait,
        };
        if self.id.is_none() && !task.location {
            task.id = "/id".to_owned();
        }
        if self.status.is_none() && !task.done.is_empty() {
            task.status = "/status".to_owned();
        }
        if let Some(word) = task.done.iter().find(|word| task.failed.contains(word)) {
            return Err(format!("the status `{word}` is both `done` and `failed`"));
        }
        if self.poll.is_some() || self.id.is_some() || !task.location {
            check_poll(&task.poll, command)?;
        }
        Ok(task)
    }
}

fn check_poll(poll: &str, command: &Command) -> Result<(), String> {
    checks::filled_in("poll", poll)?;
    if !poll.starts_with('/') || !poll.contains("{task}") {
        return Err("`task` needs `poll`, a path such as \"/jobs/{task}\"".to_owned());
    }
    match placeholders(poll).find(|name| *name != "task" && command.param(name).is_none()) {
        Some(name) => Err(format!("no argument fills `{{{name}}}` in the task's path")),
        None => Ok(()),
    }
}

impl ErrorKeys {
    fn body_rule(&self) -> Result<ErrorRule, String> {
        if self.status.is_some() {
            return Err("a rule for a `status` holds for all commands, under [[errors]]".to_owned());
        }
        if self.is.is_some() && self.is_not.is_some() {
            return Err("an error rule has `is` or `is_not`, and not both".to_owned());
        }
        let at = pointer("at", &self.at)?.ok_or("an error rule needs `at`, such as \"/errors\"")?;
        Ok(ErrorRule {
            at,
            is: self.is.clone(),
            is_not: self.is_not.clone(),
            message: pointer("message", &self.message)?,
            category: self.category,
            subtype: self.subtype.clone(),
        })
    }

    fn status_rule(&self, statuses: &[u16]) -> Result<StatusRule, String> {
        let range = match *statuses {
            [status] => status..=status,
            [lowest, highest] => lowest..=highest,
            _ => 0..=0,
        };
        if range.is_empty() || *range.start() < 300 || *range.end() > 599 {
            return Err("`status` is one from 300 to 599, or a range such as [500, 599]".to_owned());
        }
        if self.at.is_some() || self.is.is_some() || self.is_not.is_some() || self.message.is_some()
        {
            return Err("a rule for a `status` takes only `type` and `subtype`".to_owned());
        }
        let category = self.category.ok_or("a rule for a `status` needs `type`")?;
        Ok(StatusRule::new(range, category, self.subtype.as_deref().unwrap_or("http_error")))
    }
}

fn pointer(key: &str, text: &Option<String>) -> Result<Option<String>, String> {
    text.iter().try_for_each(|text| checks::pointer(key, text))?;
    Ok(text.clone())
}

fn at_most_one<'a, T>(key: &str, values: &'a [T]) -> Result<Option<&'a T>, String> {
    if values.len() > 1 { Err(format!("`{key}` takes no list")) } else { Ok(values.first()) }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Several<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new())).map(Self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Several<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a value, a table, a list of them, or `false`")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Vec<T>, E> {
        if value {
            Err(E::invalid_value(de::Unexpected::Bool(true), &self))
        } else {
            Ok(Vec::new())
        }
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Vec<T>, E> {
        T::deserialize(de::value::I64Deserializer::new(value)).map(|it| vec![it])
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Vec<T>, E> {
        T::deserialize(de::value::U64Deserializer::new(value)).map(|it| vec![it])
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Vec<T>, E> {
        T::deserialize(de::value::StrDeserializer::new(value)).map(|it| vec![it])
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(|it| vec![it])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
    }
}
