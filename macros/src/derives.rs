//! Adds serde's and schemars' derives through the SDK's re-exports.

use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Meta, Token, parse_quote};

/// Derives each of `traits` that the author has not.
pub(crate) fn add(item: &mut DeriveInput, traits: &[&str]) {
    let written = entries_of(&item.attrs, "derive");
    let is_written = |name: &str| {
        written.iter().any(|it| it.path().segments.last().is_some_and(|last| last.ident == name))
    };
    let missing = traits.iter().filter(|name| !is_written(name)).map(|name| {
        let library = if *name == "JsonSchema" { quote!(schemars) } else { quote!(serde) };
        let name = format_ident!("{name}");
        quote!(::agent_cli_sdk::#library::#name)
    });
    item.attrs.insert(0, parse_quote!(#[derive(#(#missing),*)]));

    for library in ["serde", "schemars"] {
        if !entries_of(&item.attrs, library).iter().any(|it| it.path().is_ident("crate")) {
            let path = format!("::agent_cli_sdk::{library}");
            let library = format_ident!("{library}");
            item.attrs.push(parse_quote!(#[#library(crate = #path)]));
        }
    }
}

/// The entries of every `#[name(…)]`. Malformed ones are left for their owner to report.
pub(crate) fn entries_of(attributes: &[Attribute], name: &str) -> Vec<Meta> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    lists.filter_map(|list| list.parse_args_with(parser).ok()).flatten().collect()
}
