//! Says why the API refused a credential, and what to do about it.

use http::header::WWW_AUTHENTICATE;
use regex_lite::Regex;

use super::Auth;
use super::login::Grant;
use super::resolve::Credential;
use crate::base::{Category, Error};
use crate::call::Context;
use crate::manifest::Flow;
use crate::transport::Response;

pub(super) async fn explain(
    cx: &Context,
    auth: &Auth,
    credential: &Credential,
    response: Response,
) -> Error {
    let challenges = response.headers().get_all(WWW_AUTHENTICATE).iter();
    let challenges: Vec<_> = challenges.map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
    let challenge = challenges.join(", ");
    let mut error = cx.error_for(response).await;
    if let Some(note) = credential.withholding() {
        error = error.noting(note);
    }
    match (error.category(), &credential.source) {
        (Category::Authentication | Category::Authorization, None) => {
            error.hint(how_to_log_in(cx, auth))
        }
        (Category::Authentication, Some(source)) => {
            let has_expired = credential.grant.as_ref().is_some_and(Grant::has_expired);
            let subtype = if has_expired { "token_expired" } else { "invalid_token" };
            let hint = if *source == auth.store.location(cx) {
                how_to_log_in(cx, auth)
            } else {
                format!("Check the credential from {source}")
            };
            error.recast(Category::Authentication, subtype).hint(hint)
        }
        (Category::Authorization, Some(_)) => {
            for_scopes(cx, error, credential.grant.as_ref(), &challenge)
        }
        _ => error,
    }
}

/// Scopes are judged only after a refusal, as one may imply another in ways that only the server
/// knows.
fn for_scopes(cx: &Context, error: Error, grant: Option<&Grant>, challenge: &str) -> Error {
    let is_about_scopes = challenge.contains("insufficient_scope");
    let granted = grant.map_or(&[][..], |grant| &grant.scopes);
    let mut missing = match scopes_in(challenge) {
        Some(named) => named.split_whitespace().map(str::to_owned).collect(),
        None if grant.is_some() || is_about_scopes => cx.command().scopes.clone(),
        None => Vec::new(),
    };
    missing.retain(|scope| !granted.contains(scope));
    if missing.is_empty() && !is_about_scopes {
        return error;
    }
    let hint = match cx.builtin("auth login").filter(|_| grant.is_some()) {
        Some(login) => {
            let flag = |scope: &String| format!(" --scope {}", crate::base::quote(scope));
            login + &granted.iter().chain(&missing).map(flag).collect::<String>()
        }
        None => "Use a credential that has those scopes".to_owned(),
    };
    error.recast(Category::Authorization, "missing_scope").missing_scopes(missing).hint(hint)
}

/// The `scope` attribute of a bearer challenge (RFC 6750, section 3), quoted or not and in any
/// letter case (RFC 9110, section 11.2).
fn scopes_in(challenge: &str) -> Option<&str> {
    let attribute = Regex::new(r#"([^\s,=]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^\s,]*)"#).ok()?;
    let scope =
        attribute.captures_iter(challenge).find(|it| it[1].eq_ignore_ascii_case("scope"))?;
    Some(scope.get(2)?.as_str().trim_matches('"'))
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
