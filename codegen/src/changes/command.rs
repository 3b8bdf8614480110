//! What breaks the callers of one command.

use std::collections::HashMap;

use super::graph::{Breaks, Graph, PairId};
use super::schema::Side;
use crate::manifest::{Command, Effect, Idempotency, Param, Relation, Surface};

/// Two versions of a command, compared but for their types, which the [`Graph`] judges together.
#[derive(Default)]
pub(super) struct Comparison(Vec<Reason>);

enum Reason {
    Certain(String),
    /// If the types of this argument or result turn out not to fit.
    IfBroken(String, PairId),
}

impl Comparison {
    pub(super) fn reasons(self, breaks: &Breaks) -> Vec<String> {
        let text = |reason| match reason {
            Reason::Certain(text) => Some(text),
            Reason::IfBroken(subject, pair) => breaks.describe(&subject, pair),
        };
        self.0.into_iter().filter_map(text).collect()
    }

    fn add_if(&mut self, is_so: bool, reason: &str) {
        self.0.extend(is_so.then(|| Reason::Certain(reason.to_owned())));
    }
}

pub(super) fn compare<'a>(old: &'a Command, new: &'a Command, graph: &mut Graph<'a>) -> Comparison {
    let mut found = Comparison::default();
    let by_name = |command: &'a Command| -> HashMap<&str, &Param> {
        command.params.iter().map(|param| (param.name.as_str(), param)).collect()
    };
    let old_params = by_name(old);
    let new_params = by_name(new);
    for before in &old.params {
        let subject = before.spelling();
        let Some(now) = new_params.get(before.name.as_str()) else {
            found.0.push(Reason::Certain(format!("{subject} is gone")));
            continue;
        };
        let losses = losses(before, now).into_iter();
        found.0.extend(losses.map(|loss| Reason::Certain(format!("{subject} {loss}"))));
        found
            .0
            .push(Reason::IfBroken(subject, graph.pair(Side::Input, &before.schema, &now.schema)));
    }
    for now in new.params.iter().filter(|it| it.must_be_given()) {
        let was_required = old_params.get(now.name.as_str()).is_some_and(|it| it.must_be_given());
        found.add_if(!was_required, &format!("{} is now required", now.spelling()));
    }
    let old_rules = old.relations();
    for rule in new.relations() {
        let is_new = !old_rules.iter().any(|it| it.implies(&rule)) && could_break(&rule, old);
        found.add_if(is_new, &format!("it has a new rule: {}", rule.sentence(Param::spelling)));
    }
    found.add_if(old.stdin_json && !new.stdin_json, "it no longer reads its arguments from stdin");

    for alias in old.aliases.iter().filter(|alias| !new.aliases.contains(alias)) {
        found.add_if(true, &format!("it has lost the alias `{alias}`"));
    }
    for surface in [Surface::Cli, Surface::Mcp, Surface::Sdk] {
        // Elsewhere a caller has only the tools and methods that are listed.
        let has_it = if surface == Surface::Cli { Command::is_on } else { Command::is_listed_on };
        let is_lost = has_it(old, surface) && !has_it(new, surface);
        found.add_if(is_lost, &format!("it is no longer available {}", surface.place()));
    }
    let meta_keys = |command: &'a Command| command.route.iter().flat_map(|it| it.meta.keys());
    for key in meta_keys(old) {
        found.add_if(meta_keys(new).all(|now| now != key), &format!("meta.{key} is gone"));
    }

    let needs_key = |it: &Command| it.idempotency == Some(Idempotency::Required);
    found.add_if(needs_key(new) && !needs_key(old), "--idempotency-key is now required");
    found.add_if(
        old.idempotency.is_some() && new.idempotency.is_none(),
        "--idempotency-key is gone",
    );
    let masks = |it: &Command| it.secrets == Some(crate::manifest::Secrets::Masked);
    let has_new_field = new.secret_fields.iter().any(|it| !old.secret_fields.contains(it));
    found.add_if(masks(new) && (!masks(old) || has_new_field), "secret fields now need --reveal");
    found.add_if(old.anonymous && !new.anonymous, "it now needs credentials");
    found.add_if(
        old.effect == Effect::Read && new.effect != Effect::Read,
        "it no longer only reads",
    );
    found.add_if(new.needs_confirmation() && !old.needs_confirmation(), "it now needs --yes");

    if old.returns == new.returns {
        let pair = graph.pair(Side::Output, &old.output, &new.output);
        found.0.push(Reason::IfBroken("data".to_owned(), pair));
    } else {
        found.add_if(true, "its result has another form");
    }
    found.add_if(old.task.is_some() && new.task.is_none(), "--await is gone");
    if let (Some(before), Some(now)) = (&old.task, &new.task) {
        let pair = graph.pair(Side::Output, &before.output, &now.output);
        found.0.push(Reason::IfBroken("the awaited data".to_owned(), pair));
    }
    found
}

/// Whether a call with the arguments of `old` could go against `rule`.
fn could_break(rule: &Relation<'_>, old: &Command) -> bool {
    let existed = |param: &Param| old.param(&param.name).is_some();
    let was_required = |param: &Param| old.param(&param.name).is_some_and(|it| it.required);
    match rule {
        Relation::Conflict(one, other) => existed(one) && existed(other),
        Relation::Requires(one, other) => existed(one) && !was_required(other),
        Relation::AnyOf(params) => !params.iter().any(|param| was_required(param)),
    }
}

/// The ways of giving an argument that no longer work, or that now mean something else.
fn losses(old: &Param, new: &Param) -> Vec<String> {
    let mut losses = Vec::new();
    if old.position.is_some() && old.position != new.position {
        losses.push("has moved".to_owned());
    }
    let is_lost = |flag: &&String| **flag != new.flag && !new.aliases.contains(flag);
    if is_lost(&&old.flag) {
        losses.push(format!("is now spelled --{}", new.flag));
    }
    losses
        .extend(old.aliases.iter().filter(is_lost).map(|it| format!("has lost the alias --{it}")));
    if let Some(short) = old.short.filter(|_| old.short != new.short) {
        losses.push(format!("has lost -{short}"));
    }
    if old.setting.is_some() && old.setting != new.setting && !new.must_be_given() {
        losses.push("no longer comes from its setting".to_owned());
    }
    if old.piped && !new.piped {
        losses.push("no longer takes records from stdin".to_owned());
    }
    if old.slashes && !new.slashes {
        losses.push("no longer takes slashes".to_owned());
    }
    if old.default.is_some() && old.default != new.default && !new.required {
        losses.push("has another default".to_owned());
    }
    losses
}
