//! Chooses the CLI's credentials among those that a document offers.
//!
//! In OpenAPI's terms, a document declares named *security schemes*. An operation lists
//! *requirements*, any one of which lets a caller in. A requirement names schemes that must all be
//! sent together.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToShoutySnakeCase;
use serde_json::Value;

use super::Source;
use super::document::Document;
use super::scheme::Scheme;
use super::servers::Servers;
use crate::import::report::{Finding, Findings};
use crate::import::{entries, list};
use crate::manifest::{AuthScheme, Binding, Command, Place};
use crate::text::kebab;

/// Choosing each takes a pass over all operations, and no user would set more variables.
const MOST_REQUIREMENTS: usize = 16;

/// The schemes that the SDK can send, by name.
type Schemes<'a> = BTreeMap<&'a str, Scheme<'a>>;

/// The names of schemes that are sent together.
type Requirement<'a> = Vec<&'a str>;

/// The requirements of one operation, of which it needs any one.
type Alternatives<'a> = BTreeSet<Requirement<'a>>;

/// The credentials that were chosen.
#[derive(Default)]
pub(super) struct Security {
    pub(super) auth: AuthScheme,
    /// The document's names for the schemes in use.
    chosen: Vec<String>,
}

impl Security {
    /// Takes the requirement that most operations accept, and then does the same for the
    /// operations that are left. A document that names none gets a bearer token, which is sent
    /// only if the user has one.
    pub(super) fn choose(
        document: &Document,
        sources: &[Source<'_>],
        servers: &Servers<'_>,
        findings: &mut Findings,
    ) -> Self {
        let schemes = usable_schemes(document);
        let mut unmet = needs(document.root(), sources, &schemes);
        let mut security = Self::default();
        for _ in 0..MOST_REQUIREMENTS {
            let Some(requirement) = most_accepted(&unmet, &schemes) else { break };
            unmet.retain(|alternatives| !alternatives.contains(&requirement));
            for name in requirement {
                if let Some(scheme) = schemes.get(name) {
                    security.add(name, scheme.binding.clone(), findings);
                }
            }
        }
        if !unmet.is_empty() {
            findings
                .add(Finding::new(format!("{} operations need further credentials", unmet.len())));
        }
        if let [only] = security.chosen.as_slice() {
            security.auth.oauth = schemes.get(only.as_str()).and_then(|it| it.oauth(servers));
        }
        if security.chosen.is_empty() {
            security.auth.bindings.push(Binding::bearer());
        }
        security
    }

    /// Adds the scheme called `name`, unless an earlier one has its place in the request.
    fn add(&mut self, name: &str, mut binding: Binding, findings: &mut Findings) {
        if self.covers(binding.place, &binding.name) {
            return;
        }
        // The first secret is the CLI's `TOKEN`. The others are called after their schemes.
        if !self.chosen.is_empty() {
            binding.secret = kebab(name).to_shouty_snake_case();
        }
        if binding.name.eq_ignore_ascii_case("authorization") && binding.format == "{secret}" {
            findings.add(Finding::new(format!(
                "`{name}` is sent as the whole Authorization header; if it needs a prefix, set `auth`"
            )));
        }
        self.auth.bindings.push(binding);
        self.chosen.push(name.to_owned());
    }

    /// Whether a credential fills this part of a request, so that no argument should.
    pub(super) fn covers(&self, place: Place, name: &str) -> bool {
        let mut bindings = self.auth.bindings.iter();
        bindings.any(|binding| binding.place == place && binding.name.eq_ignore_ascii_case(name))
    }

    /// Records whether `operation` is anonymous, and which scopes it needs.
    pub(super) fn apply(&self, root: &Value, operation: &Value, command: &mut Command) {
        command.anonymous = operation["security"].as_array().is_some_and(Vec::is_empty);
        // A requirement maps each of its schemes to a list of scopes.
        let scopes = requirements(root, operation)
            .iter()
            .find_map(|requirement| self.chosen.iter().find_map(|name| requirement.get(name)));
        if let Some(Value::Array(scopes)) = scopes {
            command.scopes = scopes.iter().filter_map(Value::as_str).map(str::to_owned).collect();
        }
    }
}

fn usable_schemes(document: &Document) -> Schemes<'_> {
    let root = document.root();
    let openapi = entries(&root["components"]["securitySchemes"]);
    let swagger = entries(&root["securityDefinitions"]);
    let mut schemes = Schemes::new();
    for (name, json) in openapi.chain(swagger) {
        if let Some(scheme) = document.follow(json).ok().and_then(Scheme::read) {
            schemes.insert(name, scheme);
        }
    }
    schemes
}

/// The alternatives of each operation that has a requirement which `schemes` can meet.
fn needs<'a>(
    root: &'a Value,
    sources: &[Source<'a>],
    schemes: &Schemes<'a>,
) -> Vec<Alternatives<'a>> {
    let mut needs = Vec::new();
    for source in sources {
        let mut alternatives = Alternatives::new();
        for requirement in requirements(root, source.operation) {
            let names: Requirement<'_> = entries(requirement).map(|(name, _)| name).collect();
            if !names.is_empty() && names.iter().all(|name| schemes.contains_key(name)) {
                alternatives.insert(names);
            }
        }
        if !alternatives.is_empty() {
            needs.push(alternatives);
        }
    }
    // Many documents declare schemes and never say where they apply. Any one of them will do.
    if needs.is_empty() && !schemes.is_empty() {
        needs.push(schemes.keys().map(|name| vec![*name]).collect());
    }
    needs
}

/// The requirement that most operations accept. A tie goes to the one whose worst scheme is best.
fn most_accepted<'a>(needs: &[Alternatives<'a>], schemes: &Schemes<'_>) -> Option<Requirement<'a>> {
    let mut counts = BTreeMap::<&Requirement<'a>, usize>::new();
    for requirement in needs.iter().flatten() {
        *counts.entry(requirement).or_default() += 1;
    }
    let (best, _) = counts.into_iter().max_by_key(|(requirement, count)| {
        let members = requirement.iter().filter_map(|name| schemes.get(name));
        (*count, members.map(Scheme::preference).min())
    })?;
    Some(best.clone())
}

/// The operation's own requirements, or else the document's.
fn requirements<'a>(root: &'a Value, operation: &'a Value) -> &'a [Value] {
    let owner = if operation.get("security").is_some() { operation } else { root };
    list(owner, "security")
}
