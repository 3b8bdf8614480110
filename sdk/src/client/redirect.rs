//! Follows redirects above the plugins, so that each hop is judged by its own origin.

use agent_cli_codegen::media::Media;
use http::header::{ACCEPT, LOCATION};
use http::response::Parts;
use http::{Method, StatusCode};
use url::Url;

use super::Client;
use super::Destination;
use super::label::Label;
use crate::base::{Error, Result};
use crate::transport::{Body, Content, Request, Response, resolve, to_uri};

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

/// These say where a 202 reports, the most exact first.
const REPORT_HEADERS: &[&str] =
    &["operation-location", "azure-asyncoperation", "location", "content-location"];

/// The 3xx statuses that a route gives as its answer.
#[derive(Clone)]
pub(super) struct Declared {
    pub(super) statuses: Vec<u16>,
    /// Whether a file or a stream is wanted, so that the answer is still followed.
    pub(super) leads_to_content: bool,
}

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
        // A plugin may have answered by itself, or changed the server's answer.
        client.hooks.observe_headers(Some(response.headers()));
        let mut status = response.status();
        let declared = request.extensions().get::<Declared>();
        let declared = declared.filter(|it| it.statuses.contains(&status.as_u16()));
        if let Some(declared) = declared.filter(|_| !asks_to_log_in(&url, &response)) {
            if !declared.leads_to_content {
                return Ok(as_answer(response, url));
            }
            // The route has said that this one means "done, look here".
            if status == StatusCode::FOUND {
                status = StatusCode::SEE_OTHER;
            }
        }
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

/// A redirect's body is only a note for browsers, unless it is JSON.
fn as_answer(mut response: Response, url: Url) -> Response {
    if Label::of(response.headers()).kind() != Media::Json {
        *response.body_mut() = Content::from("");
    }
    response.extensions_mut().insert(Source(url));
    response
}

/// A server whose session has expired redirects with the same status as one that did the work.
fn asks_to_log_in(from: &Url, response: &Response) -> bool {
    let has_step = |url: &Url, words: &[&str]| {
        let path = url.path().to_ascii_lowercase().replace(['-', '_'], "");
        path.split(['/', '.']).any(|step| words.iter().any(|word| step.starts_with(word)))
    };
    let target = location(response).and_then(|location| from.join(&location).ok());
    let is_about_logins =
        has_step(from, &["login", "logout", "sign", "session", "auth", "oauth", "sso"]);
    !is_about_logins && target.is_some_and(|target| has_step(&target, &["login", "signin"]))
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
    /// Where a response points, less the credential that a server may copy into it.
    pub(crate) fn location(&self, head: &Parts) -> Option<String> {
        let location = match head.status.as_u16() {
            202 => REPORT_HEADERS.iter().find_map(|name| head.headers.get(*name)),
            201 | 300..400 => head.headers.get(LOCATION),
            _ => None,
        }?;
        let Source(url) = head.extensions.get()?;
        let target = url.join(&String::from_utf8_lossy(location.as_bytes())).ok()?;
        Some(self.without_secrets(target, |_| true).into())
    }
}
