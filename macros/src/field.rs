//! A command's fields, and what their tokens reveal about their types.

use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Expr, GenericArgument, Ident, Lit, Meta, PathArguments, Type};

use crate::derives::entries_of;
use crate::errors::Errors;
use crate::options::{ArgOptions, Reader};

pub(crate) struct Field {
    pub(crate) ident: Ident,
    pub(crate) arg: ArgOptions,
    /// Whether any option of `arg` is set.
    pub(crate) has_options: bool,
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
    let mut reader = Reader::default();
    for attribute in field.attrs.extract_if(.., |it| it.path().is_ident("arg")) {
        let list = attribute.meta.require_list();
        errors.keep(list.and_then(|list| reader.read(list.tokens.clone())));
    }
    let serde = entries_of(&field.attrs, "serde");
    let rename = serde.iter().find_map(|option| match option {
        Meta::NameValue(pair) if pair.path.is_ident("rename") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(name), .. }) => Some(name.value()),
            _ => None,
        },
        _ => None,
    });
    Some(Field {
        ident: field.ident.clone()?,
        has_options: !reader.is_empty(),
        arg: reader.finish(),
        is_flattened: serde.iter().any(|option| option.path().is_ident("flatten")),
        rename,
        ty: field.ty.clone(),
    })
}

impl Field {
    /// Whether `{placeholder}` names this field, in whatever letter case serde gives it.
    pub(crate) fn fills(&self, placeholder: &str) -> bool {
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
        self.is("Option") || self.is("Vec") || self.arg.default.is_set()
    }
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    if let Type::Path(path) = ty { path.path.segments.last() } else { None }
}
