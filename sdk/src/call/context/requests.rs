//! Where a call's requests start, and where they may go.

use http::Uri;
use url::Url;

use super::Context;
use crate::base::{Error, Result};
use crate::call::Call;
use crate::manifest::Method;
use crate::transport::{Request, Response};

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

    /// The API's address.
    pub fn base_url(&self) -> Result<String> {
        self.base().map(|url| url.as_str().trim_end_matches('/').to_owned())
    }

    pub(crate) fn base(&self) -> Result<Url> {
        if let Some(known) = &self.state().base_url {
            return Ok(known.clone());
        }
        let hint = || {
            format!(
                "Set {} to an address such as https://api.example.com",
                self.env_name("base_url")
            )
        };
        let chosen = self.setting("base_url")?;
        if chosen.is_none() {
            crate::host::settings::require_known_profile(self)?;
        }
        let Some(text) = chosen.or_else(|| self.app().about.base_url.clone()) else {
            return Err(Error::config("missing_config", "No base URL is set").hint(hint()));
        };
        let url = crate::transport::parse_address(&text).map_err(|cause| {
            Error::config("invalid_config", format!("The base URL is invalid: {cause}"))
                .hint(hint())
        })?;
        Ok(self.state().base_url.insert(url).clone())
    }

    /// Whether `uri` has the scheme, host and port of the base URL, or of an origin that the author
    /// trusts. Only there may a credential go.
    pub fn is_api_origin(&self, uri: &Uri) -> bool {
        Url::parse(&uri.to_string()).is_ok_and(|url| self.trusts(&url))
    }

    pub(crate) fn request_timeout(&self) -> std::time::Duration {
        self.options().timeout.unwrap_or(self.limits().request_timeout)
    }

    pub(crate) fn trusts(&self, url: &Url) -> bool {
        let others = self.app().trusted_origins.iter().filter_map(|origin| Url::parse(origin).ok());
        self.base().into_iter().chain(others).any(|trusted| trusted.origin() == url.origin())
    }

    /// Drops each query parameter that holds a secret, if `may_drop` allows its name. Servers copy
    /// the query into their links and redirects, a key in it included.
    pub(crate) fn without_secrets(&self, mut url: Url, may_drop: impl Fn(&str) -> bool) -> Url {
        let is_kept = |pair: &&str| {
            let mut decoded = url::form_urlencoded::parse(pair.as_bytes());
            !decoded.any(|(name, value)| self.redact(&value) != value && may_drop(&name))
        };
        let kept = url.query().map(|query| query.split('&').filter(is_kept).collect::<Vec<_>>());
        url.set_query(kept.map(|pairs| pairs.join("&")).filter(|it| !it.is_empty()).as_deref());
        url
    }

    /// Whether this call's requests go without credentials.
    pub fn is_anonymous(&self) -> bool {
        self.state().is_anonymous
    }

    /// Has this call's requests go without credentials, as when a proxy adds them.
    pub fn set_anonymous(&self) {
        self.state().is_anonymous = true;
    }

    /// Sends a plugin's own request, such as one for a token. It has the CLI's proxy, trust,
    /// timeout and trace, and no plugins, retries, redirects or write policy.
    pub async fn send_direct(&self, request: Request) -> Result<Response> {
        // It is not the command's request, so it says nothing of that one's fate.
        crate::client::transmit(self, request).await.map_err(|mut error| {
            error.0.maybe_applied = false;
            error
        })
    }

    /// The error that a failed response stands for.
    pub async fn error_for(&self, response: Response) -> Error {
        crate::client::failure(self, response).await
    }
}
