//! Writes the `Command` impl: manifest data as struct literals, and the code that runs it.

mod arg;
mod route;

use heck::{ToKebabCase, ToUpperCamelCase};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Ident, Meta, parse_quote};

use crate::derives;
use crate::field::Field;
use crate::options::Options;

pub(crate) fn command(mut item: DeriveInput, options: &Options, fields: &[Field]) -> TokenStream {
    let args = tagged_args(&mut item, options, fields);
    let (ident, entries) = (&item.ident, &options.0);

    let effect = match (entries.string("effect"), options.route()) {
        (Some(effect), _) => variant("Effect", &effect),
        (None, Some((method, _))) => {
            let method = variant("Method", &method.to_string());
            quote!(#method.effect())
        }
        (None, None) => variant("Effect", "write"),
    };
    let idempotency = optional(entries.string("idempotency").map(|it| variant("Idempotency", &it)));
    let deprecated = optional_text(entries.string("deprecated"));
    let examples = entries.texts("example");
    let scopes = entries.string("scopes").unwrap_or_default();
    let scopes = scopes.split_whitespace();
    let [confirm, stdin_json, anonymous, local] =
        ["confirm", "input", "anonymous", "local"].map(|key| entries.has(key));

    let (action, data) = match options.route() {
        Some((method, path)) => {
            (route::action(entries, method, path), route::data(entries, fields))
        }
        None => (
            quote_spanned!(ident.span()=> .handler::<#ident>()),
            quote!(<<Self as ::agent_cli_sdk::Run>::Output as ::agent_cli_sdk::Output>::Data),
        ),
    };
    let task = entries.nested("task").map(route::task);
    let text = entries.tokens("text").map(|format| {
        // A call, so that `fn(&[T])` fits a `Vec<T>` and `fn(&str)` a `String`.
        quote_spanned!(format.span()=> .text(|data: &#data| (#format)(data)))
    });
    let definition = quote! {
        __sdk::Draft::new::<Self>(
            schemas,
            __sdk::Command {
                effect: #effect,
                confirm: #confirm,
                idempotency: #idempotency,
                stdin_json: #stdin_json,
                examples: ::std::vec![#(#examples.into()),*],
                deprecated: #deprecated,
                anonymous: #anonymous,
                scopes: ::std::vec![#(#scopes.into()),*],
                local: #local,
                ..::std::default::Default::default()
            },
            ::std::vec![#(#args),*],
        )
        #action #task #text .finish()
    };
    implement(item, options, &definition)
}

/// The item with enough of an impl that its uses raise no further errors.
pub(crate) fn placeholder(item: DeriveInput, options: &Options) -> TokenStream {
    implement(item, options, &quote!(::std::unreachable!()))
}

fn implement(mut item: DeriveInput, options: &Options, definition: &TokenStream) -> TokenStream {
    let ident = item.ident.clone();
    let name = options.0.string("name").unwrap_or_else(|| ident.to_string().to_kebab_case());
    let docs = item.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(pair.value.clone()),
        _ => None,
    });
    let docs: Vec<_> = docs.collect();

    derives::add(&mut item, &["Deserialize", "JsonSchema"]);
    let mut hand_written = None;
    if options.route().is_some() {
        item.attrs
            .push(parse_quote!(#[allow(dead_code, reason = "a route's fields are never read")]));
    }
    let (params, generics, bounds) = item.generics.split_for_impl();
    if options.route().is_none() {
        hand_written = Some(quote! {
            #[diagnostic::do_not_recommend]
            impl #params ::agent_cli_sdk::__private::HandWritten for #ident #generics #bounds {}
        });
    }
    quote! {
        #item
        #hand_written
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #params ::agent_cli_sdk::Command for #ident #generics #bounds {
            const NAME: &'static str = #name;
            const DOCS: &'static str = ::std::concat!(#(#docs, "\n"),*);

            #[allow(unused, clippy::needless_update)]
            fn define(
                schemas: &mut ::agent_cli_sdk::__private::Schemas,
            ) -> ::agent_cli_sdk::__private::Definition {
                use ::agent_cli_sdk::__private as __sdk;
                #definition
            }
        }
    }
}

/// Gives each field that has options a tag, which its options carry too. The tag travels with the
/// field's schema, so no rule of serde's for renaming has to be repeated here.
fn tagged_args(item: &mut DeriveInput, options: &Options, fields: &[Field]) -> Vec<TokenStream> {
    let Data::Struct(data) = &mut item.data else { return Vec::new() };
    let placeholders = options.placeholders();
    let mut args = Vec::new();
    for (declared, field) in data.fields.iter_mut().zip(fields) {
        let placeholder = placeholders.iter().find(|name| field.answers_to(name));
        if !field.is_flattened && (placeholder.is_some() || !field.arg.is_empty()) {
            let tag = format!("{}.{}", item.ident, field.ident);
            declared.attrs.push(parse_quote!(#[schemars(extend("x-arg" = #tag))]));
            args.push(arg::expand(field, &tag, placeholder));
        }
    }
    args
}

fn variant(of: &str, name: &str) -> TokenStream {
    let (of, name): (Ident, Ident) =
        (format_ident!("{of}"), format_ident!("{}", name.to_upper_camel_case()));
    quote!(__sdk::#of::#name)
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::std::option::Option::Some(#value)),
        None => quote!(::std::option::Option::None),
    }
}

fn optional_text(text: Option<String>) -> TokenStream {
    optional(text.map(|text| quote!(#text.into())))
}
