//! Says why the API refused a credential, and what to do about it.

use std::sync::Arc;

use super::Auth;
use super::login::Grant;
use super::resolve::Credential;
use crate::base::error::challenge_attribute;
use crate::base::{Category, Error};
use crate::call::Context;
use crate::client::Explanation;
use crate::manifest::{Binding, Flow};
use crate::transport::Response;

/// Whether another token might succeed. RFC 6750, section 3.1, only recommends 401 for that.
pub(super) fn refuses_token(response: &Response) -> bool {
    match response.status().as_u16() {
        401 => true,
        400 | 403 => Challenge::of(response).says("invalid_token"),
        _ => false,
    }
}

/// If `response` is a refusal, has the error that it becomes say why, and what to do.
pub(super) fn explain(cx: &Context, auth: &Auth, credential: Credential, response: &mut Response) {
    let is_refusal = match response.status().as_u16() {
        403 => true,
        // Many servers hide from a stranger that a thing exists.
        404 => credential.withheld_for.is_some(),
        _ => refuses_token(response),
    };
    if !is_refusal {
        return;
    }
    let hint = match &credential.source {
        Some(source) if credential.is_complete() && *source != auth.active_store().location(cx) => {
            format!("Check the credential from {}", credential.suspects())
        }
        _ => how_to_supply(cx, auth, &credential.names),
    };
    let challenge = Challenge::of(response);
    let refusal = Refusal { cx: cx.clone(), credential, challenge, hint };
    response.extensions_mut().insert(Explanation(Arc::new(move |error| refusal.explain(error))));
}

/// What `WWW-Authenticate` says of a bearer token (RFC 6750, section 3).
struct Challenge {
    error: Option<String>,
    scope: Option<String>,
}

impl Challenge {
    fn of(response: &Response) -> Self {
        let attribute = |name| challenge_attribute(response.headers(), name);
        Self { error: attribute("error"), scope: attribute("scope") }
    }

    fn says(&self, error: &str) -> bool {
        self.error.as_deref() == Some(error)
    }
}

struct Refusal {
    cx: Context,
    credential: Credential,
    challenge: Challenge,
    /// How to come by a better credential.
    hint: String,
}

impl Refusal {
    fn explain(&self, mut error: Error) -> Error {
        if let Some(note) = self.credential.withholding() {
            error = error.noting(note);
        }
        let category = error.category();
        let is_denied = matches!(category, Category::Authentication | Category::Authorization);
        let grant = self.credential.grant.as_ref();
        if self.credential.source.is_none() {
            return if is_denied { error.hint(&self.hint) } else { error };
        }
        let names_token = self.challenge.says("invalid_token");
        if category == Category::Authentication || names_token {
            let has_expired = grant.is_some_and(Grant::has_expired);
            let subtype = if has_expired { "token_expired" } else { "invalid_token" };
            return error.recast(Category::Authentication, subtype).hint(&self.hint);
        }
        if is_denied { for_scopes(&self.cx, error, grant, &self.challenge) } else { error }
    }
}

/// Scopes are judged only after a refusal, as one may imply another in ways that only the server
/// knows.
fn for_scopes(cx: &Context, error: Error, grant: Option<&Grant>, challenge: &Challenge) -> Error {
    let is_about_scopes = challenge.says("insufficient_scope");
    let granted = grant.map_or(&[][..], |grant| &grant.scopes);
    let mut missing = match &challenge.scope {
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

/// How to come by the usual credential.
pub(super) fn how_to_log_in(cx: &Context, auth: &Auth) -> String {
    how_to_supply(cx, auth, &auth.scheme.asked_for(&[]))
}

/// How to come by the secrets called `names`.
pub(super) fn how_to_supply(cx: &Context, auth: &Auth, names: &[String]) -> String {
    if names.is_empty() {
        return cx.how_to_give_certificate();
    }
    let variable = |name: &String| {
        if auth.takes_password(name) {
            format!("{} and {}", cx.env_name("username"), cx.env_name("password"))
        } else {
            cx.env_name(name)
        }
    };
    let variables = |names: &[String]| names.iter().map(variable).collect::<Vec<_>>().join(" and ");
    let login = cx.builtin("auth login");
    let oauth = auth.scheme.oauth.as_ref().filter(|_| names.iter().any(|it| it == Binding::TOKEN));
    let by_oauth = match oauth.map(|oauth| oauth.flow) {
        Some(Flow::ClientCredentials) => {
            Some(format!("Set {} and {}", cx.env_name("client_id"), cx.env_name("client_secret")))
        }
        Some(_) => login.clone(),
        None => None,
    };
    if let Some(how) = by_oauth {
        let others: Vec<_> = names.iter().filter(|it| *it != Binding::TOKEN).cloned().collect();
        return if others.is_empty() {
            how
        } else {
            format!("Set {}. Then: {how}", variables(&others))
        };
    }
    let Some(mut login) = login else { return format!("Set {}", variables(names)) };
    if names != auth.scheme.asked_for(&[]) {
        login.extend(names.iter().map(|name| format!(" --credential {name}")));
    }
    if cx.is_interactive() && auth.scheme.oauth.is_none() {
        return format!("Run `{login}`, or set {}", variables(names));
    }
    let is_basic = auth.bindings_of(names).all(|binding| binding.base64);
    let what = if is_basic { "USER:PASSWORD" } else { "the credential" };
    format!("Set {}, or pipe {what} to `{login} --with-token`", variables(names))
}
