//! Binds a struct's arguments to its route. The macro has checked the command's own fields, but it
//! cannot see those that are flattened into it.

use agent_cli_codegen::text::placeholders;

use super::params::FieldNames;
use crate::manifest::{BodyKind, Location, Param, Route};
use crate::schema::Types;

/// Gives each parameter its place in the request. Returns the mistakes.
pub(super) fn bind(
    params: &mut [Param],
    names: &FieldNames,
    route: &Route,
    types: &Types,
) -> Vec<String> {
    let mut mistakes = fill_path(params, names, route);
    let whole_body = params.iter().find(|it| it.location == Some(Location::WholeBody));
    let whole_body = whole_body.map(|param| param.name.clone());
    let usual = route.method.default_location();
    for param in params {
        // The struct is never sent, so what serde would put into it must not show in the help.
        param.schema.default = None;
        if param.piped {
            continue;
        }
        let mut complain =
            |name: &str, mistake: &str| mistakes.push(format!("`{name}`: {mistake}"));
        if let Some(whole) = &whole_body {
            let is_displaced = param.location.is_none() && usual == Location::Body;
            if param.location == Some(Location::Body) || (is_displaced && param.sensitive) {
                let mistake = format!("`{whole}` is the whole body; add `query` or `header` here");
                complain(&param.name, &mistake);
            } else {
                param.location.get_or_insert(Location::Query);
            }
        }
        let location = *param.location.get_or_insert(usual);
        if location == Location::Path {
            param.required = param.default.is_none();
            param.schema.nullable = false;
        }
        let is_part = matches!(location, Location::Body | Location::WholeBody)
            && matches!(route.body, BodyKind::Multipart | BodyKind::Raw);
        if param.takes_files(types) && !is_part {
            complain(
                &param.name,
                "an upload needs the body, and `body = \"multipart\"` or `\"raw\"`",
            );
        }
    }
    mistakes
}

fn fill_path(params: &mut [Param], names: &FieldNames, route: &Route) -> Vec<String> {
    let mut mistakes = Vec::new();
    for placeholder in placeholders(&route.path) {
        let fills =
            |it: &Param| it.location == Some(Location::Path) && it.wire_name() == placeholder;
        if params.iter().any(fills) {
            continue;
        }
        let name = names.resolve(placeholder);
        let Some(param) = params.iter_mut().find(|it| Some(&*it.name) == name && !it.piped) else {
            continue;
        };
        if param.location.is_some() {
            mistakes
                .push(format!("`{}` is sent elsewhere, so it cannot go in the path", param.name));
            continue;
        }
        param.location = Some(Location::Path);
        param.wire = (param.name != placeholder).then(|| placeholder.to_owned());
    }
    mistakes
}
