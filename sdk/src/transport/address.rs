//! The URLs that a request may go to.

use http::Uri;
use url::Url;

use crate::base::{Error, Result};

/// An `http` or `https` URL. The error does not repeat `text`, which may hold a password.
pub(crate) fn parse_address(text: &str) -> Result<Url, String> {
    allowed(Url::parse(text))
}

/// Like [`parse_address`], for a reference that may be relative.
pub(crate) fn resolve(base: &Url, reference: &str) -> Result<Url, String> {
    allowed(base.join(reference))
}

/// An address that may follow the base URL: one that starts with `./` is below it, and one that
/// starts with `/` is on its origin.
pub(crate) fn beside_base(
    text: &str,
    base: impl FnOnce() -> Result<Url>,
) -> Result<Result<Url, String>> {
    if !text.starts_with('/') && !text.starts_with("./") {
        return Ok(parse_address(text));
    }
    let mut base = base()?;
    base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
    Ok(match resolve(&base, text) {
        Ok(url) if url.origin() != base.origin() => Err("it leaves the base URL's origin".into()),
        // A query in the base URL goes with every request.
        Ok(mut url) if url.query().is_none() => {
            url.set_query(base.query());
            Ok(url)
        }
        resolved => resolved,
    })
}

fn allowed(url: Result<Url, url::ParseError>) -> Result<Url, String> {
    const SCHEME: &str = "it must start with http:// or https://";
    match url {
        Err(url::ParseError::RelativeUrlWithoutBase) => Err(SCHEME.to_owned()),
        Err(cause) => Err(cause.to_string()),
        Ok(url) if !matches!(url.scheme(), "http" | "https") => Err(SCHEME.to_owned()),
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            Err("it must not hold a user name or password".to_owned())
        }
        Ok(url) => Ok(url),
    }
}

pub(crate) fn to_uri(url: &Url) -> Result<Uri> {
    url.as_str().parse().map_err(|cause| Error::invalid(format!("The URL cannot be sent: {cause}")))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(url::Host::Domain("localhost")),
    }
}
