//! Reads and writes the position in a request. A name that starts with `/` is a JSON pointer, whose
//! first step names a field.

use agent_cli_codegen::text::unescape_step;
use serde_json::Value;

use crate::base::Json;
use crate::client::{Plan, payload};
use crate::manifest::{Location, Param};

/// The field that `name` means or leads into, and the keys from there on.
fn split(name: &str) -> (String, Vec<String>) {
    let Some(pointer) = name.strip_prefix('/') else { return (name.to_owned(), Vec::new()) };
    let mut keys = pointer.split('/').map(unescape_step);
    (keys.next().unwrap_or_default(), keys.collect())
}

/// Whether `param` is the field that takes the position called `name`.
pub(crate) fn holds(param: &Param, name: &str) -> bool {
    matches!(param.location, Some(Location::Query | Location::Body | Location::Header))
        && param.wire_name() == split(name).0
}

pub(super) fn get(plan: &Plan, name: &str) -> Option<Value> {
    let (_, keys) = split(name);
    keys.iter().try_fold(field(plan, name)?, |json, key| member(&json, key))?.decode().ok()
}

/// Replaces the position, or adds it where the method puts fields.
pub(super) fn set(plan: &mut Plan, name: &str, position: Json) {
    let (outer, keys) = split(name);
    let is_in_body = is_in_body(plan, name);
    match plan.values.iter_mut().find(|bound| holds(&bound.param, name)) {
        Some(bound) => bound.value = bound.value.replaced(&keys, position),
        None if is_in_body => plan.add_field(name, position),
        None => {
            let value = Json::null().replaced(&keys, position);
            plan.add(plan.route.method.default_location(), &outer, value);
        }
    }
}

pub(super) fn is_in_body(plan: &Plan, name: &str) -> bool {
    let is_beside = |param: &Param| param.nested && param.wire_path()[0] == split(name).0;
    let bound = plan.values.iter().find(|it| holds(&it.param, name) || is_beside(&it.param));
    let location = bound.and_then(|bound| bound.param.location);
    location.unwrap_or(plan.route.method.default_location()) == Location::Body
}

/// The value of the field that holds `name`, which may be a key of a body that was given whole.
fn field(plan: &Plan, name: &str) -> Option<Json> {
    match plan.values.iter().find(|bound| holds(&bound.param, name)) {
        Some(bound) => Some(bound.value.clone()),
        None => member(&payload::as_json(plan)?, &split(name).0),
    }
}

fn member(object: &Json, key: &str) -> Option<Json> {
    object.fields().into_iter().find(|(name, _)| name == key).map(|(_, value)| value)
}
