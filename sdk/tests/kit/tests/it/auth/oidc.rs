//! Every flow against oidc-provider, a certified OAuth server.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, tools};

use super::browser::{Browser, expire, log_in_with, stored_login};
use super::{credentials, porter, stampede};

struct Provider {
    origin: String,
    process: Child,
}

impl Provider {
    fn start() -> Self {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/auth/oidc-provider.mjs");
        let mut node = Command::new(tools().join("recent-node/bin/node"));
        node.arg(script).arg(tools().join("npm")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = node.spawn().unwrap();
        let mut lines =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let origin = lines.find(|line| line.starts_with("http://")).expect("a server that starts");
        Self { origin, process }
    }
}

impl Drop for Provider {
    fn drop(&mut self) {
        // Waiting closes its stdin first.
        self.process.wait().unwrap();
    }
}

fn approve(login_page: Browser) {
    let consent = login_page.submit("password", &[("login", "ada"), ("password", "any")]);
    let end = consent.submit("consent", &[]);
    assert_eq!(end.status, 200, "{}", end.page);
}

/// Starts a device login, and enters its code as the user would.
fn confirmation_page(porter: &Sandbox) -> Browser {
    let code = porter.run("auth login").data();
    let page = Browser::open(code["verification_url"].as_str().unwrap());
    page.submit("user_code", &[("user_code", code["user_code"].as_str().unwrap())])
}

fn log_in_by_device(porter: &Sandbox) -> Value {
    approve(confirmation_page(porter).submit("confirm", &[]));
    porter.run("auth login --resume").data()
}

fn log_in_by_browser(porter: &Sandbox) -> Value {
    log_in_with(porter, |url| approve(Browser::open(url))).data()
}

/// The server rotates refresh tokens, and ends the whole login if one is used twice.
fn assert_refreshes_and_revokes(porter: &Sandbox) {
    let (path, me) = (credentials(porter), json!({"client": "porter", "user": "ada"}));
    assert_eq!(porter.run("me").data(), me);
    for _ in 0..2 {
        let before = stored_login(&path);
        expire(&path);
        assert_eq!(stampede(porter), vec![me.clone(); 32]);
        assert_ne!(stored_login(&path)["grant"]["refresh_token"], before["grant"]["refresh_token"]);
    }
    let copy = std::fs::read(&path).unwrap();
    assert_eq!(porter.run("auth logout").data()["revoked"], true);
    std::fs::write(&path, copy).unwrap();
    let error = porter.run("me").error();
    assert_eq!([&error["subtype"], &error["hint"]], ["token_expired", "porter auth login"]);
}

#[test]
#[ignore = "needs oidc-provider"]
fn the_device_flow() {
    let provider = Provider::start();
    let porter = porter("device", &provider.origin);
    let session = log_in_by_device(&porter);
    assert_eq!(session["user"], "ada");
    assert_eq!(session["scopes"], json!(["openid", "offline_access"]));
    assert_refreshes_and_revokes(&porter);
}

#[test]
#[ignore = "needs oidc-provider"]
fn a_device_login_that_is_pending_and_then_denied() {
    let provider = Provider::start();
    let porter = porter("device", &provider.origin);
    let page = confirmation_page(&porter);
    assert_eq!(
        porter.run("auth login --resume --wait 0").error()["subtype"],
        "authorization_pending"
    );
    page.submit("confirm", &[("abort", "yes")]);
    assert_eq!(porter.run("auth login --resume").error()["subtype"], "login_denied");
}

#[test]
#[ignore = "needs oidc-provider"]
fn the_authorization_code_flow() {
    let provider = Provider::start();
    let porter = porter("code", &provider.origin);
    assert_eq!(log_in_by_browser(&porter)["renewable"], true);
    assert_refreshes_and_revokes(&porter);
}

#[test]
#[ignore = "needs oidc-provider"]
fn client_credentials() {
    let provider = Provider::start();
    let porter = porter("client", &provider.origin).env("PORTER_CLIENT_ID", "urn:porter:bot");
    let wrong = porter.clone().env("PORTER_CLIENT_SECRET", "wrong");
    assert_eq!(wrong.run("me").error()["subtype"], "invalid_token");

    let porter = porter.env("PORTER_CLIENT_SECRET", "a s+e/c:r%et");
    assert_eq!(porter.run("me").data(), json!({"client": "urn:porter:bot"}));
    let token = stored_login(&credentials(&porter))["secrets"]["TOKEN"].take();
    assert_eq!(porter.run("auth logout").data()["revoked"], true);
    assert_eq!(porter.env("PORTER_TOKEN", token.as_str().unwrap()).run("me").error()["code"], 401);
}

#[test]
#[ignore = "needs oidc-provider"]
fn a_registered_client_logs_in_with_each_flow() {
    let provider = Provider::start();
    for flow in ["device", "code", "client"] {
        let porter = porter(flow, &provider.origin);
        let registered = porter.run("auth register").data();
        let session = match flow {
            "device" => log_in_by_device(&porter),
            "code" => log_in_by_browser(&porter),
            _ => porter.run("auth status").data(),
        };
        assert_eq!(session["logged_in"], true, "{session}");
        assert_eq!(porter.run("me").data()["client"], registered["client_id"]);
    }
}
