//! Mistakes in `#[arg(…)]`.

use quote::ToTokens;
use syn::{Expr, Lit};

use super::{at_most_one, check_kebab_case, check_pointers};
use crate::errors::Errors;
use crate::field::{Field, NUMBERS};
use crate::options::{ArgOptions, Slot, in_written_order};

pub(super) fn check(fields: &[Field], errors: &mut Errors) {
    for field in fields {
        let arg = &field.arg;
        at_most_one(arg.placement.keys(), errors);
        at_most_one(
            in_written_order([arg.positional.key(), arg.piped.key(), arg.short.key()]),
            errors,
        );
        at_most_one(in_written_order([arg.setting.key(), arg.piped.key()]), errors);
        // `config list` would show the value.
        at_most_one(in_written_order([arg.setting.key(), arg.sensitive.key()]), errors);
        for alias in arg.aliases.values() {
            check_kebab_case(alias, errors);
        }
        check_type(field, errors);
        check_limits(arg, errors);
        check_completion(arg, errors);
        check_need(field, errors);
    }
    check_positionals(fields, errors);
    check_shorts(fields, errors);
    for key in fields.iter().filter_map(|field| field.arg.piped.key()).skip(1) {
        errors.add(key, "only one field can be `piped`, as there is one stdin");
    }
}

/// Reports the rules that name no other field. Where a field is flattened, the name may be inside
/// it, and a group's may be in its command, so those are left to `Cli::check`.
pub(super) fn check_rule_names(fields: &[Field], errors: &mut Errors) {
    if fields.iter().any(|field| field.is_flattened) {
        return;
    }
    for field in fields {
        let ArgOptions { conflicts_with, requires, required_unless, .. } = &field.arg;
        for name in [conflicts_with, requires, required_unless].into_iter().flat_map(Slot::values) {
            if !fields.iter().any(|other| other.ident != field.ident && other.fills(&name.value()))
            {
                errors.add(name, format!("no other field is called `{}`", name.value()));
            }
        }
    }
}

/// serde buffers the values of a flattened struct, and a `Json` cannot be read from that buffer.
pub(super) fn check_group_types(fields: &[Field], errors: &mut Errors) {
    for field in fields.iter().filter(|it| it.element_type().as_deref() == Some("Json")) {
        errors.add(
            &field.ident,
            "a group cannot hold a `Json`; use `Value`, or a field of the command",
        );
    }
}

fn check_completion(arg: &ArgOptions, errors: &mut Errors) {
    let Some((key, complete)) = arg.complete.entry() else { return };
    if !complete.command.is_set() {
        errors.add(key, "`complete` needs `command`, such as \"indexes list\"");
    }
    let pointers = [&complete.list, &complete.value, &complete.description];
    check_pointers(&pointers.map(Slot::value), errors);
}

fn check_need(field: &Field, errors: &mut Errors) {
    let arg = &field.arg;
    at_most_one(in_written_order([arg.default.key(), arg.required_unless.key()]), errors);
    let is_plain = field.is("String") || NUMBERS.iter().any(|number| field.is(number));
    if let Some(key) = arg.required_unless.key().filter(|_| is_plain) {
        errors
            .add(key, "`required_unless` is for a field that can be left out; make it an `Option`");
    }
}

fn check_type(field: &Field, errors: &mut Errors) {
    let arg = &field.arg;
    if field.is_flattened && field.has_options {
        let message =
            "a flattened field has no options; put them on the fields of an `#[args]` group";
        errors.add(&field.ident, message);
    }
    if let Some(key) = arg.piped.key().filter(|_| !field.is("Vec")) {
        errors.add(key, "a `piped` field is a `Vec` of records");
    }
    let element = field.element_type().unwrap_or_default();
    let is_number = NUMBERS.contains(&element.as_str());
    if element == "String" || element == "bool" {
        for key in in_written_order([arg.min.key(), arg.max.key()]) {
            errors.add(key, format!("`{key}` is for numbers; text and lists take `{key}_length`"));
        }
    }
    if NUMBERS.iter().any(|number| field.is(number)) {
        for key in in_written_order([arg.min_length.key(), arg.max_length.key()]) {
            errors.add(key, format!("`{key}` is for text and lists; numbers take `min` and `max`"));
        }
    }
    if let Some(key) = arg.pattern.key().filter(|_| is_number || element == "bool") {
        errors.add(key, "`pattern` is for text");
    }
    let Some(default) = arg.default.value() else { return };
    let fits = match syn::parse2(default.to_token_stream()) {
        Ok(Lit::Str(_)) => !is_number && element != "bool",
        Ok(Lit::Bool(_)) => !is_number && element != "String",
        Ok(Lit::Int(_) | Lit::Float(_)) => element != "String" && element != "bool",
        _ => true,
    };
    if !fits {
        errors.add(default, format!("this default is not a `{element}`"));
    }
}

fn check_limits(arg: &ArgOptions, errors: &mut Errors) {
    check_order(&arg.min, &arg.max, errors);
    check_order(&arg.min_length, &arg.max_length, errors);
    check_order(&arg.min, &arg.default, errors);
    check_order(&arg.default, &arg.max, errors);
    if let Some(pattern) = arg.pattern.value()
        && let Err(error) = regex_lite::Regex::new(&pattern.value())
    {
        errors.add(pattern, format!("invalid pattern: {error}"));
    }
}

fn check_order(low: &Slot<Expr>, high: &Slot<Expr>, errors: &mut Errors) {
    if let Some((low_key, low)) = low.entry()
        && let Some((high_key, high)) = high.entry()
        && literal_number(low).zip(literal_number(high)).is_some_and(|(low, high)| low > high)
    {
        errors.add(high, format!("`{high_key}` cannot be below `{low_key}`"));
    }
}

fn literal_number(expr: &Expr) -> Option<f64> {
    expr.to_token_stream().to_string().replace([' ', '_'], "").parse().ok()
}

fn check_positionals(fields: &[Field], errors: &mut Errors) {
    let positionals: Vec<_> = fields.iter().filter(|field| field.arg.positional.is_set()).collect();
    for field in positionals.iter().filter(|field| field.is("bool")) {
        errors.add(&field.ident, "a `bool` is a switch, so it cannot be positional");
    }
    for [earlier, later] in positionals.array_windows() {
        if earlier.is("Vec") {
            errors.add(
                &later.ident,
                format!("no positional can follow the list `{}`", earlier.ident),
            );
        } else if earlier.is_optional() && !later.is_optional() {
            let message =
                format!("a required positional cannot follow the optional `{}`", earlier.ident);
            errors.add(&later.ident, message);
        }
    }
}

fn check_shorts(fields: &[Field], errors: &mut Errors) {
    let mut taken = vec!['h'];
    for literal in fields.iter().filter_map(|field| field.arg.short.value()) {
        let short = literal.value();
        if !short.is_ascii_alphabetic() {
            errors.add(literal, "a short flag is a letter");
        } else if taken.contains(&short) {
            errors.add(literal, format!("`-{short}` is taken"));
        }
        taken.push(short);
    }
}
