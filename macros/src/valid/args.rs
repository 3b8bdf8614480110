//! Mistakes in `#[arg(…)]`.

use proc_macro2::TokenStream;
use syn::{Lit, LitChar};

use super::{at_most_one, word};
use crate::attr::Errors;
use crate::field::{Field, LOCATIONS};

const NUMBERS: &[&str] =
    &["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize", "f32", "f64"];

pub(super) fn check(fields: &[Field], errors: &mut Errors) {
    for field in fields {
        at_most_one(&field.arg, LOCATIONS, errors);
        at_most_one(&field.arg, &["positional", "piped", "short"], errors);
        field.arg.texts("alias").for_each(|alias| word(alias, errors));
        types(field, errors);
        limits(field, errors);
    }
    positionals(fields, errors);
    shorts(fields, errors);
    for key in fields.iter().filter_map(|field| field.arg.key("piped")).skip(1) {
        errors.add(key, "only one field can be `piped`, as there is one stdin");
    }
}

fn types(field: &Field, errors: &mut Errors) {
    let arg = &field.arg;
    if field.is_flattened && !arg.is_empty() {
        errors.add(&field.ident, "a flattened field takes no `#[arg]`");
    }
    if let Some(key) = arg.key("piped").filter(|_| !field.is("Vec")) {
        errors.add(key, "a `piped` field is a `Vec` of records");
    }
    let element = field.element_type().unwrap_or_default();
    let is_number = NUMBERS.contains(&element.as_str());
    if element == "String" || element == "bool" {
        for key in arg.keys_among(&["min", "max"]) {
            errors.add(key, format!("`{key}` is for numbers; text and lists take `{key}_length`"));
        }
    }
    if NUMBERS.iter().any(|number| field.is(number)) {
        for key in arg.keys_among(&["min_length", "max_length"]) {
            errors.add(key, format!("`{key}` is for text and lists; numbers take `min` and `max`"));
        }
    }
    if let Some(key) = arg.key("pattern").filter(|_| is_number || element == "bool") {
        errors.add(key, "`pattern` is for text");
    }
    let Some(default) = arg.tokens("default") else { return };
    let fits = match syn::parse2(default.clone()) {
        Ok(Lit::Str(_)) => !is_number && element != "bool",
        Ok(Lit::Bool(_)) => !is_number && element != "String",
        Ok(Lit::Int(_) | Lit::Float(_)) => element != "String" && element != "bool",
        _ => true,
    };
    if !fits {
        errors.add(default, format!("this default is not a `{element}`"));
    }
}

fn limits(field: &Field, errors: &mut Errors) {
    let literal = |key| {
        let tokens = field.arg.tokens(key)?;
        Some((tokens, number(tokens)?))
    };
    let ordered =
        [("min", "max"), ("min_length", "max_length"), ("min", "default"), ("default", "max")];
    for (low_key, high_key) in ordered {
        if let (Some((_, low)), Some((tokens, high))) = (literal(low_key), literal(high_key))
            && low > high
        {
            errors.add(tokens, format!("`{high_key}` cannot be below `{low_key}`"));
        }
    }
    if let Some(pattern) = field.arg.text("pattern")
        && let Err(error) = regex_lite::Regex::new(&pattern.value())
    {
        errors.add(pattern, format!("invalid pattern: {error}"));
    }
}

fn number(tokens: &TokenStream) -> Option<f64> {
    tokens.to_string().replace([' ', '_'], "").parse().ok()
}

fn positionals(fields: &[Field], errors: &mut Errors) {
    let positionals: Vec<_> = fields.iter().filter(|field| field.arg.has("positional")).collect();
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

fn shorts(fields: &[Field], errors: &mut Errors) {
    let mut taken = vec!['h'];
    for tokens in fields.iter().filter_map(|field| field.arg.tokens("short")) {
        let Ok(short) = syn::parse2::<LitChar>(tokens.clone()).map(|it| it.value()) else {
            continue;
        };
        if !short.is_ascii_alphabetic() {
            errors.add(tokens, "a short flag is a letter");
        } else if taken.contains(&short) {
            errors.add(tokens, format!("`-{short}` is taken"));
        }
        taken.push(short);
    }
}
