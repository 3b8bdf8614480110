//! How a command's result is shown to people: `columns`, `text` and `render`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, LitStr};

use crate::options::{CommandOptions, Slot};

pub(super) fn columns(options: &CommandOptions) -> Vec<String> {
    let list = options.columns.value().map(LitStr::value);
    list.iter().flat_map(|list| list.split(',')).map(|path| path.trim().to_owned()).collect()
}

/// The calls that give a draft its formatters. `data` is the type of the command's data.
pub(super) fn calls(options: &CommandOptions, data: &TokenStream) -> TokenStream {
    let own = formatter(&options.text, &options.render, data).map(|it| quote!(.formatter(#it)));
    let of_task = options.task.value().and_then(|task| {
        let untyped = || quote!(::agent_cli_sdk::serde_json::Value);
        let result = task.output.value().map_or_else(untyped, ToTokens::to_token_stream);
        formatter(&task.text, &task.render, &result).map(|it| quote!(.task_formatter(#it)))
    });
    quote!(#own #of_task)
}

/// The function is called, not passed, so that `fn(&[T])` fits a `Vec<T>` and `fn(&str)` a `String`.
fn formatter(text: &Slot<Expr>, render: &Slot<Expr>, data: &TokenStream) -> Option<TokenStream> {
    let formatter = quote!(__sdk::Formatter);
    if let Some(text) = text.value() {
        return Some(quote_spanned!(text.span()=> #formatter::text(|data: &#data| (#text)(data))));
    }
    let render = render.value()?;
    Some(quote_spanned! {render.span()=>
        #formatter::render(|data: &#data, screen| (#render)(data, screen))
    })
}
