//! Requests and responses, and what carries them to a server.

mod address;
mod body;
mod certificate;
mod client_auth;
mod coding;
mod content;
mod network;
mod proxy;
mod system_proxy;
mod tls;

use futures_util::future::BoxFuture;

pub(crate) use address::{beside_base, is_loopback, parse_address, resolve, to_uri};
pub(crate) use body::Part;
pub use body::{Body, Upload};
pub(crate) use certificate::{CertificateFiles, PemFile};
pub(crate) use client_auth::{AskedForCertificate, is_certificate_refusal};
pub(crate) use coding::{AsStored, has_extension};
pub use content::Content;
pub(crate) use network::{Network, complete_headers};
pub(crate) use proxy::proxy_secrets;

use crate::base::Result;

/// A request that can be sent any number of times.
pub type Request = ::http::Request<Body>;

/// A response whose content is still to be read.
pub type Response = ::http::Response<Content>;

/// Carries one request to a server: the network, or a test's mock.
pub(crate) trait Transport: Send + Sync {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response>>;
}
