//! Writes an `#[args]` group, and what a struct needs for the groups among its fields.
//!
//! A macro sees only one struct. So each group lists what its fields claim, such as a name or a
//! short flag, in a constant, and the compiler compares those when it builds a struct that has it.

use heck::ToKebabCase;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Data, DeriveInput, Ident, parse_quote};

use super::arg;
use crate::field::{Field, letters};
use crate::options::{BodyKind, CommandOptions, Location};
use crate::{derives, field_types};

const WHOLE_BODY: &str = "whole body";
const PIPED: &str = "piped";
/// Claimed by a field that has keys of its own, which may fill any placeholder.
const HIDDEN_KEYS: &str = "hidden keys";

/// Unless it `is_valid`, it has just enough of an impl that its uses raise no further errors.
pub(crate) fn group(mut item: DeriveInput, fields: &[Field], is_valid: bool) -> TokenStream {
    let ident = item.ident.clone();
    let type_checks = field_types::check(&mut item, fields);
    let mut declared = quote!(::std::unreachable!());
    let mut claims = quote!(__sdk::Claims { own: &[(#HIDDEN_KEYS, None)], groups: &[] });
    let mut clash_check = None;
    if is_valid {
        declared = self::declared(&mut item, fields, &[]);
        claims = self::claims(&ident, fields);
        clash_check = check_claims(&ident, fields, &TokenStream::new());
    }
    derives::add(&mut item, &["Deserialize", "JsonSchema"]);
    item.attrs.push(parse_quote!(#[allow(dead_code, reason = "a route's fields are never read")]));
    let (params, generics, bounds) = item.generics.split_for_impl();
    quote! {
        #item
        #type_checks
        #clash_check
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #params ::agent_cli_sdk::__private::ArgGroup for #ident #generics #bounds {
            const CLAIMS: ::agent_cli_sdk::__private::Claims = {
                use ::agent_cli_sdk::__private as __sdk;
                #claims
            };

            #[allow(unused)]
            fn declared() -> ::agent_cli_sdk::__private::Declared {
                use ::agent_cli_sdk::__private as __sdk;
                #declared
            }
        }
    }
}

/// The options of the fields, and of those in their groups.
///
/// Each field that has options gets a tag, which its options carry too. The tag travels with the
/// field's schema, so no rule of serde's for renaming has to be repeated here. A renamed field
/// gets one as well, so that a placeholder or a rule can name it as Rust does.
pub(super) fn declared(
    item: &mut DeriveInput,
    fields: &[Field],
    placeholders: &[String],
) -> TokenStream {
    let mut args = Vec::new();
    if let Data::Struct(data) = &mut item.data {
        for (written, field) in data.fields.iter_mut().zip(fields) {
            let placeholder = placeholders.iter().find(|name| field.fills(name));
            let is_renamed = field.name() != field.rust_name();
            let needs_tag = is_renamed || placeholder.is_some() || field.has_options;
            if needs_tag && !field.is_flattened {
                let tag = format!("{}.{}", item.ident, field.name());
                written.attrs.push(parse_quote!(#[schemars(extend("x-arg" = #tag))]));
                args.push(arg::expand(field, &tag, placeholder));
            }
        }
    }
    let groups = group_types(&item.ident, fields);
    quote!(__sdk::Declared::new(::std::vec![#(#args),*]) #(.group::<#groups>())*)
}

/// What a command's route needs from its groups, and that none of them clash.
pub(super) fn check_command(
    item: &Ident,
    options: &CommandOptions,
    fields: &[Field],
) -> Option<TokenStream> {
    let mut needs = TokenStream::new();
    if let Some(endpoint) = options.endpoint.value() {
        for name in endpoint.placeholders() {
            let claim = fills(&name);
            let message = format!("no field fills `{{{name}}}`");
            let fail = quote_spanned!(endpoint.path.span()=> ::std::panic!("{}", #message));
            needs.extend(quote!(if !claims.has(#claim) && !claims.has(#HIDDEN_KEYS) { #fail }));
        }
    }
    if let Some(raw) = options.body.value().filter(|body| body.variant == BodyKind::Raw) {
        let message = "a raw body needs a field with `#[arg(whole_body)]`";
        let fail = quote_spanned!(raw.literal.span()=> ::std::panic!(#message));
        needs.extend(quote!(if !claims.has(#WHOLE_BODY) { #fail }));
    }
    check_claims(item, fields, &needs)
}

/// The type of a route's data: its `output`, or a list of those if a group has a piped field.
pub(super) fn route_data(item: &Ident, fields: &[Field], output: &syn::Type) -> TokenStream {
    let groups = group_types(item, fields);
    if groups.is_empty() {
        return quote!(#output);
    }
    let is_piped = groups.iter().map(|it| quote!(<#it as __sdk::ArgGroup>::CLAIMS.has(#PIPED)));
    quote!(__sdk::ListIf<#output, { #(#is_piped)||* }>)
}

/// A constant that fails to build on a clash, or when one of `needs` does.
fn check_claims(item: &Ident, fields: &[Field], needs: &TokenStream) -> Option<TokenStream> {
    if !fields.iter().any(Field::is_group) {
        return None;
    }
    let claims = claims(item, fields);
    let message = quote!(message);
    let fail = quote_spanned!(item.span()=> ::std::panic!("{}", #message));
    Some(quote! {
        const _: () = {
            use ::agent_cli_sdk::__private as __sdk;
            let claims = #claims;
            if let ::std::option::Option::Some(#message) = claims.clash() { #fail }
            #needs
        };
    })
}

fn claims(item: &Ident, fields: &[Field]) -> TokenStream {
    let arguments = fields.iter().filter(|field| !field.is_group() && !field.is_skipped);
    let own = arguments.flat_map(claims_of).map(|(claim, clash)| {
        let clash = super::value::optional(clash);
        quote!((#claim, #clash))
    });
    let groups = group_types(item, fields);
    quote! {
        __sdk::Claims { own: &[#(#own),*], groups: &[#(<#groups as __sdk::ArgGroup>::CLAIMS),*] }
    }
}

/// Each claim of `field`, with the error for a second one if there can be only one.
fn claims_of(field: &Field) -> Vec<(String, Option<String>)> {
    let arg = &field.arg;
    let mut claims = Vec::new();
    if field.is_flattened || arg.piped.is_set() {
        claims.push((HIDDEN_KEYS.to_owned(), None));
    }
    if field.is_flattened {
        return claims;
    }
    claims.extend([field.rust_name(), field.name()].map(|name| (fills(&name), None)));
    let mut only_one = |claim: String, clash: String| claims.push((claim, Some(clash)));
    let aliases = arg.aliases.values().map(syn::LitStr::value);
    for flag in aliases.chain([field.name().to_kebab_case()]) {
        only_one(format!("--{flag}"), format!("two arguments are called `{flag}`; rename one"));
    }
    if let Some(short) = arg.short.value().map(syn::LitChar::value) {
        only_one(format!("-{short}"), format!("two arguments have the short flag `-{short}`"));
    }
    if arg.piped.is_set() {
        only_one(PIPED.into(), "only one field can be `piped`, as there is one stdin".into());
    }
    if arg.location() == Some(Location::WholeBody) {
        only_one(WHOLE_BODY.into(), "only one field can be the `whole_body`".into());
    }
    claims
}

fn fills(placeholder: &str) -> String {
    format!("fills {}", letters(placeholder))
}

fn group_types(item: &Ident, fields: &[Field]) -> Vec<Ident> {
    let groups = fields.iter().enumerate().filter(|(_, field)| field.is_group());
    groups.map(|(index, _)| field_types::alias(item, index)).collect()
}
