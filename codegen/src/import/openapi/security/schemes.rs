//! The schemes that a document declares, and which of them its operations need.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::MOST_REQUIREMENTS;
use super::findings::lack;
use super::scheme::Scheme;
use super::secrets::SecretNames;
use crate::import::openapi::Source;
use crate::import::openapi::document::Document;
use crate::import::report::Finding;
use crate::import::{Importer, entries, list, text};
use crate::manifest::{Binding, Place};

/// The names of schemes that are sent together.
pub(super) type Requirement<'a> = Vec<&'a str>;

/// The requirements of one operation, of which it needs any one.
pub(super) type Alternatives<'a> = BTreeSet<Requirement<'a>>;

/// A scheme that the SDK can send.
pub(super) struct Usable<'a> {
    pub(super) scheme: Scheme<'a>,
    /// The name of its secret, unless that is the main one or had another before.
    pub(super) derived: String,
    /// The name that the settings or the last import gave its secret.
    pub(super) fixed: Option<String>,
}

/// The schemes of a document, by name.
#[derive(Default)]
pub(super) struct Schemes<'a> {
    pub(super) usable: BTreeMap<&'a str, Usable<'a>>,
    /// What to report of each of the others.
    pub(super) lacking: BTreeMap<String, Finding>,
    /// Those that want a client certificate, which is no part of a request.
    pub(super) certificates: BTreeSet<String>,
}

impl Usable<'_> {
    pub(super) fn was_main(&self) -> bool {
        self.fixed.as_deref() == Some(Binding::TOKEN)
    }
}

impl<'a> Schemes<'a> {
    pub(super) fn read(
        document: &'a Document,
        importer: &Importer<'_>,
        names: &mut SecretNames<'_>,
    ) -> Self {
        let root = document.root();
        let openapi = entries(&root["components"]["securitySchemes"]);
        let mut schemes = Self::default();
        for (name, json) in openapi.chain(entries(&root["securityDefinitions"])) {
            let Ok(json) = document.follow(json) else { continue };
            let derived = names.derive(name);
            let placed = importer.settings.credentials.get(&derived);
            let placed = placed.and_then(|it| it.binding(&derived).ok());
            let scheme =
                Scheme::read(json).or_else(|| Some(Scheme { json, binding: placed.clone()? }));
            let Some(scheme) = scheme else {
                if text(json, "type") == "mutualTLS" {
                    schemes.certificates.insert(name.to_owned());
                }
                schemes.lacking.insert(name.to_owned(), lack(name, json, &derived));
                continue;
            };
            let earlier = names.earlier(&derived, &scheme.binding).map(str::to_owned);
            let fixed = placed.map(|binding| binding.secret).or(earlier);
            schemes.usable.insert(name, Usable { scheme, derived, fixed });
        }
        schemes
    }

    /// The alternatives of each operation that has a requirement which can be met.
    pub(super) fn needs(&self, root: &'a Value, sources: &[Source<'a>]) -> Vec<Alternatives<'a>> {
        let can_be_met = |names: &Requirement<'_>| {
            (1..=MOST_REQUIREMENTS).contains(&names.len())
                && names.iter().all(|name| self.usable.contains_key(name))
        };
        let mut needs = Vec::new();
        for source in sources {
            let stated = requirements(root, source.operation).iter();
            let stated = stated.map(|requirement| sent_schemes(requirement, &self.certificates));
            let alternatives: Alternatives<'_> = stated.filter(can_be_met).collect();
            if !alternatives.is_empty() {
                needs.push(alternatives);
            }
        }
        // Many documents declare schemes and never say where they apply. Any one of them will do.
        if needs.is_empty() && !self.usable.is_empty() {
            needs.push(self.usable.keys().map(|name| vec![*name]).collect());
        }
        needs
    }

    /// The requirement that most operations accept. A tie goes to the one whose worst scheme is
    /// best. The main one stays what it was.
    pub(super) fn most_accepted(
        &self,
        needs: &[Alternatives<'a>],
        is_main: bool,
    ) -> Option<Requirement<'a>> {
        let mut counts = BTreeMap::<&Requirement<'a>, usize>::new();
        for requirement in needs.iter().flatten() {
            *counts.entry(requirement).or_default() += 1;
        }
        let (best, _) = counts.into_iter().max_by_key(|(requirement, count)| {
            let members = || requirement.iter().map(|name| &self.usable[name]);
            // A cookie is mostly a browser's session, which a CLI's user does not have.
            let has_cookie = members().any(|it| it.scheme.binding.place == Place::Cookie);
            let weight = if has_cookie { *count } else { count * 2 };
            let stays_main = is_main && members().any(Usable::was_main);
            (stays_main, weight, members().map(|it| it.scheme.preference()).min())
        })?;
        Some(best.clone())
    }
}

/// The operation's own requirements, or else the document's.
pub(super) fn requirements<'a>(root: &'a Value, operation: &'a Value) -> &'a [Value] {
    let owner = if operation.get("security").is_some() { operation } else { root };
    list(owner, "security")
}

/// The schemes of `requirement` that go into a request.
pub(super) fn sent_schemes<'a>(
    requirement: &'a Value,
    certificates: &BTreeSet<String>,
) -> Requirement<'a> {
    entries(requirement).map(|(name, _)| name).filter(|it| !certificates.contains(*it)).collect()
}
