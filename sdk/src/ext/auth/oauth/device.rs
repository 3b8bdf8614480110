//! The device flow (RFC 8628), in two halves that can run in different processes.

use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use futures_util::future::{Either, pending as never, select};
use oauth2::{DeviceAuthorizationUrl, StandardDeviceAuthorizationResponse};
use serde_json::json;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::OAuth;
use super::discovery::{Server, address, endpoint};
use super::exchange::{self, Wire, asking, protocol};
use crate::base::{Error, Result};
use crate::call::Context;
use crate::ext::auth::login::{Login, Pending, Saved, api_origin, now};
use crate::ext::auth::refusal::how_to_log_in;
use crate::manifest::Flow;

/// Asks for a code, and stores the request. Also returns the URL that has the code filled in.
pub(super) async fn start(
    cx: &Context,
    oauth: &OAuth,
    scopes: Vec<String>,
) -> Result<(Pending, Option<String>)> {
    let (origin, server) = (api_origin(cx)?, Server::find(cx, oauth, false).await?);
    let client = server.client(cx, oauth)?;
    let url =
        endpoint(cx, server.device_authorization_endpoint.as_deref(), "device authorization")?;
    let protocol = protocol(cx, oauth, &client)?
        .set_device_authorization_url(DeviceAuthorizationUrl::new(url).map_err(Error::contract)?);
    let request = protocol.exchange_device_code().add_scopes(exchange::scopes(&scopes));
    let request = oauth
        .params
        .iter()
        .fold(request, |request, (name, value)| request.add_extra_param(name, value));
    let wire = Wire::new(cx);
    let reply: StandardDeviceAuthorizationResponse =
        request.request_async(&wire).await.map_err(|it| wire.error(oauth, it))?;
    let pending = Pending {
        origin,
        client,
        scopes,
        device_code: reply.device_code().secret().clone(),
        user_code: reply.user_code().secret().clone(),
        verification_url: address(cx, reply.verification_uri())?.into(),
        interval: reply.interval().as_secs().clamp(1, 3600),
        poll_at: 0,
        expires_at: now().saturating_add(reply.expires_in().as_secs().min(86_400)),
    };
    Saved::update(cx, &oauth.auth, |saved| saved.pending = Some(pending.clone())).await?;
    let complete = reply.verification_uri_complete().and_then(|url| address(cx, url.secret()).ok());
    Ok((pending, complete.map(String::from)))
}

/// Polls until the user has decided, or for about `patience` seconds.
pub(super) async fn finish(
    cx: &Context,
    oauth: &OAuth,
    mut pending: Pending,
    patience: u64,
) -> Result<Login> {
    let result = poll(cx, oauth, &mut pending, now().saturating_add(patience)).await;
    let is_over = result
        .as_ref()
        .is_err_and(|error| error.category() == crate::base::Category::Authentication);
    let is_wanted = Saved::update(cx, &oauth.auth, |saved| {
        let own = saved.pending.take_if(|stored| stored.device_code == pending.device_code);
        if own.is_some() && !is_over {
            saved.pending = Some(pending.clone());
        }
        own.is_some()
    });
    if !is_wanted.await? {
        return Err(Error::authentication(
            "login_denied",
            "Another login or a logout has replaced this one",
        ));
    }
    result?.ok_or_else(|| {
        let message = format!(
            "The user has not yet entered {} at {}",
            pending.user_code, pending.verification_url
        );
        let resume = cx.builtin("auth login").map(|login| format!("{login} --resume"));
        Error::authentication("authorization_pending", message)
            .hint(resume.unwrap_or_default())
            .retryable()
    })
}

/// `None` if the user has still not decided at `deadline`.
async fn poll(
    cx: &Context,
    oauth: &OAuth,
    pending: &mut Pending,
    deadline: u64,
) -> Result<Option<Login>> {
    let expired = || {
        Error::authentication("token_expired", "The code has expired")
            .hint(how_to_log_in(cx, &oauth.auth))
    };
    if now() >= pending.expires_at {
        return Err(expired());
    }
    if pending.poll_at > deadline {
        return Ok(None);
    }
    sleep(Duration::from_secs(pending.poll_at.saturating_sub(now()))).await;
    let request: StandardDeviceAuthorizationResponse = serde_json::from_value(json!({
        "device_code": pending.device_code,
        "user_code": pending.user_code,
        "verification_uri": pending.verification_url,
        "expires_in": 86_400,
        "interval": pending.interval,
    }))
    .map_err(Error::contract)?;

    // The crate's loop is left only while it sleeps, so that no granted token is dropped in flight.
    let (wire, protocol) = (Wire::new(cx), protocol(cx, oauth, &pending.client)?);
    let (stop, interval) = (Notify::new(), AtomicU64::new(pending.interval));
    let end = deadline.min(pending.expires_at);
    let (stop, interval, wire) = (&stop, &interval, &wire);
    let pause = |wait: Duration| async move {
        interval.store(wait.as_secs(), Relaxed);
        if now() + wait.as_secs() > end {
            stop.notify_one();
            never::<()>().await;
        }
        sleep(wait).await;
    };
    let polling = protocol
        .exchange_device_access_token(&request)
        // After a failure the crate would otherwise wait 10 s at most, whatever the interval.
        .set_max_backoff_interval(Duration::from_secs(pending.interval.max(60)))
        .request_async(wire, pause, None);
    if let Either::Left((tokens, _)) = select(pin!(polling), pin!(stop.notified())).await {
        let grant = asking(Flow::Device, pending.client.clone(), pending.scopes.clone());
        return Ok(Some(wire.login(
            &tokens.map_err(|failure| wire.error(oauth, failure))?,
            pending.origin.clone(),
            grant,
        )));
    }
    wire.last()?;
    pending.interval = interval.load(Relaxed);
    pending.poll_at = now() + pending.interval + 1;
    if end == pending.expires_at { Err(expired()) } else { Ok(None) }
}
