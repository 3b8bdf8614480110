//! Names the secret of each security scheme.
//!
//! Users' variables and stored logins go by these names, so a re-import keeps them.

use heck::ToShoutySnakeCase;

use crate::import::Importer;
use crate::manifest::{Binding, FRAMEWORK_KEYS};
use crate::text::{Names, kebab, shorten};

pub(super) struct SecretNames<'a> {
    importer: &'a Importer<'a>,
    taken: Names,
}

impl<'a> SecretNames<'a> {
    pub(super) fn new(importer: &'a Importer<'a>) -> Self {
        Self { importer, taken: Names::reserving(FRAMEWORK_KEYS.iter().copied()) }
    }

    /// A name after the scheme's own, whose variable means nothing else.
    pub(super) fn derive(&mut self, scheme: &str) -> String {
        let name = kebab(&shorten(scheme, 64).replace("OAuth", "Oauth")).to_shouty_snake_case();
        // These endings make the variable of a file, and the setting of a helper.
        let is_derived = name.ends_with("_FILE") || name.ends_with("_HELPER");
        self.taken.claim(&if is_derived { format!("{name}_KEY") } else { name }, "_")
    }

    /// The secret that the last import sent as `binding`: `derived` if that was one.
    pub(super) fn earlier(&self, derived: &str, binding: &Binding) -> Option<&'a str> {
        let settings = &self.importer.settings.credentials;
        // One that the settings place says nothing of the document's schemes.
        let is_alike = |it: &&Binding| is_alike(it, binding) && !settings.contains_key(&it.secret);
        let mut alike = self.previous().iter().filter(is_alike).map(|it| it.secret.as_str());
        alike.clone().find(|name| *name == derived).or_else(|| alike.next())
    }

    /// The name for a secret that the last import did not have.
    pub(super) fn unused(&self, derived: &str) -> String {
        let previous = self.previous();
        let was_alias = !previous.is_empty() && Binding::TOKEN_ALIASES.contains(&derived);
        let was_taken = was_alias || previous.iter().any(|binding| binding.secret == derived);
        if was_taken { format!("{derived}_2") } else { derived.to_owned() }
    }

    fn previous(&self) -> &'a [Binding] {
        let auth = self.importer.previous.and_then(|manifest| manifest.auth.as_ref());
        auth.map_or(&[], |auth| &auth.bindings)
    }
}

/// Whether the two fill the same part of a request.
pub(super) fn has_same_place(one: &Binding, other: &Binding) -> bool {
    one.place == other.place && one.name.eq_ignore_ascii_case(&other.name)
}

/// Whether one secret would look the same in both.
pub(super) fn is_alike(one: &Binding, other: &Binding) -> bool {
    has_same_place(one, other) && one.format == other.format && one.base64 == other.base64
}
