//! Joins the `oauth2` crate to our transport, our errors and our stored login.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use futures_util::future::BoxFuture;
use http::{HeaderValue, StatusCode, header};
use oauth2::basic::{
    BasicErrorResponse, BasicRevocationErrorResponse, BasicTokenIntrospectionResponse,
    BasicTokenType,
};
use oauth2::{
    AsyncHttpClient, AuthType, ClientId, ClientSecret, EndpointNotSet, EndpointSet,
    ExtraTokenFields, HttpRequest, HttpResponse, RequestTokenError, Scope, StandardRevocableToken,
    StandardTokenResponse, TokenResponse, TokenUrl,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::form_urlencoded;

use super::{OAuth, reply};
use crate::base::{Error, Result};
use crate::call::Context;
use crate::client::ToIssuer;
use crate::ext::auth::login::{Client, Grant, Login, Saved, now};
use crate::ext::auth::refusal::how_to_log_in;
use crate::host::Source;
use crate::manifest::{Binding, Flow};
use crate::transport::{Body, Response};

const SECRET_FIELDS: &[&str] =
    &["access_token", "refresh_token", "id_token", "device_code", "client_secret"];

/// A successful answer of the token endpoint.
pub(super) type Tokens = StandardTokenResponse<OpenIdFields, BasicTokenType>;

/// What OpenID Connect adds to [`Tokens`].
#[derive(Debug, Deserialize, Serialize)]
pub(super) struct OpenIdFields {
    #[serde(default)]
    id_token: Value,
}

impl ExtraTokenFields for OpenIdFields {}

/// The `oauth2` crate's client. Of its five endpoints, only the last, for tokens, is set.
type OAuth2Client<TokenEndpoint = EndpointSet> = oauth2::Client<
    BasicErrorResponse,
    Tokens,
    BasicTokenIntrospectionResponse,
    StandardRevocableToken,
    BasicRevocationErrorResponse,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    TokenEndpoint,
>;

/// `client` as the `oauth2` crate wants it.
pub(super) fn oauth2_client(cx: &Context, oauth: &OAuth, client: &Client) -> Result<OAuth2Client> {
    let configured = OAuth2Client::<EndpointNotSet>::new(ClientId::new(client.id.clone()))
        .set_token_uri(TokenUrl::new(client.token_url.clone()).map_err(Error::contract)?)
        .set_auth_type(if client.secret_in_body {
            AuthType::RequestBody
        } else {
            AuthType::BasicAuth
        });
    Ok(match secret(cx, oauth, Some(client)) {
        Some(secret) => configured.set_client_secret(ClientSecret::new(secret)),
        None => configured,
    })
}

/// The secret of `client`: the registered one, the user's, or else the one that the author ships.
pub(super) fn secret(cx: &Context, oauth: &OAuth, client: Option<&Client>) -> Option<String> {
    let registered = Saved::load(cx, &oauth.auth).unwrap_or_default().registered;
    let registered = registered
        .filter(|own| client.is_none_or(|it| it.id == own.id && it.token_url == own.token_url));
    registered
        .and_then(|it| it.secret)
        .or_else(|| users_secret(cx).ok()?)
        .or_else(|| shipped_secret(cx, oauth, client?))
        .inspect(|it| cx.conceal(it))
}

/// An exported secret belongs to the client and issuer that are exported with it.
fn users_secret(cx: &Context) -> Result<Option<String>> {
    let settings = cx.settings();
    let Some((secret, source)) = settings.secret_variable("client_secret")? else {
        return Ok(None);
    };
    let is_for_another = source == Source::Exported
        && (settings.overrides("client_id")? || settings.overrides("issuer")?);
    Ok((!is_for_another).then_some(secret))
}

fn shipped_secret(cx: &Context, oauth: &OAuth, client: &Client) -> Option<String> {
    let secret = oauth.client_secret.as_ref()?;
    let is_authors = oauth.scheme().client_id.as_ref() == Some(&client.id)
        && matches!(cx.setting("issuer"), Ok(None));
    is_authors.then(|| secret.secret().clone())
}

pub(super) fn scopes(scopes: &[String]) -> impl Iterator<Item = Scope> + use<> {
    scopes.iter().cloned().map(Scope::new).collect::<Vec<_>>().into_iter()
}

/// The JSON with which an OAuth server answered.
pub(super) enum Answer {
    Accepted(Value),
    /// It has an `error` code (RFC 6749, section 5.2). Some servers send that with status 200.
    Refused(Value),
}

/// Sends `request` to an OAuth server. It is an error if the protocol's answer does not come back,
/// as when the network or a gateway fails.
pub(super) async fn send(cx: &Context, request: HttpRequest) -> Result<Answer> {
    let (_, body) = reply_to(cx, request).await?;
    Ok(if body["error"].is_string() { Answer::Refused(body) } else { Answer::Accepted(body) })
}

/// Like [`send`], for a request whose answer is in its status.
pub(super) async fn reply_to(cx: &Context, request: HttpRequest) -> Result<(StatusCode, Value)> {
    let authorization = request.headers().get(header::AUTHORIZATION);
    if let Some((_scheme, credential)) =
        authorization.and_then(|value| value.to_str().ok()?.split_once(' '))
    {
        cx.conceal(credential);
    }
    let mut request = request.map(Body::from);
    request.extensions_mut().insert(ToIssuer);
    let (head, content) = cx.send_direct(request).await?.into_parts();
    let bytes = content.bytes(cx).await?;
    let body = reply::parse(&bytes);
    for secret in SECRET_FIELDS.iter().filter_map(|key| body[key].as_str()) {
        cx.conceal(secret);
    }
    if !head.status.is_success() && !is_oauth_error(head.status, &body) {
        let response = Response::from_parts(head, bytes.into());
        let error = cx.error_for(response).await.noting("That was the OAuth server");
        // The command's own request was not sent, and a retry could use a refresh token twice.
        return Err(error.maybe_applied(false).transient(false));
    }
    Ok((head.status, body))
}

/// A POST of `fields` in which `client` identifies itself (RFC 6749, section 2.3.1).
///
/// This is for the two requests that the `oauth2` crate cannot make as we need them. It polls for a
/// device's token only in a loop that cannot be paused, and revokes only over https, even on loopback.
pub(super) fn form_request(
    cx: &Context,
    oauth: &OAuth,
    client: &Client,
    url: &str,
    fields: &[(&str, &str)],
) -> Result<HttpRequest> {
    let mut request = http::Request::post(url)
        .header(header::ACCEPT, "application/json")
        .header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
    let mut form = form_urlencoded::Serializer::new(String::new());
    form.extend_pairs(fields);
    match secret(cx, oauth, Some(client)) {
        None => {
            form.append_pair("client_id", &client.id);
        }
        Some(secret) if client.secret_in_body => {
            form.append_pair("client_id", &client.id).append_pair("client_secret", &secret);
        }
        Some(secret) => {
            let encode =
                |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
            let pair = format!("{}:{}", encode(&client.id), encode(&secret));
            let credential = BASE64_STANDARD.encode(pair);
            request = request.header(header::AUTHORIZATION, format!("Basic {credential}"));
        }
    }
    request.body(form.finish().into_bytes()).map_err(Error::contract)
}

/// Lets the `oauth2` crate make its requests through [`send`].
pub(super) struct HttpClient(Context);

impl HttpClient {
    pub(super) fn new(cx: &Context) -> Self {
        Self(cx.clone())
    }
}

impl<'c> AsyncHttpClient<'c> for HttpClient {
    type Error = Error;
    type Future = BoxFuture<'c, Result<HttpResponse>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let (status, body) = match send(&self.0, request).await? {
                Answer::Accepted(body) => (StatusCode::OK, body),
                Answer::Refused(body) => (StatusCode::BAD_REQUEST, body),
            };
            let mut response = HttpResponse::new(body.to_string().into_bytes());
            *response.status_mut() = status;
            response
                .headers_mut()
                .insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
            Ok(response)
        })
    }
}

/// Our error for a failed request of the `oauth2` crate.
pub(super) fn request_error(
    cx: &Context,
    oauth: &OAuth,
    failure: RequestTokenError<Error, BasicErrorResponse>,
) -> Error {
    match failure {
        RequestTokenError::Request(error) => error,
        RequestTokenError::ServerResponse(body) => refusal(cx, oauth, &json!(body)),
        RequestTokenError::Parse(..) | RequestTokenError::Other(_) => malformed_answer(),
    }
}

/// It leaves out the parser's own message, which could quote a token.
pub(super) fn malformed_answer() -> Error {
    Error::decode("The OAuth server's reply is not what the protocol says")
}

/// `tokens` as a login. What they leave out, as a refresh may, is kept from `earlier`.
pub(super) fn to_login(tokens: &Tokens, origin: String, earlier: Grant) -> Login {
    let refresh_token = tokens.refresh_token().map(|token| token.secret().clone());
    let granted = tokens.scopes().map(|granted| split_at_commas(granted, &earlier.scopes));
    let grant = Grant {
        refresh_token: refresh_token.filter(|token| !token.is_empty()).or(earlier.refresh_token),
        issued_at: now(),
        expires_at: tokens.expires_in().map(|lifetime| now().saturating_add(lifetime.as_secs())),
        scopes: granted.unwrap_or(earlier.scopes),
        user: user_name(tokens).or(earlier.user),
        ..earlier
    };
    Login {
        origin,
        secrets: [(Binding::TOKEN.to_owned(), tokens.access_token().secret().clone())].into(),
        grant: Some(grant),
    }
}

/// Some servers separate scopes with commas. A scope that was requested with a comma stays whole.
fn split_at_commas(granted: &[Scope], requested: &[String]) -> Vec<String> {
    let mut scopes = Vec::new();
    for scope in granted {
        if requested.contains(scope) {
            scopes.push(scope.as_str().to_owned());
        } else {
            scopes.extend(scope.split_terminator(',').map(str::to_owned));
        }
    }
    scopes
}

/// A name to show, from the ID token. Nothing is decided by it, so it is not verified.
fn user_name(tokens: &Tokens) -> Option<String> {
    let payload = tokens.extra_fields().id_token.as_str()?.split('.').nth(1)?;
    let claims = BASE64_URL_SAFE_NO_PAD.decode(payload).ok()?;
    let claims: Value = serde_json::from_slice(&claims).ok()?;
    ["preferred_username", "email", "name", "sub"]
        .iter()
        .find_map(|key| claims[key].as_str())
        .map(str::to_owned)
}

/// Whether a failure is the protocol's own answer, and not that of a gateway or a server in trouble.
fn is_oauth_error(status: StatusCode, body: &Value) -> bool {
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
    let error = match code {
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
    };
    error.with_api_code_in(body, &crate::base::error::Clues::default())
}

/// A grant that has no tokens yet.
pub(super) fn new_grant(flow: Flow, client: Client, scopes: Vec<String>) -> Grant {
    Grant {
        flow,
        client,
        scopes,
        refresh_token: None,
        issued_at: 0,
        expires_at: None,
        user: None,
        added_scopes: Vec::new(),
    }
}
