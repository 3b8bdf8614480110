//! The client's side of mutual TLS: offers a certificate, and recognises a refusal.
//!
//! In TLS 1.3 a client ends its handshake before the server has judged it. A refusal then arrives
//! as a failure of the first request, and in many shapes. What sets it apart from a connection that
//! merely broke is that this request's own handshake was asked for a certificate.

use std::cell::Cell;
use std::error::Error as StdError;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use rustls::SignatureScheme;
use rustls::client::ResolvesClientCert;
use rustls::sign::CertifiedKey;

use super::certificate::Certificate;
use crate::base::Error;

const REQUIRED: &str = "certificate_required";
const REJECTED: &str = "certificate_rejected";

tokio::task_local! {
    static WAS_ASKED: Cell<bool>;
}

/// On a response, it says that the server asked for a certificate when this request connected.
#[derive(Clone, Copy)]
pub(crate) struct AskedForCertificate {
    pub(crate) was_offered: bool,
}

/// What a connection answers when a server asks for a certificate.
#[derive(Debug)]
pub(super) struct Offer(pub(super) Option<Certificate>);

impl ResolvesClientCert for Offer {
    fn resolve(&self, _: &[&[u8]], _: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        let _no_request_waits = WAS_ASKED.try_with(|was_asked| was_asked.set(true));
        self.0.as_ref().map(|certificate| Arc::clone(&certificate.0))
    }

    fn has_certs(&self) -> bool {
        self.0.is_some()
    }
}

/// The result of `sending`, and whether a handshake of its own was asked for a certificate.
pub(super) async fn watch<T>(sending: impl Future<Output = T>) -> (T, bool) {
    let watched = async { (sending.await, WAS_ASKED.with(Cell::get)) };
    WAS_ASKED.scope(Cell::new(false), watched).await
}

/// How a server that had asked for a certificate ended the connection.
enum Ending {
    /// It said so in TLS, and has not read the request.
    Alert,
    /// It hung up with data unread. A write can meet that before the alert has been read.
    Reset,
}

/// The error for a request that `server` asked for a certificate, if `causes` show a refusal.
pub(super) fn refusal<'a>(
    causes: impl Iterator<Item = &'a (dyn StdError + 'static)>,
    is_connecting: bool,
    server: &str,
    offered: Option<&Certificate>,
) -> Option<Error> {
    let mut ending = None;
    for cause in causes {
        if let Some(error) = cause.downcast_ref::<rustls::Error>() {
            // Any other is this side's complaint about the server.
            ending = matches!(error, rustls::Error::AlertReceived(_)).then_some(Ending::Alert);
            break;
        }
        ending = ending_of(cause).or(ending);
    }
    let is_certain = matches!(ending?, Ending::Alert) || is_connecting;
    let (subtype, what) = match (offered.is_some(), is_certain) {
        (false, true) => (REQUIRED, "requires a client certificate"),
        (false, false) => (REQUIRED, "asked for a client certificate, got none, and hung up"),
        (true, true) => (REJECTED, "rejected the client certificate"),
        (true, false) => (REJECTED, "hung up after it was given the client certificate"),
    };
    let flaw = offered.and_then(Certificate::flaw).map(|flaw| format!(", which {flaw}"));
    let message = format!("{server} {what}{}", flaw.unwrap_or_default());
    Some(Error::authentication(subtype, message).maybe_applied(!is_certain))
}

fn ending_of(cause: &(dyn StdError + 'static)) -> Option<Ending> {
    if let Some(error) = cause.downcast_ref::<hyper::Error>() {
        // The connection was gone before the request could be written to it.
        return (error.is_canceled() || error.is_closed()).then_some(Ending::Reset);
    }
    match cause.downcast_ref::<io::Error>()?.kind() {
        // Of rustls's error, HTTP/2 keeps only this kind.
        ErrorKind::InvalidData => Some(Ending::Alert),
        ErrorKind::BrokenPipe | ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted => {
            Some(Ending::Reset)
        }
        _ => None,
    }
}

/// Whether a server has demanded a client certificate, or rejected one.
pub(crate) fn is_certificate_refusal(error: &Error) -> bool {
    [REQUIRED, REJECTED].contains(&error.subtype())
}
