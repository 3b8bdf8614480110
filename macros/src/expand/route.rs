//! The runtime values of a route, its paging and its task.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{LitStr, Type};

use super::value::{Builder, json, string, strings};
use crate::options::{
    CommandOptions, Endpoint, ErrorOptions, PagingOptions, PagingStyle, TaskOptions,
};

/// The calls that give a draft its route.
pub(super) fn action(options: &CommandOptions, endpoint: &Endpoint) -> TokenStream {
    let Endpoint { method, path } = endpoint;
    let mut route = Builder::new(quote!(__sdk::Route::new(#method, #path)));
    let headers = options.headers.values().filter_map(header);
    route.set(quote!(headers), quote!([#(#headers),*].into()));
    if let Some(body) = options.body.variant() {
        route.set(quote!(body), body);
    }
    if let Some(data) = options.data.value() {
        route.set(quote!(data), string(data));
    }
    if let Some(meta) = options.meta.value() {
        let keys = meta.iter().map(|(key, _)| string(key.unraw().to_string()));
        let pointers = meta.iter().map(|(_, pointer)| string(pointer));
        route.set(quote!(meta), quote!([#((#keys, #pointers)),*].into()));
    }
    route.set_some(quote!(paging), options.paginate.value().and_then(paging));
    route.set_some(quote!(stream_when), options.stream_when.value().map(string));
    route.set(quote!(also_accepts), strings(options.also_accepts.values()));
    let success = options.success.values();
    route.set(quote!(success), quote!(::std::vec![#(#success),*]));
    let error_rules = options.errors.values().map(error_rule);
    route.set(quote!(error_rules), quote!(::std::vec![#(#error_rules),*]));

    let returns = if options.paginate.is_set() {
        quote!(Pages)
    } else if options.stream.is_set() {
        quote!(Stream)
    } else if options.download.is_set() {
        quote!(File)
    } else {
        quote!(Json)
    };
    let output = options.output.value().map(|output| match item_type(output) {
        Some(item) => quote_spanned!(output.span()=> .list_output::<#item>()),
        None => quote_spanned!(output.span()=> .output::<#output>()),
    });
    quote!(.route(__sdk::Returns::#returns, #route) #output)
}

/// `"Name: value"` as a pair of strings.
fn header(line: &LitStr) -> Option<TokenStream> {
    let line = line.value();
    let (name, value) = line.split_once(": ")?;
    let name = name.to_ascii_lowercase();
    Some(quote!((#name.into(), #value.into())))
}

/// `T`, if `output` is written `Vec<T>`.
fn item_type(output: &Type) -> Option<syn::GenericArgument> {
    let segment: syn::PathSegment = syn::parse2(output.to_token_stream()).ok()?;
    let syn::PathArguments::AngleBracketed(generics) = segment.arguments else { return None };
    generics.args.into_iter().next().filter(|_| segment.ident == "Vec")
}

fn paging(options: &PagingOptions) -> Option<Builder> {
    let style = match options.style.value()? {
        PagingStyle::Cursor(param) => {
            if let Some(header) = options.next_header.value() {
                quote!(HeaderCursor { param: #param.into(), header: #header.into() })
            } else {
                let next = options.next.value()?;
                quote!(Cursor { param: #param.into(), next: #next.into() })
            }
        }
        PagingStyle::Link => quote!(Link),
        PagingStyle::NextUrl(next) => quote!(NextUrl { next: #next.into() }),
        PagingStyle::Page(param) => {
            let first = options.first.value().map_or_else(|| quote!(1), ToTokens::to_token_stream);
            quote!(Page { param: #param.into(), first: #first })
        }
        PagingStyle::Offset(param) => {
            let first = options.first.value().map_or_else(|| quote!(0), ToTokens::to_token_stream);
            quote!(Offset { param: #param.into(), first: #first })
        }
        PagingStyle::After(param) => {
            let id = options.id.value().map_or_else(|| string("/id"), string);
            quote!(After { param: #param.into(), id: #id })
        }
    };
    let mut paging = Builder::new(quote!(__sdk::Paging::from(__sdk::PagingStyle::#style)));
    paging.set_some(quote!(has_more), options.has_more.value().map(string));
    paging.set_some(quote!(total), options.total.value().map(string));
    paging.set_some(quote!(page_count), options.page_count.value().map(string));
    if options.total_is_hint.is_set() {
        paging.set(quote!(total_is_hint), quote!(true));
    }
    if options.then_get.is_set() {
        paging.set(quote!(then_get), quote!(true));
    }
    if options.beside.is_set() {
        paging.set(quote!(beside), strings(options.beside.values()));
    }
    Some(paging)
}

fn error_rule(options: &ErrorOptions) -> Builder {
    let at = options.at.value();
    let mut rule = Builder::new(quote!(__sdk::ErrorRule::at(#at)));
    rule.set_some(quote!(is), options.is.value().map(json));
    rule.set_some(quote!(is_not), options.is_not.value().map(json));
    rule.set_some(quote!(message), options.message.value().map(string));
    rule.set_some(quote!(category), options.category.variant());
    rule.set_some(quote!(subtype), options.subtype.value().map(string));
    rule
}

/// The calls that give a draft its task.
pub(super) fn task(options: &TaskOptions) -> TokenStream {
    let rule = match options.from.value() {
        Some(rule) => quote_spanned!(rule.span()=> ::core::convert::Into::into(#rule())),
        None => quote!(::core::convert::Into::into(__sdk::Task::default())),
    };
    let mut task = Builder::new(quote!(__shared));
    let texts = [
        (quote!(id), &options.id),
        (quote!(poll), &options.poll),
        (quote!(status), &options.status),
        (quote!(result), &options.result),
        (quote!(error), &options.error),
    ];
    for (field, slot) in texts {
        if let Some(text) = slot.value() {
            task.set(field, string(text));
        }
    }
    for (field, statuses) in [(quote!(done), &options.done), (quote!(failed), &options.failed)] {
        if statuses.is_set() {
            task.set(field, strings(statuses.values()));
        }
    }
    if options.location.is_set() {
        task.set(quote!(location), true);
    }
    if let Some(value) = options.people_wait.value() {
        task.set(quote!(people_wait), value.as_ref().is_none_or(|it| it.value));
    }
    let output = options.output.value().map(|it| quote_spanned!(it.span()=> .task_output::<#it>()));
    quote!(.task(#rule, |__shared| #task) #output)
}
