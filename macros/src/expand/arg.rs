//! The runtime value of one field's `#[arg(…)]`.

use heck::ToTrainCase;
use proc_macro2::TokenStream;
use quote::quote;

use super::value::{Builder, json, optional, string, strings};
use crate::field::Field;
use crate::options::{CompleteOptions, Location};

/// `placeholder` is the one in the path that the field fills.
pub(super) fn expand(field: &Field, tag: &str, placeholder: Option<&String>) -> TokenStream {
    let arg = &field.arg;
    let param = param(field, placeholder);
    let rust_name = field.rust_name();
    let positional = arg.positional.is_set();
    let min = optional(arg.min.value().map(json));
    let max = optional(arg.max.value().map(json));
    let min_length = optional(arg.min_length.value());
    let max_length = optional(arg.max_length.value());
    let pattern = optional(arg.pattern.value().map(string));
    let examples = arg.examples.values().map(json);
    quote! {
        __sdk::Arg {
            tag: #tag,
            field: #rust_name,
            param: #param,
            positional: #positional,
            min: #min,
            max: #max,
            length: __sdk::Length::new(#min_length, #max_length),
            pattern: #pattern,
            examples: ::std::vec![#(#examples),*],
        }
    }
}

/// The manifest's `Param`. The SDK adds its name and its type, from the field's schema.
fn param(field: &Field, placeholder: Option<&String>) -> Builder {
    let arg = &field.arg;
    let in_body = wire_name(field).filter(|_| arg.location() == Some(Location::Body));
    let in_body = in_body.map(|name| quote!(.in_body_at(#name)));
    let mut param = Builder::new(quote!(__sdk::Param::new("") #in_body));
    if let Some(placeholder) = placeholder {
        param.set_some(quote!(location), Some(Location::Path));
        param.set_some(quote!(wire), Some(string(placeholder)));
    } else if in_body.is_none() {
        param.set_some(quote!(location), arg.location());
        param.set_some(quote!(wire), wire_name(field).map(string));
    }
    param.set_some(quote!(default), arg.default.value().map(json));
    param.set_some(quote!(setting), arg.setting.value().map(string));
    for (rule, names) in [
        (quote!(conflicts_with), &arg.conflicts_with),
        (quote!(requires), &arg.requires),
        (quote!(required_unless), &arg.required_unless),
    ] {
        if names.is_set() {
            param.set(rule, strings(names.values()));
        }
    }
    param.set_some(quote!(complete), arg.complete.value().map(completion));
    param.set_some(quote!(short), arg.short.value());
    param.set(quote!(aliases), strings(arg.aliases.values()));
    param.set_some(quote!(deprecated), arg.deprecated.value().map(string));
    param.set(quote!(sensitive), arg.sensitive.is_set());
    param.set(quote!(piped), arg.piped.is_set());
    param.set(quote!(slashes), arg.slashes.is_set());
    param.set_some(quote!(style), arg.style.variant());
    param.set_some(quote!(explode), arg.explode.value());
    param.set(quote!(content_types), strings(arg.content_types.values()));
    param
}

fn completion(options: &CompleteOptions) -> Builder {
    let command = options.command.value();
    let mut completion = Builder::new(quote!(__sdk::Completion::new(#command)));
    if let Some(list) = options.list.value() {
        completion.set(quote!(list), string(list));
    }
    if let Some(value) = options.value.value() {
        completion.set(quote!(value), string(value));
    }
    completion.set_some(quote!(description), options.description.value().map(string));
    completion.set(quote!(pass), strings(options.pass.values()));
    completion
}

/// The field's name in the request, unless it is the one that serde gives it.
fn wire_name(field: &Field) -> Option<String> {
    let placement = field.arg.placement.value()?;
    match (&placement.wire, placement.location) {
        (Some(name), _) => Some(name.value()),
        (None, Location::Header) => Some(field.rust_name().to_train_case()),
        (None, _) => None,
    }
}
