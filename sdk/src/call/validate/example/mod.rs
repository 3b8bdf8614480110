//! Makes up the fewest arguments that a server would take, for `--input-example`.

mod kubernetes;
mod pattern;
mod sample;
mod scalar;

use serde_json::Value;

use self::sample::Sampler;
use super::body::whole_body;
use crate::call::Args;
use crate::manifest::{Command, Param, Relation};
use crate::schema::Types;

/// The required arguments, those that the command's rules then need, and those to which its author
/// gave an example. A document gives examples to filters and options too, which do not go together.
pub(crate) fn example(command: &Command, types: &Types) -> Args {
    let names: Vec<_> = command.params.iter().map(Param::wire_name).collect();
    let is_resource = kubernetes::is_resource(&names);
    let mut sampler = Sampler::new(types, is_resource);
    let relations = command.relations();

    let mut chosen = Vec::new();
    for param in &command.params {
        if param.must_be_given() || (is_resource && kubernetes::needs(&names, param.wire_name())) {
            chosen = with_needs(&chosen, param, &relations);
        }
    }
    for relation in &relations {
        let Relation::AnyOf(params) = relation else { continue };
        if !params.iter().any(|param| has(&chosen, param)) {
            let mut ways = params.iter().map(|param| with_needs(&chosen, param, &relations));
            chosen = ways.find(|way| !has_conflict(way, &relations)).unwrap_or(chosen.clone());
        }
    }
    let is_shown = |param: &&Param| !command.is_imported() && !param.schema.examples.is_empty();
    for param in command.params.iter().filter(is_shown) {
        let more = with_needs(&chosen, param, &relations);
        if !has_conflict(&more, &relations) {
            chosen = more;
        }
    }

    let mut args = Args::new();
    for param in command.params.iter().filter(|param| has(&chosen, param)) {
        let mut value = param.default.clone().unwrap_or_else(|| sampler.of(param));
        // To a rule, `false` is the same as nothing.
        if value == false && !param.must_be_given() {
            value = Value::Bool(true);
        }
        args.insert(param.name.clone(), value);
    }
    // Which fields a body with variants needs shows only in the schema of all of it.
    let needs_body = command.route.as_ref().is_some_and(|route| route.body_required);
    if let Some(whole) = whole_body(command).filter(|it| needs_body && !args.contains_key(&it.name))
    {
        let body = sampler.of(whole);
        if body.as_object().is_none_or(|fields| !fields.is_empty()) {
            args.insert(whole.name.clone(), body);
        }
    }
    args
}

fn has(chosen: &[&Param], param: &Param) -> bool {
    chosen.iter().any(|it| it.name == param.name)
}

/// `chosen`, `param`, and all that `param` requires in turn.
fn with_needs<'a>(
    chosen: &[&'a Param],
    param: &'a Param,
    relations: &[Relation<'a>],
) -> Vec<&'a Param> {
    let mut chosen = chosen.to_vec();
    let mut pending = vec![param];
    while let Some(param) = pending.pop() {
        if has(&chosen, param) {
            continue;
        }
        chosen.push(param);
        pending.extend(relations.iter().filter_map(|relation| match relation {
            Relation::Requires(one, other) if one.name == param.name => Some(*other),
            _ => None,
        }));
    }
    chosen
}

fn has_conflict(chosen: &[&Param], relations: &[Relation<'_>]) -> bool {
    relations.iter().any(|relation| match relation {
        Relation::Conflict(one, other) => has(chosen, one) && has(chosen, other),
        _ => false,
    })
}
