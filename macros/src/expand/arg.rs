//! The runtime value of one field's `#[arg(…)]`.

use heck::ToTrainCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::{optional, optional_text, variant};
use crate::field::{Field, LOCATIONS};

pub(super) fn expand(field: &Field, tag: &str, placeholder: Option<&String>) -> TokenStream {
    let arg = &field.arg;
    let location = arg.keys_among(LOCATIONS).next().map(ToString::to_string);
    let wire = match location.as_deref() {
        Some("header") if arg.text("header").is_none() => {
            Some(field.ident.unraw().to_string().to_train_case())
        }
        Some(location) => arg.string(location),
        None => placeholder.cloned(),
    };
    let location = placeholder.map(|_| "path".to_owned()).or(location);

    let location = optional(location.map(|it| variant("Location", &it)));
    let style = optional(arg.string("style").map(|it| variant("Style", &it)));
    let [wire, deprecated, pattern] =
        [wire, arg.string("deprecated"), arg.string("pattern")].map(optional_text);
    let [default, min, max] = ["default", "min", "max"]
        .map(|key| optional(arg.tokens(key).map(|value| quote!(__sdk::to_json(#value)))));
    let [short, explode, min_length, max_length] =
        ["short", "explode", "min_length", "max_length"].map(|key| optional(arg.tokens(key)));
    let [positional, sensitive, piped, slashes] =
        ["positional", "sensitive", "piped", "slashes"].map(|key| arg.has(key));
    let (aliases, examples) = (arg.texts("alias"), arg.all_tokens("example"));
    quote! {
        __sdk::Arg {
            tag: #tag,
            param: __sdk::Param {
                wire: #wire,
                location: #location,
                default: #default,
                short: #short,
                aliases: ::std::vec![#(#aliases.into()),*],
                deprecated: #deprecated,
                sensitive: #sensitive,
                piped: #piped,
                slashes: #slashes,
                style: #style,
                explode: #explode,
                ..::std::default::Default::default()
            },
            positional: #positional,
            min: #min,
            max: #max,
            length: __sdk::Length { min: #min_length, max: #max_length },
            pattern: #pattern,
            examples: ::std::vec![#(__sdk::to_json(#examples)),*],
        }
    }
}
