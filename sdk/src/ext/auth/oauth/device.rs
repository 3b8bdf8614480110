//! The device flow (RFC 8628), in two halves that can run in different processes.

use std::time::Duration;

use oauth2::{DeviceAuthorizationUrl, PkceCodeChallenge, StandardDeviceAuthorizationResponse};
use tokio::time::sleep;

use super::OAuth;
use super::discovery::{Server, address, endpoint};
use super::exchange::{
    self, Answer, HttpClient, new_grant, oauth2_client, refusal, request_error, to_login,
};
use crate::base::{Category, Error, Result};
use crate::call::Context;
use crate::ext::auth::login::{Login, Pending, Saved, api_origin, now};
use crate::ext::auth::refusal::how_to_log_in;
use crate::manifest::Flow;

pub(super) const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:device_code";

/// What `slow_down` adds to the interval between polls (RFC 8628, section 3.5).
const SLOW_DOWN_SECONDS: u64 = 5;
/// An outage doubles the interval up to this, unless the server asked for a longer one.
const MAX_BACKOFF_SECONDS: u64 = 60;

/// Asks for a code, and stores the request. Also returns the URL that has the code filled in.
pub(super) async fn start(
    cx: &Context,
    oauth: &OAuth,
    scopes: Vec<String>,
) -> Result<(Pending, Option<String>)> {
    let origin = api_origin(cx)?;
    let server = Server::find(cx, oauth, false).await?;
    let client = server.client(cx, oauth)?;
    let url =
        endpoint(cx, server.device_authorization_endpoint.as_deref(), "device authorization")?;
    let oauth2 = oauth2_client(cx, oauth, &client)?
        .set_device_authorization_url(DeviceAuthorizationUrl::new(url).map_err(Error::contract)?);

    // Some servers want PKCE here too, and the others ignore it (RFC 7636, section 5).
    let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
    cx.conceal(verifier.secret());
    let mut request = oauth2
        .exchange_device_code()
        .add_scopes(exchange::scopes(&scopes))
        .add_extra_param("code_challenge", challenge.as_str())
        .add_extra_param("code_challenge_method", challenge.method().as_str());
    // The `oauth2` crate leaves it out beside a basic header, and some servers look only here.
    if !client.secret_in_body && exchange::secret(cx, oauth, Some(&client)).is_some() {
        request = request.add_extra_param("client_id", client.id.clone());
    }
    for (name, value) in oauth.scheme().params {
        request = request.add_extra_param(name, value);
    }
    let reply: StandardDeviceAuthorizationResponse = request
        .request_async(&HttpClient::new(cx))
        .await
        .map_err(|failure| request_error(cx, oauth, failure))?;

    let pending = Pending {
        origin,
        client,
        scopes,
        device_code: reply.device_code().secret().clone(),
        code_verifier: Some(verifier.into_secret()),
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

/// Like [`finish`], for the login that an earlier process started.
pub(super) async fn resume(cx: &Context, oauth: &OAuth, wait_seconds: u64) -> Result<Login> {
    let Some(pending) = Saved::load(cx, &oauth.auth)?.pending else {
        return Err(Error::authentication("no_credentials", "No login is pending")
            .hint(how_to_log_in(cx, &oauth.auth)));
    };
    finish(cx, oauth, pending, wait_seconds).await
}

/// Polls until the user has decided, or for about `wait_seconds`.
pub(super) async fn finish(
    cx: &Context,
    oauth: &OAuth,
    mut pending: Pending,
    wait_seconds: u64,
) -> Result<Login> {
    let outcome = poll(cx, oauth, &mut pending, now().saturating_add(wait_seconds)).await;

    // A denial or an expired code ends the login. After any other failure it can be resumed.
    let has_ended = matches!(&outcome, Err(error) if error.category() == Category::Authentication);
    // Another process may have logged in or out meanwhile, and that must not be undone.
    let is_still_current = Saved::update(cx, &oauth.auth, |saved| {
        let is_ours = |stored: &Pending| stored.device_code == pending.device_code;
        if !saved.pending.as_ref().is_some_and(is_ours) {
            return false;
        }
        saved.pending = if has_ended { None } else { Some(pending.clone()) };
        true
    })
    .await?;
    if !is_still_current {
        let message = "Another login or a logout has replaced this one";
        return Err(Error::authentication("login_denied", message));
    }
    outcome?.ok_or_else(|| still_pending(cx, &pending))
}

/// Returns `None` if the user has not decided by `deadline`. `pending` then says when the next
/// process may poll, and how often.
async fn poll(
    cx: &Context,
    oauth: &OAuth,
    pending: &mut Pending,
    deadline: u64,
) -> Result<Option<Login>> {
    if now() >= pending.expires_at {
        return Err(code_expired(cx, oauth));
    }
    if pending.poll_at > deadline {
        return Ok(None);
    }
    sleep(Duration::from_secs(pending.poll_at.saturating_sub(now()))).await;

    let client = &pending.client;
    let mut fields = vec![("grant_type", GRANT_TYPE), ("device_code", &pending.device_code)];
    fields.extend(pending.code_verifier.as_deref().map(|verifier| ("code_verifier", verifier)));
    let request = exchange::form_request(cx, oauth, client, &client.token_url, &fields)?;
    let max_backoff = pending.interval.max(MAX_BACKOFF_SECONDS);
    let mut interval = pending.interval;
    loop {
        let mut outage = None;
        match exchange::send(cx, request.clone()).await {
            Ok(Answer::Accepted(body)) => {
                let tokens =
                    serde_json::from_value(body).map_err(|_| exchange::malformed_answer())?;
                let grant = new_grant(Flow::Device, client.clone(), pending.scopes.clone());
                return Ok(Some(to_login(&tokens, pending.origin.clone(), grant)));
            }
            Ok(Answer::Refused(body)) => match body["error"].as_str() {
                Some("authorization_pending") => {}
                Some("slow_down") => interval = interval.saturating_add(SLOW_DOWN_SECONDS),
                _ => return Err(refusal(cx, oauth, &body)),
            },
            Err(error) => {
                interval = interval.saturating_mul(2).min(max_backoff);
                outage = Some(error);
            }
        }

        // The deadline counts only between requests, so that no granted token is lost on its way.
        if now().saturating_add(interval) > deadline.min(pending.expires_at) {
            if let Some(error) = outage {
                return Err(error);
            }
            break;
        }
        sleep(Duration::from_secs(interval)).await;
    }

    if pending.expires_at <= deadline {
        return Err(code_expired(cx, oauth));
    }
    pending.interval = interval;
    // One second more, since `now` rounds down.
    pending.poll_at = now().saturating_add(interval).saturating_add(1);
    Ok(None)
}

fn code_expired(cx: &Context, oauth: &OAuth) -> Error {
    Error::authentication("token_expired", "The code has expired")
        .hint(how_to_log_in(cx, &oauth.auth))
}

fn still_pending(cx: &Context, pending: &Pending) -> Error {
    let Pending { user_code, verification_url, .. } = pending;
    let message = format!("The user has not yet entered {user_code} at {verification_url}");
    let resume = cx.builtin("auth login").map(|login| format!("{login} --resume"));
    Error::authentication("authorization_pending", message)
        .hint(resume.unwrap_or_default())
        .retryable()
}
