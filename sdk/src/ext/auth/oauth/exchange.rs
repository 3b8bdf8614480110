//! Joins the `oauth2` crate to our transport, our errors and our stored login.

use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use futures_util::future::BoxFuture;
use http::{HeaderValue, StatusCode, header};
use oauth2::basic::{BasicClient, BasicTokenResponse};
use oauth2::{
    AsyncHttpClient, AuthType, ClientId, ClientSecret, EndpointNotSet, EndpointSet, ErrorResponse,
    HttpRequest, HttpResponse, RequestTokenError, Scope, TokenResponse, TokenUrl,
};
use serde_json::{Value, json};

use super::OAuth;
use crate::base::{Error, Result, lock};
use crate::call::Context;
use crate::ext::auth::login::{Client, Grant, Login, Saved, now};
use crate::ext::auth::refusal::how_to_log_in;
use crate::manifest::{Binding, Flow};
use crate::transport::{Body, Response};

const SECRET_FIELDS: &[&str] =
    &["access_token", "refresh_token", "id_token", "device_code", "client_secret"];

pub(super) type Protocol =
    BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

/// `client` as the `oauth2` crate wants it.
pub(super) fn protocol(cx: &Context, oauth: &OAuth, client: &Client) -> Result<Protocol> {
    let protocol = BasicClient::new(ClientId::new(client.id.clone()))
        .set_token_uri(TokenUrl::new(client.token_url.clone()).map_err(Error::contract)?)
        .set_auth_type(if client.secret_in_body {
            AuthType::RequestBody
        } else {
            AuthType::BasicAuth
        });
    Ok(match secret(cx, oauth, Some(client)) {
        Some(secret) => protocol.set_client_secret(ClientSecret::new(secret)),
        None => protocol,
    })
}

/// The secret of the registered client if that is `client`, or else the environment's.
pub(super) fn secret(cx: &Context, oauth: &OAuth, client: Option<&Client>) -> Option<String> {
    let registered = Saved::load(cx, &oauth.auth).unwrap_or_default().registered;
    let registered = registered
        .filter(|own| client.is_none_or(|it| it.id == own.id && it.token_url == own.token_url));
    registered
        .and_then(|it| it.secret)
        .or_else(|| cx.env(&cx.env_name("client_secret")))
        .inspect(|it| cx.conceal(it))
}

pub(super) fn scopes(scopes: &[String]) -> impl Iterator<Item = Scope> + use<> {
    scopes.iter().cloned().map(Scope::new).collect::<Vec<_>>().into_iter()
}

/// One conversation with an OAuth server.
#[derive(Clone)]
pub(super) struct Wire {
    cx: Context,
    /// The last reply's JSON, or why there was none.
    last: Arc<Mutex<Result<Value>>>,
    /// Where to send, in place of the request's own URL.
    pub(super) destination: Option<http::Uri>,
}

impl Wire {
    pub(super) fn new(cx: &Context) -> Self {
        Self { cx: cx.clone(), last: Arc::new(Mutex::new(Ok(Value::Null))), destination: None }
    }

    pub(super) fn last(&self) -> Result<Value> {
        lock(&self.last).clone()
    }

    pub(super) async fn send(&self, request: HttpRequest) -> Result<(StatusCode, Value)> {
        let (cx, mut request) = (&self.cx, request.map(Body::from));
        if let Some(uri) = &self.destination {
            request.uri_mut().clone_from(uri);
        }
        let basic = request
            .headers()
            .get(header::AUTHORIZATION)
            .and_then(|it| it.to_str().ok()?.split_once(' '));
        if let Some((_, credential)) = basic {
            cx.conceal(credential);
        }
        let (head, content) = cx.send_direct(request).await?.into_parts();
        let (status, bytes) = (head.status, content.bytes(cx).await?);
        let mut body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        for secret in SECRET_FIELDS.iter().filter_map(|key| body[key].as_str()) {
            cx.conceal(secret);
        }
        if !status.is_success() && !is_verdict(status, &body) {
            let response = Response::from_parts(head, bytes.into());
            let mut error = cx.error_for(response).await.noting("That was the OAuth server");
            // It says nothing of the command's own request, and a second try could spend a token twice.
            (error.0.maybe_applied, error.0.transient) = (false, false);
            return Err(error);
        }
        // Real servers stray from RFC 6749 in these ways.
        if let Some(fields) = body.as_object_mut() {
            for key in ["expires_in", "interval"] {
                let number = fields.get(key).and_then(|it| it.as_str()?.parse::<u64>().ok());
                fields.extend(number.map(|number| (key.to_owned(), json!(number))));
            }
            fields.entry("token_type").or_insert(json!("bearer"));
        }
        Ok((if body["error"].is_string() { StatusCode::BAD_REQUEST } else { status }, body))
    }

    /// Our error for a failed exchange.
    pub(super) fn error<R: ErrorResponse>(
        &self,
        oauth: &OAuth,
        failure: RequestTokenError<Error, R>,
    ) -> Error {
        match (failure, self.last()) {
            (RequestTokenError::Request(error), _) => error,
            (RequestTokenError::ServerResponse(_), Ok(body)) => refusal(&self.cx, oauth, &body),
            // The parser's own words could quote a token.
            _ => Error::decode("The OAuth server's reply is not what the protocol says"),
        }
    }

    /// `tokens` as a login. What a refresh leaves out is kept from `earlier`.
    pub(super) fn login(
        &self,
        tokens: &BasicTokenResponse,
        origin: String,
        earlier: Grant,
    ) -> Login {
        // Some servers part scopes with commas, though a scope may also hold one.
        let parted = |scope: &Scope| -> Vec<String> {
            let is_whole = earlier.scopes.contains(scope);
            scope.split_terminator(|c| c == ',' && !is_whole).map(str::to_owned).collect()
        };
        let granted = tokens.scopes().map(|scopes| scopes.iter().flat_map(parted).collect());
        let grant = Grant {
            refresh_token: tokens
                .refresh_token()
                .map(|it| it.secret().clone())
                .filter(|it| !it.is_empty())
                .or(earlier.refresh_token),
            issued_at: now(),
            expires_at: tokens
                .expires_in()
                .map(|lifetime| now().saturating_add(lifetime.as_secs())),
            scopes: granted.unwrap_or(earlier.scopes),
            user: self.user().or(earlier.user),
            ..earlier
        };
        Login {
            origin,
            secrets: [(Binding::TOKEN.to_owned(), tokens.access_token().secret().clone())].into(),
            grant: Some(grant),
        }
    }

    /// A name to show, from the ID token. Nothing is decided by it, so it is not verified.
    fn user(&self) -> Option<String> {
        let claims = BASE64_URL_SAFE_NO_PAD
            .decode(self.last().ok()?["id_token"].as_str()?.split('.').nth(1)?)
            .ok()?;
        let claims: Value = serde_json::from_slice(&claims).ok()?;
        ["preferred_username", "email", "name", "sub"]
            .iter()
            .find_map(|key| claims[key].as_str())
            .map(str::to_owned)
    }
}

impl<'c> AsyncHttpClient<'c> for Wire {
    type Error = Error;
    type Future = BoxFuture<'c, Result<HttpResponse>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let reply = self.send(request).await;
            *lock(&self.last) = reply.clone().map(|(_, body)| body);
            let (status, body) = reply?;
            let mut response = HttpResponse::new(body.to_string().into_bytes());
            *response.status_mut() = if status.is_success() { StatusCode::OK } else { status };
            response
                .headers_mut()
                .insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
            Ok(response)
        })
    }
}

/// Whether a failure is the protocol's own answer, and not that of a gateway or a server in trouble.
fn is_verdict(status: StatusCode, body: &Value) -> bool {
    match body["error"].as_str() {
        // Some servers send these with 428 and 429.
        Some("authorization_pending" | "slow_down") => true,
        Some(_) => matches!(status.as_u16(), 400 | 401 | 403),
        None => false,
    }
}

/// The error for an OAuth error body.
pub(super) fn refusal(cx: &Context, oauth: &OAuth, body: &Value) -> Error {
    let code = body["error"].as_str().unwrap_or("no reason");
    let because =
        body["error_description"].as_str().map(|it| format!(": {it}")).unwrap_or_default();
    let message = format!("The OAuth server answered {code}{because}");
    let message = agent_cli_codegen::text::shorten(&cx.redact(&message), 400).into_owned();
    match code {
        "invalid_grant" | "expired_token" => {
            Error::authentication("token_expired", message).hint(how_to_log_in(cx, &oauth.auth))
        }
        "invalid_client" | "unauthorized_client" => Error::authentication("invalid_token", message)
            .hint(format!(
                "Check {} and {}",
                cx.env_name("client_id"),
                cx.env_name("client_secret")
            )),
        "server_error" | "temporarily_unavailable" => {
            Error::api("server_error", message).retryable()
        }
        _ => Error::authentication("login_denied", message).hint(how_to_log_in(cx, &oauth.auth)),
    }
}

/// A grant that has no tokens yet.
pub(super) fn asking(flow: Flow, client: Client, scopes: Vec<String>) -> Grant {
    Grant { flow, client, scopes, refresh_token: None, issued_at: 0, expires_at: None, user: None }
}
