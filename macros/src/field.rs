//! A command's fields, and the options of `#[arg(…)]`.

use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Expr, GenericArgument, Ident, Lit, Meta, PathArguments, Type};

use crate::attr::{Entries, Errors, Shape, Table};
use crate::derives::entries_of;

pub(crate) const LOCATIONS: &[&str] = &["query", "header", "body", "whole_body"];

const ARG: Table = &[
    ("positional", Shape::Switch),
    ("short", Shape::Char),
    ("alias", Shape::Repeated(&Shape::Text)),
    ("default", Shape::Expr),
    ("min", Shape::Expr),
    ("max", Shape::Expr),
    ("min_length", Shape::Expr),
    ("max_length", Shape::Expr),
    ("pattern", Shape::Text),
    ("example", Shape::Repeated(&Shape::Expr)),
    ("deprecated", Shape::Text),
    ("sensitive", Shape::Switch),
    ("piped", Shape::Switch),
    ("query", Shape::OptionalText),
    ("header", Shape::OptionalText),
    ("body", Shape::OptionalText),
    ("whole_body", Shape::Switch),
    ("slashes", Shape::Switch),
    ("style", Shape::Choice(&["form", "spaceDelimited", "pipeDelimited", "deepObject", "json"])),
    ("explode", Shape::Bool),
];

pub(crate) struct Field {
    pub(crate) ident: Ident,
    pub(crate) arg: Entries,
    pub(crate) is_flattened: bool,
    rename: Option<String>,
    ty: Type,
}

/// Parses the fields, and removes `#[arg]`, which the compiler does not know.
pub(crate) fn take_all(item: &mut DeriveInput, errors: &mut Errors) -> Vec<Field> {
    let Data::Struct(data) = &mut item.data else { return Vec::new() };
    data.fields.iter_mut().filter_map(|field| take(field, errors)).collect()
}

fn take(field: &mut syn::Field, errors: &mut Errors) -> Option<Field> {
    let mut arg = Entries::default();
    for attribute in field.attrs.extract_if(.., |it| it.path().is_ident("arg")) {
        let list = attribute.meta.require_list();
        errors.keep(list.and_then(|list| arg.read(list.tokens.clone(), ARG)));
    }
    let serde = entries_of(&field.attrs, "serde");
    let rename = serde.iter().find_map(|option| match option {
        Meta::NameValue(pair) if pair.path.is_ident("rename") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(name), .. }) => Some(name.value()),
            _ => None,
        },
        _ => None,
    });
    let is_flattened = serde.iter().any(|option| option.path().is_ident("flatten"));
    Some(Field { ident: field.ident.clone()?, arg, is_flattened, rename, ty: field.ty.clone() })
}

impl Field {
    /// Whether `{placeholder}` names this field, in whatever letter case serde gives it.
    pub(crate) fn answers_to(&self, placeholder: &str) -> bool {
        let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        letters(&self.ident.unraw().to_string()) == letters(placeholder)
            || self.rename.as_deref() == Some(placeholder)
    }

    /// Whether the type is spelled `name` or `name<…>`. An alias hides it; `Cli::check` sees
    /// through those.
    pub(crate) fn is(&self, name: &str) -> bool {
        last_segment(&self.ty).is_some_and(|segment| segment.ident == name)
    }

    /// The name of the type inside any `Option` and `Vec`.
    pub(crate) fn element_type(&self) -> Option<String> {
        let mut segment = last_segment(&self.ty)?;
        while segment.ident == "Option" || segment.ident == "Vec" {
            let PathArguments::AngleBracketed(generics) = &segment.arguments else { return None };
            let GenericArgument::Type(inner) = generics.args.first()? else { return None };
            segment = last_segment(inner)?;
        }
        Some(segment.ident.to_string())
    }

    pub(crate) fn is_optional(&self) -> bool {
        self.is("Option") || self.is("Vec") || self.arg.has("default")
    }
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    if let Type::Path(path) = ty { path.path.segments.last() } else { None }
}
