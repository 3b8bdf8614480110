//! Mistakes in `#[arg(…)]`.

use quote::ToTokens;
use syn::{Expr, Lit};

use super::{at_most_one, check_kebab_case};
use crate::errors::Errors;
use crate::field::Field;
use crate::options::{ArgOptions, Slot, in_written_order};

const NUMBERS: &[&str] =
    &["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize", "f32", "f64"];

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
    }
    check_positionals(fields, errors);
    check_shorts(fields, errors);
    for key in fields.iter().filter_map(|field| field.arg.piped.key()).skip(1) {
        errors.add(key, "only one field can be `piped`, as there is one stdin");
    }
}

fn check_type(field: &Field, errors: &mut Errors) {
    let arg = &field.arg;
    if field.is_flattened && field.has_options {
        errors.add(&field.ident, "a flattened field takes no `#[arg]`");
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
