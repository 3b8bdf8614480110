//! The proxy variables, and the system's proxy where none is set.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::Uri;
use hyper_util::client::proxy::matcher::Matcher;
use percent_encoding::percent_decode_str;
use reqwest::{ClientBuilder, NoProxy, Proxy};
use url::Url;

use super::system_proxy::SystemProxy;
use crate::base::secrets::DISTINCTIVE_LENGTH;
use crate::base::{Error, Result};
use crate::host::Host;

const VARIABLES: [&str; 3] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];
/// Stands in messages where a variable's name would.
const SYSTEM: &str = "the system's network setup";

/// Whether the system sends a request to this URL past its proxy.
type Bypass = Arc<dyn Fn(&Url) -> bool + Send + Sync>;

/// The proxy for each scheme. They are read from the host, so that `--env-file` counts.
pub(super) struct Proxies {
    http: Option<Choice>,
    https: Option<Choice>,
    /// Intercepts what `NO_PROXY` does not name.
    exceptions: Matcher,
    bypass: Option<Bypass>,
}

struct Choice {
    variable: String,
    /// Whether the connection to the proxy itself has TLS.
    has_tls: bool,
    /// One that cannot be used fails only the requests that would go through it.
    proxy: Result<Proxy>,
}

impl Choice {
    /// `scope` says which requests go to the proxy at `url`.
    fn new(
        variable: String,
        url: String,
        scope: impl FnOnce(String) -> Option<Proxy>,
        exceptions: &str,
    ) -> Self {
        let scheme = scheme_of(&url);
        let has_tls = scheme == "https";
        let proxy = if has_tls || scheme == "http" {
            // The cause would repeat the URL, and so its password.
            scope(url).ok_or_else(|| unusable(&variable, "is not a URL"))
        } else {
            Err(unusable(&variable, "names a proxy that is not HTTP or HTTPS, such as SOCKS"))
        };
        let proxy = proxy.map(|proxy| proxy.no_proxy(NoProxy::from_string(exceptions)));
        Self { variable, has_tls, proxy }
    }
}

impl Proxies {
    pub(super) fn of(host: &Host) -> Self {
        let exceptions = read(host, "NO_PROXY").map(|(_, list)| list).unwrap_or_default();
        let choose = |name: &str, scope: fn(String) -> reqwest::Result<Proxy>| {
            let (variable, url) = read(host, name).or_else(|| read(host, "ALL_PROXY"))?;
            Some(Choice::new(variable, url, |url| scope(url).ok(), &exceptions))
        };
        let mut proxies = Self {
            http: choose("HTTP_PROXY", Proxy::http),
            https: choose("HTTPS_PROXY", Proxy::https),
            exceptions: Matcher::builder().all("http://any").no(&exceptions).build_lossy(),
            bypass: None,
        };
        if host.is_process
            && proxies.http.is_none()
            && proxies.https.is_none()
            && let Some(system) = SystemProxy::read()
        {
            proxies.follow(system, &exceptions);
        }
        proxies
    }

    fn follow(&mut self, mut system: SystemProxy, exceptions: &str) {
        let [http, https] = [system.http.take(), system.https.take()];
        let bypass: Bypass = Arc::new(move |url| system.is_bypassed(url));
        let choose = |scheme: &'static str, address: String| {
            let bypass = Arc::clone(&bypass);
            let scope = |address: String| {
                let start = if address.contains("://") { "" } else { "http://" };
                let proxy = Url::parse(&format!("{start}{address}")).ok()?;
                Some(Proxy::custom(move |url| {
                    (url.scheme() == scheme && !bypass(url)).then(|| proxy.clone())
                }))
            };
            Choice::new(SYSTEM.to_owned(), address, scope, exceptions)
        };
        self.http = http.map(|address| choose("http", address));
        self.https = https.map(|address| choose("https", address));
        self.bypass = Some(bypass);
    }

    pub(super) fn add_to(&self, mut builder: ClientBuilder) -> ClientBuilder {
        for choice in [&self.http, &self.https].into_iter().flatten() {
            if let Ok(proxy) = &choice.proxy {
                builder = builder.proxy(proxy.clone());
            }
        }
        builder
    }

    /// The variable whose proxy a request to `uri` goes through, if any.
    pub(super) fn variable_for(&self, uri: &Uri, has_certificate: bool) -> Result<Option<&str>> {
        let choice = if uri.scheme_str() == Some("https") { &self.https } else { &self.http };
        let Some(choice) = choice else { return Ok(None) };
        if self.exceptions.intercept(uri).is_none() {
            return Ok(None);
        }
        if let Some(bypass) = &self.bypass
            && Url::parse(&uri.to_string()).is_ok_and(|url| bypass(&url))
        {
            return Ok(None);
        }
        choice.proxy.as_ref().map_err(Error::clone)?;
        // reqwest has one TLS configuration for the proxy and for the server behind it.
        if has_certificate && choice.has_tls {
            let complaint =
                "names an https:// proxy, which would be offered the API's client certificate";
            return Err(unusable(&choice.variable, complaint)
                .hint("Name an http:// proxy there, or this host in NO_PROXY"));
        }
        Ok(Some(&choice.variable))
    }
}

/// The spelling of `name` that counts, and its value. As for curl, lower case comes first.
fn read(host: &Host, name: &str) -> Option<(String, String)> {
    let mut spellings = vec![name.to_lowercase(), name.to_owned()];
    if spellings.iter().any(|spelling| host.env_file.contains_key(spelling)) {
        spellings.retain(|spelling| host.env_file.contains_key(spelling));
    } else if cfg!(windows) {
        // There the two are one variable, and messages should use its usual name.
        spellings.reverse();
    }
    spellings.into_iter().find_map(|spelling| host.env(&spelling).map(|value| (spelling, value)))
}

/// A proxy without a scheme is HTTP.
fn scheme_of(url: &str) -> String {
    url.split_once("://").map_or("http", |(scheme, _)| scheme).to_ascii_lowercase()
}

fn unusable(variable: &str, complaint: &str) -> Error {
    Error::config("invalid_config", format!("{variable} {complaint}"))
        .hint("Name an HTTP proxy there, or this host in NO_PROXY")
}

/// The logins in the proxies' URLs, which a proxy's error page may quote.
pub(crate) fn proxy_secrets(host: &Host) -> Vec<String> {
    let names = VARIABLES.iter().flat_map(|name| [name.to_string(), name.to_lowercase()]);
    let mut secrets = Vec::new();
    for url in names.filter_map(|name| host.env(&name)) {
        let address = url.split_once("://").map_or(url.as_str(), |(_, rest)| rest);
        let Some((login, _)) = address.rsplit_once('@') else { continue };
        let login = percent_decode_str(login).decode_utf8_lossy();
        secrets.push(BASE64_STANDARD.encode(&*login));
        // A password such as `test` would blot out ordinary words.
        if let Some((_, password)) = login.split_once(':')
            && password.len() >= DISTINCTIVE_LENGTH
        {
            secrets.push(password.to_owned());
        }
    }
    secrets
}
