//! The `#[command]`, `#[args]` and `#[model]` attributes of `agent-cli-sdk`.
//!
//! Depend on that crate, and not on this one. It re-exports and documents the attributes, and the
//! code that they write works only with its own release.

// A command passes through three stages: `options` and `field` parse it, `valid` looks for
// mistakes, and `expand` writes the code. After a mistake the item is still emitted, so that
// the code that uses it raises no further errors.

mod derives;
mod embed;
mod errors;
mod expand;
mod field;
mod field_types;
mod model_field;
mod options;
mod path_template;
mod valid;

use proc_macro::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput};

use crate::errors::Errors;
use crate::options::CommandOptions;

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn command(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = match parse_type(item, "`#[command]` goes on a struct") {
        Ok(item) => item,
        Err(item_with_error) => return item_with_error,
    };
    let mut errors = Errors::default();
    let options = CommandOptions::parse(args.into(), &mut errors);
    model_field::refuse(&mut item, &mut errors);
    let fields = field::take_all(&mut item, &mut errors);
    // What failed to parse is missing, and would only cause further errors.
    if errors.is_empty() {
        valid::check(&item, &options, &fields, &mut errors);
    }
    if errors.is_empty() {
        return expand::command(item, &options, &fields).into();
    }
    let stub = expand::stub(item, &options, &fields);
    let errors = errors.into_tokens();
    quote!(#stub #errors).into()
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn args(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = match parse_type(item, "`#[args]` goes on a struct") {
        Ok(item) => item,
        Err(item_with_error) => return item_with_error,
    };
    let mut errors = Errors::default();
    if !options.is_empty() {
        errors.add(proc_macro2::TokenStream::from(options), "`#[args]` takes no options");
    }
    model_field::refuse(&mut item, &mut errors);
    let fields = field::take_all(&mut item, &mut errors);
    if errors.is_empty() {
        valid::check_group(&item, &fields, &mut errors);
    }
    let group = expand::group(item, &fields, errors.is_empty());
    let errors = errors.into_tokens();
    quote!(#group #errors).into()
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn model(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = match parse_type(item, "`#[model]` goes on a struct or an enum") {
        Ok(item) => item,
        Err(item_with_error) => return item_with_error,
    };
    let mut errors = Errors::default();
    if !args.is_empty() {
        errors.add(proc_macro2::TokenStream::from(args), "`#[model]` takes no options");
    }
    if let Data::Struct(data) = &mut item.data {
        for field in &mut data.fields {
            for attribute in field.attrs.extract_if(.., |it| it.path().is_ident("arg")) {
                let message =
                    "`#[arg]` is for commands and `#[args]` groups; a model takes `#[schemars(…)]`";
                errors.add(attribute, message);
            }
        }
    }
    model_field::expand(&mut item, &mut errors);
    let type_checks = field_types::check(&mut item, &[]);
    derives::add(&mut item, &["Serialize", "Deserialize", "JsonSchema"]);
    let errors = errors.into_tokens();
    quote!(#item #type_checks #errors).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn embed(folders: TokenStream) -> TokenStream {
    embed::expand(folders.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Fails with the item as it was, followed by a compile error that says `message`.
fn parse_type(item: TokenStream, message: &str) -> Result<DeriveInput, TokenStream> {
    syn::parse(item.clone()).map_err(|error| {
        let error = syn::Error::new(error.span(), message).into_compile_error();
        TokenStream::from_iter([item, error.into()])
    })
}
