//! Refreshing and revoking a token, and getting one as a client.

use std::sync::mpsc;
use std::time::Duration;

use agent_cli_sdk::testing::response;
use insta::assert_snapshot;

use super::*;

const EXPIRED: i64 = -1;

fn new_tokens() -> Value {
    json!({"access_token": "new-access", "refresh_token": "new-refresh", "expires_in": 3600})
}

fn logged_in(lifetime: i64) -> Harness {
    let acme = acme(device_flow()).on("POST /token", 200, new_tokens());
    store_grant(&acme, lifetime);
    acme
}

/// Each request as its path and the token that it carries.
fn traffic(acme: &Harness) -> Vec<String> {
    let line = |request: &Request| {
        let token = match header(request, "authorization") {
            Some(value) => value.replace("Bearer ", ""),
            None => form(request).into_iter().find(|(name, _)| name.ends_with("token")).unwrap().1,
        };
        format!("{} {token}", request.uri().path())
    };
    acme.requests().iter().map(line).collect()
}

#[test]
fn a_token_is_refreshed_shortly_before_it_expires_and_no_sooner() {
    let acme = logged_in(3600);
    acme.run("me").data();
    assert_eq!(traffic(&acme), ["/me old-access"]);
    store_grant(&acme, 30);
    acme.run("me").data();
    acme.run("me").data();
    assert_eq!(traffic(&acme), ["/token old-refresh", "/me new-access", "/me new-access"]);
}

#[test]
fn a_401_is_answered_with_one_refresh() {
    let acme = logged_in(3600).on("POST /payments", 401, json!({}));
    assert_eq!(failure(&acme.run("pay")), "3 invalid_token");
    assert_eq!(
        traffic(&acme),
        ["/payments old-access", "/token old-refresh", "/payments new-access"]
    );
}

#[test]
fn a_preview_refreshes_nothing() {
    let acme = logged_in(EXPIRED);
    acme.run("pay --dry-run").data();
    assert!(acme.requests().is_empty());
}

#[test]
fn a_refresh_that_fails_keeps_the_login() {
    for (status, reply, outcome) in [
        (503, json!("Down"), "1 server_error"),
        (429, json!({"error": "too_many_requests"}), "1 rate_limited"),
        (403, json!("<html>"), "3 forbidden"),
        (200, json!({"hello": 1}), "5 decode_failure"),
    ] {
        let acme = logged_in(EXPIRED).on("POST /token", status, reply);
        let before = read(credentials(&acme));
        assert_eq!(failure(&acme.run("me")), outcome);
        assert_eq!(traffic(&acme), ["/token old-refresh"]);
        assert_eq!(read(credentials(&acme)), before);
    }
}

#[test]
fn a_token_that_still_lives_is_used_while_its_server_is_down() {
    let acme = logged_in(59).on("POST /token", 503, json!("Down"));
    acme.run("me").data();
    assert_eq!(traffic(&acme), ["/token old-refresh", "/me old-access"]);
}

#[test]
fn a_reply_without_a_refresh_token_keeps_the_old_one() {
    let acme = logged_in(EXPIRED).on(
        "POST /token",
        200,
        json!({"access_token": "brief", "expires_in": "0"}),
    );
    acme.run("me").data();
    acme.run("me").data();
    assert_eq!(traffic(&acme), ["/token old-refresh", "/me brief"].repeat(2));
}

#[test]
fn invalid_grant_asks_for_a_new_login() {
    let acme = logged_in(EXPIRED).on("POST /token", 400, json!({"error": "invalid_grant"}));
    assert_snapshot!(acme.run("pay"), @r#"
    $ acme pay
    ! {"ok":false,"error":{"type":"authentication","subtype":"token_expired","message":"The OAuth server answered invalid_grant","hint":"acme auth login","api_code":"invalid_grant"}}
    exit 3
    "#);
    let session = acme.run("auth status").data();
    assert_eq!(session["logged_in"], false);
    assert_eq!(
        session["note"],
        "The OAuth server answered invalid_grant. To log in: acme auth login"
    );
}

#[test]
fn logout_revokes_both_tokens_and_forgets_them_even_if_that_fails() {
    for (status, is_revoked) in [(200, true), (503, false)] {
        let acme = logged_in(3600).on("POST /revoke", status, json!({}));
        assert_eq!(acme.run("auth logout").data()["revoked"], is_revoked);
        assert_eq!(traffic(&acme), ["/revoke old-refresh", "/revoke old-access"]);
        assert!(!credentials(&acme).exists());
    }
}

/// Runs `line` while another call waits for the answer to its refresh.
fn during_a_refresh(acme: &Harness, line: &str) {
    let (asked, has_asked) = mpsc::channel();
    let slow = acme.clone().mock(move |request| {
        if request.uri().path() == "/token" {
            asked.send(()).unwrap();
            std::thread::sleep(Duration::from_millis(200));
        }
        Ok(response(200, new_tokens().to_string()))
    });
    let refreshing = std::thread::spawn(move || slow.run("me").data());
    has_asked.recv().unwrap();
    acme.run(line).data();
    refreshing.join().unwrap();
}

#[test]
fn a_logout_during_a_refresh_stands_and_revokes_the_new_tokens() {
    let acme = logged_in(EXPIRED);
    during_a_refresh(&acme, "auth logout");
    assert!(traffic(&acme).contains(&"/revoke new-refresh".to_owned()));
    assert_eq!(token_of(&acme, "me"), None);
}

#[test]
fn a_login_during_a_refresh_stands() {
    let acme = logged_in(EXPIRED).stdin("someone-else");
    during_a_refresh(&acme, "auth login --with-token");
    assert_eq!(token_of(&acme, "me").as_deref(), Some("someone-else"));
}

#[test]
fn a_call_that_outlives_its_login_does_not_refresh_it() {
    let acme = logged_in(3600);
    let other = acme.clone();
    let refused = acme.clone().mock(move |_| {
        other.run("auth logout").data();
        Ok(response(401, ""))
    });
    assert_eq!(failure(&refused.run("me")), "3 no_credentials");
    assert!(requests_to(&acme, "/token").is_empty());
    assert!(!credentials(&acme).exists());
}

fn client(oauth: impl FnOnce(OAuth) -> OAuth) -> Harness {
    acme(oauth(OAuth::client_credentials("https://auth.test")))
        .on("POST /token", 200, json!({"access_token": "bots", "expires_in": 3600}))
        .env("ACME_CLIENT_ID", "urn:bot")
        .env("ACME_CLIENT_SECRET", "s e+c")
}

#[test]
fn a_client_needs_no_login_and_keeps_its_token_until_it_is_another_client() {
    let acme = client(|oauth| oauth);
    assert_eq!(acme.run("me").envelope()["identity"], "bot");
    assert_eq!(acme.run("auth status").data()["logged_in"], true);
    assert_eq!(requests_to(&acme, "/token").len(), 1);
    acme.clone().env("ACME_CLIENT_ID", "another").run("me").data();
    assert_eq!(requests_to(&acme, "/token").len(), 1);
}

#[test]
fn a_client_id_with_a_colon_is_form_encoded_as_rfc_6749_says() {
    use base64::Engine;

    let acme = client(|oauth| oauth);
    acme.run("me").data();
    let basic = format!("Basic {}", base64::prelude::BASE64_STANDARD.encode("urn%3Abot:s+e%2Bc"));
    assert_eq!(header(&requests_to(&acme, "/token")[0], "authorization"), Some(&*basic));

    let acme = client(OAuth::secret_in_body);
    acme.run("me").data();
    assert_eq!(form(&requests_to(&acme, "/token")[0])["client_secret"], "s e+c");
}

#[test]
fn a_client_works_without_a_home_folder() {
    assert_eq!(token_of(&client(|oauth| oauth).env("HOME", ""), "me").as_deref(), Some("bots"));
}

#[test]
fn a_wrong_or_missing_client_secret_names_the_variables() {
    let acme = client(|oauth| oauth).on("POST /token", 401, json!({"error": "invalid_client"})).on(
        "GET /me",
        401,
        json!({}),
    );
    assert_eq!(acme.run("me").error()["hint"], "Check ACME_CLIENT_ID and ACME_CLIENT_SECRET");
    let unset = acme.env("ACME_CLIENT_SECRET", "");
    assert_eq!(unset.run("me").error()["hint"], "Set ACME_CLIENT_ID and ACME_CLIENT_SECRET");
}

#[test]
fn a_clients_added_scope_outlasts_its_token() {
    let brief = json!({"access_token": "bots", "expires_in": 0});
    let acme = client(|oauth| oauth.scope("orders")).on("POST /token", 200, brief);
    acme.run("auth login --scope refunds").data();
    acme.requests();
    acme.run("me").data();
    assert_eq!(form(&requests_to(&acme, "/token")[0])["scope"], "orders refunds");
}
