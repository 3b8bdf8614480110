//! `Auth::signer`, with the manual's hook, against a server that checks each signature.

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::UNIX_EPOCH;

use agent_cli_sdk::auth::{Digest, Signing};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::serve;
use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest as _, Sha256};

use super::failure;
use super::server::Server;

const SECRET: &str = "only-signs-0123";

fn sign(_: &Context, request: &mut Signing<'_>) -> Result<()> {
    let time = request.unix_seconds();
    let body = request.body_sha256()?.hex();
    let text = format!("{}\n{}\n{time}\n{body}", request.method(), request.path_and_query());
    let signature = Digest::hmac_sha256(request.secret("SECRET")?, text)?;
    request.set_header("X-Timestamp", time)?;
    request.set_header("X-Signature", signature.hex())
}

/// List orders.
#[command(get = "/orders", paginate(link))]
struct List {
    note: Option<String>,
}

/// Place an order.
#[command(post = "/orders/{id}")]
struct Place {
    id: String,
    note: String,
}

/// Upload a file.
#[command(put = "/files", body = "raw")]
struct Put {
    #[arg(whole_body)]
    file: Upload,
}

/// Upload a form.
#[command(post = "/files", body = "multipart")]
struct Attach {
    title: String,
    file: Upload,
}

/// Read any path.
#[command(get = "/{path}")]
struct Get {
    #[arg(positional)]
    path: String,
}

/// The target of each request whose signature held.
type Log = Arc<Mutex<Vec<String>>>;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn is_signed(method: &Method, uri: &Uri, headers: &HeaderMap, body: &[u8]) -> bool {
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap());
    let time = header("x-timestamp");
    let mut mac = Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).unwrap();
    mac.update(format!("{method}\n{uri}\n{time}\n{}", hex(&Sha256::digest(body))).as_bytes());
    let age = UNIX_EPOCH.elapsed().unwrap().as_secs().abs_diff(time.parse().unwrap_or(0));
    let holds_secret = format!("{uri} {headers:?}").contains(SECRET);
    header("x-key-id") == "key-7"
        && header("x-signature") == hex(&mac.finalize().into_bytes())
        && age < 300
        && !holds_secret
}

fn answer(uri: &Uri, body: &[u8], turn: usize, elsewhere: &str) -> Response {
    match (uri.path(), uri.query()) {
        ("/orders", Some("page=2")) => Json([2]).into_response(),
        ("/orders", _) => ([("link", "</orders?page=2>; rel=next")], Json([1])).into_response(),
        ("/busy", _) if turn == 1 => StatusCode::SERVICE_UNAVAILABLE.into_response(),
        ("/moved", _) => Redirect::temporary("/here?from=moved").into_response(),
        ("/away", _) => Redirect::temporary(elsewhere).into_response(),
        _ => Json(body.len()).into_response(),
    }
}

/// A CLI that is logged in at an API whose `/away` leads to `elsewhere`.
fn logged_in(elsewhere: &str) -> (Harness, Log) {
    let log = Log::default();
    let (seen, elsewhere) = (Arc::clone(&log), elsewhere.to_owned());
    let api = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| async move {
        if !is_signed(&method, &uri, &headers, &body) {
            return StatusCode::UNAUTHORIZED.into_response();
        }
        let mut seen = seen.lock().unwrap();
        seen.push(uri.to_string());
        answer(&uri, &body, seen.len(), &elsewhere)
    };
    let auth =
        Auth::header("X-Key-Id", "{secret}").secret("KEY_ID").and(Auth::signer(&["SECRET"], sign));
    let cli = Cli::new("acme", "1.0.0").base_url(serve(Router::new().fallback(api))).plugin(auth);
    let acme = Harness::new(cli.commands(commands![List, Place, Put, Attach, Get])).network();
    acme.clone().stdin(format!("key-7\n{SECRET}\n")).run("auth login --with-token").data();
    (acme, log)
}

#[test]
fn paths_queries_bodies_and_uploads_are_signed_as_they_are_sent() {
    let (acme, _) = logged_in("");
    fs::write(acme.path("big"), vec![7; 700_000]).unwrap();
    assert_eq!(acme.run(r#"list --note "it's 5 € & more""#).data(), json!([1]));
    assert_eq!(acme.run("place --id 'a/b ü' --note tea").data(), 14);
    assert_eq!(acme.run("put --file big").data(), 700_000);
    assert!(acme.run("attach --title plan --file big").data().as_u64().unwrap() > 700_000);

    let acme = acme.env("ACME_SECRET", "another");
    let error = failure(&acme.run("list"), 3, "invalid_token");
    assert_eq!(error["hint"], "Check the credential from ACME_SECRET");
    let error = failure(&acme.env("ACME_KEY_ID", "key-7").run("list"), 3, "invalid_token");
    assert_eq!(error["hint"], "Check the credential from ACME_KEY_ID and ACME_SECRET");
}

#[test]
fn each_attempt_page_and_redirect_is_signed_and_no_other_origin_sees_any_of_it() {
    let other = Server::saying("7");
    let (acme, log) = logged_in(&other.origin);
    for line in ["get busy", "list --all-pages", "get moved", "get away"] {
        acme.run(line).data();
    }
    assert_eq!(
        *log.lock().unwrap(),
        ["/busy", "/busy", "/orders", "/orders?page=2", "/moved", "/here?from=moved", "/away"]
    );
    assert!(!other.heads()[0].contains("x-"), "{:?}", other.heads());
}
