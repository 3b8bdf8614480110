//! Finds the server's own words in any of the common shapes of an error body.

use agent_cli_codegen::text::{one_line, plain, unescape_step};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

type Object = Map<String, Value>;

// Keys match in any letter case, and with any `_` or `-` in them.

/// These hold the message, the best first.
const MESSAGE_KEYS: &[&str] = &[
    "message",
    "errordescription",
    "detail",
    "error",
    "msg",
    "title",
    "errormessage",
    "defaultmessage",
    "faultstring",
    "reason",
    "description",
    "text",
];
/// In problem details (RFC 9457) any other key is an extension, which could mean anything.
const PROBLEM_KEYS: &[&str] = &["detail", "title"];
/// These hold a list of complaints, or a map of them by field.
const LIST_KEYS: &[&str] =
    &["errors", "invalidparams", "fielderrors", "fieldviolations", "violations", "issues"];
/// These name the field that a complaint is about.
const FIELD_KEYS: &[&str] =
    &["loc", "field", "pointer", "param", "parameter", "propertypath", "instancepath"];
/// In a map by field, these stand for no field.
const NO_FIELD_KEYS: &[&str] = &["errors", "error", "messages", "nonfielderrors", "all", "base"];
/// A field's path may start by saying where in the request it is.
const PLACES: &[&str] = &["body", "query", "path", "header", "cookie"];

/// The message in `body`, with the name of each field that it complains about.
pub(crate) fn message_in(body: &Value) -> Option<String> {
    match body {
        Value::String(text) => Some(one_line(text)).filter(|text| !text.is_empty()),
        Value::Array(items) => joined(items.iter().filter_map(message_in)),
        Value::Object(_) if has_only_lists_of_text(body) => by_field(body),
        Value::Object(object) => together(summary(object), complaints(object)),
        _ => None,
    }
}

/// The message in a body that is labelled as problem details, whichever members it leaves out.
pub(super) fn message_in_problem(body: &Value) -> Option<String> {
    let Value::Object(object) = body else { return message_in(body) };
    // RFC 9457, section 3.1: a member of the wrong type counts as absent.
    let mut object = object.clone();
    object.retain(|key, value| value.is_string() || !PROBLEM_KEYS.contains(&key.as_str()));
    together(summary_by(&object, PROBLEM_KEYS), complaints(&object))
}

/// Both, unless the first says it all.
pub(super) fn together(first: Option<String>, second: Option<String>) -> Option<String> {
    match (first, second) {
        (Some(first), Some(second)) if !first.contains(&second) => {
            Some(format!("{}. {second}", first.trim_end_matches('.')))
        }
        (first, second) => first.or(second),
    }
}

fn summary(object: &Object) -> Option<String> {
    summary_by(object, if looks_like_problem(object) { PROBLEM_KEYS } else { &[] })
}

/// Whether it has the members of problem details, whatever it is labelled as.
pub(super) fn looks_like_problem(object: &Object) -> bool {
    get(object, "title").is_some()
        && (get(object, "type").is_some() || get(object, "status").is_some())
}

/// Text under one of `standard_keys` wins over any other.
fn summary_by(object: &Object, standard_keys: &[&str]) -> Option<String> {
    let standard =
        standard_keys.iter().filter_map(|key| get(object, key)).filter(|value| value.is_string());
    let others = MESSAGE_KEYS.iter().filter_map(|key| get(object, key));
    let message = standard.chain(others).find_map(message_in);
    let Some(field) = field_name(object) else { return message };
    let message = message.or_else(|| message_in(get(object, "code")?))?;
    Some(format!("{field}: {message}"))
}

fn complaints(object: &Object) -> Option<String> {
    let listed = LIST_KEYS.iter().filter_map(|key| get(object, key)).find_map(|list| match list {
        Value::Object(map) if !is_one_error(map) => by_field(list),
        _ => message_in(list),
    });
    // `details` may hold anything, so only what is about a field is taken from it.
    listed.or_else(|| {
        let details = get(object, "details")?.as_array()?.iter().filter_map(Value::as_object);
        joined(details.filter_map(|detail| match field_name(detail) {
            Some(_) => summary(detail),
            None => complaints(detail),
        }))
    })
}

fn is_one_error(object: &Object) -> bool {
    let has_text = |key: &&str| get(object, key).is_some_and(Value::is_string);
    get(object, "error").is_some() || ["message", "detail"].iter().any(has_text)
}

/// Whether it is a map from fields to their complaints, such as `{"title": ["is missing"]}`.
fn has_only_lists_of_text(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().all(has_only_lists_of_text),
        Value::Array(items) => items.iter().all(|it| it.is_string() || has_only_lists_of_text(it)),
        _ => false,
    }
}

/// Each text in `map`, after the path of keys that leads to it.
pub(super) fn by_field(map: &Value) -> Option<String> {
    let mut found = Vec::new();
    collect_by_field(map, &mut Vec::new(), &mut found);
    joined(found)
}

fn collect_by_field(value: &Value, path: &mut Vec<String>, found: &mut Vec<String>) {
    let mut descend = |step: Option<String>, inner: &Value, found: &mut Vec<String>| {
        let depth = path.len();
        path.extend(step);
        collect_by_field(inner, path, found);
        path.truncate(depth);
    };
    match value {
        Value::Object(fields) if !is_one_error(fields) || has_only_lists_of_text(value) => {
            for (key, inner) in fields {
                let is_field = !NO_FIELD_KEYS.iter().any(|name| is_key(key, name));
                descend(is_field.then(|| key.clone()), inner, found);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                let is_position = item.is_object() && has_only_lists_of_text(item);
                descend(is_position.then(|| index.to_string()), item, found);
            }
        }
        _ => found.extend(message_in(value).map(|message| match dotted(path) {
            Some(field) => format!("{field}: {message}"),
            None => message,
        })),
    }
}

fn field_name(complaint: &Object) -> Option<String> {
    // Elsewhere a `path` is the request's, and a `name` is the error's.
    let path = get(complaint, "path").filter(|path| path.is_array());
    let name = get(complaint, "name").filter(|_| get(complaint, "reason").is_some());
    let named = FIELD_KEYS.iter().filter_map(|key| get(complaint, key)).chain(path).chain(name);
    let own = named.map(steps).find_map(|steps| dotted(&steps));
    own.or_else(|| field_name(get(complaint, "source")?.as_object()?))
}

/// The steps of a path that is a list, a JSON pointer or a plain name.
fn steps(path: &Value) -> Vec<String> {
    match path {
        Value::Array(steps) => {
            let has_place = steps.len() > 1 && PLACES.iter().any(|place| steps[0] == *place);
            steps.iter().skip(has_place.into()).map(|step| plain(step).into_owned()).collect()
        }
        Value::String(text) => {
            let text = match text.strip_prefix('#') {
                Some(fragment) => percent_decode_str(fragment).decode_utf8_lossy(),
                None => text.into(),
            };
            // JSON:API wraps every field of a request so.
            match text.strip_prefix("/data/attributes/").or(text.strip_prefix('/')) {
                Some(pointer) => pointer.split('/').map(unescape_step).collect(),
                None => vec![text.into_owned()],
            }
        }
        _ => Vec::new(),
    }
}

fn dotted(steps: &[String]) -> Option<String> {
    Some(one_line(&steps.join("."))).filter(|name| !name.is_empty())
}

fn joined(messages: impl IntoIterator<Item = String>) -> Option<String> {
    Some(messages.into_iter().collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
}

pub(super) fn get<'a>(object: &'a Object, name: &str) -> Option<&'a Value> {
    object.iter().find(|(key, _)| is_key(key, name)).map(|(_, value)| value)
}

fn is_key(key: &str, name: &str) -> bool {
    let letters = key.bytes().filter(|byte| !b"_-".contains(byte));
    letters.map(|byte| byte.to_ascii_lowercase()).eq(name.bytes())
}
