//! The `#[command]` and `#[model]` attributes. Use them through `agent-cli-sdk`, which documents
//! them.
//!
//! A command passes through three stages: `options` and `field` parse it, `valid` looks for
//! mistakes, and `expand` writes the code. Every mistake is reported, and the item is emitted even
//! so, so that one mistake is one error.

mod attr;
mod derives;
mod embed;
mod expand;
mod field;
mod options;
mod valid;

use proc_macro::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput};

use crate::attr::Errors;
use crate::options::Options;

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn command(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = match parse_type(item, "`#[command]` goes on a struct") {
        Ok(item) => item,
        Err(refusal) => return refusal,
    };
    let mut errors = Errors::default();
    let options = Options::parse(args.into(), &mut errors);
    let fields = field::take_all(&mut item, &mut errors);
    // What failed to parse is missing, and would only cause further errors.
    if errors.is_empty() {
        valid::check(&item, &options, &fields, &mut errors);
    }
    if errors.is_empty() {
        return expand::command(item, &options, &fields).into();
    }
    let (placeholder, errors) = (expand::placeholder(item, &options), errors.into_tokens());
    quote!(#placeholder #errors).into()
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn model(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = match parse_type(item, "`#[model]` goes on a struct or an enum") {
        Ok(item) => item,
        Err(refusal) => return refusal,
    };
    let mut errors = Errors::default();
    if !args.is_empty() {
        errors.add(proc_macro2::TokenStream::from(args), "`#[model]` takes no options");
    }
    if let Data::Struct(data) = &mut item.data {
        for field in &mut data.fields {
            for attribute in field.attrs.extract_if(.., |it| it.path().is_ident("arg")) {
                errors.add(attribute, "`#[arg]` is for commands; a model takes `#[schemars(…)]`");
            }
        }
    }
    derives::add(&mut item, &["Serialize", "Deserialize", "JsonSchema"]);
    let errors = errors.into_tokens();
    quote!(#item #errors).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn embed(folders: TokenStream) -> TokenStream {
    embed::expand(folders.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The error is the item as it was, with `complaint`.
fn parse_type(item: TokenStream, complaint: &str) -> Result<DeriveInput, TokenStream> {
    syn::parse(item.clone()).map_err(|error| {
        let error = syn::Error::new(error.span(), complaint).into_compile_error();
        TokenStream::from_iter([item, error.into()])
    })
}
