//! The keys that routes add to `Meta`. A type checker refuses any that a `TypedDict` lacks.

use std::collections::BTreeSet;

use super::syntax::is_attribute;
use crate::manifest::{Manifest, Surface};
use crate::render::literal;

/// Those that a route may name although the template has them.
const DECLARED: &[&str] = &["content_type", "total"];

pub(super) struct MetaKeys<'a> {
    /// Those that a class body can declare.
    pub(super) attributes: Vec<&'a str>,
    /// The others, as the fields in a call of `TypedDict`.
    pub(super) unspellable: Option<String>,
}

impl<'a> MetaKeys<'a> {
    pub(super) fn of(manifest: &'a Manifest) -> Self {
        let routes = manifest.listed_on(Surface::Sdk).filter_map(|command| command.route.as_ref());
        let keys = routes.flat_map(|route| route.meta.keys()).map(String::as_str);
        let keys: BTreeSet<_> = keys.filter(|key| !DECLARED.contains(key)).collect();
        let (attributes, others): (Vec<_>, Vec<_>) =
            keys.into_iter().partition(|key| is_attribute(key));
        let fields: Vec<_> = others.iter().map(|key| format!("{}: Any", literal(key))).collect();
        let unspellable = (!fields.is_empty()).then(|| format!("{{{}}}", fields.join(", ")));
        Self { attributes, unspellable }
    }
}
