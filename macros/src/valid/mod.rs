//! Finds the mistakes that tokens alone reveal. `Cli::check` finds the rest.

mod args;
mod route;

use syn::{Data, DeriveInput, Fields, LitStr};

use crate::attr::{Entries, Errors};
use crate::field::Field;
use crate::options::Options;

pub(crate) fn check(item: &DeriveInput, options: &Options, fields: &[Field], errors: &mut Errors) {
    if !matches!(&item.data, Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_))) {
        return errors.add(&item.ident, "a command is a struct with named fields, or with none");
    }
    if !item.generics.params.is_empty() {
        errors.add(&item.generics, "a command cannot be generic");
    }
    if !item.attrs.iter().any(|attribute| attribute.path().is_ident("doc")) {
        errors.add(&item.ident, "a command needs a doc comment, which becomes its help");
    }
    if let Some(name) = options.0.text("name") {
        word(name, errors);
    }
    if let Some(key) = options.0.key("task") {
        task(key, options.0.nested("task").unwrap_or(&Entries::default()), errors);
    }
    route::check(options, fields, errors);
    args::check(fields, errors);
}

fn task(key: &syn::Ident, task: &Entries, errors: &mut Errors) {
    let missing: Vec<_> =
        ["id", "poll", "status", "done", "failed"].into_iter().filter(|it| !task.has(it)).collect();
    if !missing.is_empty() {
        errors.add(key, format!("`task` also needs: {}", missing.join(", ")));
    }
    if let Some(poll) = task.text("poll").filter(|poll| !poll.value().contains("{task}")) {
        errors.add(poll, "`poll` needs `{task}` where the task's ID goes");
    }
    pointers(task, &["id", "status", "result"], errors);
}

fn word(text: &LitStr, errors: &mut Errors) {
    let is_part = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    if !text.value().split('-').all(is_part) {
        errors.add(text, "expected lower-case letters and digits, joined by hyphens");
    }
}

fn pointers(entries: &Entries, keys: &[&str], errors: &mut Errors) {
    for pointer in keys.iter().filter_map(|key| entries.text(key)) {
        let text = pointer.value();
        if !text.is_empty() && !text.starts_with('/') {
            let fixed = text.replace('.', "/");
            errors.add(pointer, format!("expected a JSON pointer, such as \"/{fixed}\""));
        }
    }
}

/// Reports every one of `keys` but the first.
fn at_most_one(entries: &Entries, keys: &[&str], errors: &mut Errors) {
    let mut given = entries.keys_among(keys);
    if let Some(first) = given.next() {
        given.for_each(|key| errors.add(key, format!("`{key}` cannot be combined with `{first}`")));
    }
}
