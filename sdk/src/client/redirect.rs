//! Follows redirects above the plugins, so that each hop is judged by its own origin.

use http::header::{ACCEPT, LOCATION};
use http::response::Parts;
use http::{Method, StatusCode};
use url::Url;

use super::Client;
use super::Destination;
use crate::base::{Error, Result};
use crate::transport::{Body, Request, Response, resolve, to_uri};

/// These describe a body, and go when it does (RFC 9110, section 15.4).
const BODY_HEADERS: &[&str] = &[
    "content-digest",
    "content-encoding",
    "content-language",
    "content-length",
    "content-location",
    "content-md5",
    "content-range",
    "content-type",
    "digest",
    "last-modified",
];

/// Where a response came from in the end.
#[derive(Clone)]
pub(super) struct Source(pub(super) Url);

impl Client {
    /// A successful response, or the error that the last one stands for.
    pub(super) async fn follow_redirects(&self, mut request: Request) -> Result<Response> {
        let mut is_applied = false;
        let result = hops(self, &mut request, &mut is_applied).await;
        result.map_err(|error| if is_applied { error.maybe_applied(true) } else { error })
    }
}

async fn hops(client: &Client, request: &mut Request, is_applied: &mut bool) -> Result<Response> {
    let limit = client.limits().redirects;
    let mut url = Url::parse(&request.uri().to_string()).map_err(Error::invalid)?;
    for _ in 0..=limit {
        let mut response = client.hop(request.clone(), Destination::Server(client)).await?;
        let status = response.status();
        if status.is_success() {
            response.extensions_mut().insert(Source(url));
            return Ok(response);
        }
        let Some(location) = location(&response) else {
            return Err(client.error_for(response).await);
        };
        // 301 and 302 may mean "done, look here" or "not here, ask there".
        *is_applied |= !request.method().is_safe() && status.as_u16() <= 303;
        url = redirect(client, request, status, &url, &location).map_err(|why| {
            let message = format!("A redirect was not followed: {why}");
            let hint = format!("Check {}", client.api.manifest.env_name("base_url"));
            Error::api("http_error", message).code(status.as_u16()).hint(hint)
        })?;
        *request.uri_mut() = to_uri(&url)?;
    }
    let message = format!("The server redirected more than the limit of {limit} times");
    Err(Error::api("http_error", message))
}

fn location(response: &Response) -> Option<String> {
    let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
    let location = response.headers().get(LOCATION).filter(|_| is_redirect)?;
    Some(String::from_utf8_lossy(location.as_bytes()).into_owned())
}

/// Makes `request` fit for its next hop and returns where that is, or says why it must not go.
fn redirect(
    client: &Client,
    request: &mut Request,
    status: StatusCode,
    from: &Url,
    location: &str,
) -> Result<Url, String> {
    let target = resolve(from, location)?;
    let method = request.method().clone();
    if status == StatusCode::SEE_OTHER && method != Method::HEAD {
        *request.method_mut() = Method::GET;
        *request.body_mut() = Body::default();
        for name in BODY_HEADERS {
            request.headers_mut().remove(*name);
        }
    } else if !method.is_safe() && status.as_u16() <= 302 {
        return Err(format!("it would turn a {method} into a GET of {}", bare(&target)));
    }
    if target.origin() == from.origin() || client.trusts(&target) {
        return Ok(target);
    }
    if !request.method().is_safe() || !request.body().is_empty() {
        return Err(format!("it would take a {method} to another origin, {}", bare(&target)));
    }
    let accept = request.headers_mut().remove(ACCEPT);
    *request.headers_mut() = accept.map(|accept| (ACCEPT, accept)).into_iter().collect();
    Ok(client.without_secrets(target, |_| true))
}

/// Without the query, where signed URLs keep their secret.
fn bare(url: &Url) -> &str {
    &url[..url::Position::AfterPath]
}

impl Client {
    /// Where a 201 or a 202 from `url` points, less the credential that a server may copy into it.
    pub(super) fn location(&self, head: &Parts, url: Option<&Url>) -> Option<String> {
        let points = matches!(head.status, StatusCode::CREATED | StatusCode::ACCEPTED);
        let location = head.headers.get(LOCATION).filter(|_| points)?;
        let target = url?.join(&String::from_utf8_lossy(location.as_bytes())).ok()?;
        Some(self.without_secrets(target, |_| true).into())
    }
}
