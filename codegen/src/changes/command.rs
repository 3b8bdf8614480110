//! What has changed for the callers of one command.

use super::findings::{Findings, code, missing};
use super::shape::{Part, Rules, Shape};
use super::{arguments, auth, route};
use crate::manifest::{
    Command, Effect, Flag, Idempotency, Manifest, Returns, Secrets, Surface, Task,
};
use crate::schema::{Extra, Kind, Schema};

/// A command, and the CLI that it is in.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub(super) cli: &'a Manifest,
    pub(super) command: &'a Command,
}

pub(super) fn compare<'a>(before: Version<'a>, now: Version<'a>, found: &mut Findings<'a>) {
    let (old, new) = (before.command, now.command);
    let Command {
        aliases,
        effect,
        idempotency,
        stdin_json,
        returns,
        output,
        columns,
        secret_fields,
        task,
        deprecated,
        any_endpoint,
        // `arguments`, `route` and `auth` compare these.
        params: _,
        route: _,
        anonymous: _,
        credentials: _,
        scopes: _,
        // These count through the methods that read them.
        confirm: _,
        secrets: _,
        operation: _,
        imported: _,
        local: _,
        hidden: _,
        surfaces: _,
        // It is the same.
        name: _,
        // Documentation.
        summary: _,
        description: _,
        examples: _,
        renamed_from: _,
    } = new;
    arguments::compare(before, now, found);
    found.ability(old.stdin_json, *stdin_json, "", "reads its arguments from stdin");
    found.abilities(&old.aliases, aliases, "has the alias");
    found.deprecation(old.deprecated.as_deref(), deprecated.as_deref(), "");
    compare_surfaces(old, new, found);
    auth::compare_needs(before, now, found);

    for flag in [Flag::IdempotencyKey, Flag::Await, Flag::Each] {
        found.ability(
            flag.is_accepted_by(old),
            flag.is_accepted_by(new),
            "",
            &format!("takes {flag}"),
        );
    }
    let needs_key = *idempotency == Some(Idempotency::Required);
    found.breaking_if(
        needs_key && old.idempotency != *idempotency,
        "",
        "it now needs --idempotency-key",
    );
    if old.effect == Effect::Read && *effect != Effect::Read {
        found.breaking("", "it no longer only reads");
    } else if *effect != old.effect {
        let text = format!("its effect is now {}", code(effect.as_str()));
        found.breaking_if(*effect > old.effect, "", &text);
        found.changed_if(*effect < old.effect, "", &text);
    }
    let (asked, asks) = (old.needs_confirmation(), new.needs_confirmation());
    found.breaking_if(asks && !asked, "", "it now needs --yes");
    found.changed_if(asked && !asks, "", "it no longer needs --yes");
    found.breaking_if(*any_endpoint && !old.any_endpoint, "", "a policy must now allow it by name");

    if old.returns == *returns {
        found.compare("data", before.result(&old.output), now.result(output));
    } else {
        found.breaking("", &format!("it now gives {}, not {}", form(*returns), form(old.returns)));
    }
    if now.masks() {
        let is_masked = now.secret_names(&old.output, secret_fields);
        let was_masked = before.secret_names(&old.output, &old.secret_fields);
        for name in missing(&is_masked, if before.masks() { &was_masked } else { &[] }) {
            found.breaking(name, "is now secret, and needs --reveal");
        }
    }
    found.changed_if(old.columns != *columns, "", "its table has other columns");
    route::compare(before, now, found);
    if let (Some(was), Some(is)) = (&old.task, task) {
        compare_tasks(was, is, before, found);
        found.compare("awaited data", before.result(&was.output), now.result(&is.output));
    }
}

impl<'a> Version<'a> {
    fn masks(self) -> bool {
        self.command.secrets == Some(Secrets::Masked)
    }

    /// The secret fields that a comparison of types does not find: the `listed` ones, and all if the
    /// old result had no type.
    fn secret_names(self, old_output: &Schema, listed: &[String]) -> Vec<String> {
        let mut names = listed.to_vec();
        if old_output.kind == Kind::Any {
            names.extend(self.command.marked_fields(&self.cli.types));
        }
        names
    }

    /// The type of a result, or of its items if it is a list.
    fn record(self, result: &'a Schema) -> &'a Kind {
        let types = &self.cli.types;
        &types.resolve(types.items(result).unwrap_or(result)).kind
    }

    /// Whether the type of a result says more than that it is some value, object or list of those.
    pub(super) fn declares(self, result: &'a Schema) -> bool {
        match self.record(result) {
            Kind::Any => false,
            Kind::Object { fields, extra } if fields.is_empty() => {
                matches!(extra, Extra::Typed(values) if values.kind != Kind::Any)
            }
            _ => true,
        }
    }

    fn result(self, schema: &'a Schema) -> Shape<'a> {
        let rules = Rules {
            is_output: true,
            masks: self.masks(),
            drops_unknown_keys: !self.command.is_imported(),
            ..Rules::default()
        };
        Shape::new(&self.cli.types, rules, Part::new(schema))
    }
}

fn compare_surfaces(old: &Command, new: &Command, found: &mut Findings<'_>) {
    for surface in [Surface::Cli, Surface::Mcp, Surface::Sdk] {
        // Elsewhere a caller has only the tools and methods that are listed.
        let has_it = if surface == Surface::Cli { Command::is_on } else { Command::is_listed_on };
        let verb = format!("works {}", surface.place());
        found.ability(has_it(old, surface), has_it(new, surface), "", &verb);
    }
    let is_taught = |command: &Command| command.is_listed_on(Surface::Skill);
    found.changed_if(is_taught(old) && !is_taught(new), "", "it is no longer in the skill");
    found.changed_if(new.hidden && !old.hidden, "", "it is no longer in the help");
}

fn compare_tasks(old: &Task, new: &Task, before: Version<'_>, found: &mut Findings<'_>) {
    // The caller compares `output`.
    let Task { location, id, poll, status, done, failed, result, error, people_wait, output: _ } =
        new;
    let is_undeclared = !before.declares(&old.output);
    let has_moved = old.result != *result || old.poll != *poll;
    found.breaking_if(has_moved && is_undeclared, "awaited data", route::FROM_ELSEWHERE);
    let is_followed_alike = !has_moved
        && old.location == *location
        && [&old.id, &old.status, &old.error] == [id, status, error]
        && [&old.done, &old.failed] == [done, failed];
    found.changed_if(!is_followed_alike, "", "it follows its task differently");
    found.changed_if(*people_wait && !old.people_wait, "", "it now waits when it prints text");
    found.breaking_if(
        old.people_wait && !people_wait,
        "",
        "it no longer waits when it prints text",
    );
}

fn form(returns: Returns) -> &'static str {
    match returns {
        Returns::Json => "one value",
        Returns::Pages => "a list in pages",
        Returns::Stream => "a stream",
        Returns::File => "a file",
        Returns::Text => "plain text",
    }
}
