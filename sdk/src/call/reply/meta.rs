//! The parts of a response that a route's `meta(…)` names.

use serde_json::{Map, Value};

use crate::base::Json;
use crate::call::Context;

/// Each key that the running command's route names and `body` has. Only those parts are decoded.
pub(crate) fn named_meta(cx: &Context, body: &Json) -> Map<String, Value> {
    let mut meta = Map::new();
    let Some(route) = &cx.command().route else { return meta };
    for (key, pointer) in route.meta.iter().filter(|(key, _)| !route.reserves_meta(key)) {
        let value = body.get::<Value>(pointer).filter(|value| !value.is_null());
        meta.extend(value.map(|value| (key.clone(), value)));
    }
    meta
}
