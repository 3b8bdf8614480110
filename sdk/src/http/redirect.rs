//! Follows redirects above the plugins, so that each hop is judged by its own origin.

use http::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use http::{Method, StatusCode};
use url::Url;

use super::{Body, Request, Response, failure, resolve, to_uri};
use crate::plugin::Next;
use crate::{Context, Error, Result};

/// Where a response came from in the end.
#[derive(Clone)]
pub(super) struct Source(pub(super) Url);

/// A successful response, or the error that the last one stands for.
pub(super) async fn follow(cx: &Context, mut request: Request) -> Result<Response> {
    let mut is_applied = false;
    let result = hops(cx, &mut request, &mut is_applied).await;
    result.map_err(|mut error| {
        error.0.maybe_applied |= is_applied;
        error
    })
}

async fn hops(cx: &Context, request: &mut Request, is_applied: &mut bool) -> Result<Response> {
    let mut url = Url::parse(&request.uri().to_string()).map_err(Error::invalid)?;
    for _ in 0..=cx.limits().redirects {
        let mut response = Next::new(cx, false).run(request.clone()).await?;
        let status = response.status();
        if status.is_success() {
            response.extensions_mut().insert(Source(url));
            return Ok(response);
        }
        let location = response
            .headers()
            .get(LOCATION)
            .filter(|_| matches!(status.as_u16(), 301..=303 | 307 | 308));
        let Some(location) = location.map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned())
        else {
            return Err(failure(cx, response).await);
        };
        let refuse = |why: &str| {
            Error::api("http_error", format!("A redirect was not followed: {why}"))
                .code(status.as_u16())
        };
        let is_read = request.method().is_safe();
        // 301 and 302 may mean "done, look here" or "not here, ask there".
        *is_applied |= !is_read && status.as_u16() <= 303;
        let target = resolve(&url, &location).map_err(|cause| refuse(&cause))?;
        if status == StatusCode::SEE_OTHER && request.method() != Method::HEAD {
            (*request.method_mut(), *request.body_mut()) = (Method::GET, Body::default());
            request.headers_mut().remove(CONTENT_TYPE);
        } else if !is_read && status.as_u16() <= 302 {
            let why =
                format!("it would turn a {} into a GET of {}", request.method(), bare(&target));
            return Err(refuse(&why).hint(format!("Check {}", cx.env_name("base_url"))));
        }
        if target.origin() != url.origin() && !cx.trusts(&target) {
            if !request.body().is_empty() {
                return Err(refuse(&format!(
                    "it would take the request's body to {}",
                    bare(&target)
                )));
            }
            let accept = request.headers_mut().remove(ACCEPT);
            *request.headers_mut() = accept.map(|accept| (ACCEPT, accept)).into_iter().collect();
        }
        *request.uri_mut() = to_uri(&target)?;
        url = target;
    }
    let limit = cx.limits().redirects;
    Err(Error::api(
        "http_error",
        format!("The server redirected more than the limit of {limit} times"),
    ))
}

/// Without the query, where signed URLs keep their secret.
fn bare(url: &Url) -> &str {
    &url[..url::Position::AfterPath]
}
