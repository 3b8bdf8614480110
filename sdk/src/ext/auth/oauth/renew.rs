//! Keeps a token fresh, with one renewal among any number of processes.

use oauth2::{RefreshToken, TokenUrl};

use super::OAuth;
use super::discovery::Server;
use super::exchange::{self, HttpClient, new_grant, oauth2_client, request_error, to_login};
use crate::base::{Category, Error, Result};
use crate::call::Context;
use crate::ext::auth::login::{Grant, Login, Saved, api_origin, lock, now};
use crate::ext::auth::refusal::how_to_log_in;
use crate::ext::auth::resolve::Credential;
use crate::manifest::{Binding, Flow};

/// A token is renewed this many seconds early, or halfway through a shorter life.
const MARGIN: u64 = 60;

/// `credential`, or a new one if it is due, was refused, or can be had without a login.
pub(in crate::ext::auth) async fn renew(
    cx: &Context,
    credential: Credential,
    is_refused: bool,
) -> Result<Credential> {
    let Ok(oauth) = cx.plugin::<OAuth>() else { return Ok(credential) };
    if credential.grant.is_some() {
        Saved::restore_rescued(cx, &oauth.auth).await;
    }
    let is_needed = match &credential.grant {
        Some(grant) => {
            (is_refused || is_due(grant) || is_for_another(cx, grant))
                && is_renewable(cx, oauth, grant)
        }
        None => lacks_token(&credential) && logs_in_by_itself(cx, oauth),
    };
    if !is_needed {
        return Ok(credential);
    }
    // In its own task: were the call cancelled midway, a rotated refresh token would be lost.
    let renewal = tokio::spawn(cx.host().signals.hold(renewed(cx.clone(), credential.clone())));
    let is_live = |grant: &Grant| !grant.has_expired() && !is_for_another(cx, grant);
    let is_usable = !is_refused && credential.grant.as_ref().is_some_and(is_live);
    match renewal.await.map_err(|cause| Error::internal("unknown", cause))? {
        Ok(login) => Ok(credential.with_token_of(cx, &oauth.auth, login)),
        Err(error) if is_usable && error.category() != Category::Authentication => Ok(credential),
        Err(error) => Err(error.transient(false)),
    }
}

fn lacks_token(credential: &Credential) -> bool {
    credential.names.iter().any(|name| name == Binding::TOKEN)
        && !credential.secrets.contains_key(Binding::TOKEN)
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
    let cx = &cx;
    let oauth = cx.plugin::<OAuth>()?;
    let is_client = logs_in_by_itself(cx, oauth);
    let lock = match lock(cx).await {
        Ok(lock) => lock,
        // Such a token is only cached, so it can do without a home folder.
        Err(_) if is_client => return as_client(cx, oauth, Vec::new()).await.map(Some),
        Err(error) => return Err(error),
    };
    let mut saved = Saved::load(cx, &oauth.auth)?;
    let origin = api_origin(cx)?;
    let stored = saved.login.clone().filter(|it| {
        it.origin == origin
            && it.secrets.contains_key(Binding::TOKEN)
            && !it.grant.as_ref().is_some_and(|it| is_for_another(cx, it))
    });
    if let Some(login) = &stored
        && login.secrets.get(Binding::TOKEN) != stale.secrets.get(Binding::TOKEN)
        && !login.grant.as_ref().is_some_and(is_due)
    {
        return Ok(stored);
    }

    let grant = stored.and_then(|login| login.grant);
    if let Some(grant) = grant.clone().filter(|grant| grant.flow != Flow::ClientCredentials) {
        // The server may spend the refresh token, so the new one must have a place to go.
        Saved::require_writable(cx, &oauth.auth, &lock)?;
        saved.put(&oauth.auth, refresh(cx, oauth, grant, origin).await?);
        saved.save_or_rescue(cx, &oauth.auth, &lock);
        return Ok(saved.login);
    }
    if !is_client {
        return Ok(None);
    }
    let login = as_client(cx, oauth, grant.map(|it| it.added_scopes).unwrap_or_default()).await?;
    // A cached token never displaces a login that someone stored for another origin.
    let has_room = |stored: &Login| {
        if stored.origin == login.origin {
            stored.flow() == login.flow() || !stored.secrets.contains_key(Binding::TOKEN)
        } else {
            stored.flow() == login.flow() && stored.secrets.len() == 1
        }
    };
    if saved.login.as_ref().is_none_or(has_room) {
        saved.put(&oauth.auth, login.clone());
        let _only_a_cache = saved.save(cx, &oauth.auth, &lock);
    }
    Ok(Some(login))
}

async fn refresh(cx: &Context, oauth: &OAuth, grant: Grant, origin: String) -> Result<Login> {
    let expired = || {
        Error::authentication("token_expired", "The login has expired")
            .hint(how_to_log_in(cx, &oauth.auth))
    };
    let token = RefreshToken::new(grant.refresh_token.clone().ok_or_else(expired)?);
    let url = grant.client.refresh_url.as_ref().unwrap_or(&grant.client.token_url);
    let tokens = oauth2_client(cx, oauth, &grant.client)?
        .set_token_uri(TokenUrl::new(url.clone()).map_err(Error::contract)?)
        .exchange_refresh_token(&token)
        .request_async(&HttpClient::new(cx))
        .await
        .map_err(|failure| request_error(cx, oauth, failure))?;
    Ok(to_login(&tokens, origin, grant))
}

/// A token for the client itself, with the author's scopes and the added ones.
pub(super) async fn as_client(
    cx: &Context,
    oauth: &OAuth,
    added_scopes: Vec<String>,
) -> Result<Login> {
    let scopes = oauth.scopes_with(&added_scopes);
    let client = Server::find(cx, oauth, false).await?.client(cx, oauth)?;
    let oauth2 = oauth2_client(cx, oauth, &client)?;
    let mut request = oauth2.exchange_client_credentials().add_scopes(exchange::scopes(&scopes));
    for (name, value) in oauth.scheme().params {
        request = request.add_extra_param(name, value);
    }
    let tokens = request
        .request_async(&HttpClient::new(cx))
        .await
        .map_err(|failure| request_error(cx, oauth, failure))?;
    let grant = Grant { added_scopes, ..new_grant(Flow::ClientCredentials, client, scopes) };
    Ok(to_login(&tokens, api_origin(cx)?, grant))
}
