//! Holds an option's value together with the key that set it, which errors point at.

use std::fmt;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

/// An option's name, where the author wrote it.
#[derive(Clone)]
pub(crate) struct Key {
    pub(super) ident: Ident,
    /// How many options the author wrote before it.
    pub(super) position: usize,
}

/// What the author wrote for one option.
///
/// It has several entries if the option may be repeated, or if the author gave keys that exclude
/// each other, such as `get` and `post`. `valid` reports the latter.
pub(crate) struct Slot<T>(Vec<(Key, T)>);

impl<T> Slot<T> {
    pub(super) fn push(&mut self, key: Key, value: T) {
        self.0.push((key, value));
    }

    pub(crate) fn is_set(&self) -> bool {
        !self.0.is_empty()
    }

    pub(crate) fn entry(&self) -> Option<(&Key, &T)> {
        self.0.first().map(|(key, value)| (key, value))
    }

    pub(crate) fn key(&self) -> Option<&Key> {
        self.keys().next()
    }

    pub(crate) fn value(&self) -> Option<&T> {
        self.values().next()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.iter().map(|(key, _)| key)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, value)| value)
    }
}

/// Those of `keys` that are set, from first to last.
pub(crate) fn in_written_order<'a>(
    keys: impl IntoIterator<Item = Option<&'a Key>>,
) -> Vec<&'a Key> {
    let mut keys: Vec<_> = keys.into_iter().flatten().collect();
    keys.sort_by_key(|key| key.position);
    keys
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ident.fmt(f)
    }
}

impl ToTokens for Key {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.ident.to_tokens(tokens);
    }
}
