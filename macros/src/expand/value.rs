//! Writes expressions that build the manifest's types.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use crate::options::{
    BodyKind, Category, Effect, Idempotency, Location, Method, Secrets, Style, Surface,
};

/// A block that calls a constructor and then assigns fields. The manifest's structs may gain
/// fields, so an author's crate cannot write them as literals.
pub(super) struct Builder {
    constructor: TokenStream,
    assignments: Vec<TokenStream>,
}

impl Builder {
    pub(super) fn new(constructor: TokenStream) -> Self {
        Self { constructor, assignments: Vec::new() }
    }

    pub(super) fn set(&mut self, field: TokenStream, value: impl ToTokens) {
        self.assignments.push(quote!(__value.#field = #value;));
    }

    /// Sets a field that is an `Option`, if there is a value.
    pub(super) fn set_some(&mut self, field: TokenStream, value: Option<impl ToTokens>) {
        if value.is_some() {
            self.set(field, optional(value));
        }
    }
}

impl ToTokens for Builder {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { constructor, assignments } = self;
        tokens.extend(quote!({
            let mut __value = #constructor;
            #(#assignments)*
            __value
        }));
    }
}

pub(super) fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::std::option::Option::Some(#value)),
        None => quote!(::std::option::Option::None),
    }
}

/// A `String`.
pub(super) fn string(text: impl ToTokens) -> TokenStream {
    quote!(#text.into())
}

/// A `Vec<String>`.
pub(super) fn strings(texts: impl Iterator<Item = impl ToTokens>) -> TokenStream {
    let texts = texts.map(string);
    quote!(::std::vec![#(#texts),*])
}

/// A `serde_json::Value`.
pub(super) fn json(value: impl ToTokens) -> TokenStream {
    quote!(__sdk::to_json(#value))
}

/// Each of these enums is written as the manifest's enum and variant of the same name.
macro_rules! mirror_manifest_enums {
    ($($name:ident),*) => {$(
        impl ToTokens for $name {
            fn to_tokens(&self, tokens: &mut TokenStream) {
                let variant = format_ident!("{}", format!("{self:?}"));
                tokens.extend(quote!(__sdk::$name::#variant));
            }
        }
    )*};
}

mirror_manifest_enums!(
    BodyKind,
    Category,
    Effect,
    Idempotency,
    Location,
    Method,
    Secrets,
    Style,
    Surface
);
