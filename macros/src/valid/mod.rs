//! Finds the mistakes that tokens alone reveal. `Cli::check` finds the rest.

mod answers;
mod args;
mod route;

use syn::{Data, DeriveInput, Fields, LitStr};

use crate::errors::Errors;
use crate::field::Field;
use crate::options::{CommandOptions, Key, TaskOptions};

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
    if let Some(name) = options.name.value() {
        check_kebab_case(name, errors);
    }
    if let Some((key, task)) = options.task.entry() {
        check_task(key, task, errors);
    }
    route::check(options, fields, errors);
    answers::check(options, errors);
    args::check(fields, errors);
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
    if !missing.is_empty() {
        errors.add(key, format!("`task` also needs: {}", missing.join(", ")));
    }
    if let Some(poll) = task.poll.value().filter(|poll| !poll.value().contains("{task}")) {
        errors.add(poll, "`poll` needs `{task}` where the task's ID goes");
    }
    check_pointers(&[task.id.value(), task.status.value(), task.result.value()], errors);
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
