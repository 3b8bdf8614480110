//! Parses `key`, `key = value` and `key(…)` lists against a table of the keys that are allowed.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Expr, Ident, LitBool, LitChar, LitStr, Token, Type};

/// Every mistake found so far.
#[derive(Default)]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    pub(crate) fn add(&mut self, at: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(at, message));
    }

    pub(crate) fn keep(&mut self, result: syn::Result<()>) {
        self.0.extend(result.err());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

/// What follows a key.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Switch,
    Text,
    /// A switch that may name something: `header` or `header = "X-Org"`.
    OptionalText,
    Choice(&'static [&'static str]),
    Char,
    Bool,
    Expr,
    Type,
    Nested(Table),
    Repeated(&'static Shape),
}

pub(crate) type Table = &'static [(&'static str, Shape)];

enum Value {
    None,
    Text(LitStr),
    Tokens(TokenStream),
    Nested(Entries),
}

/// The keys that an attribute set, with their values.
#[derive(Default)]
pub(crate) struct Entries(Vec<(Ident, Value)>);

impl Entries {
    pub(crate) fn read(&mut self, tokens: TokenStream, table: Table) -> syn::Result<()> {
        syn::meta::parser(|meta| self.read_one(&meta, table)).parse2(tokens)
    }

    fn read_one(&mut self, meta: &ParseNestedMeta, table: Table) -> syn::Result<()> {
        let key = meta.path.require_ident()?;
        let Some((_, shape)) = table.iter().find(|(name, _)| key == name) else {
            let advice = suggest(&key.to_string(), table.iter().map(|(name, _)| *name));
            return Err(meta.error(format!("unknown option `{key}`; {advice}")));
        };
        if self.has(&key.to_string()) && !matches!(shape, Shape::Repeated(_)) {
            return Err(meta.error(format!("`{key}` is given twice")));
        }
        self.0.push((key.clone(), value(meta, key, *shape)?));
        Ok(())
    }

    pub(crate) fn key(&self, name: &str) -> Option<&Ident> {
        self.0.iter().map(|(key, _)| key).find(|key| *key == name)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.key(name).is_some()
    }

    /// Those of `names` that were set, in the author's order.
    pub(crate) fn keys_among<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Ident> {
        self.0.iter().map(|(key, _)| key).filter(|key| names.iter().any(|name| *key == name))
    }

    pub(crate) fn texts(&self, name: &str) -> impl Iterator<Item = &LitStr> {
        self.values(name)
            .filter_map(|it| if let Value::Text(text) = it { Some(text) } else { None })
    }

    pub(crate) fn text(&self, name: &str) -> Option<&LitStr> {
        self.texts(name).next()
    }

    pub(crate) fn string(&self, name: &str) -> Option<String> {
        self.text(name).map(LitStr::value)
    }

    pub(crate) fn all_tokens(&self, name: &str) -> impl Iterator<Item = &TokenStream> {
        self.values(name)
            .filter_map(|it| if let Value::Tokens(code) = it { Some(code) } else { None })
    }

    pub(crate) fn tokens(&self, name: &str) -> Option<&TokenStream> {
        self.all_tokens(name).next()
    }

    pub(crate) fn nested(&self, name: &str) -> Option<&Self> {
        self.values(name)
            .find_map(|it| if let Value::Nested(inner) = it { Some(inner) } else { None })
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value)
    }
}

fn value(meta: &ParseNestedMeta, key: &Ident, shape: Shape) -> syn::Result<Value> {
    let is_bare = meta.input.is_empty() || meta.input.peek(Token![,]);
    Ok(match shape {
        Shape::Switch | Shape::OptionalText if is_bare => Value::None,
        Shape::Switch => return Err(meta.error(format!("`{key}` takes no value"))),
        Shape::Repeated(shape) => value(meta, key, *shape)?,
        Shape::Nested(_) if is_bare || meta.input.peek(Token![=]) => {
            return Err(meta.error(format!("`{key}` takes options: `{key}(…)`")));
        }
        Shape::Nested(table) => {
            let mut inner = Entries::default();
            meta.parse_nested_meta(|meta| inner.read_one(&meta, table))?;
            Value::Nested(inner)
        }
        _ if is_bare => return Err(meta.error(format!("`{key}` needs a value: `{key} = …`"))),
        Shape::Text | Shape::OptionalText => Value::Text(text(meta, key)?),
        Shape::Choice(choices) => {
            let text = text(meta, key)?;
            if !choices.contains(&text.value().as_str()) {
                let message = format!("`{key}` must be one of: {}", choices.join(", "));
                return Err(syn::Error::new_spanned(text, message));
            }
            Value::Text(text)
        }
        Shape::Char => Value::Tokens(meta.value()?.parse::<LitChar>()?.into_token_stream()),
        Shape::Bool => Value::Tokens(meta.value()?.parse::<LitBool>()?.into_token_stream()),
        Shape::Expr => Value::Tokens(meta.value()?.parse::<Expr>()?.into_token_stream()),
        Shape::Type => Value::Tokens(meta.value()?.parse::<Type>()?.into_token_stream()),
    })
}

fn text(meta: &ParseNestedMeta, key: &Ident) -> syn::Result<LitStr> {
    let unquoted = |error: syn::Error| {
        syn::Error::new(error.span(), format!("`{key}` takes text in quotes: `{key} = \"…\"`"))
    };
    meta.value()?.parse().map_err(unquoted)
}

fn suggest<'a>(typo: &str, names: impl Iterator<Item = &'a str> + Clone) -> String {
    let scored = names.clone().map(|name| (strsim::damerau_levenshtein(typo, name), name));
    match scored.min() {
        Some((..=2, name)) => format!("did you mean `{name}`?"),
        _ => format!("expected one of: {}", names.collect::<Vec<_>>().join(", ")),
    }
}
