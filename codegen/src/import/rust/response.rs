//! The options of `#[command]` that say what a response is.

use serde_json::Value;

use crate::manifest::{Command, ErrorRule, Route, Task};
use crate::schema::Types;
use crate::text::plain;

pub(super) fn options(command: &Command, route: &Route) -> Vec<String> {
    let mut options = Vec::new();
    options.extend(route.also_accepts.iter().map(|it| format!("also_accept = {it:?}")));
    options.extend(route.stream_when.iter().map(|name| format!("stream_when = {name:?}")));
    options.extend(route.success.iter().map(|status| format!("success = {status}")));
    options.extend(route.error_rules.iter().map(error));
    if !route.meta.is_empty() {
        let keys = route.meta.iter().map(|(key, pointer)| format!("{key} = {pointer:?}"));
        options.push(format!("meta({})", keys.collect::<Vec<_>>().join(", ")));
    }
    options.extend(command.task.iter().map(task));
    if !command.columns.is_empty() {
        options.push(format!("columns = {:?}", command.columns.join(",")));
    }
    options
}

/// The struct's result is untyped, so its secrets are named.
pub(super) fn secrets(command: &Command, types: &Types) -> Vec<String> {
    let Some(secrets) = command.secrets else { return Vec::new() };
    let mut names = command.marked_fields(types);
    names.extend(command.secret_fields.iter().cloned());
    let mut options = vec![format!("secrets = {:?}", secrets.as_str())];
    if !names.is_empty() {
        options.push(format!("secret_fields = {:?}", Vec::from_iter(names).join(",")));
    }
    options
}

fn error(rule: &ErrorRule) -> String {
    let mut keys = vec![format!("at = {:?}", rule.at)];
    keys.extend(rule.is.iter().map(|it| format!("is = {}", expression(it))));
    keys.extend(rule.is_not.iter().map(|it| format!("is_not = {}", expression(it))));
    keys.extend(rule.message.iter().map(|it| format!("message = {it:?}")));
    keys.extend(rule.category.map(|it| format!("category = {:?}", plain(&serde_json::json!(it)))));
    keys.extend(rule.subtype.iter().map(|it| format!("subtype = {it:?}")));
    format!("error({})", keys.join(", "))
}

fn expression(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text:?}"),
        Value::Array(_) | Value::Object(_) => format!("json!({value})"),
        _ => value.to_string(),
    }
}

fn task(task: &Task) -> String {
    let mut keys = Vec::from_iter(task.location.then(|| "location".to_owned()));
    let texts = [
        ("id", &task.id),
        ("poll", &task.poll),
        ("status", &task.status),
        ("result", &task.result),
        ("error", &task.error),
    ];
    let done = task.done.iter().map(|word| ("done", word));
    let failed = task.failed.iter().map(|word| ("failed", word));
    for (key, text) in texts.into_iter().chain(done).chain(failed).filter(|it| !it.1.is_empty()) {
        keys.push(format!("{key} = {text:?}"));
    }
    keys.extend(task.people_wait.then(|| "people_wait".to_owned()));
    format!("task({})", keys.join(", "))
}
