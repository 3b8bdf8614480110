//! `#[field(…)]` on the fields of a model.

use syn::{Data, DeriveInput, Field, Fields, parse_quote};

use crate::derives::entries_of;
use crate::errors::Errors;

/// Turns each `#[field(secret)]` into the format `password`, by which the SDK finds the secret.
pub(crate) fn expand(item: &mut DeriveInput, errors: &mut Errors) {
    for fields in lists_of_fields(item) {
        let is_tuple = matches!(fields, Fields::Unnamed(_)) && fields.len() > 1;
        for field in fields {
            if !take_secret(field, errors) {
                continue;
            }
            let is_flattened =
                entries_of(&field.attrs, "serde").iter().any(|it| it.path().is_ident("flatten"));
            if is_flattened {
                errors.add(&field.ty, "a flattened field cannot be secret; mark the fields in it");
            } else if is_tuple {
                errors.add(&field.ty, "a secret among several fields needs a name");
            } else {
                field.attrs.push(parse_quote!(#[schemars(extend("format" = "password"))]));
            }
        }
    }
}

/// For a command or a group, whose fields are arguments.
pub(crate) fn refuse(item: &mut DeriveInput, errors: &mut Errors) {
    for field in lists_of_fields(item).into_iter().flatten() {
        for attribute in field.attrs.extract_if(.., |it| it.path().is_ident("field")) {
            errors
                .add(attribute, "`#[field]` is for models; an argument takes `#[arg(sensitive)]`");
        }
    }
}

fn lists_of_fields(item: &mut DeriveInput) -> Vec<&mut Fields> {
    match &mut item.data {
        Data::Struct(data) => vec![&mut data.fields],
        Data::Enum(data) => data.variants.iter_mut().map(|variant| &mut variant.fields).collect(),
        Data::Union(_) => Vec::new(),
    }
}

/// Removes the field's `#[field]` attributes, and tells whether one says `secret`.
fn take_secret(field: &mut Field, errors: &mut Errors) -> bool {
    let mut is_secret = false;
    for attribute in field.attrs.extract_if(.., |it| it.path().is_ident("field")) {
        if attribute.parse_args::<syn::Ident>().is_ok_and(|option| option == "secret") {
            is_secret = true;
        } else {
            errors.add(attribute, "`#[field]` has one option: write `#[field(secret)]`");
        }
    }
    is_secret
}
