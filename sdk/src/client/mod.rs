//! Talks to the API. It knows no command line and no `Context`.
//!
//! A [`Plan`] goes through paging, retries, redirects, the [`Hooks`] and the transport, in that
//! order.

mod absence;
mod answer;
mod certificate;
mod content_type;
mod download;
mod encode;
mod error_rules;
pub(crate) mod events;
mod explanation;
pub(crate) mod headers;
mod label;
pub(crate) mod ledger;
mod multipart;
pub(crate) mod paging;
mod payload;
mod plan;
mod preview;
mod receive;
mod redirect;
pub(crate) mod reshape;
mod retry;
pub(crate) mod task;
#[cfg(test)]
mod tests;
mod throttle;
mod upload;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use url::Url;

pub(crate) use absence::{can_send_empty_list, can_send_null};
pub(crate) use answer::Answer;
#[cfg(feature = "oauth")]
pub(crate) use certificate::ToIssuer;
pub(crate) use download::Target;
pub(crate) use explanation::Explanation;
pub(crate) use label::content_type;
pub(crate) use ledger::Ledger;
pub(crate) use plan::{Bound, Plan};
pub(crate) use preview::visible_headers;
pub(crate) use receive::Received;
pub(crate) use throttle::Throttle;
pub(crate) use upload::{UploadLabel, names_file, names_media_type, types_to_choose_from};
pub(crate) use wire::{Destination, LastStep};

use crate::base::secrets::Secrets;
use crate::base::{Error, Json, Limits, Notices, Result};
use crate::host::{Caller, Host};
use crate::manifest::{Effect, Manifest};
use crate::transport::{CertificateFiles, Request, Response, Transport};

/// Finds an error in the body of a successful response.
pub(crate) type Classifier = Arc<dyn Fn(&Json) -> Option<Error> + Send + Sync>;

/// Sends the requests of one call. Clones are cheap.
#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) api: Arc<Api>,
    pub(crate) host: Arc<Host>,
    pub(crate) transport: Arc<dyn Transport>,
    pub(crate) hooks: Arc<dyn Hooks>,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) notices: Notices,
    pub(crate) ledger: Arc<Ledger>,
    pub(crate) throttle: Arc<Throttle>,
    pub(crate) rules: Rules,
}

/// What the author has said about the API.
pub(crate) struct Api {
    /// Without its commands.
    pub(crate) manifest: Arc<Manifest>,
    pub(crate) limits: Limits,
    pub(crate) classify: Option<Classifier>,
}

/// What holds for every request of one call.
#[derive(Clone)]
pub(crate) struct Rules {
    pub(crate) caller: Caller,
    /// A request that would do more is refused.
    pub(crate) allowed_effect: Effect,
    pub(crate) idempotency_key: Option<IdempotencyKey>,
    pub(crate) timeout: Duration,
    /// Whether each request and response becomes a notice.
    pub(crate) traces: bool,
}

#[derive(Clone)]
pub(crate) struct IdempotencyKey {
    pub(crate) text: String,
    /// Whether each write's key has a hash of its request, as for piped records.
    pub(crate) is_per_request: bool,
    /// Whether that hash is of a secret.
    pub(crate) is_sensitive: bool,
}

/// What a client needs from the layers above it.
pub(crate) trait Hooks: Send + Sync {
    /// Asked only when a request is made, since a command that makes none needs no address.
    fn base_url(&self) -> Result<Url>;

    /// What the caller adds to each request to the API, if anything.
    fn extra_headers(&self) -> Result<Option<&headers::ExtraHeaders>> {
        Ok(None)
    }

    /// The error for a URL of the caller's own choice, if a policy keeps them from some of the API.
    fn refusal_of(&self, _subject: &str) -> Option<crate::base::Error> {
        None
    }

    /// Where the key is kept that signs such a caller's tokens.
    fn key_path(&self) -> Option<std::path::PathBuf> {
        None
    }

    /// What the caller has said of one upload, if anything.
    fn upload_label(&self) -> Option<UploadLabel> {
        None
    }

    /// Tells this call's account from any other that the session serves, as each has its own rate
    /// limit.
    fn identity_digest(&self) -> u64 {
        0
    }

    /// The files with which the caller proves itself in a TLS handshake, if it has any.
    fn client_certificate(&self) -> Result<Option<CertificateFiles>> {
        Ok(None)
    }

    /// How a caller gives a certificate, or another one.
    fn certificate_advice(&self) -> String {
        String::new()
    }

    /// Sees the headers of each response from the API, and `None` while one is awaited.
    fn observe_headers(&self, _: Option<&http::HeaderMap>) {}

    /// Takes one hop of a request through the plugins to `destination`.
    fn intercept<'a>(
        &'a self,
        request: Request,
        destination: Destination<'a>,
    ) -> BoxFuture<'a, Result<Response>>;
}

impl Client {
    pub(crate) fn limits(&self) -> &Limits {
        &self.api.limits
    }

    /// Whether `url` has the base URL's origin, or one that the author trusts.
    pub(crate) fn trusts(&self, url: &Url) -> bool {
        let others = self.api.manifest.trusted_origins.iter().filter_map(|it| Url::parse(it).ok());
        self.hooks.base_url().into_iter().chain(others).any(|it| it.origin() == url.origin())
    }

    pub(crate) fn trusts_uri(&self, uri: &http::Uri) -> bool {
        let is_spelled_as = |base: Url| {
            uri.scheme_str() == Some(base.scheme())
                && uri.authority().is_some_and(|it| it.as_str() == base.authority())
        };
        self.hooks.base_url().is_ok_and(is_spelled_as)
            || Url::parse(&uri.to_string()).is_ok_and(|url| self.trusts(&url))
    }

    /// Drops each query parameter that holds a secret, if `may_drop` allows its name. Servers copy
    /// the query into their links and redirects, a key in it included.
    fn without_secrets(&self, mut url: Url, may_drop: impl Fn(&str) -> bool) -> Url {
        let is_kept = |pair: &&str| {
            let mut decoded = url::form_urlencoded::parse(pair.as_bytes());
            !decoded.any(|(name, value)| self.secrets.redact(&value) != value && may_drop(&name))
        };
        let kept = url.query().map(|query| query.split('&').filter(is_kept).collect::<Vec<_>>());
        url.set_query(kept.map(|pairs| pairs.join("&")).filter(|it| !it.is_empty()).as_deref());
        url
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").finish_non_exhaustive()
    }
}
