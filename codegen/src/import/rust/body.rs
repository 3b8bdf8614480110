//! What a `#[command]` struct can say of an imported command's body, and what it cannot.

use crate::manifest::{BodyKind, Command, Location, Param, Route};
use crate::schema::Types;

/// Why a struct would send other requests than the command does, to continue "as …".
pub(super) fn obstacle(command: &Command, route: &Route, types: &Types) -> Option<&'static str> {
    let any = |test: &dyn Fn(&Param) -> bool| command.params.iter().any(test);
    let has_file = any(&|it| it.takes_files(types));
    let takes_files = matches!(route.body, BodyKind::Multipart | BodyKind::Raw);
    // A struct can list the types of an upload, but not those of any other body.
    let has_other_types =
        !route.content_types.is_empty() && any(&|it| is_in_body(it) && !it.takes_files(types));
    if has_other_types || (has_file && !takes_files) || any(&|it| it.or_url) {
        return Some("its media type depends on what it is given");
    }
    let has = |location| any(&|it| it.location == Some(location));
    if has(Location::Body) && has(Location::WholeBody) {
        return Some("its body can be given both whole and by its fields");
    }
    if !route.fixed.is_empty() || any(&|it| it.allow_reserved && !it.slashes) {
        return Some("it has a fixed value, or a query value that is not escaped");
    }
    None
}

fn is_in_body(param: &Param) -> bool {
    matches!(param.location, Some(Location::Body | Location::WholeBody))
}

/// The options of `#[arg]` that are about the body.
pub(super) fn arg_options(param: &Param, route: &Route) -> Vec<String> {
    let is_whole = param.location == Some(Location::WholeBody);
    let has_routes_types = is_whole && param.content_types.is_empty();
    let content_types = if has_routes_types { &route.content_types } else { &param.content_types };
    let mut options: Vec<_> =
        content_types.iter().map(|name| format!("content_type = {name:?}")).collect();
    if route.body_required && is_whole {
        options.push("default = json!({})".to_owned());
    }
    options
}
