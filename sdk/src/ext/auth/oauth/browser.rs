//! The authorization code flow with PKCE, on a loopback callback (RFC 8252).

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use oauth2::{AuthUrl, AuthorizationCode, CsrfToken, PkceCodeChallenge, RedirectUrl};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::timeout;
use url::{Host, Url};

use super::OAuth;
use super::discovery::{Server, endpoint};
use super::exchange::{
    self, HttpClient, new_grant, oauth2_client, refusal, request_error, to_login,
};
use crate::base::{Error, Notice, Result};
use crate::call::Context;
use crate::ext::auth::login::{Login, api_origin};
use crate::manifest::Flow;
use crate::transport::{is_loopback, parse_address};

const PATIENCE: Duration = Duration::from_secs(300);
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);
const REQUEST_BYTES: u64 = 64 << 10;

type Query = HashMap<String, String>;

/// Opens `url` for a person at a terminal. They have been shown it, so a failure is no matter.
pub(super) fn open(cx: &Context, url: &str) {
    if cx.is_interactive() && cx.host().is_process {
        let _shown_anyway = open::that_detached(url);
    }
}

pub(super) async fn log_in(
    cx: &Context,
    oauth: &OAuth,
    scopes: Vec<String>,
    opens_browser: bool,
) -> Result<Login> {
    let origin = api_origin(cx)?;
    let server = Server::find(cx, oauth, false).await?;
    let client = server.client(cx, oauth)?;
    let redirect_uri = oauth.callback();
    let (listener, callback) = listen(&redirect_uri, bind)?;
    // Servers compare it as text, so it gains no slash that the author did not write.
    let redirect = if redirect_uri.ends_with('/') {
        callback.as_str()
    } else {
        callback.as_str().trim_end_matches('/')
    };
    let start = endpoint(cx, server.authorization_endpoint.as_deref(), "authorization")?;
    let oauth2 = oauth2_client(cx, oauth, &client)?
        .set_auth_uri(AuthUrl::new(start).map_err(Error::contract)?)
        .set_redirect_uri(RedirectUrl::new(redirect.to_owned()).map_err(Error::contract)?);

    let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
    cx.conceal(verifier.secret());
    let mut request = oauth2
        .authorize_url(CsrfToken::new_random)
        .add_scopes(exchange::scopes(&scopes))
        .set_pkce_challenge(challenge);
    for (name, value) in oauth.scheme().params {
        request = request.add_extra_param(name, value);
    }
    let (url, state) = request.url();
    let notice = Notice::new("login", format!("To log in, open {url}"));
    cx.notices().send(notice.with("url", url.as_str()));
    if opens_browser {
        open(cx, url.as_str());
    }

    let answer =
        timeout(PATIENCE, callback_query(listener, &callback, state.secret())).await.ok().flatten();
    let mut query = answer.ok_or_else(|| {
        Error::authentication(
            "login_denied",
            format!("The browser did not return within {} s", PATIENCE.as_secs()),
        )
    })?;
    if !server.may_be_sender(query.get("iss")) {
        return Err(Error::authentication(
            "login_denied",
            "The answer came from another OAuth server",
        ));
    }
    let code = query.remove("code").ok_or_else(|| refusal(cx, oauth, &json!(query)))?;
    cx.conceal(&code);
    let tokens = oauth2
        .exchange_code(AuthorizationCode::new(code))
        .set_pkce_verifier(verifier)
        .request_async(&HttpClient::new(cx))
        .await
        .map_err(|failure| request_error(cx, oauth, failure))?;
    Ok(to_login(&tokens, origin, new_grant(Flow::AuthorizationCode, client, scopes)))
}

/// A listener for `redirect_uri`, and that URI with the address and port that it got.
fn listen(
    redirect_uri: &str,
    mut bind: impl FnMut(SocketAddr) -> io::Result<TcpListener>,
) -> Result<(TcpListener, Url)> {
    let url = parse_address(redirect_uri).ok();
    let url = url.filter(|url| url.scheme() == "http" && is_loopback(url));
    let mut url =
        url.ok_or_else(|| Error::contract("The redirect URI must be http, on a loopback address"))?;
    let port = url.port().unwrap_or(0);
    let ip = match url.host() {
        Some(Host::Ipv4(ip)) => IpAddr::V4(ip),
        Some(Host::Ipv6(ip)) => IpAddr::V6(ip),
        _ => Ipv4Addr::LOCALHOST.into(),
    };
    let address = SocketAddr::new(ip, port);
    let bound = match bind(address) {
        // A machine may have only one version of IP (RFC 8252, section 7.3).
        Err(cause) if cause.kind() != ErrorKind::AddrInUse => {
            let other: IpAddr =
                if ip.is_ipv4() { Ipv6Addr::LOCALHOST.into() } else { Ipv4Addr::LOCALHOST.into() };
            bind(SocketAddr::new(other, port)).map_err(|_| cause)
        }
        bound => bound,
    };
    let failed = |cause| Error::io("listen on", address.to_string(), cause);
    let listener = bound.map_err(failed)?;
    let local = listener.local_addr().map_err(failed)?;
    if url.domain().is_none() {
        let _has_a_host = url.set_ip_host(local.ip());
    }
    let _has_a_host = url.set_port(Some(local.port()));
    Ok((listener, url))
}

/// The port is not shared (RFC 8252, appendix B.5). Only a fixed one may be reused on Unix, or a
/// second login would have to wait for the first one's connection to time out.
fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix) && address.port() != 0)?;
    socket.bind(address)?;
    socket.listen(128)
}

/// Connections are served side by side, since browsers open spare ones and leave them silent.
async fn callback_query(listener: TcpListener, callback: &Url, state: &str) -> Option<Query> {
    let connections =
        stream::poll_fn(move |cx| listener.poll_accept(cx).map(|accepted| accepted.ok()));
    let answers = connections
        .map(|(socket, _)| timeout(REQUEST_PATIENCE, answer(socket, callback, state)))
        .buffer_unordered(64);
    std::pin::pin!(answers.filter_map(|answer| std::future::ready(answer.ok().flatten())))
        .next()
        .await
}

/// The query, if this is the callback that belongs to this login.
async fn answer(mut socket: TcpStream, callback: &Url, state: &str) -> Option<Query> {
    let mut lines = BufReader::new((&mut socket).take(REQUEST_BYTES)).lines();
    let first = lines.next_line().await.ok()??;
    while !lines.next_line().await.ok()??.is_empty() {}
    let url =
        first.strip_prefix("GET ").and_then(|rest| callback.join(rest.split(' ').next()?).ok());
    let query: Option<Query> = url
        .filter(|url| is_callback(url, callback))
        .map(|url| url.query_pairs().into_owned().collect());
    let query = query.filter(|query| query.get("state").is_some_and(|given| given == state));
    let (status, text) = match &query {
        Some(_) => ("200 OK", "You can close this tab and return to the terminal."),
        None => ("400 Bad Request", "This does not belong to the login in progress."),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close\r\nContent-Length: {}",
        text.len()
    );
    let _only_a_courtesy = socket.write_all(format!("{head}\r\n\r\n{text}").as_bytes()).await;
    query
}

/// Whether `url` is `callback` but for added parameters (RFC 8252, section 8.10).
fn is_callback(url: &Url, callback: &Url) -> bool {
    url.origin() == callback.origin()
        && url.path() == callback.path()
        && callback.query_pairs().all(|own| url.query_pairs().any(|pair| pair == own))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Listens on a machine whose first choice fails so. Gives the URI and the addresses tried.
    fn listen_after(failure: ErrorKind, redirect_uri: &str) -> (Result<Url>, Vec<String>) {
        let mut tried = Vec::new();
        let listening = listen(redirect_uri, |address| {
            tried.push(address.to_string());
            // The test's own machine may have no IPv6.
            if tried.len() == 1 {
                Err(failure.into())
            } else {
                bind((Ipv4Addr::LOCALHOST, 0).into())
            }
        });
        (listening.map(|(_, url)| url), tried)
    }

    #[tokio::test]
    async fn the_other_version_of_ip_is_tried_unless_the_port_is_taken() {
        let (url, tried) = listen_after(ErrorKind::AddrNotAvailable, "http://127.0.0.1:8400/done");
        assert!(url.is_ok());
        assert_eq!(tried, ["127.0.0.1:8400", "[::1]:8400"]);

        let (url, tried) = listen_after(ErrorKind::Unsupported, "http://[::1]/done");
        assert_eq!(url.unwrap().host_str(), Some("127.0.0.1"));
        assert_eq!(tried, ["[::1]:0", "127.0.0.1:0"]);

        let (url, tried) = listen_after(ErrorKind::AddrInUse, "http://127.0.0.1:8400/done");
        assert!(url.is_err());
        assert_eq!(tried, ["127.0.0.1:8400"]);
    }

    #[test]
    fn an_answer_must_come_to_the_whole_redirect_uri() {
        let callback = Url::parse("http://127.0.0.1:8400/done?server=a").unwrap();
        for (target, is_own) in [
            ("/done?code=1&server=a", true),
            ("/done?server=b&code=1", false),
            ("/done?code=1", false),
            ("//other.test/done?server=a", false),
        ] {
            assert_eq!(is_callback(&callback.join(target).unwrap(), &callback), is_own, "{target}");
        }
    }
}
