//! How a CLI authenticates. It names credentials and never holds one.

use serde::{Deserialize, Serialize};

use super::is_default;

/// Where credentials go, and how they are obtained.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AuthScheme {
    /// Where each secret goes.
    pub bindings: Vec<Binding>,
    /// What a command sends unless it names [its own](super::Command::credentials). If there is
    /// none, that is every secret together.
    #[serde(default, skip_serializing_if = "is_default")]
    pub credentials: Vec<Credential>,
    /// How the token is obtained, unless the user supplies it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub oauth: Option<OAuthScheme>,
    /// Where `auth status` learns who is logged in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whoami: Option<Whoami>,
}

/// The names of secrets that are sent together.
pub type Credential = Vec<String>;

/// A route that names the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Whoami {
    /// The path to GET.
    pub path: String,
    /// A JSON pointer to the name in its response.
    pub pointer: String,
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
    /// None: the CLI's own code signs the request with it, and it is never sent.
    Signature,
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
    /// The endpoint that takes refresh tokens, if the token endpoint does not.
    #[serde(skip_serializing_if = "is_default")]
    pub refresh_url: Option<String>,
    /// Where the browser returns, if not to `http://127.0.0.1/callback` on a free port.
    #[serde(skip_serializing_if = "is_default")]
    pub redirect_uri: Option<String>,
    /// Names and values, such as an `audience`, for the request that starts a login.
    #[serde(skip_serializing_if = "is_default")]
    pub params: Vec<(String, String)>,
    /// Whether the client's secret goes in the form, and not in basic auth.
    #[serde(skip_serializing_if = "is_default")]
    pub secret_in_body: bool,
    /// What some servers give an installed app and call a secret, though any user can read it
    /// (RFC 8252, section 8.5). A catalog carries it, and a CLI's own manifest leaves it out.
    #[serde(skip_serializing_if = "is_default")]
    pub client_secret: Option<String>,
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
        Self { bindings: bindings.into_iter().collect(), ..Self::default() }
    }

    /// The name of each secret, once.
    pub fn secret_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for binding in &self.bindings {
            if !names.contains(&binding.secret.as_str()) {
                names.push(binding.secret.as_str());
            }
        }
        names
    }

    /// The credentials of which a command sends the first that the user has: `own`, if it names
    /// any. There is always one.
    pub fn accepted(&self, own: &[Credential]) -> Vec<Credential> {
        match [own, &self.credentials].into_iter().find(|named| !named.is_empty()) {
            Some(named) => named.to_vec(),
            None => vec![self.secret_names().into_iter().map(str::to_owned).collect()],
        }
    }

    /// The one among [`accepted`](Self::accepted) to ask a user for: the first of the shortest.
    pub fn asked_for(&self, own: &[Credential]) -> Credential {
        self.accepted(own).into_iter().min_by_key(Vec::len).unwrap_or_default()
    }

    /// The bindings of the credential that most commands send.
    pub fn usual_bindings(&self) -> Vec<&Binding> {
        let usual = self.asked_for(&[]);
        self.bindings.iter().filter(|binding| usual.contains(&binding.secret)).collect()
    }
}

impl Whoami {
    /// The name is at the JSON pointer `pointer` in the response to a GET of `path`.
    pub fn new(path: impl Into<String>, pointer: impl Into<String>) -> Self {
        Self { path: path.into(), pointer: pointer.into() }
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

    /// Other variables for the main secret, unless a secret of its own has that name.
    pub const TOKEN_ALIASES: &[&str] = &["API_KEY", "BEARER_TOKEN"];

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

    /// The secret called `secret`, which only signs.
    pub fn signing(secret: impl Into<String>) -> Self {
        Self { secret: secret.into(), format: String::new(), ..Self::new(Place::Signature, "") }
    }

    /// Whether the secret itself goes to the server.
    pub fn is_sent(&self) -> bool {
        self.place != Place::Signature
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
