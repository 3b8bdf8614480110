//! The other ways in which an operation may answer: in another media type, with a stream, with a
//! redirect, with a task, or with an error under a status of success.

use std::collections::BTreeSet;

use serde_json::Value;

use super::document::Document;
use super::response::{Form, body_type, form};
use crate::import::report::{Finding, toml_text};
use crate::import::{entries, list, text};
use crate::manifest::{Command, ErrorRule, Method, Returns, Route, Task};
use crate::media::MediaType;
use crate::schema::{Field, Kind, Schema, Types};
use crate::text::{escape_step, kebab};

/// Boolean arguments that ask for records, the likeliest first.
const STREAM_SWITCHES: &[&str] = &["stream", "watch", "follow", "streaming"];
/// Fields whose one value says that a call has worked.
const SUCCESS_FLAGS: &[&str] = &["ok", "success", "succeeded", "successful"];
const SUCCESS_WORDS: &[&str] = &["ok", "success"];
/// A redirect that is described in these words turns the caller away.
const REFUSAL_WORDS: &[&str] =
    &["denied", "error", "fail", "invalid", "not authenticated", "not logged", "unauth"];

/// Runs once the command has its arguments and its usual result.
pub(super) fn read(
    document: &Document,
    operation: &Value,
    declared: &[&Value],
    route: &mut Route,
    command: &mut Command,
    findings: &mut Vec<Finding>,
) {
    let responses = Responses::of(document, operation);
    let types = responses.media_types(document, operation, declared);
    streams(document, &responses, &types, route, command);
    route.also_accepts = other_types(&types, route, command);
    route.success = redirects(&responses, route.method);
    if command.returns == Returns::Json {
        command.task = task(document, operation, &responses, route.method);
        constants(&document.types(), &command.output, route, findings);
    }
}

/// An operation's responses, by status.
struct Responses<'a>(Vec<(&'a str, &'a Value)>);

impl<'a> Responses<'a> {
    fn of(document: &'a Document, operation: &'a Value) -> Self {
        let followed = |(status, response)| Some((status, document.follow(response).ok()?));
        Self(entries(&operation["responses"]).filter_map(followed).collect())
    }

    fn get(&self, status: &str) -> Option<&'a Value> {
        self.0.iter().find(|(known, _)| *known == status).map(|(_, response)| *response)
    }

    fn successes(&self) -> impl Iterator<Item = &'a Value> {
        self.0.iter().filter(|(status, _)| status.starts_with('2')).map(|(_, response)| *response)
    }

    /// Those of its successes, and those that an `Accept` parameter lists.
    fn media_types(
        &self,
        document: &'a Document,
        operation: &'a Value,
        declared: &[&'a Value],
    ) -> BTreeSet<&'a str> {
        let producer =
            if operation.get("produces").is_some() { operation } else { document.root() };
        let mut listed = vec![list(producer, "produces")];
        for param in declared.iter().filter(|it| text(it, "name").eq_ignore_ascii_case("accept")) {
            listed.push(list(param.get("schema").unwrap_or(param), "enum"));
        }
        let contents =
            self.successes().flat_map(|it| entries(&it["content"])).map(|(name, _)| name);
        let listed = listed.into_iter().flatten().filter_map(Value::as_str);
        contents.chain(listed).inspect(|name| document.budget.spend(name.len())).collect()
    }
}

/// Finds out whether what is declared as JSON is a stream, always or on request.
fn streams(
    document: &Document,
    responses: &Responses<'_>,
    media_types: &BTreeSet<&str>,
    route: &mut Route,
    command: &mut Command,
) {
    if command.returns != Returns::Json {
        return;
    }
    // A gRPC gateway marks its streams so. It ends a broken one with a record that has `error`.
    if responses.successes().any(|it| text(it, "description").contains("(streaming responses)")) {
        command.returns = Returns::Stream;
        route.error_rules.push(ErrorRule::at("/error"));
        return;
    }
    if !media_types.iter().any(|it| form(it) == Form::Stream) {
        return;
    }
    // Under such a path it is a stream whatever the switch says.
    let has_watch_path = route.path.split('/').any(|step| step == "watch");
    if has_watch_path && route.method == Method::Get {
        command.returns = Returns::Stream;
        return;
    }
    let types = document.types();
    let switch_called = |word: &&str| {
        let mut named = command.params.iter().filter(|it| it.name.eq_ignore_ascii_case(word));
        named.find(|it| types.resolve(&it.schema).kind == Kind::Boolean)
    };
    route.stream_when = STREAM_SWITCHES.iter().find_map(switch_called).map(|it| it.name.clone());
}

/// The types that a file could be asked for in, besides the one that the route asks for.
fn other_types(media_types: &BTreeSet<&str>, route: &Route, command: &Command) -> Vec<String> {
    let usual = route.headers.get("accept").map_or("application/json", String::as_str);
    let is_other = |name: &&&str| {
        let media = MediaType::new(name);
        let is_like_usual = form(name) == Form::Json && command.returns != Returns::File;
        let is_one_type = !media.is_wildcard() && !name.contains([';', ',']) && name.contains('/');
        let is_sendable = name.bytes().all(|byte| byte.is_ascii_graphic());
        **name != usual
            && is_one_type
            && is_sendable
            && !is_like_usual
            && form(name) != Form::Stream
    };
    if command.returns == Returns::Stream || route.method == Method::Head {
        return Vec::new();
    }
    media_types.iter().filter(is_other).map(|name| (*name).to_owned()).collect()
}

/// The 3xx statuses that are the operation's answer, and no way to it.
fn redirects(responses: &Responses<'_>, method: Method) -> Vec<u16> {
    let has_other_success = responses.successes().next().is_some();
    let is_answer = |status: &u16| {
        let Some(response) = responses.get(&status.to_string()) else { return false };
        let description = text(response, "description").to_lowercase();
        let is_refusal = REFUSAL_WORDS.iter().any(|word| description.contains(word));
        if *status == 304 {
            true
        } else if matches!(method, Method::Get | Method::Head) {
            // Beside a 2xx, a read's redirect leads to the data.
            !has_other_success
        } else {
            // The others say that the write was not made, and must be sent elsewhere.
            matches!(status, 302 | 303) && !(has_other_success && is_refusal)
        }
    };
    [301, 302, 303, 304, 307, 308].into_iter().filter(is_answer).collect()
}

/// The task that a 202 starts. Unless that declares a location, the task has only the 202's type as
/// its `output`, for `tasks` to complete.
fn task(
    document: &Document,
    operation: &Value,
    responses: &Responses<'_>,
    method: Method,
) -> Option<Task> {
    let accepted = responses.get("202")?;
    let points = entries(&accepted["headers"])
        .any(|(name, _)| name.to_ascii_lowercase().ends_with("location"));
    let is_marked = entries(operation).any(|(key, it)| key.contains("long-running") && *it == true);
    if points || is_marked {
        return Some(Task::at_location());
    }
    let body = body_type(document, operation, accepted);
    // Some generators list 202 among the statuses of every write, all with the same body.
    let is_one_of_many = ["200", "201"]
        .iter()
        .filter_map(|status| responses.get(status))
        .any(|it| !body.is_blank() && body_type(document, operation, it) == body);
    let is_task = method != Method::Get && !is_one_of_many;
    is_task.then(|| Task { output: body, ..Task::default() })
}

/// Makes a rule of each constant that stands for success.
fn constants(types: &Types, output: &Schema, route: &mut Route, findings: &mut Vec<Finding>) {
    let fields = types.fields(output);
    let has_error = fields.iter().any(|it| it.name == "error" || it.name == "errors");
    for field in fields {
        let pointer = || format!("/{}", escape_step(&field.name));
        if let Some(value) = success_constant(types, field) {
            route.error_rules.push(ErrorRule::at(pointer()).is_not(value.clone()));
        } else if has_error
            && is_success_flag(field)
            && types.resolve(&field.schema).kind == Kind::Boolean
        {
            let message = format!("A response with `{}: false` counts as a success", field.name);
            let rule = format!("error = {{ at = {}, is = false }}", toml_text(&pointer()));
            findings.push(Finding::new(message).fix_command(rule));
        }
    }
}

fn success_constant<'a>(types: &'a Types, field: &'a Field) -> Option<&'a Value> {
    let Kind::Enum(variants) = &types.resolve(&field.schema).kind else { return None };
    let [only] = variants.as_slice() else { return None };
    let says_success = match &only.value {
        Value::Bool(true) => is_success_flag(field),
        Value::String(word) => SUCCESS_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)),
        _ => false,
    };
    (says_success && !types.allows_null(&field.schema)).then_some(&only.value)
}

fn is_success_flag(field: &Field) -> bool {
    SUCCESS_FLAGS.contains(&kebab(&field.name).trim_start_matches("is-"))
}
