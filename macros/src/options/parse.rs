//! Reads `key`, `key = value` and `key(…)` lists into a struct of options.

use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, Parser};
use syn::{Ident, LitStr, Result, Token};

use super::{Key, Slot};

/// A struct that a list of options fills.
pub(crate) trait Options: Default + 'static {
    /// Each key, with the function that reads what follows it.
    const KEYS: &[(&str, ReadFn<Self>)];
}

pub(crate) type ReadFn<T> = fn(&mut T, &Input<'_>) -> Result<()>;

/// An enum whose variants are written as text in quotes.
pub(super) trait Choice: Copy + 'static {
    const NAMES: &[(&str, Self)];
}

/// Fills a `T` from one list, or from several.
#[derive(Default)]
pub(crate) struct Reader<T> {
    options: T,
    seen: Vec<Ident>,
}

impl<T: Options> Reader<T> {
    pub(crate) fn read(&mut self, list: TokenStream) -> Result<()> {
        syn::meta::parser(|meta| self.read_one(&meta)).parse2(list)
    }

    /// How many options have been read.
    pub(crate) fn count(&self) -> usize {
        self.seen.len()
    }

    /// What was read. After an error, that is the options before it.
    pub(crate) fn finish(self) -> T {
        self.options
    }

    fn read_one(&mut self, meta: &ParseNestedMeta<'_>) -> Result<()> {
        let ident = meta.path.require_ident()?;
        let Some((_, read)) = T::KEYS.iter().find(|(name, _)| ident == name) else {
            let names: Vec<_> = T::KEYS.iter().map(|(name, _)| *name).collect();
            let advice = suggest(&ident.to_string(), &names);
            return Err(meta.error(format!("unknown option `{ident}`; {advice}")));
        };
        let key = Key { ident: ident.clone(), position: self.seen.len() };
        read(&mut self.options, &Input { meta, key, is_repeat: self.seen.contains(ident) })?;
        self.seen.push(ident.clone());
        Ok(())
    }
}

fn suggest(typo: &str, names: &[&str]) -> String {
    let scored = names.iter().map(|name| (strsim::damerau_levenshtein(typo, name), name));
    match scored.min() {
        Some((..=2, name)) => format!("did you mean `{name}`?"),
        _ => format!("expected one of: {}", names.join(", ")),
    }
}

/// One option, just after its key.
pub(crate) struct Input<'a> {
    meta: &'a ParseNestedMeta<'a>,
    key: Key,
    is_repeat: bool,
}

impl Input<'_> {
    /// Stores the value of a key that may be given once.
    pub(super) fn once<T>(&self, slot: &mut Slot<T>, read: fn(&Self) -> Result<T>) -> Result<()> {
        if self.is_repeat {
            return Err(self.error("is given twice"));
        }
        self.repeated(slot, read)
    }

    /// Stores the value of a key that may be given many times.
    pub(super) fn repeated<T>(
        &self,
        slot: &mut Slot<T>,
        read: fn(&Self) -> Result<T>,
    ) -> Result<()> {
        slot.push(self.key.clone(), read(self)?);
        Ok(())
    }

    /// `key`.
    pub(super) fn switch(&self) -> Result<()> {
        if self.is_bare() { Ok(()) } else { Err(self.error("takes no value")) }
    }

    /// `key = …`, followed by an expression, a type or a literal.
    pub(super) fn code<T: Parse>(&self) -> Result<T> {
        self.require_value()?;
        self.meta.value()?.parse()
    }

    /// `key` or `key = …`.
    pub(super) fn optional_code<T: Parse>(&self) -> Result<Option<T>> {
        if self.is_bare() { Ok(None) } else { self.code().map(Some) }
    }

    /// `key = "…"`.
    pub(super) fn text(&self) -> Result<LitStr> {
        self.require_value()?;
        let key = &self.key;
        self.meta.value()?.parse().map_err(|error| {
            syn::Error::new(error.span(), format!("`{key}` takes text in quotes: `{key} = \"…\"`"))
        })
    }

    /// `key` or `key = "…"`.
    pub(super) fn optional_text(&self) -> Result<Option<LitStr>> {
        if self.is_bare() { Ok(None) } else { self.text().map(Some) }
    }

    /// `key = "…"`, with one of the names of `T`.
    pub(super) fn choice<T: Choice>(&self) -> Result<Chosen<T>> {
        let literal = self.text()?;
        if let Some(&(_, variant)) = T::NAMES.iter().find(|(name, _)| literal.value() == *name) {
            return Ok(Chosen { variant, literal });
        }
        let names: Vec<_> = T::NAMES.iter().map(|(name, _)| *name).collect();
        let message = format!("`{}` must be one of: {}", self.key, names.join(", "));
        Err(syn::Error::new_spanned(literal, message))
    }

    /// `key(…)`.
    pub(super) fn nested<T: Options>(&self) -> Result<T> {
        if self.is_bare() || self.meta.input.peek(Token![=]) {
            return Err(self.error(&format!("takes options: `{}(…)`", self.key)));
        }
        let mut reader = Reader::default();
        self.meta.parse_nested_meta(|meta| reader.read_one(&meta))?;
        Ok(reader.finish())
    }

    /// `key(name = "…", …)`, with names of the author's choice.
    pub(super) fn named_texts(&self) -> Result<Vec<(Ident, LitStr)>> {
        if self.is_bare() || self.meta.input.peek(Token![=]) {
            return Err(self.error(&format!("takes names: `{}(name = \"…\")`", self.key)));
        }
        let mut texts: Vec<(Ident, LitStr)> = Vec::new();
        self.meta.parse_nested_meta(|meta| {
            let ident = meta.path.require_ident()?.clone();
            let key = Key { ident: ident.clone(), position: texts.len() };
            let input = Input { meta: &meta, key, is_repeat: false };
            if texts.iter().any(|(earlier, _)| *earlier == ident) {
                return Err(input.error("is given twice"));
            }
            texts.push((ident, input.text()?));
            Ok(())
        })?;
        Ok(texts)
    }

    /// Whether an `=` follows the key.
    pub(super) fn has_value(&self) -> bool {
        self.meta.input.peek(Token![=])
    }

    /// `key = …` in place of `key(…)`. The value goes into the slot that `slot_of` picks.
    pub(super) fn shorthand<T: Options, V: Parse>(
        &self,
        slot_of: fn(&mut T) -> &mut Slot<V>,
    ) -> Result<T> {
        let mut options = T::default();
        self.repeated(slot_of(&mut options), Self::code)?;
        Ok(options)
    }

    fn is_bare(&self) -> bool {
        self.meta.input.is_empty() || self.meta.input.peek(Token![,])
    }

    fn require_value(&self) -> Result<()> {
        if self.is_bare() {
            return Err(self.error(&format!("needs a value: `{} = …`", self.key)));
        }
        Ok(())
    }

    fn error(&self, problem: &str) -> syn::Error {
        self.meta.error(format!("`{}` {problem}", self.key))
    }
}

/// A variant of a [`Choice`], with the text that named it.
pub(crate) struct Chosen<T> {
    pub(crate) variant: T,
    pub(crate) literal: LitStr,
}

impl<T: Copy> Slot<Chosen<T>> {
    pub(crate) fn variant(&self) -> Option<T> {
        self.value().map(|chosen| chosen.variant)
    }
}
