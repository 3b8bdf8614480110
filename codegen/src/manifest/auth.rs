//! How a CLI authenticates. It names credentials and never holds one.

use serde::{Deserialize, Serialize};

use super::is_default;

/// Where credentials go, and how they are obtained.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AuthScheme {
    /// What each request carries.
    pub bindings: Vec<Binding>,
    /// How the token is obtained, unless the user supplies it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub oauth: Option<OAuthScheme>,
}

/// One secret's place in a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Binding {
    /// The secret's environment variable, less the CLI's prefix.
    pub secret: String,
    /// The part of the request.
    pub place: Place,
    /// The name of the header, query parameter or cookie.
    pub name: String,
    /// The value, with `{secret}` standing for the secret.
    pub format: String,
    /// Whether the secret is base64-encoded first, as in basic auth.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base64: bool,
}

/// The part of a request that carries a secret.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Place {
    /// A header.
    Header,
    /// A query parameter.
    Query,
    /// A cookie.
    Cookie,
}

/// An OAuth client's view of its server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct OAuthScheme {
    /// The grant that logs in.
    pub flow: Flow,
    /// The server whose metadata lists the endpoints that are not given here.
    #[serde(skip_serializing_if = "is_default")]
    pub issuer: String,
    /// The client's ID, unless the user supplies it.
    #[serde(skip_serializing_if = "is_default")]
    pub client_id: Option<String>,
    /// The scopes to ask for.
    #[serde(skip_serializing_if = "is_default")]
    pub scopes: Vec<String>,
    /// The authorization endpoint.
    #[serde(skip_serializing_if = "is_default")]
    pub authorization_url: Option<String>,
    /// The device authorization endpoint.
    #[serde(skip_serializing_if = "is_default")]
    pub device_url: Option<String>,
    /// The token endpoint.
    #[serde(skip_serializing_if = "is_default")]
    pub token_url: Option<String>,
    /// The revocation endpoint.
    #[serde(skip_serializing_if = "is_default")]
    pub revocation_url: Option<String>,
    /// The dynamic client registration endpoint.
    #[serde(skip_serializing_if = "is_default")]
    pub registration_url: Option<String>,
}

/// An OAuth grant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Flow {
    /// The user enters a code on any device (RFC 8628).
    #[default]
    Device,
    /// The user's browser returns to a loopback address, with PKCE (RFC 8252).
    AuthorizationCode,
    /// The client logs in as itself.
    ClientCredentials,
}

impl AuthScheme {
    /// A scheme whose secrets the user supplies.
    pub fn new(bindings: impl IntoIterator<Item = Binding>) -> Self {
        Self { bindings: bindings.into_iter().collect(), oauth: None }
    }
}

impl OAuthScheme {
    /// A scheme that finds its endpoints in the metadata of `issuer`.
    pub fn new(flow: Flow, issuer: impl Into<String>) -> Self {
        Self { flow, issuer: issuer.into(), ..Self::default() }
    }
}

impl Binding {
    /// The name of a CLI's main secret.
    pub const TOKEN: &str = "TOKEN";

    /// The main secret, unchanged, under `name`.
    pub fn new(place: Place, name: impl Into<String>) -> Self {
        Self {
            secret: Self::TOKEN.to_owned(),
            place,
            name: name.into(),
            format: "{secret}".to_owned(),
            base64: false,
        }
    }

    /// Sends `format`, with `{secret}` filled in, in place of the bare secret.
    #[must_use]
    pub fn formatted(self, format: impl Into<String>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// `Authorization: Bearer …`.
    pub fn bearer() -> Self {
        Self { format: "Bearer {secret}".to_owned(), ..Self::new(Place::Header, "Authorization") }
    }

    /// `Authorization: Basic …`, from a secret of the form `user:password`.
    pub fn basic() -> Self {
        Self { format: "Basic {secret}".to_owned(), base64: true, ..Self::bearer() }
    }
}
