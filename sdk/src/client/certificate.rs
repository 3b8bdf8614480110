//! Decides which requests offer the client certificate, and advises when a server wants one.

use agent_cli_codegen::media::Media;
use http::response::Parts;
use http::uri::Scheme;

use super::Client;
use super::label::Label;
use crate::base::{Error, Result};
use crate::transport::{AskedForCertificate, Request, is_certificate_refusal};

/// Marks a request to the OAuth server, which may know a client by its certificate (RFC 8705).
#[derive(Clone)]
pub(crate) struct ToIssuer;

impl Client {
    /// Has `request` offer the call's certificate, if there is one and a credential may go there.
    /// Returns whether one is held back.
    pub(super) fn offer_certificate(&self, request: &mut Request) -> Result<bool> {
        if request.uri().scheme() != Some(&Scheme::HTTPS) {
            return Ok(false);
        }
        let Some(files) = self.hooks.client_certificate()? else { return Ok(false) };
        let may_go =
            request.extensions().get::<ToIssuer>().is_some() || self.trusts_uri(request.uri());
        if may_go {
            request.extensions_mut().insert(files);
        }
        Ok(!may_go)
    }

    /// For a request that has had no response.
    pub(super) fn advise_on_refusal(&self, error: Error, was_held_back: bool) -> Error {
        if !is_certificate_refusal(&error) {
            return error;
        }
        if was_held_back {
            return error.noting("Yours is offered only to the API, and that is another origin");
        }
        error.hint(self.hooks.certificate_advice())
    }

    /// Some servers let any handshake pass and refuse the request: nginx with an HTML page, and
    /// others as they refuse any stranger.
    pub(super) fn advise_on_status(&self, error: Error, head: &Parts) -> Error {
        let Some(asked) = head.extensions.get::<AskedForCertificate>() else { return error };
        let is_page = Label::of(&head.headers).kind() == Media::Html;
        let may_be_refusal = match head.status.as_u16() {
            401 | 403 => is_page || !asked.was_offered,
            400 | 495 | 496 => is_page,
            _ => false,
        };
        if !may_be_refusal || error.get_hint().is_some() {
            return error;
        }
        let advice = self.hooks.certificate_advice();
        error.hint(format!("The server asked for a client certificate. {advice}"))
    }
}
