//! Credentials: where they come from, where they are kept, and how they get onto a request.
//!
//! [`Auth`] sends a secret that the user supplies; `OAuth` obtains one. Both add `auth login`,
//! `auth status` and `auth logout`.

mod attach;
mod cache;
mod choice;
mod commands;
mod digest;
#[cfg(feature = "keychain")]
mod keychain;
mod login;
#[cfg(feature = "oauth")]
mod oauth;
mod refusal;
mod resolve;
mod signing;
mod status;
mod store;
mod summary;
mod variables;

/// Without the feature there is no OAuth token to renew or revoke.
#[cfg(not(feature = "oauth"))]
mod oauth {
    use super::login::Login;
    use super::resolve::Credential;
    use crate::base::Result;
    use crate::call::Context;

    pub(super) async fn renew(_: &Context, credential: Credential, _: bool) -> Result<Credential> {
        Ok(credential)
    }

    pub(super) async fn revoke(_: &Context, _: Option<&Login>) -> bool {
        false
    }
}

pub(crate) use choice::other_credentials;
pub use digest::Digest;
#[cfg(feature = "keychain")]
pub use keychain::Keychain;
#[cfg(feature = "oauth")]
pub use oauth::OAuth;
pub use signing::Signing;
pub use store::{FileStore, Store};
pub(crate) use summary::{StoredLogin, has_helper, stored_login};

use std::sync::Arc;

use crate::base::Result;
use crate::call::plugin::{Next, NextCommand};
use crate::call::{Args, Commands, Context, Outcome, Plugin};
use crate::manifest::{AuthScheme, Binding, Manifest, Place, Setting, Whoami};
use crate::transport::{Request, Response};

type Source = Box<dyn Fn(&Context, &str) -> Result<Option<String>> + Send + Sync>;

/// Sends a credential with each request to the API's origin.
///
/// It is taken from the first of: the environment, a token file, the profile's helper command, your
/// own [sources](Auth::source), and the store that `auth login` fills. With none, the request is
/// still sent.
///
/// ```
/// use agent_cli_sdk::prelude::*;
///
/// let github = Auth::header("Authorization", "token {secret}");
///
/// // Two secrets, from ACME_API_KEY and ACME_APP_KEY.
/// let datadog = Auth::header("DD-API-KEY", "{secret}")
///     .and(Auth::header("DD-APPLICATION-KEY", "{secret}").secret("APP_KEY"));
/// ```
#[must_use]
pub struct Auth {
    scheme: AuthScheme,
    sources: Vec<(String, Source)>,
    signers: Vec<signing::Signer>,
    store: Option<Box<dyn Store>>,
}

impl Auth {
    /// `Authorization: Bearer …`.
    pub fn bearer() -> Self {
        Binding::bearer().into()
    }

    /// HTTP basic auth. The secret is `user:password`, or comes from the variables `USERNAME` and
    /// `PASSWORD` under the CLI's prefix.
    pub fn basic() -> Self {
        Binding::basic().into()
    }

    /// A header, whose value is `format` with `{secret}` filled in.
    pub fn header(name: impl Into<String>, format: impl Into<String>) -> Self {
        Binding::new(Place::Header, name).formatted(format).into()
    }

    /// A query parameter, whose value is `format` with `{secret}` filled in.
    pub fn query(name: impl Into<String>, format: impl Into<String>) -> Self {
        Binding::new(Place::Query, name).formatted(format).into()
    }

    /// A cookie.
    pub fn cookie(name: impl Into<String>) -> Self {
        Binding::new(Place::Cookie, name).into()
    }

    /// Has `sign` sign each request with the secrets of these names. They come from the same
    /// sources as any other, and are never sent.
    ///
    /// `sign` runs last, for each attempt, page and redirect that a credential may go with. It does
    /// not run for a preview, nor while the user lacks a secret.
    ///
    /// ```
    /// use agent_cli_sdk::auth::{Digest, Signing};
    /// use agent_cli_sdk::prelude::*;
    ///
    /// fn sign(_: &Context, request: &mut Signing<'_>) -> Result<()> {
    ///     let text = format!("{} {}", request.method(), request.path_and_query());
    ///     let signature = Digest::hmac_sha256(request.secret("SECRET")?, text)?;
    ///     request.set_header("X-Signature", signature.hex())
    /// }
    ///
    /// // From ACME_KEY_ID, which is sent, and ACME_SECRET, which only signs.
    /// let auth = Auth::header("X-Key-Id", "{secret}")
    ///     .secret("KEY_ID")
    ///     .and(Auth::signer(&["SECRET"], sign));
    /// ```
    pub fn signer(
        secrets: &[&str],
        sign: impl Fn(&Context, &mut Signing<'_>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        let secrets: Vec<_> = secrets.iter().map(|name| name.to_ascii_uppercase()).collect();
        let scheme = AuthScheme::new(secrets.iter().map(Binding::signing));
        Self { signers: vec![signing::Signer { secrets, hook: Arc::new(sign) }], ..scheme.into() }
    }

    /// No secret, for an API that knows its users by their client certificates alone. Every CLI
    /// can offer one; this adds `auth status`, which then reports on it.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// let cli = cli!().plugin(Auth::certificate().whoami("/me", "/name"));
    /// ```
    pub fn certificate() -> Self {
        AuthScheme::default().into()
    }

    /// Gives the secret another name than `TOKEN`. That is its variable, after the CLI's prefix.
    pub fn secret(mut self, name: &str) -> Self {
        for binding in &mut self.scheme.bindings {
            binding.secret = name.to_ascii_uppercase();
        }
        for signer in &mut self.signers {
            signer.secrets = vec![name.to_ascii_uppercase()];
        }
        self.scheme.credentials.clear();
        self
    }

    /// Also sends what `other` sends. Its sources, store and `whoami` route count for both.
    pub fn and(mut self, other: Self) -> Self {
        if !self.scheme.credentials.is_empty() || !other.scheme.credentials.is_empty() {
            let mut usual = self.scheme.asked_for(&[]);
            let mut added = other.scheme.asked_for(&[]);
            added.retain(|name| !usual.contains(name));
            usual.append(&mut added);
            self.scheme.credentials = vec![usual];
        }
        self.with_bindings_of(other)
    }

    fn with_bindings_of(mut self, mut other: Self) -> Self {
        self.scheme.bindings.append(&mut other.scheme.bindings);
        self.sources.append(&mut other.sources);
        self.signers.append(&mut other.signers);
        self.store = other.store.or(self.store);
        self.scheme.whoami = other.scheme.whoami.or(self.scheme.whoami);
        self
    }

    /// Also knows `other`, but sends it only for commands that name its secret, as in
    /// `#[command(credential = "LOGIN")]`.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// let auth = Auth::bearer().besides(Auth::basic().secret("LOGIN"));
    /// ```
    pub fn besides(mut self, other: Self) -> Self {
        self.scheme.credentials = self.scheme.accepted(&[]);
        self.with_bindings_of(other)
    }

    /// Adds a place to look before the store. It is given the secret's name, such as `TOKEN`, and
    /// `auth status` calls it `label`.
    pub fn source(
        mut self,
        label: impl Into<String>,
        find: impl Fn(&Context, &str) -> Result<Option<String>> + Send + Sync + 'static,
    ) -> Self {
        self.sources.push((label.into(), Box::new(find)));
        self
    }

    /// Keeps logins here, and not in a [file](FileStore).
    pub fn store(self, store: impl Store) -> Self {
        Self { store: Some(Box::new(store)), ..self }
    }

    /// Has `auth status` name the user, from this JSON pointer in the response to a GET of `path`.
    /// `auth login --with-token` stores no credential that this route refuses.
    pub fn whoami(mut self, path: impl Into<String>, pointer: impl Into<String>) -> Self {
        self.scheme.whoami = Some(Whoami::new(path, pointer));
        self
    }

    /// The plugin behind the running `auth` command.
    pub(crate) fn of(cx: &Context) -> Result<&Self> {
        #[cfg(feature = "oauth")]
        if let Ok(oauth) = cx.plugin::<OAuth>() {
            return Ok(&oauth.auth);
        }
        cx.plugin()
    }

    pub(crate) fn whoami_path(&self) -> Option<&str> {
        self.scheme.whoami.as_ref().map(|whoami| whoami.path.as_str())
    }

    fn active_store(&self) -> &dyn Store {
        self.store.as_deref().unwrap_or(&FileStore)
    }

    /// A server may echo one half of `user:password`. With no password, the name is the key.
    fn conceal(&self, cx: &Context, secret: &str) {
        cx.conceal(secret);
        if self.scheme.bindings.iter().any(|binding| binding.base64)
            && let Some((user, password)) = secret.split_once(':')
        {
            cx.conceal(if password.is_empty() { user } else { password });
        }
    }

    fn secret_names(&self) -> Vec<&str> {
        self.scheme.secret_names()
    }

    /// The bindings of the secrets called `names`.
    fn bindings_of(&self, names: &[String]) -> impl Iterator<Item = &Binding> {
        self.scheme.bindings.iter().filter(|binding| names.contains(&binding.secret))
    }
}

impl From<Binding> for Auth {
    fn from(binding: Binding) -> Self {
        AuthScheme::new([binding]).into()
    }
}

impl From<AuthScheme> for Auth {
    fn from(scheme: AuthScheme) -> Self {
        Self { scheme, sources: Vec::new(), signers: Vec::new(), store: None }
    }
}

impl Plugin for Auth {
    fn commands(&self) -> Commands {
        if self.scheme.bindings.is_empty() {
            return Commands::default().group(
                "auth",
                "Show who you are",
                crate::commands![status::Status],
            );
        }
        commands::group(crate::commands![commands::Login])
    }

    fn describe(&self, manifest: &mut Manifest) {
        manifest.auth = Some(self.scheme.clone()).filter(|scheme| !scheme.bindings.is_empty());
        let helper = |name| {
            Setting::new(
                resolve::helper_key(name),
                "A command that prints the credential; it is run without a shell",
            )
        };
        manifest.settings.extend(self.secret_names().into_iter().map(helper));
    }

    fn reads_args(&self) -> bool {
        false
    }

    async fn command(&self, cx: &Context, args: Args, next: NextCommand<'_>) -> Result<Outcome> {
        // Known from the start, in case an argument repeats one and no request is ever sent.
        for name in self.secret_names() {
            let conceal = |read: &dyn Fn(&str) -> Option<String>| {
                if let Some(found) = variables::secret_in(cx, self, name, read) {
                    self.conceal(cx, &found.secret);
                }
            };
            conceal(&|key| cx.shared().settings.exported(key));
            if !cx.host().env_file.is_empty() {
                conceal(&|key| cx.variable(key));
            }
        }
        next.run(args).await
    }

    async fn request(&self, cx: &Context, request: Request, next: Next<'_>) -> Result<Response> {
        attach::send(cx, self, request, next).await
    }
}

impl std::fmt::Debug for Auth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Auth").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
