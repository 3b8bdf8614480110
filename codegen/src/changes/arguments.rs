//! What has changed about a command's arguments, and the ways to give them.

use std::collections::{BTreeMap, HashMap};

use super::command::Version;
use super::findings::{Findings, code};
use super::input::{is_same_default, other_default};
use super::shape::{JsonType, Null, Part, Rules, Shape};
use crate::manifest::{Command, Effect, Flag, Location, Param, Relation, Surface};
use crate::schema::Types;
use crate::text::plain;
use crate::usage::is_switch;

pub(super) fn compare<'a>(before: Version<'a>, now: Version<'a>, found: &mut Findings<'a>) {
    let (old, new) = (before.command, now.command);
    let mut unmatched: HashMap<_, _> = new.params.iter().map(|it| (&it.name, it)).collect();
    for was in &old.params {
        let Some(is) = unmatched.remove(&was.name) else {
            let text = if new.has_flag(&was.flag) {
                format!("no longer has the key {}", code(&was.name))
            } else {
                "is gone".to_owned()
            };
            found.breaking(&was.spelling(), &text);
            continue;
        };
        if let Some(heir) = heir_of(was, is, new) {
            let text =
                format!("is sent elsewhere, and {} does what it did", code(&heir.spelling()));
            found.breaking(&was.spelling(), &text);
        }
        compare_params(was, is, before, found);
        if old.is_on(Surface::Cli) {
            compare_typing((before, was), (now, is), found);
        }
        let mut taken = shape(before, was);
        if is_now_required(was, is) {
            taken = taken.as_required();
        }
        found.compare(&was.spelling(), taken, shape(now, is));
    }
    let had_body_fields = old.params.iter().any(|it| it.location == Some(Location::Body));
    for is in new.params.iter().filter(|it| unmatched.contains_key(&it.name)) {
        // A setting fills it only for those who have set that.
        if is.must_be_given() || is_needed(is) {
            found.breaking(&is.spelling(), "is new, and required");
        } else if is.location == Some(Location::WholeBody) && had_body_fields {
            found
                .breaking(&is.spelling(), "is new, and the body's fields must now fit it together");
        } else {
            found.added(&is.spelling(), "is new");
        }
    }
    if old.is_on(Surface::Cli) {
        compare_flags(before, now, found);
    }
    compare_relations(before, new, found);
}

/// The argument that now has `was`'s place in the request, if its name has passed to another place.
fn heir_of<'a>(was: &Param, is: &Param, new: &'a Command) -> Option<&'a Param> {
    let has_place = |it: &Param| it.location == was.location && it.wire_name() == was.wire_name();
    if was.location.is_none() || has_place(is) {
        return None;
    }
    new.params.iter().find(|it| has_place(it))
}

/// Whether a call must have a value for it, be that from a setting.
fn is_needed(param: &Param) -> bool {
    param.required && param.default.is_none()
}

fn is_now_required(old: &Param, new: &Param) -> bool {
    (new.must_be_given() && !old.must_be_given()) || (is_needed(new) && !is_needed(old))
}

/// The type of an argument, under the rules by which the SDK's validator checks it.
fn shape<'a>(Version { cli, command }: Version<'a>, param: &'a Param) -> Shape<'a> {
    let is_lenient = command.is_imported();
    let rules = Rules {
        is_lenient,
        refuses_unknown_keys: (!is_lenient || command.effect == Effect::Destructive)
            && !param.piped,
        null_removes_keys: is_lenient && command.null_removes_keys(),
        ..Rules::default()
    };
    let mut part = Part::new(&param.schema).or_null(is_lenient && param.may_be_cleared());
    if command.null_loses_a_filter(param) {
        part.null = Null::Refused;
    }
    Shape::new(&cli.types, rules, part)
}

fn compare_params(old: &Param, new: &Param, before: Version<'_>, found: &mut Findings<'_>) {
    let Param {
        wire,
        nested,
        location,
        required,
        setting,
        deprecated,
        sensitive,
        piped,
        slashes,
        allow_reserved,
        or_url,
        omit_null,
        content_types,
        style,
        explode,
        // The other functions of this file compare these.
        schema: _,
        default: _,
        flag: _,
        aliases: _,
        short: _,
        position: _,
        conflicts_with: _,
        requires: _,
        required_unless: _,
        // It is the same.
        name: _,
        // It only suggests values.
        complete: _,
    } = new;
    let path = &old.spelling();
    if is_now_required(old, new) {
        found.breaking(path, "is now required");
    } else if !(old.must_be_given() && is_needed(old)) {
        compare_defaults(old, new, found);
    }
    found.changed_if(old.required && !required, path, "is now optional");
    if old.setting != *setting {
        if let Some(key) = &old.setting {
            found.breaking(path, &format!("no longer comes from the setting {}", code(key)));
        }
        if let Some(key) = setting {
            // Whoever has set it and leaves the argument out now sends another request.
            let may_be_set = before.cli.settings.iter().any(|it| it.key == *key);
            let text = format!("now comes from the setting {} if it is left out", code(key));
            if may_be_set && !is_needed(old) {
                found.breaking(path, &text);
            } else {
                found.added(path, &text);
            }
        }
    }
    found.ability(old.piped, *piped, path, "takes records from stdin");
    found.ability(old.or_url, *or_url, path, "takes a URL in place of a file");
    found.ability(old.omit_null, *omit_null, path, "leaves out the null of a whole record");
    if *location == Some(Location::Path) {
        if old.location == *location {
            found.ability(old.slashes, *slashes, path, "takes slashes");
        } else {
            found.breaking(path, "is now part of the path, which takes fewer values");
        }
    }
    let is_sent_alike = wire.as_ref().unwrap_or(&new.name) == old.wire_name()
        && old.location == *location
        && [old.nested, old.allow_reserved] == [*nested, *allow_reserved]
        && old.content_types == *content_types
        && old.style == *style
        && old.explode == *explode;
    let are_both_sent = old.location.is_some() && location.is_some();
    found.changed_if(are_both_sent && !is_sent_alike, path, "is sent differently");
    found.changed_if(*sensitive && !old.sensitive, path, "is now kept out of previews and logs");
    found.changed_if(old.sensitive && !sensitive, path, "now shows in previews and logs");
    found.deprecation(old.deprecated.as_deref(), deprecated.as_deref(), path);
}

/// A default is either sent, or only described as what the server assumes.
fn compare_defaults(old: &Param, new: &Param, found: &mut Findings<'_>) {
    let path = &old.spelling();
    match (old.shown_default(), new.shown_default()) {
        (Some(was), Some(is)) if !is_same_default(was, is) => {
            found.breaking(path, &other_default(was, is))
        }
        (Some(_), None) if old.default.is_some() => found.breaking(path, "no longer has a default"),
        (None, Some(is)) if new.default.is_some() => {
            found.breaking(path, &format!("now defaults to {}", code(&plain(is))));
        }
        _ => {}
    }
}

/// How one argument is typed on a command line, apart from its long flags.
fn compare_typing(
    (before, old): (Version<'_>, &Param),
    (now, new): (Version<'_>, &Param),
    found: &mut Findings<'_>,
) {
    let path = &old.spelling();
    found.ability(old.position.is_some(), new.position.is_some(), path, "works without its flag");
    if let (Some(position), Some(new_position)) = (old.position, new.position) {
        // A short line leaves positionals to their settings, the earliest first.
        let last_optional = before.command.params.iter().filter(|it| it.setting.is_some());
        let last_optional = last_optional.filter_map(|it| it.position).max();
        let shifts_short_lines = last_optional.is_some_and(|last| {
            old.required != new.required
                || (position < last && old.setting.is_none() && new.setting.is_some())
        });
        found.breaking_if(position != new_position, path, "has moved");
        found.breaking_if(shifts_short_lines, path, "changes what a line with fewer words means");
    }
    let was_switch = is_switch(old, &before.cli.types);
    let is_switch = is_switch(new, &now.cli.types);
    found.breaking_if(was_switch && !is_switch, path, "now needs a value");
    found.breaking_if(is_switch && !was_switch && old.position.is_none(), path, "is now a switch");
    if old.short != new.short {
        if let Some(letter) = old.short {
            found.breaking(path, &format!("has lost {}", code(&format!("-{letter}"))));
        }
        if let Some(letter) = new.short {
            found.added(path, &format!("now has {}", code(&format!("-{letter}"))));
        }
    }
}

/// Each long flag must still give the same argument, or still be the framework's.
fn compare_flags(before: Version<'_>, now: Version<'_>, found: &mut Findings<'_>) {
    let (old, new) = (before.command, now.command);
    let earlier = long_flags(old, &before.cli.types);
    let later = long_flags(new, &now.cli.types);
    for (flag, was) in &earlier {
        match later.get(flag) {
            Some(is) if is.name == was.name => {}
            Some(_) => found.breaking(&format!("--{flag}"), "now gives another argument"),
            None => {
                let Some(is) = new.param(&was.name) else { continue };
                let lost = format!("--{flag}");
                if *flag == was.flag {
                    found.breaking(&lost, &format!("is now {}", code(&format!("--{}", is.flag))));
                } else {
                    found.breaking(&was.spelling(), &format!("has lost {}", code(&lost)));
                }
            }
        }
    }
    for (flag, is) in later.iter().filter(|(flag, _)| !earlier.contains_key(*flag)) {
        let is_declared = is.flag == *flag || is.aliases.contains(flag);
        if is_declared && let Some(was) = old.param(&is.name) {
            found.added(&was.spelling(), &format!("now has {}", code(&format!("--{flag}"))));
        }
    }

    const TAKEN: &str = "now gives an argument, and no longer does what it did";
    for flag in Flag::ALL.iter().filter(|flag| flag.is_accepted_by(old)) {
        let is_taken = flag.name_for(old) == flag.name() && flag.name_for(new) != flag.name();
        found.breaking_if(is_taken, &flag.to_string(), TAKEN);
        if let (Some(letter), None) = (flag.short_for(old), flag.short_for(new)) {
            found.breaking(&format!("-{letter}"), TAKEN);
        }
    }
    for setting in &before.cli.setting_flags {
        let flag = setting.flag();
        let is_taken =
            !old.has_flag(&flag) && new.has_flag(&flag) && new.twin_of(setting).is_none();
        found.breaking_if(is_taken, &format!("--{flag}"), TAKEN);
    }
}

/// The argument that each long flag gives. A declared flag wins over one that is only implied.
fn long_flags<'a>(command: &'a Command, types: &Types) -> BTreeMap<String, &'a Param> {
    let params = command.ordered_params();
    let mut flags = BTreeMap::new();
    for &param in &params {
        flags.entry(param.flag.clone()).or_insert(param);
    }
    for &param in &params {
        for alias in param.aliases.iter().chain([&param.name]) {
            flags.entry(alias.clone()).or_insert(param);
        }
    }
    for &param in
        params.iter().filter(|it| is_switch(it, types) || types.items(&it.schema).is_some())
    {
        flags.entry(format!("no-{}", param.flag)).or_insert(param);
    }
    flags
}

fn compare_relations(before: Version<'_>, new: &Command, found: &mut Findings<'_>) {
    let old_rules = before.command.relations();
    for rule in new.relations() {
        if !old_rules.iter().any(|it| it.implies(&rule)) && could_break(&rule, before) {
            let sentence = rule.sentence(|param| code(&param.spelling()));
            found.breaking("", &format!("it has a new rule: {sentence}"));
        }
    }
}

/// Whether a call with the old arguments could go against `rule`.
fn could_break(rule: &Relation<'_>, Version { cli, command }: Version<'_>) -> bool {
    let existed = |param: &Param| command.param(&param.name).is_some();
    // To a rule, `false`, `null` and an empty list are not given, and neither is a default.
    let was_always_given = |param: &Param| {
        command.param(&param.name).is_some_and(|old| {
            let json_type = JsonType::of(&cli.types.resolve(&old.schema).kind);
            let may_be_off = cli.types.allows_null(&old.schema)
                || matches!(
                    json_type,
                    JsonType::Any | JsonType::Mixed | JsonType::Boolean | JsonType::List
                );
            is_needed(old) && !may_be_off
        })
    };
    match rule {
        Relation::Conflict(one, other) => existed(one) && existed(other),
        Relation::Requires(one, other) => existed(one) && !was_always_given(other),
        Relation::AnyOf(params) => !params.iter().any(|param| was_always_given(param)),
    }
}
