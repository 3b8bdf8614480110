//! Where a call's requests start, and where they may go.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use http::Uri;
use url::Url;

use super::Context;
use crate::base::{Error, Json, Result};
use crate::call::Call;
use crate::call::plugin::Next;
use crate::client::headers::ExtraHeaders;
use crate::client::{Client, Destination, Hooks, IdempotencyKey, Rules, UploadLabel};
use crate::manifest::{Binding, Method};
use crate::transport::{CertificateFiles, Request, Response};

macro_rules! methods {
    ($($name:ident $method:ident)*) => {$(
        #[doc = concat!("Starts a ", stringify!($name), " request; see [`Call`].")]
        pub fn $name<T>(&self, path: impl Into<String>) -> Call<T> {
            self.request(Method::$method, path)
        }
    )*};
}

impl Context {
    methods!(get Get post Post put Put patch Patch delete Delete);

    /// Starts a request with any method; see [`Call`].
    pub fn request<T>(&self, method: Method, path: impl Into<String>) -> Call<T> {
        Call::new(self, method, path.into())
    }

    /// Whether `uri` has the scheme, host and port of the base URL, or of an origin that the author
    /// trusts. Only there may a credential go.
    pub fn is_api_origin(&self, uri: &Uri) -> bool {
        self.client().trusts_uri(uri)
    }

    /// Whether this call's requests go without credentials.
    pub fn is_anonymous(&self) -> bool {
        self.notes().is_anonymous
    }

    /// Has this call's requests go without credentials, as when a proxy adds them.
    pub fn set_anonymous(&self) {
        self.notes().is_anonymous = true;
    }

    /// Sends a plugin's own request, such as one for a token. It has the CLI's proxy, trust,
    /// timeout and trace, and no plugins, retries, redirects or write policy. It offers the client
    /// certificate only at the [API's origin](Context::is_api_origin).
    pub async fn send_direct(&self, request: Request) -> Result<Response> {
        // It is not the command's request, so it says nothing of that one's fate.
        self.client().transmit(request).await.map_err(|error| error.maybe_applied(false))
    }

    /// The error that a failed response stands for.
    pub async fn error_for(&self, response: Response) -> Error {
        self.client().error_for(response).await
    }

    pub(crate) fn request_timeout(&self) -> Duration {
        self.options().timeout.unwrap_or(self.limits().request_timeout)
    }

    /// A client for this call. It is made on demand, as it refers back to the call for its plugins.
    pub(crate) fn client(&self) -> Client {
        let shared = self.shared();
        let command = self.command();
        // The key of one record of `--each` has its hash already.
        let is_for_record = self.options().is_for_record;
        let mut hashed = command.params.iter().filter(|param| param.piped || is_for_record);
        let idempotency_key = self.options().idempotency_key.clone().map(|text| IdempotencyKey {
            text,
            is_per_request: command.piped_param().is_some() && !is_for_record,
            is_sensitive: hashed.any(|param| param.sensitive),
        });
        Client {
            api: Arc::clone(&shared.api),
            host: Arc::clone(&shared.host),
            transport: Arc::clone(&shared.transport),
            hooks: Arc::new(self.clone()),
            secrets: Arc::clone(&self.0.secrets),
            notices: self.notices().clone(),
            ledger: Arc::clone(&self.0.ledger),
            throttle: Arc::clone(&shared.throttle),
            rules: Rules {
                caller: self.caller(),
                allowed_effect: self.allowed_effect(),
                idempotency_key,
                timeout: self.request_timeout(),
                traces: self.options().debug,
            },
        }
    }

    pub(crate) fn label_upload(&self, label: UploadLabel) {
        self.notes().upload_label = Some(label);
    }

    /// Keeps what [`Call::preview`] shows, since a handler does not return that.
    pub(in crate::call) fn keep_previews(&self, requests: Vec<Json>) {
        self.notes().previews.extend(requests);
    }

    pub(crate) fn take_previews(&self) -> Vec<Json> {
        std::mem::take(&mut self.notes().previews)
    }
}

impl Hooks for Context {
    fn refusal_of(&self, subject: &str) -> Option<crate::base::Error> {
        Some(self.path_restriction()?.error(subject))
    }

    fn key_path(&self) -> Option<std::path::PathBuf> {
        self.settings().policy_key_path()
    }

    fn base_url(&self) -> Result<Url> {
        self.base()
    }

    fn extra_headers(&self) -> Result<Option<&ExtraHeaders>> {
        let found = self.0.extra_headers.get_or_init(|| self.find_headers());
        found.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    /// A handler may pass its upload on to another command.
    fn upload_label(&self) -> Option<UploadLabel> {
        let own = self.notes().upload_label.clone();
        own.or_else(|| self.parent()?.upload_label())
    }

    /// By where the credential comes from, since that is known before any plugin has run, and
    /// stays the same when a token is renewed.
    fn identity_digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        if !self.is_anonymous() {
            self.profile().ok().hash(&mut hasher);
            let bindings = self.shared().api.manifest.auth.iter().flat_map(|auth| &auth.bindings);
            let secrets = bindings.map(|binding| binding.secret.as_str());
            let others = ["USERNAME", "CLIENT_ID", "CLIENT_CERT"];
            for key in secrets.chain(Binding::TOKEN_ALIASES.iter().copied()).chain(others) {
                self.variable(key).hash(&mut hasher);
                self.variable(&format!("{key}_FILE")).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    fn client_certificate(&self) -> Result<Option<CertificateFiles>> {
        self.certificate_files()
    }

    fn certificate_advice(&self) -> String {
        self.how_to_give_certificate()
    }

    fn observe_headers(&self, headers: Option<&http::HeaderMap>) {
        self.keep_headers(headers);
    }

    fn intercept<'a>(
        &'a self,
        request: Request,
        destination: Destination<'a>,
    ) -> BoxFuture<'a, Result<Response>> {
        Box::pin(Next::new(self, destination).run(request))
    }
}
