//! Writes the `Command` impl: the manifest data, and the code that runs it.

mod arg;
mod group;
mod route;
mod text;
mod value;

use heck::ToKebabCase;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Ident, LitStr, Meta, parse_quote};

pub(crate) use self::group::group;
use self::value::{Builder, strings};
use crate::field::Field;
use crate::options::{CommandOptions, Endpoint};
use crate::{derives, field_types};

pub(crate) fn command(
    mut item: DeriveInput,
    options: &CommandOptions,
    fields: &[Field],
) -> TokenStream {
    let placeholders = options.endpoint.value().map(Endpoint::placeholders).unwrap_or_default();
    let declared = group::declared(&mut item, fields, &placeholders);
    let ident = &item.ident;
    let command = manifest_entry(options);
    let action = match options.endpoint.value() {
        Some(endpoint) => route::action(options, endpoint),
        None => quote_spanned!(ident.span()=> .handler::<#ident>()),
    };
    let task = options.task.value().map(route::task);
    let text = text::calls(options, &data_type(ident, options, fields));
    let definition = quote! {
        __sdk::Draft::new::<Self>(schemas, #command, #declared)
            #action #task #text .finish()
    };
    let group_checks = group::check_command(ident, options, fields);
    let implemented = implement(item, options, fields, &definition);
    quote!(#implemented #group_checks)
}

/// The item with enough of an impl that its uses raise no further errors.
pub(crate) fn stub(item: DeriveInput, options: &CommandOptions, fields: &[Field]) -> TokenStream {
    implement(item, options, fields, &quote!(::std::unreachable!()))
}

/// The manifest's `Command`. The SDK adds its name, its documentation and its parameters.
fn manifest_entry(options: &CommandOptions) -> Builder {
    let mut command = Builder::new(quote!(__sdk::Command::new("")));
    if let Some(effect) = options.effect.variant() {
        command.set(quote!(effect), effect);
    } else if let Some(Endpoint { method, .. }) = options.endpoint.value() {
        command.set(quote!(effect), quote!(#method.effect()));
    }
    let scopes = options.scopes.value().map(LitStr::value).unwrap_or_default();
    command.set(quote!(confirm), options.confirm.is_set());
    command.set_some(quote!(idempotency), options.idempotency.variant());
    command.set(quote!(stdin_json), options.input.is_set());
    command.set(quote!(columns), strings(text::columns(options).iter()));
    command.set_some(quote!(secrets), options.secrets.variant());
    if let Some(list) = options.secret_fields.value() {
        command.set(quote!(secret_fields), strings(list.value().split(',').map(str::trim)));
    }
    command.set(quote!(examples), strings(options.examples.values()));
    command.set_some(quote!(deprecated), options.deprecated.value().map(value::string));
    command.set(quote!(anonymous), options.anonymous.is_set());
    let secrets = |names: &LitStr| strings(names.value().split_whitespace());
    let credentials = options.credentials.values().map(secrets);
    command.set(quote!(credentials), quote!(::std::vec![#(#credentials),*]));
    command.set(quote!(scopes), strings(scopes.split_whitespace()));
    command.set(quote!(local), options.local.is_set());
    command
}

/// The type of the command's data. A route that runs for each piped record returns a list.
fn data_type(item: &Ident, options: &CommandOptions, fields: &[Field]) -> TokenStream {
    if !options.endpoint.is_set() {
        return quote!(<<Self as ::agent_cli_sdk::Run>::Output as ::agent_cli_sdk::Output>::Data);
    }
    let is_piped = fields.iter().any(|field| field.arg.piped.is_set());
    match options.output.value() {
        Some(output) if is_piped => quote!(::std::vec::Vec<#output>),
        Some(output) => group::route_data(item, fields, output),
        None => quote!(::agent_cli_sdk::serde_json::Value),
    }
}

fn implement(
    mut item: DeriveInput,
    options: &CommandOptions,
    fields: &[Field],
    definition: &TokenStream,
) -> TokenStream {
    let ident = item.ident.clone();
    let name =
        options.name.value().map_or_else(|| ident.to_string().to_kebab_case(), LitStr::value);
    let docs = item.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(pair.value.clone()),
        _ => None,
    });
    let docs: Vec<_> = docs.collect();
    let aliases = options.aliases.values();
    let is_hidden = options.hidden.is_set();
    let surfaces = options.surfaces.values().flat_map(|surfaces| surfaces.chosen.values());

    let type_checks = field_types::check(&mut item, fields);
    derives::add(&mut item, &["Deserialize", "JsonSchema"]);
    if options.endpoint.is_set() {
        item.attrs
            .push(parse_quote!(#[allow(dead_code, reason = "a route's fields are never read")]));
    }
    let (params, generics, bounds) = item.generics.split_for_impl();
    let mut hand_written = None;
    if !options.endpoint.is_set() {
        hand_written = Some(quote! {
            #[diagnostic::do_not_recommend]
            impl #params ::agent_cli_sdk::__private::HandWritten for #ident #generics #bounds {}
        });
    }
    quote! {
        #item
        #type_checks
        #hand_written
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #params ::agent_cli_sdk::Command for #ident #generics #bounds {
            const NAME: &'static str = #name;
            const DOCS: &'static str = ::std::concat!(#(#docs, "\n"),*);
            const ALIASES: &'static [&'static str] = &[#(#aliases),*];
            const HIDDEN: bool = #is_hidden;
            const SURFACES: &'static [::agent_cli_sdk::manifest::Surface] = {
                #[allow(unused)]
                use ::agent_cli_sdk::__private as __sdk;
                &[#(#surfaces),*]
            };

            #[allow(unused)]
            fn define(
                schemas: &mut ::agent_cli_sdk::__private::Schemas,
            ) -> ::agent_cli_sdk::__private::Definition {
                use ::agent_cli_sdk::__private as __sdk;
                #definition
            }
        }
    }
}
