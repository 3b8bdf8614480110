//! Chooses one way to authenticate among those that a document offers.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToShoutySnakeCase;
use serde_json::Value;

use super::Source;
use super::document::Document;
use super::servers::Servers;
use crate::import::{entries, list, text};
use crate::manifest::{AuthScheme, Binding, Command, Flow, OAuthScheme, Place};
use crate::text::kebab;

/// Choosing each takes a pass over all operations, and no user would set more variables.
const MOST_REQUIREMENTS: usize = 16;

pub(super) struct Security {
    pub(super) scheme: AuthScheme,
    /// The document's names for the schemes in use.
    chosen: Vec<String>,
}

impl Security {
    /// The requirement that most operations accept. Others that some operations depend on are added
    /// as further secrets. A document that names none gets a bearer token, sent only if there is one.
    pub(super) fn choose(
        document: &Document,
        sources: &[Source<'_>],
        servers: &Servers<'_>,
        warnings: &mut Vec<String>,
    ) -> Self {
        let root = document.root();
        let declared = entries(&root["components"]["securitySchemes"])
            .chain(entries(&root["securityDefinitions"]));
        let declared: BTreeMap<_, _> =
            declared.filter_map(|(name, it)| Some((name, document.follow(it).ok()?))).collect();
        let is_known = |names: &Vec<&str>| {
            !names.is_empty()
                && names.iter().all(|it| declared.get(it).copied().and_then(binding).is_some())
        };
        let choices = |source: &Source<'_>| -> Vec<Vec<String>> {
            let all = requirements(root, source.operation)
                .iter()
                .map(|it| entries(it).map(|(name, _)| name).collect());
            all.filter(is_known)
                .map(|names| names.into_iter().map(str::to_owned).collect())
                .collect()
        };
        let mut unmet: Vec<_> =
            sources.iter().map(choices).filter(|choices| !choices.is_empty()).collect();
        if unmet.is_empty() {
            let alone: Vec<_> = declared
                .keys()
                .map(|name| vec![*name])
                .filter(is_known)
                .map(|it| vec![it[0].to_owned()])
                .collect();
            unmet.extend((!alone.is_empty()).then_some(alone));
        }

        let mut security = Self { scheme: AuthScheme::default(), chosen: Vec::new() };
        let preference = |names: &[String]| {
            names.iter().filter_map(|it| declared.get(it.as_str())).map(|it| preference(it)).min()
        };
        for _ in 0..MOST_REQUIREMENTS {
            let mut takers = BTreeMap::<_, usize>::new();
            for choice in unmet.iter().flat_map(BTreeSet::from_iter) {
                *takers.entry(choice).or_default() += 1;
            }
            let best = takers.into_iter().max_by_key(|(it, count)| (*count, preference(it)));
            let Some(best) = best.map(|(it, _)| it.clone()) else { break };
            unmet.retain(|choices| !choices.contains(&best));
            best.iter()
                .filter_map(|name| Some((name, *declared.get(name.as_str())?)))
                .for_each(|(name, it)| security.add(name, it, warnings));
        }
        if !unmet.is_empty() {
            warnings.push(format!("{} operations need further credentials", unmet.len()));
        }
        if let [only] = security.chosen.as_slice() {
            security.scheme.oauth =
                declared.get(only.as_str()).and_then(|scheme| oauth(scheme, servers));
        }
        if security.chosen.is_empty() {
            security.scheme.bindings.push(Binding::bearer());
        }
        security
    }

    fn add(&mut self, name: &str, scheme: &Value, warnings: &mut Vec<String>) {
        let Some(mut binding) = binding(scheme).filter(|it| !self.covers(it.place, &it.name))
        else {
            return;
        };
        if !self.chosen.is_empty() {
            binding.secret = kebab(name).to_shouty_snake_case();
        }
        if binding.name.eq_ignore_ascii_case("authorization") && binding.format == "{secret}" {
            warnings.push(format!("`{name}` is sent as the whole Authorization header; if it needs a prefix, set `auth`"));
        }
        self.scheme.bindings.push(binding);
        self.chosen.push(name.to_owned());
    }

    /// Whether the credential fills this part of a request, so that no argument should.
    pub(super) fn covers(&self, place: Place, name: &str) -> bool {
        self.scheme
            .bindings
            .iter()
            .any(|binding| binding.place == place && binding.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn apply(&self, root: &Value, operation: &Value, command: &mut Command) {
        command.anonymous = operation["security"].as_array().is_some_and(Vec::is_empty);
        let needed = requirements(root, operation)
            .iter()
            .find_map(|it| self.chosen.iter().find_map(|name| it.get(name)));
        command.scopes = needed
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect();
    }
}

fn requirements<'a>(root: &'a Value, operation: &'a Value) -> &'a [Value] {
    list(if operation.get("security").is_some() { operation } else { root }, "security")
}

fn binding(scheme: &Value) -> Option<Binding> {
    let name = text(scheme, "name");
    Some(
        match (
            text(scheme, "type"),
            text(scheme, "scheme").to_ascii_lowercase().as_str(),
            text(scheme, "in"),
        ) {
            ("basic", ..) | ("http", "basic", _) => Binding::basic(),
            ("oauth2" | "openIdConnect", ..) | ("http", "bearer", _) => Binding::bearer(),
            ("apiKey", _, "header") if name.eq_ignore_ascii_case("authorization") => {
                // Only prose can say that it needs a prefix.
                let is_told = |word: &&str| {
                    [format!("\"{word}"), format!("`{word}"), format!("'{word}")]
                        .iter()
                        .any(|it| text(scheme, "description").contains(it))
                };
                let mentions_bearer =
                    text(scheme, "description").contains("Bearer").then_some("Bearer");
                let prefix =
                    mentions_bearer.or(["token", "Token", "Bot"].into_iter().find(is_told));
                Binding {
                    format: prefix.map_or("{secret}".to_owned(), |it| format!("{it} {{secret}}")),
                    ..Binding::bearer()
                }
            }
            ("apiKey", _, "header") => Binding::new(Place::Header, name),
            ("apiKey", _, "query") => Binding::new(Place::Query, name),
            ("apiKey", _, "cookie") => Binding::new(Place::Cookie, name),
            _ => return None,
        },
    )
}

/// Higher is better. A key in a URL ends up in logs, and a password is worth more than a token.
fn preference(scheme: &Value) -> u8 {
    match binding(scheme) {
        Some(binding) if binding.base64 => 2,
        Some(binding) if binding.place != Place::Header => 0,
        Some(binding) if binding.name != "Authorization" => 1,
        _ if matches!(text(scheme, "type"), "oauth2" | "openIdConnect") => 3,
        _ => 4,
    }
}

/// Scopes are left to the settings, since asking for all that a document lists is asking too much.
fn oauth(scheme: &Value, servers: &Servers<'_>) -> Option<OAuthScheme> {
    if let Some(url) = scheme["openIdConnectUrl"].as_str() {
        let issuer = servers.relative(url.split("/.well-known/").next().unwrap_or(url));
        return Some(OAuthScheme {
            flow: Flow::AuthorizationCode,
            issuer,
            ..OAuthScheme::default()
        });
    }
    let flows = [
        (Flow::Device, "deviceAuthorization", "deviceAuthorization"),
        (Flow::AuthorizationCode, "authorizationCode", "accessCode"),
        (Flow::ClientCredentials, "clientCredentials", "application"),
    ];
    flows.into_iter().find_map(|(flow, key, swagger_name)| {
        let urls =
            scheme["flows"].get(key).or((scheme["flow"] == swagger_name).then_some(scheme))?;
        let url = |key: &str| urls[key].as_str().map(|url| servers.relative(url));
        Some(OAuthScheme {
            flow,
            token_url: Some(url("tokenUrl")?),
            authorization_url: url("authorizationUrl"),
            device_url: url("deviceAuthorizationUrl"),
            ..OAuthScheme::default()
        })
    })
}
