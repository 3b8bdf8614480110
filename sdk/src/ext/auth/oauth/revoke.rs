//! Has the server withdraw a login's tokens (RFC 7009).

use super::OAuth;
use super::exchange::{self, refusal};
use crate::base::{Category, Result};
use crate::call::Context;
use crate::ext::auth::login::{Client, Login};

/// Whether the server withdrew `login`. It is gone from this machine either way.
pub(in crate::ext::auth) async fn revoke(cx: &Context, login: Option<&Login>) -> bool {
    let Ok(oauth) = cx.plugin::<OAuth>() else { return false };
    let Some(Login { secrets, grant: Some(grant), .. }) = login else { return false };
    let Some(url) = &grant.client.revocation_url else { return false };

    let mut outcome = Ok(());
    if let Some(token) = &grant.refresh_token {
        outcome = revoke_token(cx, oauth, &grant.client, url, token, "refresh_token").await;
    }
    for token in secrets.values() {
        let result = revoke_token(cx, oauth, &grant.client, url, token, "access_token").await;
        // Some servers revoke only refresh tokens, which take the rest with them, and refuse this.
        // After an outage, though, the token must be taken to exist (section 2.2.1).
        let is_excused = grant.refresh_token.is_some()
            && result.as_ref().is_err_and(|error| error.category() == Category::Authentication);
        if !is_excused {
            outcome = outcome.and(result);
        }
    }
    if let Err(error) = &outcome {
        cx.notice("not_revoked", format!("The token was not revoked. {error}"));
    }
    outcome.is_ok()
}

async fn revoke_token(
    cx: &Context,
    oauth: &OAuth,
    client: &Client,
    url: &str,
    token: &str,
    token_type: &str,
) -> Result<()> {
    let fields = [("token", token), ("token_type_hint", token_type)];
    let request = exchange::form_request(cx, oauth, client, url, &fields)?;
    // The body of a success means nothing (section 2.2).
    let (status, body) = exchange::reply_to(cx, request).await?;
    if status.is_success() { Ok(()) } else { Err(refusal(cx, oauth, &body)) }
}
