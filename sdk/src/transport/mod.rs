//! Requests and responses, and what carries them to a server.

mod body;
mod content;
mod gzip;
mod network;
mod tls;

use futures_util::future::BoxFuture;
use http::Uri;
use url::Url;

pub(crate) use body::Part;
pub use body::{Body, Upload};
pub use content::Content;
pub(crate) use network::Network;

use crate::base::{Error, Result};

/// A request that can be sent any number of times.
pub type Request = ::http::Request<Body>;

/// A response whose content is still to be read.
pub type Response = ::http::Response<Content>;

/// Carries one request to a server: the network, or a test's mock.
pub(crate) trait Transport: Send + Sync {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response>>;
}

/// An `http` or `https` URL. The error does not repeat `text`, which may hold a password.
pub(crate) fn parse_address(text: &str) -> Result<Url, String> {
    allowed(Url::parse(text))
}

/// Like [`parse_address`], for a reference that may be relative.
pub(crate) fn resolve(base: &Url, reference: &str) -> Result<Url, String> {
    allowed(base.join(reference))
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
