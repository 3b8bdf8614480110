//! Has an author's hook sign a request, as the last step before it is sent.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::SystemTime;

use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};

use super::attach::set_query_pair;
use super::resolve::Credential;
use super::{Auth, Digest};
use crate::base::{Error, Result};
use crate::call::Context;
use crate::client::LastStep;
use crate::transport::{Body, Request};

/// A value this long in a query is taken for a signature, and not for a time or a version.
const SHORTEST_SIGNATURE: usize = 27;

type Hook = dyn Fn(&Context, &mut Signing<'_>) -> Result<()> + Send + Sync;

#[derive(Clone)]
pub(super) struct Signer {
    /// It signs for the commands whose credential has all of these.
    pub(super) secrets: Vec<String>,
    pub(super) hook: Arc<Hook>,
}

/// Has `request` signed when it leaves, by each signer that `credential` has the secrets of.
pub(super) fn arrange(cx: &Context, auth: &Auth, credential: &Credential, request: &mut Request) {
    let mut signers = auth.signers.clone();
    signers.retain(|signer| signer.secrets.iter().all(|name| credential.names.contains(name)));
    if signers.is_empty() || !credential.is_complete() {
        return;
    }
    let cx = cx.clone();
    let secrets = credential.secrets.clone();
    let sign = move |request: &mut Request| {
        let mut signing = Signing { cx: &cx, request, secrets: &secrets, time: SystemTime::now() };
        signers.iter().try_for_each(|signer| (signer.hook)(&cx, &mut signing))
    };
    request.extensions_mut().insert(LastStep(Arc::new(sign)));
}

/// A request as it is about to be sent, for the hook of [`Auth::signer`].
pub struct Signing<'a> {
    cx: &'a Context,
    request: &'a mut Request,
    secrets: &'a BTreeMap<String, String>,
    time: SystemTime,
}

impl Signing<'_> {
    /// The method.
    pub fn method(&self) -> &Method {
        self.request.method()
    }

    /// The whole URL. Its authority is what is sent as `Host`.
    pub fn uri(&self) -> &Uri {
        self.request.uri()
    }

    /// The path and the query, encoded as they are sent.
    pub fn path_and_query(&self) -> &str {
        self.uri().path_and_query().map_or("/", |target| target.as_str())
    }

    /// Every header but `Host`.
    pub fn headers(&self) -> &HeaderMap {
        self.request.headers()
    }

    /// The body. [`Body::chunks`] reads an upload without loading it.
    pub fn body(&self) -> &Body {
        self.request.body()
    }

    /// The SHA-256 of the body as it is sent, files and multipart boundaries included.
    pub fn body_sha256(&self) -> Result<Digest> {
        Digest::of_body(self.body())
    }

    /// The time of this attempt.
    pub fn time(&self) -> SystemTime {
        self.time
    }

    /// The same in seconds since 1970.
    pub fn unix_seconds(&self) -> u64 {
        self.time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
    }

    /// A secret of the command's credential, whether that one is sent or only signs.
    pub fn secret(&self, name: &str) -> Result<&str> {
        let secret = self.secrets.get(&name.to_ascii_uppercase()).map(String::as_str);
        secret.ok_or_else(|| {
            Error::contract(format!("The signer asks for `{name}`, which the credential lacks"))
        })
    }

    /// Sets a header, in place of any of that name. Traces do not show its value.
    pub fn set_header(&mut self, name: &str, value: impl Display) -> Result<()> {
        let invalid = || Error::contract(format!("The signer's header `{name}` is not valid"));
        let header = HeaderName::try_from(name).map_err(|_| invalid())?;
        let mut value = HeaderValue::try_from(value.to_string()).map_err(|_| invalid())?;
        value.set_sensitive(true);
        self.request.headers_mut().insert(header, value);
        Ok(())
    }

    /// Puts a parameter at the end of the query, in place of any of that name.
    pub fn set_query(&mut self, name: &str, value: impl Display) -> Result<()> {
        let value = value.to_string();
        // Servers copy a query into their links and redirects, which may lead to another origin.
        if value.len() >= SHORTEST_SIGNATURE {
            self.cx.conceal(&value);
        }
        set_query_pair(self.request, name, Some(&value))
    }

    /// Removes a parameter from the query, such as the signature that a server has copied into the
    /// link to its next page.
    pub fn remove_query(&mut self, name: &str) -> Result<()> {
        set_query_pair(self.request, name, None)
    }
}

impl std::fmt::Debug for Signing<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Signing").field("method", self.method()).finish_non_exhaustive()
    }
}
