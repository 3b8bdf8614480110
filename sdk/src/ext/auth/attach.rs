//! Puts the credential on a request.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::header::COOKIE;
use http::{HeaderName, HeaderValue, StatusCode};

use super::Auth;
use super::cache::current;
use super::refusal::explain;
use super::resolve::Credential;
use crate::base::secrets::REDACTED;
use crate::base::text::percent_encode;
use crate::base::{Error, Result};
use crate::call::Context;
use crate::call::plugin::Next;
use crate::manifest::{Binding, Place};
use crate::transport::{Request, Response, parse_address, to_uri};

pub(super) async fn send(
    cx: &Context,
    auth: &Auth,
    mut request: Request,
    next: Next<'_>,
) -> Result<Response> {
    if cx.is_anonymous() || !cx.is_api_origin(request.uri()) {
        return next.run(request).await;
    }
    if next.is_preview() {
        for binding in &auth.scheme.bindings {
            bind(&mut request, binding, REDACTED)?;
        }
        return next.run(request).await;
    }
    let mut credential = current(cx, auth, None).await?;
    let mut response = next.run(signed(cx, auth, request.clone(), &credential)?).await?;
    // A 401 did nothing, so even a write can be sent again.
    if response.status() == StatusCode::UNAUTHORIZED {
        let renewed = current(cx, auth, Some(&credential)).await?;
        if renewed.secrets != credential.secrets {
            credential = renewed;
            response = next.run(signed(cx, auth, request, &credential)?).await?;
        }
    }
    match response.status().as_u16() {
        401 | 403 => Err(explain(cx, auth, &credential, response).await),
        // Many servers hide from a stranger that a thing exists.
        404 if credential.withheld_for.is_some() => {
            Err(explain(cx, auth, &credential, response).await)
        }
        _ => Ok(response),
    }
}

fn signed(
    cx: &Context,
    auth: &Auth,
    mut request: Request,
    credential: &Credential,
) -> Result<Request> {
    for binding in &auth.scheme.bindings {
        let Some(secret) = credential.secrets.get(&binding.secret) else { continue };
        if binding.base64 {
            let encoded = BASE64_STANDARD.encode(secret);
            cx.conceal(&encoded);
            bind(&mut request, binding, &encoded)?;
        } else {
            bind(&mut request, binding, secret)?;
        }
    }
    Ok(request)
}

fn bind(request: &mut Request, binding: &Binding, secret: &str) -> Result<()> {
    let invalid = || {
        Error::config("invalid_config", format!("The credential cannot go into `{}`", binding.name))
    };
    let value = binding.format.replace("{secret}", secret);
    let (name, value) = match binding.place {
        Place::Header => (HeaderName::try_from(&binding.name).map_err(|_| invalid())?, value),
        Place::Cookie => {
            let others = request
                .headers()
                .get(COOKIE)
                .and_then(|it| it.to_str().ok())
                .map(|it| format!("{it}; "));
            (COOKIE, format!("{}{}={value}", others.unwrap_or_default(), binding.name))
        }
        Place::Query => {
            let mut url = parse_address(&request.uri().to_string()).map_err(|_| invalid())?;
            let key = format!("{}=", percent_encode(&binding.name));
            // A link from the server may have it already.
            let others = url
                .query()
                .unwrap_or_default()
                .split('&')
                .filter(|it| !it.is_empty() && !it.starts_with(&key));
            let query: String = others.map(|pair| format!("{pair}&")).collect();
            url.set_query(Some(&format!("{query}{key}{}", percent_encode(&value))));
            *request.uri_mut() = to_uri(&url)?;
            return Ok(());
        }
        _ => return Err(invalid()),
    };
    let mut value = HeaderValue::try_from(value)
        .map_err(|_| invalid().hint("It holds a line break, or a character that is not ASCII"))?;
    value.set_sensitive(true);
    request.headers_mut().insert(name, value);
    Ok(())
}
