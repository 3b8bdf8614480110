//! Chooses the CLI's credentials among those that a document offers, and gives each operation its own.
//!
//! In OpenAPI's terms, a document declares named *security schemes*. An operation lists
//! *requirements*, any one of which lets a caller in. A requirement names schemes that must all be
//! sent together.

mod findings;
mod oauth;
mod scheme;
mod schemes;
mod secrets;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use self::findings::{doubt, needs_certificate, sharing};
use self::schemes::{Schemes, Usable, requirements, sent_schemes};
use self::secrets::{SecretNames, has_same_place, is_alike};
use super::Source;
use super::document::Document;
use super::servers::Servers;
use crate::import::report::{Finding, Findings};
use crate::import::{Importer, entries, text};
use crate::manifest::{AuthScheme, Binding, Command, Credential, Place};

/// Choosing each takes a pass over all operations, and no user would set more variables.
const MOST_REQUIREMENTS: usize = 16;

/// The credentials that were chosen.
#[derive(Default)]
pub(super) struct Security {
    auth: AuthScheme,
    /// The document's name for each scheme in use, and its binding. The main one is first.
    chosen: Vec<(String, Binding)>,
    lacking: BTreeMap<String, Finding>,
    certificates: BTreeSet<String>,
    /// Whether `auth` in the settings stands for every scheme.
    is_replaced: bool,
}

impl Security {
    /// Takes the requirement that most operations accept, and then does the same for the
    /// operations that are left. A document that declares no scheme gets a bearer token, which is
    /// sent only if the user has one.
    pub(super) fn choose(
        document: &Document,
        sources: &[Source<'_>],
        servers: &Servers<'_>,
        importer: &Importer<'_>,
        findings: &mut Findings,
    ) -> Self {
        let settings = importer.settings;
        let mut security = Self { is_replaced: settings.auth.is_some(), ..Self::default() };
        let mut unreported = Findings::default();
        let findings = if security.is_replaced { &mut unreported } else { findings };
        let mut names = SecretNames::new(importer);
        let schemes = Schemes::read(document, importer, &mut names);

        let mut unmet = schemes.needs(document.root(), sources);
        for _ in 0..MOST_REQUIREMENTS {
            if security.chosen.len() >= MOST_REQUIREMENTS {
                break;
            }
            let is_main = security.chosen.is_empty();
            let Some(mut requirement) = schemes.most_accepted(&unmet, is_main) else { break };
            unmet.retain(|alternatives| !alternatives.contains(&requirement));
            // OAuth can only obtain the main secret.
            requirement.sort_by_key(|name| {
                let usable = &schemes.usable[name];
                (!usable.was_main(), !usable.scheme.is_oauth())
            });
            for name in &requirement {
                security.add(name, &schemes.usable[name], &requirement, &names, findings);
            }
            if is_main {
                security.auth.credentials.extend(security.credential(&requirement));
            }
        }
        if !unmet.is_empty() {
            findings
                .add(Finding::new(format!("{} operations need further credentials", unmet.len())));
        }
        if security.auth.asked_for(&[]) == security.auth.secret_names() {
            security.auth.credentials.clear();
        }
        if security.chosen.is_empty() && schemes.lacking.is_empty() {
            security.auth.bindings.push(Binding::bearer());
        }
        security.auth.oauth =
            oauth::read(&security.oauth_of(&schemes), servers, settings, findings);
        for (name, binding) in &security.chosen {
            if !settings.credentials.contains_key(&binding.secret) {
                let found = doubt(name, binding, &schemes.usable[name.as_str()]);
                found.into_iter().for_each(|finding| findings.add(finding));
            }
        }
        if security.chosen.is_empty() {
            schemes
                .lacking
                .values()
                .take(MOST_REQUIREMENTS)
                .for_each(|it| findings.add(it.clone()));
        }
        Self { lacking: schemes.lacking, certificates: schemes.certificates, ..security }
    }

    /// Adds the scheme called `name`, which is sent with those of `requirement`.
    fn add(
        &mut self,
        name: &str,
        usable: &Usable<'_>,
        requirement: &[&str],
        names: &SecretNames<'_>,
        findings: &mut Findings,
    ) {
        if self.binding(name).is_some() {
            return;
        }
        let mut binding = usable.scheme.binding.clone();
        // A request has room for one secret in each place, so two schemes that need it share that.
        let mut partners = requirement.iter().filter_map(|other| self.binding(other));
        if let Some(shared) = partners.find(|it| has_same_place(it, &binding)).cloned() {
            self.chosen.push((name.to_owned(), shared));
            return;
        }
        binding.secret = match &usable.fixed {
            Some(fixed) => fixed.clone(),
            None if self.chosen.is_empty() => Binding::TOKEN.to_owned(),
            None => names.unused(&usable.derived),
        };
        if self.auth.bindings.iter().any(|it| it.secret == binding.secret && is_alike(it, &binding))
        {
            findings.add(sharing(name, &binding, &usable.derived));
        } else {
            self.auth.bindings.push(binding.clone());
        }
        self.chosen.push((name.to_owned(), binding));
    }

    /// The OAuth schemes that give the main secret. One that is not in use may have another flow.
    fn oauth_of<'a>(&self, schemes: &Schemes<'a>) -> Vec<&'a Value> {
        let is_main = |name: &str| self.binding(name).map(|it| it.secret == Binding::TOKEN);
        let oauth = schemes.usable.iter().filter(|(_, usable)| usable.scheme.is_oauth());
        let with = |state| {
            let found = oauth.clone().filter(move |(name, _)| is_main(name) == state);
            found.map(|(_, usable)| usable.scheme.json)
        };
        let mut found: Vec<_> = with(Some(true)).collect();
        if !found.is_empty() {
            found.extend(with(None));
        }
        found
    }

    fn binding(&self, scheme: &str) -> Option<&Binding> {
        self.chosen.iter().find(|(name, _)| name == scheme).map(|(_, binding)| binding)
    }

    /// The secrets for `requirement`, if each of its schemes is in use.
    fn credential(&self, requirement: &[&str]) -> Option<Credential> {
        let bindings: Vec<_> =
            requirement.iter().map(|it| self.binding(it)).collect::<Option<_>>()?;
        let mut secrets = self.auth.secret_names();
        secrets.retain(|name| bindings.iter().any(|binding| binding.secret == *name));
        (!secrets.is_empty()).then(|| secrets.into_iter().map(str::to_owned).collect())
    }

    /// Whether a credential fills this part of a request, so that no argument should.
    pub(super) fn covers(&self, place: Place, name: &str) -> bool {
        let mut bindings = self.auth.bindings.iter();
        bindings.any(|binding| binding.place == place && binding.name.eq_ignore_ascii_case(name))
    }

    /// Records the credentials and scopes of `operation`, whose parameters are `declared`.
    pub(super) fn apply(
        &self,
        root: &Value,
        operation: &Value,
        declared: &[&Value],
        command: &mut Command,
        findings: &mut Vec<Finding>,
    ) {
        let stated = requirements(root, operation);
        // A requirement maps each of its schemes to a list of scopes.
        let scopes =
            stated.iter().find_map(|it| self.chosen.iter().find_map(|(name, _)| it.get(name)));
        if let Some(Value::Array(scopes)) = scopes {
            command.scopes = scopes.iter().filter_map(Value::as_str).map(str::to_owned).collect();
        }
        let own = operation["security"].as_array();
        if self.is_replaced {
            command.anonymous = own.is_some_and(Vec::is_empty);
            return;
        }

        let mut credentials = self.credentials_for(stated);
        if credentials.is_empty() {
            let named: Vec<_> = stated.iter().flat_map(entries).map(|(name, _)| name).collect();
            let lacking: Vec<_> = named.iter().filter_map(|name| self.lacking.get(*name)).collect();
            let is_open = own.is_some() && named.is_empty();
            command.anonymous = is_open || !lacking.is_empty();
            findings.extend(lacking.into_iter().take(MOST_REQUIREMENTS).cloned());
            credentials = self.auth.accepted(&[]);
        } else if stated
            .iter()
            .all(|it| entries(it).any(|(name, _)| self.certificates.contains(name)))
        {
            findings.push(needs_certificate());
        }
        for secrets in &mut credentials {
            self.add_declared(declared, secrets);
        }
        if !command.anonymous && credentials != self.auth.accepted(&[]) {
            command.credentials = credentials;
        }
    }

    /// The credentials that meet one of the `stated` requirements. The main secret goes first, and
    /// then more secrets before fewer, so that an optional key is sent if the user has it.
    fn credentials_for(&self, stated: &[Value]) -> Vec<Credential> {
        let mut credentials = Vec::new();
        for requirement in stated {
            let credential = self.credential(&sent_schemes(requirement, &self.certificates));
            if let Some(credential) = credential.filter(|it| !credentials.contains(it))
                && credentials.len() < MOST_REQUIREMENTS
            {
                credentials.push(credential);
            }
        }
        let order = self.auth.secret_names();
        credentials.sort_by_key(|secrets: &Credential| {
            (order.iter().position(|name| *name == secrets[0]), Reverse(secrets.len()))
        });
        credentials
    }

    /// A parameter in a secret's place gets no flag, so its operation is sent that secret.
    fn add_declared(&self, declared: &[&Value], secrets: &mut Credential) {
        for binding in &self.auth.bindings {
            let is_it = |param: &&Value| {
                param["in"] == serde_json::json!(binding.place)
                    && text(param, "name").eq_ignore_ascii_case(&binding.name)
            };
            let mut sent = self.auth.bindings.iter().filter(|it| secrets.contains(&it.secret));
            if !sent.any(|it| has_same_place(it, binding)) && declared.iter().any(is_it) {
                secrets.push(binding.secret.clone());
            }
        }
    }

    /// `None` if the document has only schemes that the SDK lacks.
    pub(super) fn into_auth(self) -> Option<AuthScheme> {
        Some(self.auth).filter(|auth| !auth.bindings.is_empty())
    }
}
