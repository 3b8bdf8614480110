//! Applies a route's steps to its payload. Values keep their text, as everywhere.

use agent_cli_codegen::text::escape_step;

use crate::base::{Error, Json, Result};
use crate::manifest::Step;

pub(crate) fn apply(steps: &[Step], payload: Json) -> Result<Json> {
    steps.iter().try_fold(payload, apply_step)
}

fn apply_step(json: Json, step: &Step) -> Result<Json> {
    if json.is_null() {
        return Ok(json);
    }
    match step {
        Step::Extract(path) => {
            extract(&json, path).ok_or_else(|| Error::nothing_at(&path.join(".")))
        }
        Step::Select(keys) => {
            Ok(rekey(&json, &|key| keys.iter().find(|kept| *kept == key).cloned()))
        }
        Step::Rename(names) => {
            Ok(rekey(&json, &|key| Some(names.get(key).map_or(key, String::as_str).to_owned())))
        }
        _ => Err(Error::unsupported("reshaping step")),
    }
}

fn extract(json: &Json, path: &[String]) -> Option<Json> {
    match path.iter().position(|key| key == "*") {
        Some(star) => {
            let list = extract(json, &path[..star]).filter(Json::is_array)?;
            let each = |item: &Json| {
                extract(item, &path[star + 1..]).unwrap_or_else(|| serde_json::Value::Null.into())
            };
            Some(Json::array(list.items().iter().map(each)))
        }
        None => {
            let pointer: String = path.iter().map(|key| format!("/{}", escape_step(key))).collect();
            json.at(&pointer)
        }
    }
}

/// Gives each key of an object, or of each object in a list, a new name, or drops it.
fn rekey(json: &Json, rename: &dyn Fn(&str) -> Option<String>) -> Json {
    let object = |json: Json| {
        if !json.is_object() {
            return json;
        }
        Json::object(
            json.fields().into_iter().filter_map(|(key, value)| Some((rename(&key)?, value))),
        )
    };
    if json.is_array() {
        Json::array(json.items().into_iter().map(object))
    } else {
        object(json.clone())
    }
}
