//! Puts the credential on a request, and explains a refusal.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::header::{COOKIE, WWW_AUTHENTICATE};
use http::{HeaderName, HeaderValue, StatusCode};
use tokio::sync::Mutex;

use super::Auth;
use super::resolve::Credential;
use crate::context::REDACTED;
use crate::http::{Request, Response, parse_address, percent_encode, to_uri};
use crate::manifest::{Binding, Flow, Place};
use crate::plugin::Next;
use crate::{Category, Context, Error, Identity, Result};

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
        auth.scheme
            .bindings
            .iter()
            .try_for_each(|binding| bind(&mut request, binding, REDACTED))?;
        return next.run(request).await;
    }
    let mut credential = current(cx, auth, None).await?;
    let mut response = next.run(signed(cx, auth, request.clone(), &credential)?).await?;
    // A 401 did nothing, so even a write can be sent again.
    if response.status() == StatusCode::UNAUTHORIZED && credential.grant.is_some() {
        let renewed = current(cx, auth, Some(&credential)).await?;
        if renewed.secrets != credential.secrets {
            credential = renewed;
            response = next.run(signed(cx, auth, request, &credential)?).await?;
        }
    }
    match response.status().as_u16() {
        401 | 403 => Err(refusal(cx, auth, &credential, response).await),
        404 if credential.withheld_for.is_some() => {
            Err(refusal(cx, auth, &credential, response).await)
        }
        _ => Ok(response),
    }
}

/// The call's credential, found once and renewed when it is due or was `refused`.
async fn current(cx: &Context, auth: &Auth, refused: Option<&Credential>) -> Result<Credential> {
    let slot = cx.slot::<Mutex<Option<Credential>>>();
    let mut known = slot.lock().await;
    let credential = match known.take() {
        Some(credential) => credential,
        None => Credential::find(cx, auth).await?,
    };
    let is_refused = refused.is_some_and(|refused| refused.secrets == credential.secrets);
    #[cfg(feature = "oauth")]
    let credential = super::oauth::renew(cx, credential, is_refused).await?;
    #[cfg(not(feature = "oauth"))]
    let _nothing_to_renew_with = is_refused;
    if let Some(grant) = &credential.grant {
        cx.set_identity(if grant.flow == Flow::ClientCredentials {
            Identity::Bot
        } else {
            Identity::User
        });
    }
    Ok(known.insert(credential).clone())
}

fn signed(
    cx: &Context,
    auth: &Auth,
    mut request: Request,
    credential: &Credential,
) -> Result<Request> {
    for binding in &auth.scheme.bindings {
        let Some(secret) = credential.secrets.get(&binding.secret) else { continue };
        let sent = if binding.base64 { BASE64_STANDARD.encode(secret) } else { secret.clone() };
        cx.conceal(&sent);
        secret
            .split_once(':')
            .filter(|_| binding.base64)
            .inspect(|(_, password)| cx.conceal(password));
        bind(&mut request, binding, &sent)?;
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
    };
    let mut value = HeaderValue::try_from(value)
        .map_err(|_| invalid().hint("It holds a line break or a control character"))?;
    value.set_sensitive(true);
    request.headers_mut().insert(name, value);
    Ok(())
}

async fn refusal(cx: &Context, auth: &Auth, credential: &Credential, response: Response) -> Error {
    let challenge = response
        .headers()
        .get(WWW_AUTHENTICATE)
        .and_then(|it| it.to_str().ok())
        .unwrap_or_default()
        .to_owned();
    let mut error = cx.error_for(response).await;
    if let Some(origin) = &credential.withheld_for {
        error = error.noting(format!(
            "The stored login is for {origin}, so it was not sent to this address"
        ));
    }
    let missing = missing_scopes(cx, credential, &challenge);
    match (error.category(), &credential.source) {
        (Category::Authentication | Category::Authorization, None) => {
            error.hint(how_to_log_in(cx, auth))
        }
        (Category::Authentication, Some(source)) => {
            let has_expired = credential
                .grant
                .as_ref()
                .and_then(|it| it.expires_at)
                .is_some_and(|at| at <= super::login::now());
            let is_stored = *source == auth.store.location(cx);
            let hint = if is_stored {
                how_to_log_in(cx, auth)
            } else {
                format!("Check the credential from {source}")
            };
            error
                .recast(
                    Category::Authentication,
                    if has_expired { "token_expired" } else { "invalid_token" },
                )
                .hint(hint)
        }
        (Category::Authorization, _)
            if !missing.is_empty() || challenge.contains("insufficient_scope") =>
        {
            let login = cx.builtin("auth login").filter(|_| credential.grant.is_some());
            let granted = credential.grant.iter().flat_map(|grant| &grant.scopes);
            let flags: String = granted
                .chain(&missing)
                .map(|it| format!(" --scope {}", crate::quote(it)))
                .collect();
            let hint = login.map_or_else(
                || "Use a credential that has those scopes".to_owned(),
                |login| login + &flags,
            );
            error
                .recast(Category::Authorization, "missing_scope")
                .missing_scopes(missing)
                .hint(hint)
        }
        _ => error,
    }
}

/// Judged only after a refusal, as one scope may imply another in ways that only the server knows.
fn missing_scopes(cx: &Context, credential: &Credential, challenge: &str) -> Vec<String> {
    let named = challenge
        .split_once(" scope=\"")
        .or(challenge.split_once(",scope=\""))
        .and_then(|(_, rest)| rest.split('"').next());
    let granted = credential.grant.as_ref().map(|grant| &grant.scopes);
    let needed = match named {
        Some(scopes) => scopes.split_whitespace().map(str::to_owned).collect(),
        None if granted.is_some() || challenge.contains("insufficient_scope") => {
            cx.command().scopes.clone()
        }
        None => Vec::new(),
    };
    needed
        .into_iter()
        .filter(|scope| !granted.is_some_and(|granted| granted.contains(scope)))
        .collect()
}

pub(super) fn how_to_log_in(cx: &Context, auth: &Auth) -> String {
    let variables: Vec<_> = auth.secret_names().into_iter().map(|name| cx.env_name(name)).collect();
    let variables = variables.join(" and ");
    match (auth.scheme.oauth.as_ref().map(|oauth| oauth.flow), cx.builtin("auth login")) {
        (Some(Flow::ClientCredentials), _) => {
            format!("Set {} and {}", cx.env_name("client_id"), cx.env_name("client_secret"))
        }
        (Some(_), Some(login)) => login,
        (None, Some(login)) => {
            format!("Set {variables}, or pipe the credential to `{login} --with-token`")
        }
        (_, None) => format!("Set {variables}"),
    }
}
