//! Puts the credential on a request.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::header::{CACHE_CONTROL, COOKIE};
use http::{HeaderName, HeaderValue};

use super::cache::current;
use super::refusal::{explain, refuses_token};
use super::resolve::Credential;
use super::{Auth, choice, signing};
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
        for binding in auth.bindings_of(&choice::for_preview(cx, auth)) {
            bind(&mut request, binding, REDACTED)?;
        }
        return next.run(request).await;
    }
    let mut credential = choice::for_command(cx, auth).await?;
    let mut response = next.run(signed(cx, auth, request.clone(), &credential)?).await?;
    // A refused request did nothing, so even a write can be sent again.
    if refuses_token(&response) {
        let renewed = current(cx, auth, &credential.names, Some(&credential)).await?;
        if renewed.secrets != credential.secrets {
            credential = renewed;
            response = next.run(signed(cx, auth, request, &credential)?).await?;
        }
    }
    explain(cx, auth, credential, &mut response);
    Ok(response)
}

/// Refuses a secret that has a character which its place in the request cannot carry. Those mostly
/// come from copying it out of a document, and cannot be seen.
pub(super) fn require_sendable(auth: &Auth, credential: &Credential) -> Result<()> {
    for binding in auth.scheme.bindings.iter().filter(|binding| binding.is_sent()) {
        let Some(secret) = credential.secrets.get(&binding.secret) else { continue };
        let is_encoded = binding.base64 || binding.place == Place::Query;
        for (index, character) in secret.chars().enumerate() {
            let complaint = if matches!(character, '\r' | '\n') {
                "is a line break"
            } else if character.is_control() {
                "is a control character"
            } else if !character.is_ascii() && !is_encoded {
                "is not ASCII"
            } else {
                continue;
            };
            let message = format!(
                "The credential cannot go into `{}`: its character {} {complaint}",
                binding.name,
                index + 1
            );
            return Err(Error::config("invalid_config", message)
                .hint(format!("Check the credential from {}", credential.suspects())));
        }
    }
    Ok(())
}

fn signed(
    cx: &Context,
    auth: &Auth,
    mut request: Request,
    credential: &Credential,
) -> Result<Request> {
    require_sendable(auth, credential)?;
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
    signing::arrange(cx, auth, credential, &mut request);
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
            set_query_pair(request, &binding.name, Some(&value))?;
            // RFC 6750, section 2.3.
            if binding.name == "access_token" {
                request.headers_mut().append(CACHE_CONTROL, HeaderValue::from_static("no-store"));
            }
            return Ok(());
        }
        Place::Signature => return Ok(()),
        _ => return Err(invalid()),
    };
    let mut value = HeaderValue::try_from(value).map_err(|_| invalid())?;
    value.set_sensitive(true);
    request.headers_mut().insert(name, value);
    Ok(())
}

/// Makes `value` the only one for `name` in the query, or with `None` leaves none. A link from the
/// server may have the name already.
pub(super) fn set_query_pair(request: &mut Request, name: &str, value: Option<&str>) -> Result<()> {
    let mut url = parse_address(&request.uri().to_string()).map_err(Error::invalid)?;
    let key = format!("{}=", percent_encode(name));
    let added = value.map(|value| format!("{key}{}", percent_encode(value)));
    let pairs = url.query().unwrap_or_default().split('&');
    let others = pairs.filter(|pair| !pair.is_empty() && !pair.starts_with(&key));
    let query = others.chain(added.as_deref()).collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    *request.uri_mut() = to_uri(&url)?;
    Ok(())
}
