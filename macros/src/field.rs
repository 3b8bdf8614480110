//! The fields of a command or a group, and what their tokens reveal about their types.

use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Expr, GenericArgument, Ident, Lit, Meta, PathArguments, Type};

use crate::derives::entries_of;
use crate::errors::Errors;
use crate::options::{ArgOptions, Reader};

pub(crate) const NUMBERS: &[&str] =
    &["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize", "f32", "f64"];

pub(crate) struct Field {
    pub(crate) ident: Ident,
    pub(crate) arg: ArgOptions,
    /// Whether any option of `arg` is set, other than `flatten`.
    pub(crate) has_options: bool,
    /// Whether it stands for the fields of its type, which is a group or a model.
    pub(crate) is_flattened: bool,
    /// Whether serde leaves it out, so that it is no argument.
    pub(crate) is_skipped: bool,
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
    let serde_says = |name: &str| serde.iter().any(|option| option.path().is_ident(name));
    let option_count = reader.count();
    let arg: ArgOptions = reader.finish();
    let is_group = arg.flatten.is_set();
    if is_group && !serde_says("flatten") {
        field.attrs.push(syn::parse_quote!(#[serde(flatten)]));
    }
    Some(Field {
        ident: field.ident.clone()?,
        has_options: option_count > usize::from(is_group),
        arg,
        is_flattened: is_group || serde_says("flatten"),
        is_skipped: serde_says("skip") || serde_says("skip_deserializing"),
        rename,
        ty: field.ty.clone(),
    })
}

/// What is left of a name in any letter case.
pub(crate) fn letters(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

impl Field {
    pub(crate) fn is_group(&self) -> bool {
        self.arg.flatten.is_set()
    }

    /// Its name in Rust.
    pub(crate) fn rust_name(&self) -> String {
        self.ident.unraw().to_string()
    }

    /// Its name as an argument, but for the letter case that serde gives it.
    pub(crate) fn name(&self) -> String {
        self.rename.clone().unwrap_or_else(|| self.rust_name())
    }

    /// Whether `{placeholder}` names this field, in whatever letter case serde gives it.
    pub(crate) fn fills(&self, placeholder: &str) -> bool {
        let is_named = letters(&self.rust_name()) == letters(placeholder)
            || self.rename.as_deref() == Some(placeholder);
        is_named && !self.is_flattened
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
