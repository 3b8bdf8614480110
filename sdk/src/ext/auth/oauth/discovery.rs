//! Finds a server's endpoints (RFC 8414, OpenID Connect Discovery) and the client to use there.

use http::header::LOCATION;
use serde::Deserialize;
use url::Url;

use super::OAuth;
use crate::base::{Error, Result};
use crate::call::Context;
use crate::client::ToIssuer;
use crate::ext::auth::login::{Client, Saved};
use crate::manifest::Flow;
use crate::transport::{
    Request, Response, beside_base, is_loopback, parse_address, resolve, to_uri,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Server {
    issuer: Option<String>,
    pub(super) authorization_endpoint: Option<String>,
    pub(super) device_authorization_endpoint: Option<String>,
    pub(super) token_endpoint: Option<String>,
    pub(super) registration_endpoint: Option<String>,
    revocation_endpoint: Option<String>,
    /// No metadata has this, so only an author gives it.
    #[serde(skip)]
    refresh_endpoint: Option<String>,
    authorization_response_iss_parameter_supported: Option<bool>,
    token_endpoint_auth_methods_supported: Vec<String>,
    /// The endpoints for a client that has a certificate (RFC 8705, section 5).
    mtls_endpoint_aliases: Option<Box<Self>>,
}

impl Server {
    /// The author's endpoints, filled up from the issuer's metadata if one that is needed is missing.
    pub(super) async fn find(cx: &Context, oauth: &OAuth, registers: bool) -> Result<Self> {
        // Another issuer has other endpoints.
        if let Some(issuer) = cx.setting("issuer")? {
            return Self::discover(cx, &issuer).await;
        }
        let scheme = oauth.scheme();
        let flow_starts_at = match scheme.flow {
            Flow::Device => &scheme.device_url,
            Flow::AuthorizationCode => &scheme.authorization_url,
            _ => &scheme.token_url,
        };
        let starts_at = if registers { &scheme.registration_url } else { flow_starts_at };
        let mut server = if starts_at.is_some() && scheme.token_url.is_some() {
            Self::default()
        } else {
            Self::discover(cx, &scheme.issuer).await?
        };
        for (found, given) in [
            (&mut server.authorization_endpoint, scheme.authorization_url),
            (&mut server.device_authorization_endpoint, scheme.device_url),
            (&mut server.token_endpoint, scheme.token_url),
            (&mut server.refresh_endpoint, scheme.refresh_url),
            (&mut server.revocation_endpoint, scheme.revocation_url),
            (&mut server.registration_endpoint, scheme.registration_url),
        ] {
            if let Some(given) = given {
                *found = Some(address(cx, &given)?.into());
            }
        }
        Ok(server)
    }

    async fn discover(cx: &Context, issuer: &str) -> Result<Self> {
        let issuer = address(cx, issuer)?;
        let origin = issuer.origin().ascii_serialization();
        let path = issuer.path().trim_end_matches('/');
        for url in [
            format!("{origin}/.well-known/oauth-authorization-server{path}"),
            format!("{origin}{path}/.well-known/openid-configuration"),
        ] {
            let response = get(cx, address(cx, &url)?).await?;
            if response.status().is_server_error() {
                return Err(cx.error_for(response).await);
            }
            let is_found = response.status().is_success();
            let server =
                serde_json::from_slice::<Self>(&response.into_body().bytes(cx).await?).ok();
            let Some(server) = server.filter(|it| is_found && it.token_endpoint.is_some()) else {
                continue;
            };
            // RFC 8414, section 3.3: another issuer's metadata must not be used.
            if let Some(named) = server.issuer.as_ref().filter(|it| !is_same_service(it, &issuer)) {
                return Err(Error::config(
                    "invalid_config",
                    format!("{url} describes {named}, and not {issuer}"),
                ));
            }
            let has_certificate = cx.certificate_files()?.is_some();
            return Ok(if has_certificate { server.for_mutual_tls() } else { server });
        }
        Err(Error::config("invalid_config", format!("{issuer} publishes no OAuth metadata")))
    }

    fn for_mutual_tls(mut self) -> Self {
        let aliases = *self.mtls_endpoint_aliases.take().unwrap_or_default();
        Self {
            device_authorization_endpoint: aliases
                .device_authorization_endpoint
                .or(self.device_authorization_endpoint),
            token_endpoint: aliases.token_endpoint.or(self.token_endpoint),
            registration_endpoint: aliases.registration_endpoint.or(self.registration_endpoint),
            revocation_endpoint: aliases.revocation_endpoint.or(self.revocation_endpoint),
            ..self
        }
    }

    /// Whether a browser's answer with this `iss` may be this server's own (RFC 9207, section 2.4).
    pub(super) fn may_be_sender(&self, iss: Option<&String>) -> bool {
        match iss {
            Some(iss) => self.issuer.as_ref().is_none_or(|issuer| fits_issuer(iss, issuer)),
            None => self.authorization_response_iss_parameter_supported != Some(true),
        }
    }

    pub(super) fn takes_secret_in_body(&self, oauth: &OAuth) -> bool {
        let offers =
            |method: &str| self.token_endpoint_auth_methods_supported.iter().any(|it| it == method);
        oauth.scheme().secret_in_body
            || (offers("client_secret_post") && !offers("client_secret_basic"))
    }

    /// The user's client, or else the registered one, or else the author's.
    pub(super) fn client(&self, cx: &Context, oauth: &OAuth) -> Result<Client> {
        let token_url = endpoint(cx, self.token_endpoint.as_deref(), "token")?;
        let registered = Saved::load(cx, &oauth.auth)
            .unwrap_or_default()
            .registered
            .filter(|it| it.token_url == token_url);
        let id = cx
            .setting("client_id")?
            .or(registered.as_ref().map(|it| it.id.clone()))
            .or(oauth.scheme().client_id)
            .ok_or_else(|| {
                let register = cx
                    .builtin("auth register")
                    .map(|it| format!(", or run `{it}`"))
                    .unwrap_or_default();
                Error::config("missing_config", "No OAuth client is set")
                    .hint(format!("Set {}{register}", cx.env_name("client_id")))
            })?;
        let revocation_url = endpoint(cx, self.revocation_endpoint.as_deref(), "revocation").ok();
        let secret_in_body = self.takes_secret_in_body(oauth)
            || registered.is_some_and(|it| it.id == id && it.secret_in_body);
        let refresh_url = self.refresh_endpoint.clone();
        Ok(Client { id, token_url, refresh_url, revocation_url, secret_in_body })
    }
}

/// A GET that follows redirects, each to an address that is fit for OAuth.
async fn get(cx: &Context, mut url: Url) -> Result<Response> {
    let issuer = url.origin();
    for _ in 0..=cx.limits().redirects {
        let mut request = Request::default();
        *request.uri_mut() = to_uri(&url)?;
        if url.origin() == issuer {
            request.extensions_mut().insert(ToIssuer);
        }
        let response = cx.send_direct(request).await?;
        let location = response.headers().get(LOCATION).and_then(|it| it.to_str().ok());
        match location.and_then(|location| resolve(&url, location).ok()) {
            Some(target) if response.status().is_redirection() => {
                url = address(cx, target.as_str())?;
            }
            _ => return Ok(response),
        }
    }
    Err(Error::config("invalid_config", "The OAuth server's metadata redirects too many times"))
}

/// Whether `named` is `asked`, but for one segment of its path. A service with many tenants, such as
/// Entra, answers for `common` with `{tenantid}`, and for a tenant's domain with its ID.
fn is_same_service(named: &str, asked: &Url) -> bool {
    let Ok(named) = parse_address(named) else { return false };
    let named_path: Vec<_> = named.path().trim_end_matches('/').split('/').collect();
    let asked_path: Vec<_> = asked.path().trim_end_matches('/').split('/').collect();
    named.origin() == asked.origin()
        && named_path.len() == asked_path.len()
        && named_path.iter().zip(&asked_path).filter(|(one, other)| one != other).count() <= 1
}

/// Whether `iss` is `issuer`, in which `{tenantid}` stands for any one segment.
fn fits_issuer(iss: &str, issuer: &str) -> bool {
    let Some((before, after)) = issuer.split_once("{tenantid}") else { return iss == issuer };
    let tenant = iss.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
    tenant.is_some_and(|tenant| !tenant.contains('/'))
}

pub(super) fn endpoint(cx: &Context, url: Option<&str>, kind: &str) -> Result<String> {
    let url = url.ok_or_else(|| {
        Error::config("invalid_config", format!("The OAuth server has no {kind} endpoint"))
    })?;
    address(cx, url).map(String::from)
}

/// Tokens travel unencrypted only on this machine, or to the host to which the API's own calls do.
pub(super) fn address(cx: &Context, text: &str) -> Result<Url> {
    let url = beside_base(text, || cx.base())?;
    let is_safe = |url: &Url| {
        url.scheme() == "https"
            || is_loopback(url)
            || cx.base().is_ok_and(|it| it.scheme() == "http" && it.host() == url.host())
    };
    let url = url
        .and_then(|url| if is_safe(&url) { Ok(url) } else { Err("it must use https".to_owned()) });
    url.map_err(|cause| {
        Error::config("invalid_config", format!("An OAuth address is invalid: {cause}"))
    })
}
