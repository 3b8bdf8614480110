//! The names and flags of a command's arguments. Those of the previous import are kept.

use std::collections::HashMap;

use super::Previous;
use crate::import::words::words;
use crate::manifest::{Command, Flag, Location, Param, Route};
use crate::text::Names;

/// Gives each argument the name that it had before. A new one that has such a name gives way.
///
/// It must run before anything refers to an argument by name, as paging does.
pub(in crate::import) fn keep_argument_names(
    command: &mut Command,
    route: &Route,
    previous: &Previous<'_>,
) {
    let identity = Command {
        summary: command.summary.clone(),
        operation: command.operation.clone(),
        route: Some(Route::new(route.method, &route.path)),
        ..Command::default()
    };
    let Some(earlier) = previous.find(&identity) else { return };
    let params = &mut command.params;
    // The settings may have given the earlier ones other places.
    if params.iter().map(|it| &it.name).eq(earlier.params.iter().map(|it| &it.name)) {
        return;
    }
    let by_place: HashMap<_, _> = earlier.params.iter().map(|it| (place(it), &it.name)).collect();
    let in_path = |param: &&Param| param.location == Some(Location::Path);
    let is_same_path =
        params.iter().filter(in_path).count() == earlier.params.iter().filter(in_path).count();
    let by_position: HashMap<_, _> =
        earlier.params.iter().filter(in_path).map(|it| (it.position, &it.name)).collect();

    let mut kept: Vec<_> = params.iter().map(|it| by_place.get(&place(it)).copied()).collect();
    let mut names = Names::reserving(kept.iter().flatten().map(|name| name.as_str()));
    // A placeholder that was only renamed is the same argument.
    for (param, kept) in params.iter().zip(&mut kept) {
        if kept.is_none() && is_same_path && in_path(&param) {
            let name = by_position.get(&param.position).copied();
            *kept = name.filter(|name| names.claim(name, "_") == **name);
        }
    }
    for (param, kept) in params.iter_mut().zip(kept) {
        let name = kept.cloned().unwrap_or_else(|| names.claim(&param.name, "_"));
        if name != param.name {
            let wire = param.wire_name().to_owned();
            param.wire = (wire != name).then_some(wire);
            param.name = name;
        }
    }
}

fn place(param: &Param) -> String {
    format!("{:?} {}", param.location, param.wire_name())
}

/// Gives each argument its flag: the earlier one, the one that the document states, or its words.
pub(super) fn assign_flags(command: &mut Command, earlier: Option<&Command>) {
    let earlier: HashMap<_, _> =
        earlier.iter().flat_map(|it| &it.params).map(|it| (&it.name, &it.flag)).collect();
    let kept = command.params.iter().filter_map(|param| earlier.get(&param.name));
    let mut flags = Names::reserving(kept.map(|flag| flag.as_str()));
    for param in &mut command.params {
        if let Some(flag) = earlier.get(&param.name) {
            param.flag.clone_from(flag);
        } else {
            param.flag = flags.claim(&wanted_flag(param), "-");
        }
        // Those who read the script would type the name itself.
        if !param.name.is_ascii() && param.name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            param.aliases.push(param.name.clone());
        }
    }
}

fn wanted_flag(param: &Param) -> String {
    let flag =
        if param.flag.is_empty() { words(&param.name).join("-") } else { param.flag.clone() };
    if flag.is_empty() {
        "value".to_owned()
    } else if Flag::reserved(&flag).is_some() {
        format!("param-{flag}")
    } else {
        flag
    }
}
