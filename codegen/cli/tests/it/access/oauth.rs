//! OAuth by the settings alone, against a server on loopback.

use std::sync::{Arc, Mutex};

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::serve;
use axum::http::{HeaderMap, Uri};
use axum::{Json, Router};

use super::{proposal, refusal, secured};
use crate::support::{cli, harness, import, import_with, tool, warnings, write};

/// Each request as `PATH AUTHORIZATION BODY`.
type Log = Arc<Mutex<Vec<String>>>;

/// Answers every request as an OAuth server would, with a token that has expired already.
fn server() -> (String, Log) {
    let log = Log::default();
    let seen = Arc::clone(&log);
    let origin = serve(Router::new().fallback(async move |uri: Uri, headers: HeaderMap, body: String| {
        let auth = headers.get("authorization").map_or("-", |it| it.to_str().unwrap());
        seen.lock().unwrap().push(format!("{} {auth} {body}", uri.path()));
        Json(json!({
            "access_token": "at-123456789", "refresh_token": "rt-123456789", "token_type": "bearer",
            "expires_in": if uri.path() == "/device/token" { 0 } else { 3600 },
            "device_code": "dc-123456789", "user_code": "AB", "interval": 0,
            "verification_uri": "https://id.test",
        }))
    }));
    (origin, log)
}

fn document(flows: &str) -> String {
    secured(
        &format!(
            "login: {{type: oauth2, flows: {{{flows}}}}}, app: {{type: apiKey, in: header, name: X-App}}"
        ),
        "
  /orders: {get: {security: [{login: [read]}]}}
  /items: {get: {security: [{login: [read]}]}}
  /apps: {get: {security: [{app: []}]}}",
    )
}

const TWO_FLOWS: &str = "authorizationCode: {authorizationUrl: /authorize, tokenUrl: /code}, \
                         clientCredentials: {tokenUrl: token}";

fn shop(flows: &str, settings: &str, base: &str) -> Harness {
    harness(&import_with(&document(flows), settings)).network().env("SHOP_BASE_URL", base)
}

#[test]
fn the_other_flow_an_audience_and_a_secret_in_the_body() {
    let (origin, log) = server();
    let settings = "[oauth]
flow = 'client_credentials'
token_url = './token'
scopes = ['read']
params = { audience = 'shop', resource = ['a', 'b'] }
secret_in_body = true";
    let shop = shop(TWO_FLOWS, settings, &format!("{origin}/v1"));
    let shop = shop.env("SHOP_CLIENT_ID", "cli").env("SHOP_CLIENT_SECRET", "secret-123");
    for line in ["apps list", "orders list", "items list"] {
        shop.run(line).data();
    }
    let expected = [
        "/v1/apps - ",
        "/v1/token - grant_type=client_credentials&scope=read&client_id=cli&client_secret=secret-123\
         &audience=shop&resource=a&resource=b",
        "/v1/orders Bearer at-123456789 ",
        "/v1/items Bearer at-123456789 ",
    ];
    assert_eq!(*log.lock().unwrap(), expected);
}

#[test]
fn a_refresh_goes_to_its_own_url_and_keeps_the_other_credential() {
    let (origin, log) = server();
    let flows = "deviceAuthorization: {deviceAuthorizationUrl: /device, tokenUrl: /device/token, refreshUrl: /refresh}";
    let shop = shop(flows, "client_id = 'cli'", &origin).stdin("app-12345");
    for line in ["auth login --credential APP", "auth login", "auth login --resume", "orders list"]
    {
        shop.run(line).data();
    }
    let log = log.lock().unwrap().clone();
    let paths: Vec<_> = log.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(paths, ["/device", "/device/token", "/refresh", "/orders"]);
    assert!(shop.run("auth status").data()["others"][0]["source"].is_string());
}

#[test]
fn a_fixed_redirect_and_a_shipped_secret_reach_the_plugin() {
    let settings =
        "[oauth]\nredirect_uri = 'http://127.0.0.1:8400/cb'\nclient_secret = 'shipped-123'";
    let manifest = import_with(&document(TWO_FLOWS), settings).manifest;
    assert_eq!(json!(manifest.auth)["oauth"]["client_secret"], "shipped-123");
    let built = json!(cli(&manifest).manifest().unwrap().auth);
    assert_eq!(built["oauth"]["redirect_uri"], "http://127.0.0.1:8400/cb");
    assert_eq!(built["oauth"]["client_secret"], Value::Null);
}

#[test]
fn every_proposed_line_works() {
    let document = document(TWO_FLOWS);
    let lines = proposal(&import(&document), "OAuth server");
    assert_eq!(warnings(&import_with(&document, &lines)), [""; 0]);
    let other = lines.replace("flow = \"authorization_code\"", "").replace("# ", "");
    let oauth = import_with(&document, &other).manifest.auth.unwrap().oauth.unwrap();
    assert_eq!(oauth.token_url.unwrap(), "/token");
    assert!(oauth.secret_in_body);
}

#[test]
fn a_flow_that_cannot_work_is_refused_or_reported() {
    let message = refusal(&document(TWO_FLOWS), "oauth.flow = 'device'");
    assert!(message.contains("`device_url` or `issuer`"), "{message}");
    assert!(warnings(&import(&document("password: {tokenUrl: token}")))[0].contains("password"));
}

#[test]
fn under_run_only_the_settings_send_a_secret_to_another_origin() {
    let (api, _) = server();
    let (other, log) = server();
    let tool = tool().env("SHOP_CLIENT_ID", "cli").env("SHOP_CLIENT_SECRET", "secret-123");
    let run = |flows: &str, settings: &str| {
        write(&tool, "doc.yaml", &document(&format!("clientCredentials: {{{flows}}}")));
        write(&tool, "settings.toml", settings);
        let run = tool.run(&format!(
            "run doc.yaml --name shop --base-url {api} --settings settings.toml -- orders list"
        ));
        run.data();
        run.stderr.contains("client secret is not used")
    };
    let elsewhere = format!("tokenUrl: '{other}/token'");
    assert!(run(&elsewhere, "oauth.secret_in_body = true"));
    assert!(run(&format!("tokenUrl: /token, refreshUrl: '{other}/refresh'"), ""));
    assert!(log.lock().unwrap().is_empty());
    assert!(!run(&elsewhere, &format!("oauth.token_url = '{other}/token'")));
    assert_eq!(log.lock().unwrap().len(), 1);
}
