//! Finds the mistakes that tokens alone reveal. `Cli::check` finds the rest.

mod answers;
mod args;
mod route;
mod text;

use syn::{Data, DeriveInput, Fields, LitStr};

use crate::errors::Errors;
use crate::field::Field;
use crate::options::{CommandOptions, Key, Surface, SurfaceOptions, TaskOptions};

pub(crate) fn check(
    item: &DeriveInput,
    options: &CommandOptions,
    fields: &[Field],
    errors: &mut Errors,
) {
    if !matches!(&item.data, Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_))) {
        return errors.add(&item.ident, "a command is a struct with named fields, or with none");
    }
    if !item.generics.params.is_empty() {
        errors.add(&item.generics, "a command cannot be generic");
    }
    if !item.attrs.iter().any(|attribute| attribute.path().is_ident("doc")) {
        errors.add(&item.ident, "a command needs a doc comment, which becomes its help");
    }
    for name in options.name.values().chain(options.aliases.values()) {
        check_kebab_case(name, errors);
    }
    if let Some((key, surfaces)) = options.surfaces.entry() {
        check_surfaces(key, surfaces, errors);
    }
    if let Some((key, task)) = options.task.entry() {
        check_task(key, task, errors);
    }
    route::check(options, fields, errors);
    answers::check(options, errors);
    text::check(options, errors);
    args::check(fields, errors);
    args::check_rule_names(fields, errors);
}

/// What depends on a route waits until a command has the group.
pub(crate) fn check_group(item: &DeriveInput, fields: &[Field], errors: &mut Errors) {
    if !matches!(&item.data, Data::Struct(data) if matches!(data.fields, Fields::Named(_))) {
        return errors.add(&item.ident, "a group is a struct with named fields");
    }
    if !item.generics.params.is_empty() {
        errors.add(&item.generics, "a group cannot be generic");
    }
    args::check(fields, errors);
    args::check_group_types(fields, errors);
}

fn check_surfaces(key: &Key, surfaces: &SurfaceOptions, errors: &mut Errors) {
    let has = |surface| surfaces.chosen.values().any(|chosen| *chosen == surface);
    if has(Surface::Skill) && !has(Surface::Cli) {
        errors.add(key, "`skill` needs `cli`, since a skill teaches the command line");
    }
}

fn check_task(key: &Key, task: &TaskOptions, errors: &mut Errors) {
    let is_polled_by_id = !task.location.is_set() || task.id.is_set();
    let required = [
        ("id", &task.id, !task.location.is_set()),
        ("poll", &task.poll, is_polled_by_id),
        ("status", &task.status, task.done.is_set()),
    ];
    let missing = required.iter().filter(|(_, slot, is_needed)| *is_needed && !slot.is_set());
    let missing: Vec<_> = missing.map(|(name, ..)| *name).collect();
    // What a shared rule holds is not known until it is called.
    if !missing.is_empty() && !task.from.is_set() {
        errors.add(key, format!("`task` also needs: {}", missing.join(", ")));
    }
    if let Some(poll) = task.poll.value().filter(|poll| !poll.value().contains("{task}")) {
        errors.add(poll, "`poll` needs `{task}` where the task's ID goes");
    }
    let TaskOptions { id, status, result, error, .. } = task;
    check_pointers(&[id.value(), status.value(), result.value(), error.value()], errors);
}

fn check_kebab_case(text: &LitStr, errors: &mut Errors) {
    let is_part = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    if !text.value().split('-').all(is_part) {
        errors.add(text, "expected lower-case letters and digits, joined by hyphens");
    }
}

fn check_pointers(pointers: &[Option<&LitStr>], errors: &mut Errors) {
    for pointer in pointers.iter().flatten() {
        let text = pointer.value();
        if !text.is_empty() && !text.starts_with('/') {
            let fixed = text.replace('.', "/");
            errors.add(pointer, format!("expected a JSON pointer, such as \"/{fixed}\""));
        }
    }
}

/// Reports every one of `keys` but the first.
fn at_most_one<'a>(keys: impl IntoIterator<Item = &'a Key>, errors: &mut Errors) {
    let mut keys = keys.into_iter();
    let Some(first) = keys.next() else { return };
    for key in keys {
        errors.add(key, format!("`{key}` cannot be combined with `{first}`"));
    }
}
