//! The proxy variables.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use reqwest::{NoProxy, Proxy};

use crate::base::secrets::DISTINCTIVE_LENGTH;
use crate::base::{Error, Result};
use crate::host::Host;

type Scope = fn(String) -> reqwest::Result<Proxy>;

const VARIABLES: [(&str, Scope); 3] =
    [("HTTPS_PROXY", Proxy::https), ("HTTP_PROXY", Proxy::http), ("ALL_PROXY", Proxy::all)];

/// Each proxy that is set, with its variable. They are read from the host, so that `--env-file`
/// counts.
pub(super) fn configured(host: &Host) -> Result<Vec<(&'static str, Proxy)>> {
    let either_case = |name: &str| host.env(name).or_else(|| host.env(&name.to_lowercase()));
    let exceptions = either_case("NO_PROXY").and_then(|list| NoProxy::from_string(&list));
    let mut proxies = Vec::new();
    for (name, scope) in VARIABLES {
        let Some(url) = either_case(name) else { continue };
        // The cause would repeat the URL, and so its password.
        let proxy = scope(url)
            .map_err(|_| Error::config("invalid_config", format!("{name} is not a URL")))?;
        proxies.push((name, proxy.no_proxy(exceptions.clone())));
    }
    Ok(proxies)
}

/// The logins in the proxies' URLs, which a proxy's error page may quote.
pub(crate) fn proxy_secrets(host: &Host) -> Vec<String> {
    let names = VARIABLES.iter().flat_map(|(name, _)| [name.to_string(), name.to_lowercase()]);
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
