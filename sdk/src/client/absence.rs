//! Says where a request can hold a `null` or an empty list. Elsewhere they would be left out, and
//! the server would take the request for one that does not mention them.

use agent_cli_codegen::media::MediaType;

use super::encode::pairs;
use crate::base::Json;
use crate::manifest::{BodyKind, Location, Param, Route, Style};

/// For the value that is `depth` keys inside `param`.
pub(crate) fn can_send_null(param: &Param, depth: usize, route: &Route) -> bool {
    match field_depth(param, depth) {
        // A `null` in place of the whole body is no body.
        None => false,
        Some(0) if !is_in_body(param) || route.body == BodyKind::Multipart => false,
        // A form has an empty value for it.
        Some(depth) => {
            is_json(param, depth, route) || (is_in_body(param) && route.body == BodyKind::Form)
        }
    }
}

/// For the list that is `depth` keys inside `param`.
pub(crate) fn can_send_empty_list(param: &Param, depth: usize, route: &Route) -> bool {
    let Some(depth) = field_depth(param, depth) else { return route.body == BodyKind::Json };
    if is_json(param, depth, route) {
        return true;
    }
    match param.location {
        _ if depth > 0 => false,
        Some(Location::Path) => false,
        Some(Location::Header) => true,
        // Items that are joined leave their key, as in `tags=`. Items that repeat it leave nothing.
        _ => !pairs(param, &Json::array([]), Style::Form, str::to_owned).is_empty(),
    }
}

/// How deep the value is inside one field of the request, or `None` if it is the whole body.
fn field_depth(param: &Param, depth: usize) -> Option<usize> {
    depth.checked_sub(usize::from(param.location == Some(Location::WholeBody)))
}

fn is_in_body(param: &Param) -> bool {
    matches!(param.location, Some(Location::Body | Location::WholeBody))
}

/// Whether the value is written as JSON.
fn is_json(param: &Param, depth: usize, route: &Route) -> bool {
    let is_json_part = || {
        let is_stated =
            param.content_types.first().is_some_and(|it| MediaType::new(it).is_any_json());
        param.style.is_none() && param.explode.is_none() && (depth > 0 || is_stated)
    };
    let is_json_body = match route.body {
        BodyKind::Json => true,
        BodyKind::Multipart => is_json_part(),
        _ => false,
    };
    param.style == Some(Style::Json) || (is_in_body(param) && is_json_body)
}
