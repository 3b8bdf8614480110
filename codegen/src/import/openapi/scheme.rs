//! Reads one security scheme: where its secret goes, and how OAuth obtains it.

use serde_json::Value;

use super::servers::Servers;
use crate::import::text;
use crate::manifest::{Binding, Flow, OAuthScheme, Place};

/// OAuth's flows, best first, each with its name in OpenAPI 3 and in Swagger 2.0.
const FLOWS: [(Flow, &str, &str); 3] = [
    (Flow::Device, "deviceAuthorization", "deviceAuthorization"),
    (Flow::AuthorizationCode, "authorizationCode", "accessCode"),
    (Flow::ClientCredentials, "clientCredentials", "application"),
];

/// A security scheme that the SDK can send.
pub(super) struct Scheme<'a> {
    json: &'a Value,
    pub(super) binding: Binding,
}

/// Kinds of scheme, from the least to the most preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Preference {
    /// A key in a URL ends up in logs.
    QueryOrCookie,
    OtherHeader,
    /// A leaked password costs more than a leaked token.
    Password,
    /// It needs a registered client, which a plain token does not.
    OAuth,
    Token,
}

impl<'a> Scheme<'a> {
    /// `None` for a kind that the SDK cannot send, such as digest auth.
    pub(super) fn read(json: &'a Value) -> Option<Self> {
        let binding = match text(json, "type") {
            "basic" => Binding::basic(),
            "oauth2" | "openIdConnect" => Binding::bearer(),
            "http" => match text(json, "scheme").to_ascii_lowercase().as_str() {
                "basic" => Binding::basic(),
                "bearer" => Binding::bearer(),
                _ => return None,
            },
            "apiKey" => api_key(json)?,
            _ => return None,
        };
        Some(Self { json, binding })
    }

    pub(super) fn preference(&self) -> Preference {
        if self.binding.base64 {
            Preference::Password
        } else if self.binding.place != Place::Header {
            Preference::QueryOrCookie
        } else if self.binding.name != "Authorization" {
            Preference::OtherHeader
        } else if matches!(text(self.json, "type"), "oauth2" | "openIdConnect") {
            Preference::OAuth
        } else {
            Preference::Token
        }
    }

    /// How to log in, if this is OAuth. Scopes are left to the settings, because a document lists
    /// all that exist and a CLI should ask for few.
    pub(super) fn oauth(&self, servers: &Servers<'_>) -> Option<OAuthScheme> {
        if let Some(url) = self.json["openIdConnectUrl"].as_str() {
            let issuer = url.split_once("/.well-known/").map_or(url, |(issuer, _)| issuer);
            return Some(OAuthScheme::new(Flow::AuthorizationCode, servers.relative(issuer)));
        }
        for (flow, openapi_name, swagger_name) in FLOWS {
            // Swagger 2.0 has one flow, whose URLs are on the scheme itself.
            let swagger_urls = (self.json["flow"] == swagger_name).then_some(self.json);
            let Some(urls) = self.json["flows"].get(openapi_name).or(swagger_urls) else {
                continue;
            };
            let url = |key: &str| urls[key].as_str().map(|url| servers.relative(url));
            let Some(token_url) = url("tokenUrl") else { continue };
            return Some(OAuthScheme {
                flow,
                token_url: Some(token_url),
                authorization_url: url("authorizationUrl"),
                device_url: url("deviceAuthorizationUrl"),
                ..OAuthScheme::default()
            });
        }
        None
    }
}

fn api_key(json: &Value) -> Option<Binding> {
    let name = text(json, "name");
    match text(json, "in") {
        "header" if name.eq_ignore_ascii_case("authorization") => {
            let binding = Binding::new(Place::Header, "Authorization");
            match described_prefix(text(json, "description")) {
                Some(prefix) => Some(binding.formatted(format!("{prefix} {{secret}}"))),
                None => Some(binding),
            }
        }
        "header" => Some(Binding::new(Place::Header, name)),
        "query" => Some(Binding::new(Place::Query, name)),
        "cookie" => Some(Binding::new(Place::Cookie, name)),
        _ => None,
    }
}

/// The word that goes before a key in `Authorization`, which only a scheme's description can give.
fn described_prefix(description: &str) -> Option<&'static str> {
    if description.contains("Bearer") {
        return Some("Bearer");
    }
    // These are everyday words too, so they count only at the start of a quotation.
    let is_quoted = |word: &&str| {
        ['"', '`', '\''].iter().any(|quote| description.contains(&format!("{quote}{word}")))
    };
    ["token", "Token", "Bot"].into_iter().find(is_quoted)
}
