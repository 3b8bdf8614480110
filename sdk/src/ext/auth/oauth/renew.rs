//! Keeps a token fresh, with one renewal among any number of processes, and withdraws it.

use oauth2::RefreshToken;

use super::OAuth;
use super::discovery::Server;
use super::exchange::{
    self, Answer, HttpClient, new_grant, oauth2_client, refusal, request_error, to_login,
};
use crate::base::{Category, Error, Result};
use crate::call::Context;
use crate::ext::auth::login::{Grant, Login, Saved, api_origin, lock, now};
use crate::ext::auth::refusal::how_to_log_in;
use crate::ext::auth::resolve::Credential;
use crate::manifest::Flow;

/// A token is renewed this many seconds early, or halfway through a shorter life.
const MARGIN: u64 = 60;

/// `credential`, or a new one if it is due, was refused, or can be had without a login.
pub(in crate::ext::auth) async fn renew(
    cx: &Context,
    credential: Credential,
    is_refused: bool,
) -> Result<Credential> {
    let Ok(oauth) = cx.plugin::<OAuth>() else { return Ok(credential) };
    let is_needed = match &credential.grant {
        Some(grant) => {
            (is_refused || is_due(grant) || is_for_another(cx, grant))
                && is_renewable(cx, oauth, grant)
        }
        None => credential.secrets.is_empty() && logs_in_by_itself(cx, oauth),
    };
    if !is_needed {
        return Ok(credential);
    }
    // In its own task: were the call cancelled midway, a rotated refresh token would be lost.
    let renewal = tokio::spawn(cx.host().signals.hold(renewed(cx.clone(), credential.clone())));
    let is_live = |grant: &Grant| !grant.has_expired() && !is_for_another(cx, grant);
    let is_usable = !is_refused && credential.grant.as_ref().is_some_and(is_live);
    match renewal.await.map_err(|cause| Error::internal("unknown", cause))? {
        Ok(Some(login)) => Ok(Credential::stored(cx, &oauth.auth, login)),
        Ok(None) => Ok(Credential::default()),
        Err(error) if is_usable && error.category() != Category::Authentication => Ok(credential),
        Err(error) => Err(error.transient(false)),
    }
}

fn is_due(grant: &Grant) -> bool {
    grant
        .expires_at
        .is_some_and(|end| now() + MARGIN.min(end.saturating_sub(grant.issued_at) / 2) >= end)
}

/// A cached token must not outlast a change of client.
fn is_for_another(cx: &Context, grant: &Grant) -> bool {
    grant.flow == Flow::ClientCredentials
        && cx.setting("client_id").is_ok_and(|id| id.is_some_and(|id| id != grant.client.id))
}

fn is_renewable(cx: &Context, oauth: &OAuth, grant: &Grant) -> bool {
    if grant.flow == Flow::ClientCredentials {
        logs_in_by_itself(cx, oauth) || is_for_another(cx, grant)
    } else {
        grant.refresh_token.is_some()
    }
}

fn logs_in_by_itself(cx: &Context, oauth: &OAuth) -> bool {
    oauth.scheme().flow == Flow::ClientCredentials && exchange::secret(cx, oauth, None).is_some()
}

/// What is stored decides, as another process may have renewed, logged in or logged out meanwhile.
async fn renewed(cx: Context, stale: Credential) -> Result<Option<Login>> {
    let (cx, oauth) = (&cx, cx.plugin::<OAuth>()?);
    let is_own = logs_in_by_itself(cx, oauth);
    let lock = match lock(cx).await {
        Ok(lock) => lock,
        // Such a token is only cached, so it can do without a home folder.
        Err(_) if is_own => return as_client(cx, oauth, oauth.scheme().scopes).await.map(Some),
        Err(error) => return Err(error),
    };
    let mut saved = Saved::load(cx, &oauth.auth)?;
    let origin = api_origin(cx)?;
    let stored = saved.login.clone().filter(|it| {
        it.origin == origin && !it.grant.as_ref().is_some_and(|it| is_for_another(cx, it))
    });
    let login = match stored {
        Some(login)
            if login.secrets != stale.secrets && !login.grant.as_ref().is_some_and(is_due) =>
        {
            return Ok(Some(login));
        }
        Some(Login {
            grant: Some(grant @ Grant { flow: Flow::Device | Flow::AuthorizationCode, .. }),
            ..
        }) => refresh(cx, oauth, grant, origin).await?,
        _ if is_own => as_client(cx, oauth, oauth.scheme().scopes).await?,
        _ => return Ok(None),
    };
    // A cached token never displaces a login that someone stored for another origin.
    let flow = |login: &Login| login.grant.as_ref().map(|grant| grant.flow);
    if saved.login.as_ref().is_none_or(|stored| flow(stored) == flow(&login)) {
        saved.login = Some(login.clone());
        saved.save(cx, &oauth.auth, &lock)?;
    }
    Ok(Some(login))
}

async fn refresh(cx: &Context, oauth: &OAuth, grant: Grant, origin: String) -> Result<Login> {
    let expired = || {
        Error::authentication("token_expired", "The login has expired")
            .hint(how_to_log_in(cx, &oauth.auth))
    };
    let token = RefreshToken::new(grant.refresh_token.clone().ok_or_else(expired)?);
    let tokens = oauth2_client(cx, oauth, &grant.client)?
        .exchange_refresh_token(&token)
        .request_async(&HttpClient::new(cx))
        .await
        .map_err(|failure| request_error(cx, oauth, failure))?;
    Ok(to_login(&tokens, origin, grant))
}

pub(super) async fn as_client(cx: &Context, oauth: &OAuth, scopes: Vec<String>) -> Result<Login> {
    let client = Server::find(cx, oauth, false).await?.client(cx, oauth)?;
    let oauth2 = oauth2_client(cx, oauth, &client)?;
    let mut request = oauth2.exchange_client_credentials().add_scopes(exchange::scopes(&scopes));
    for (name, value) in &oauth.params {
        request = request.add_extra_param(name, value);
    }
    let tokens = request
        .request_async(&HttpClient::new(cx))
        .await
        .map_err(|failure| request_error(cx, oauth, failure))?;
    Ok(to_login(&tokens, api_origin(cx)?, new_grant(Flow::ClientCredentials, client, scopes)))
}

/// Whether the server withdrew `login`. It is gone from this machine either way.
pub(in crate::ext::auth) async fn revoke(cx: &Context, login: Option<&Login>) -> bool {
    let (Ok(oauth), Some(login)) = (cx.plugin::<OAuth>(), login) else { return false };
    let Some((grant, url)) =
        login.grant.as_ref().and_then(|it| Some((it, it.client.revocation_url.as_ref()?)))
    else {
        return false;
    };
    let mut outcomes = Vec::new();
    if let Some(token) = &grant.refresh_token {
        outcomes.push(revoke_token(cx, oauth, grant, url, token, "refresh_token").await);
    }
    for token in login.secrets.values() {
        outcomes.push(revoke_token(cx, oauth, grant, url, token, "access_token").await);
    }
    // The first counts: some servers revoke only refresh tokens, and those take the rest with them.
    let first = outcomes.into_iter().next().unwrap_or(Ok(()));
    first
        .inspect_err(|error| {
            cx.notice("not_revoked", format!("The token was not revoked. {error}"))
        })
        .is_ok()
}

/// One request of RFC 7009.
async fn revoke_token(
    cx: &Context,
    oauth: &OAuth,
    grant: &Grant,
    url: &str,
    token: &str,
    token_type: &str,
) -> Result<()> {
    let fields = [("token", token), ("token_type_hint", token_type)];
    let request = exchange::form_request(cx, oauth, &grant.client, url, &fields)?;
    match exchange::send(cx, request).await? {
        Answer::Accepted(_) => Ok(()),
        Answer::Refused(body) => Err(refusal(cx, oauth, &body)),
    }
}
