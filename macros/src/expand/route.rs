//! The runtime values of a route, its paging and its task.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, LitStr};

use super::{optional, optional_text, variant};
use crate::attr::Entries;
use crate::field::Field;

/// The calls that give a draft its route.
pub(super) fn action(options: &Entries, method: &Ident, path: &LitStr) -> TokenStream {
    let method = variant("Method", &method.to_string());
    let body = variant("BodyKind", options.string("body").as_deref().unwrap_or("json"));
    let data = options.string("data").unwrap_or_default();
    let paging = optional(options.nested("paginate").map(paging));
    let headers = options.texts("header").filter_map(|header| {
        let header = header.value();
        let (name, value) = header.split_once(": ")?;
        let name = name.to_ascii_lowercase();
        Some(quote!((#name.into(), #value.into())))
    });
    let kinds = [("paginate", "pages"), ("stream", "stream"), ("download", "file")];
    let returns = kinds.iter().find(|(key, _)| options.has(key)).map_or("json", |(_, kind)| kind);
    let returns = variant("Returns", returns);

    let mapping = options.tokens("output").map(|output| match item_type(output) {
        Some(item) => quote_spanned!(output.span()=> .list_output::<#item>()),
        None => quote_spanned!(output.span()=> .output::<#output>()),
    });
    quote! {
        .route(#returns, __sdk::Route {
            method: #method,
            path: #path.into(),
            headers: [#(#headers),*].into(),
            body: #body,
            data: #data.into(),
            paging: #paging,
            ..::std::default::Default::default()
        })
        #mapping
    }
}

/// `T`, if `output` is written `Vec<T>`.
fn item_type(output: &TokenStream) -> Option<syn::GenericArgument> {
    let segment: syn::PathSegment = syn::parse2(output.clone()).ok()?;
    let syn::PathArguments::AngleBracketed(generics) = segment.arguments else { return None };
    generics.args.into_iter().next().filter(|_| segment.ident == "Vec")
}

/// The type of a route's data. One that runs for each piped record returns a list.
pub(super) fn data(options: &Entries, fields: &[Field]) -> TokenStream {
    let is_piped = fields.iter().any(|field| field.arg.has("piped"));
    match options.tokens("output") {
        Some(output) if is_piped => quote!(::std::vec::Vec<#output>),
        Some(output) => output.clone(),
        None => quote!(::agent_cli_sdk::serde_json::Value),
    }
}

fn paging(options: &Entries) -> TokenStream {
    let style = if let Some(param) = options.text("cursor") {
        let next = options.text("next");
        quote!(Cursor { param: #param.into(), next: #next.into() })
    } else if let Some(next) = options.text("next_url") {
        quote!(NextUrl { next: #next.into() })
    } else if let Some(param) = options.text("page") {
        let first = options.tokens("first").cloned().unwrap_or_else(|| quote!(1));
        quote!(Page { param: #param.into(), first: #first })
    } else if let Some(param) = options.text("offset") {
        quote!(Offset { param: #param.into() })
    } else if let Some(param) = options.text("after") {
        let id = options.string("id").unwrap_or_else(|| "/id".to_owned());
        quote!(After { param: #param.into(), id: #id.into() })
    } else {
        quote!(Link)
    };
    let [has_more, total] = ["has_more", "total"].map(|key| optional_text(options.string(key)));
    quote!(__sdk::Paging { style: __sdk::PagingStyle::#style, has_more: #has_more, total: #total })
}

/// The calls that give a draft its task.
pub(super) fn task(options: &Entries) -> TokenStream {
    let [id, poll, status, result] =
        ["id", "poll", "status", "result"].map(|key| options.string(key).unwrap_or_default());
    let (done, failed) = (options.texts("done"), options.texts("failed"));
    let mapping =
        options.tokens("output").map(|it| quote_spanned!(it.span()=> .task_output::<#it>()));
    quote! {
        .task(__sdk::Task {
            id: #id.into(),
            poll: #poll.into(),
            status: #status.into(),
            done: ::std::vec![#(#done.into()),*],
            failed: ::std::vec![#(#failed.into()),*],
            result: #result.into(),
            ..::std::default::Default::default()
        })
        #mapping
    }
}
