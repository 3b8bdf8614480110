//! OAuth 2: three ways to log in, and the renewal and revocation of what they give.

mod browser;
mod commands;
mod device;
mod discovery;
mod exchange;
mod renew;
mod reply;
mod revoke;

pub(super) use renew::renew;
pub(super) use revoke::revoke;

use oauth2::ClientSecret;

use super::{Auth, Store};
use crate::base::Result;
use crate::call::plugin::{Next, NextCommand};
use crate::call::{Args, Commands, Context, Outcome, Plugin};
use crate::commands;
use crate::manifest::{AuthScheme, Binding, Flow, Manifest, OAuthScheme, Setting};
use crate::transport::{Request, Response};

/// Logs in with OAuth, and sends the token as a bearer token. It is renewed before it expires, and
/// once after a 401. A token from any of [`Auth`]'s sources is used first.
///
/// Endpoints that you do not give are discovered from the issuer. An issuer or endpoint that starts
/// with `/` is on the base URL's origin, and one with `./` below the base URL, which suits a server
/// that users host themselves.
///
/// ```
/// use agent_cli_sdk::prelude::*;
///
/// let oauth = OAuth::device("https://auth.example.com").client_id("acme-cli").scope("orders offline_access");
/// let cli = cli!().plugin(oauth);
/// ```
#[derive(Debug)]
#[must_use]
pub struct OAuth {
    pub(super) auth: Auth,
    /// Kept out of the scheme, which is shown.
    client_secret: Option<ClientSecret>,
}

macro_rules! options {
    ($($name:ident $docs:literal,)*) => {$(
        #[doc = $docs]
        pub fn $name(mut self, value: impl Into<String>) -> Self {
            self.scheme_mut().$name = Some(value.into());
            self
        }
    )*};
}

impl OAuth {
    /// The user enters a code on any device. An agent can relay that, so prefer this flow.
    pub fn device(issuer: impl Into<String>) -> Self {
        Self::new(Flow::Device, issuer.into())
    }

    /// The user's browser returns to a loopback port, with PKCE.
    pub fn authorization_code(issuer: impl Into<String>) -> Self {
        Self::new(Flow::AuthorizationCode, issuer.into())
    }

    /// The client's ID and secret, from the environment, stand for a login.
    pub fn client_credentials(issuer: impl Into<String>) -> Self {
        Self::new(Flow::ClientCredentials, issuer.into())
    }

    fn new(flow: Flow, issuer: String) -> Self {
        OAuthScheme::new(flow, issuer).into()
    }

    options! {
        client_id "Sets the client's ID. Users can override it.",
        authorization_url "Gives the authorization endpoint.",
        device_url "Gives the device authorization endpoint.",
        token_url "Gives the token endpoint.",
        refresh_url "Gives the endpoint that takes refresh tokens, if the token endpoint does not.",
        redirect_uri "Sets where the browser returns: `http://127.0.0.1/callback` by default. Without a port, a free one is used.",
        revocation_url "Gives the revocation endpoint.",
        registration_url "Gives the registration endpoint.",
    }

    /// Adds scopes to ask for, with spaces between them.
    pub fn scope(mut self, scopes: impl AsRef<str>) -> Self {
        let asked = &mut self.scheme_mut().scopes;
        asked.extend(scopes.as_ref().split_whitespace().map(str::to_owned));
        self
    }

    /// Adds a parameter, such as `audience`, to the request that starts a login.
    pub fn param(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.scheme_mut().params.push((name.into(), value.into()));
        self
    }

    /// Ships the secret that some servers, such as Google's, give an installed app. Any user can read
    /// it from the binary (RFC 8252, section 8.5), so never give one that grants access by itself.
    pub fn client_secret(self, secret: impl Into<String>) -> Self {
        Self { client_secret: Some(ClientSecret::new(secret.into())), ..self }
    }

    /// Sends the client's secret in the form, for a server that does not take basic auth.
    pub fn secret_in_body(mut self) -> Self {
        self.scheme_mut().secret_in_body = true;
        self
    }

    /// See [`Auth::store`].
    pub fn store(self, store: impl Store) -> Self {
        Self { auth: self.auth.store(store), ..self }
    }

    /// See [`Auth::whoami`].
    pub fn whoami(self, path: impl Into<String>, pointer: impl Into<String>) -> Self {
        Self { auth: self.auth.whoami(path, pointer), ..self }
    }

    /// See [`Auth::source`].
    pub fn source(
        self,
        label: impl Into<String>,
        find: impl Fn(&Context, &str) -> Result<Option<String>> + Send + Sync + 'static,
    ) -> Self {
        Self { auth: self.auth.source(label, find), ..self }
    }

    /// The author's scopes and those in `added`, each once.
    fn scopes_with(&self, added: &[String]) -> Vec<String> {
        let mut scopes = self.scheme().scopes;
        for scope in added.iter().flat_map(|scopes| scopes.split_whitespace()) {
            if !scopes.iter().any(|known| known == scope) {
                scopes.push(scope.to_owned());
            }
        }
        scopes
    }

    fn scheme(&self) -> OAuthScheme {
        self.auth.scheme.oauth.clone().unwrap_or_default()
    }

    fn scheme_mut(&mut self) -> &mut OAuthScheme {
        self.auth.scheme.oauth.get_or_insert_default()
    }

    fn callback(&self) -> String {
        self.scheme().redirect_uri.unwrap_or_else(|| "http://127.0.0.1/callback".to_owned())
    }

    /// OAuth obtains the secret `TOKEN` of `scheme`, and the user supplies any other.
    pub(crate) fn from_scheme(mut scheme: AuthScheme) -> Self {
        let secret = scheme.oauth.as_mut().and_then(|oauth| oauth.client_secret.take());
        Self { auth: scheme.into(), client_secret: secret.map(ClientSecret::new) }
    }
}

impl From<OAuthScheme> for OAuth {
    fn from(oauth: OAuthScheme) -> Self {
        let mut scheme = AuthScheme::new([Binding::bearer()]);
        scheme.oauth = Some(oauth);
        Self::from_scheme(scheme)
    }
}

impl Plugin for OAuth {
    fn commands(&self) -> Commands {
        super::commands::group(commands![commands::Login, commands::Register])
    }

    fn describe(&self, manifest: &mut Manifest) {
        self.auth.describe(manifest);
        manifest.settings.push(Setting::new("client_id", "The OAuth client's ID"));
        manifest.settings.push(Setting::new("issuer", "The OAuth server's address"));
    }

    fn reads_args(&self) -> bool {
        false
    }

    async fn command(&self, cx: &Context, args: Args, next: NextCommand<'_>) -> Result<Outcome> {
        if let Some(secret) = cx.variable("client_secret") {
            cx.conceal(&secret);
        }
        self.auth.command(cx, args, next).await
    }

    async fn request(&self, cx: &Context, request: Request, next: Next<'_>) -> Result<Response> {
        self.auth.request(cx, request, next).await
    }
}
