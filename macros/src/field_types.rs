//! Makes a field of an unfit type one compile error that names the fix.
//!
//! Left alone, serde's and schemars' derives report such a type wherever their code uses it. So each
//! field gets an alias that is its type if that is fit. If not, the alias is an error, and the
//! compiler keeps quiet about whatever depends on it. schemars is told to use the alias. serde gets
//! a bound on `()` by way of the alias, which as an error satisfies every bound of that trait.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Ident, parse_quote};

use crate::derives::entries_of;
use crate::field::{Field, NUMBERS};

/// Types that are fit, if what they hold is.
const FIT: &[&str] = &["Option", "Vec", "String", "bool", "Value"];

/// The options of serde and schemars after which a type need not have their traits.
const OVERRIDES: &[&str] = &[
    "bound",
    "deserialize_with",
    "from",
    "into",
    "remote",
    "schema_with",
    "serialize_with",
    "skip",
    "skip_deserializing",
    "skip_serializing",
    "transparent",
    "try_from",
    "with",
];

/// The alias for the type of the field at `index`. A group always has one.
pub(crate) fn alias(item: &Ident, index: usize) -> Ident {
    format_ident!("__{}Field{}", item, index)
}

/// Points the derives at the aliases, and returns those. `args` are the fields with their `#[arg]`
/// options, of which a model has none.
pub(crate) fn check(item: &mut DeriveInput, args: &[Field]) -> TokenStream {
    if !item.generics.params.is_empty() {
        return TokenStream::new();
    }
    let is_usual = !has_override(&item.attrs);
    let fields: Vec<&mut syn::Field> = match &mut item.data {
        Data::Struct(data) => data.fields.iter_mut().collect(),
        Data::Enum(data) => {
            let usual = data.variants.iter_mut().filter(|it| !has_override(&it.attrs));
            usual.flat_map(|variant| &mut variant.fields).collect()
        }
        Data::Union(_) => Vec::new(),
    };
    let mut aliases = TokenStream::new();
    for (index, field) in fields.into_iter().enumerate() {
        let is_group = args.get(index).is_some_and(Field::is_group);
        let is_derived = is_usual && !has_override(&field.attrs) && may_be_unfit(&field.ty);
        if !is_group && !is_derived {
            continue;
        }
        let alias = alias(&item.ident, index);
        let ty = &field.ty;
        let require = if is_group { quote!(require_group) } else { quote!(require_model) };
        let test = quote_spanned!(ty.span()=> ::agent_cli_sdk::__private::#require::<#ty>());
        aliases.extend(quote! {
            type #alias = ::agent_cli_sdk::__private::Checked<#ty, { #test }>;
        });
        if is_derived {
            field.attrs.extend(by_way_of(&alias));
        }
    }
    aliases
}

fn by_way_of(alias: &Ident) -> [Attribute; 2] {
    let unit = format!("<{alias} as ::agent_cli_sdk::__private::AnyType>::Unit");
    let writes = format!("{unit}: ::agent_cli_sdk::serde::Serialize");
    let reads = format!("{unit}: ::agent_cli_sdk::serde::Deserialize<'de>");
    let alias = alias.to_string();
    [
        parse_quote!(#[serde(bound(serialize = #writes, deserialize = #reads))]),
        parse_quote!(#[schemars(with = #alias)]),
    ]
}

/// `cfg` counts too, as it may hide such an option, or take the type away.
fn has_override(attributes: &[Attribute]) -> bool {
    let mut options = ["serde", "schemars"].into_iter().flat_map(|it| entries_of(attributes, it));
    attributes.iter().any(|it| it.path().is_ident("cfg") || it.path().is_ident("cfg_attr"))
        || options.any(|option| OVERRIDES.iter().any(|name| option.path().is_ident(name)))
}

/// An alias cannot say `Self`, so such a type is left to the derives.
fn may_be_unfit(ty: &syn::Type) -> bool {
    let names = names_in(ty.to_token_stream());
    let is_fit = |name: &String| FIT.contains(&name.as_str()) || NUMBERS.contains(&name.as_str());
    !names.iter().all(is_fit) && !names.iter().any(|name| name == "Self")
}

fn names_in(tokens: TokenStream) -> Vec<String> {
    let names = |token| match token {
        TokenTree::Ident(name) => vec![name.to_string()],
        TokenTree::Group(group) => names_in(group.stream()),
        TokenTree::Punct(_) | TokenTree::Literal(_) => Vec::new(),
    };
    tokens.into_iter().flat_map(names).collect()
}
