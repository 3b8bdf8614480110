//! Discovery, and the device login as an agent and a person meet it.

use insta::assert_snapshot;

use super::*;

/// A server that hands out a code, and then answers each poll like this.
fn polled(oauth: OAuth, status: u16, reply: Value) -> Harness {
    let code = json!({
        "device_code": "the-device-code",
        "user_code": "WDJB-MJHT",
        "verification_uri": "https://auth.test/activate",
        "expires_in": 600,
    });
    acme(oauth).on("POST /device", 200, code).on("POST /token", status, reply)
}

fn approving(oauth: OAuth) -> Harness {
    polled(oauth, 200, json!({"access_token": "granted", "token_type": "Bearer"}))
}

fn started(status: u16, error: &str) -> Harness {
    let acme = polled(device_flow(), status, json!({"error": error}));
    acme.run("auth login").data();
    acme
}

fn pending(acme: &Harness) -> Value {
    read(credentials(acme)).parse::<Value>().unwrap()["pending"].take()
}

#[test]
fn without_a_terminal_login_prints_the_code_and_exits() {
    let acme = approving(device_flow());
    let mut envelope = acme.run("auth login").envelope();
    assert!(envelope["data"]["expires_in"].take().as_u64().unwrap() <= 600);
    assert_snapshot!(envelope, @r#"{"ok":true,"source":"acme","data":{"logged_in":false,"verification_url":"https://auth.test/activate","user_code":"WDJB-MJHT","expires_in":null},"meta":{"next":["acme auth login --resume"]}}"#);
    assert!(requests_to(&acme, "/token").is_empty());

    assert_eq!(acme.run("auth login --resume").data()["scopes"], json!(["orders"]));
    assert_eq!(token_of(&acme, "me").as_deref(), Some("granted"));
    assert_eq!(acme.run("me").envelope()["identity"], "user");
    assert_eq!(failure(&acme.run("auth login --resume")), "3 no_credentials");
}

#[test]
fn on_a_terminal_login_waits_unless_told_not_to() {
    let acme = approving(device_flow()).terminal(80);
    assert_eq!(acme.run("auth login --no-wait").code, 0);
    assert_eq!(token_of(&acme, "me --json"), None);
    let waited = acme.run("auth login");
    assert!(
        waited.stderr.contains("Open https://auth.test/activate and enter WDJB-MJHT"),
        "{waited}"
    );
    assert_eq!(token_of(&acme, "me --json").as_deref(), Some("granted"));
}

#[test]
fn resume_gives_up_after_its_wait_and_polls_no_faster_than_five_seconds() {
    let acme = started(400, "authorization_pending");
    assert_snapshot!(acme.run("auth login --resume --wait 0"), @r#"
    $ acme auth login --resume --wait 0
    ! {"ok":false,"error":{"type":"authentication","subtype":"authorization_pending","message":"The user has not yet entered WDJB-MJHT at https://auth.test/activate","hint":"acme auth login --resume","retryable":true}}
    exit 3
    "#);
    assert_eq!(pending(&acme)["interval"], 5);
    assert_eq!(failure(&acme.run("auth login --resume --wait 0")), "3 authorization_pending");
    assert_eq!(requests_to(&acme, "/token").len(), 1);
}

#[test]
fn slow_down_adds_five_seconds_that_the_next_process_also_keeps() {
    for status in [400, 429] {
        let acme = started(status, "slow_down");
        assert_eq!(failure(&acme.run("auth login --resume --wait 0")), "3 authorization_pending");
        assert_eq!(pending(&acme)["interval"], 10);
    }
}

#[test]
fn a_denial_or_an_expired_code_ends_the_login_and_an_outage_does_not() {
    for (status, error, outcome, is_kept) in [
        (400, "access_denied", "3 login_denied", false),
        (400, "expired_token", "3 token_expired", false),
        (400, "temporarily_unavailable", "1 server_error", true),
        (503, "down", "1 server_error", true),
    ] {
        let acme = started(status, error);
        assert_eq!(failure(&acme.run("auth login --resume --wait 0")), outcome);
        assert_eq!(credentials(&acme).exists(), is_kept, "{error}");
    }
}

#[test]
fn an_unfinished_login_leaves_the_earlier_one_in_use() {
    let acme = polled(device_flow(), 400, json!({"error": "access_denied"}));
    store_grant(&acme, 3600);
    acme.run("auth login").data();
    assert_eq!(failure(&acme.run("auth login --resume")), "3 login_denied");
    assert_eq!(token_of(&acme, "me").as_deref(), Some("old-access"));
}

#[test]
fn a_public_client_names_itself_in_the_form() {
    let acme = approving(device_flow().param("audience", "shop"));
    let request = sent(&acme, "auth login --scope 'refunds orders'");
    assert_eq!(header(&request, "authorization"), None);
    let mut fields = form(&request);
    fields.remove("code_challenge");
    assert_eq!(
        json!(fields),
        json!({"audience": "shop", "client_id": "acme-cli", "code_challenge_method": "S256", "scope": "orders refunds"})
    );
}

#[test]
fn given_endpoints_need_no_discovery() {
    let acme = approving(device_flow().device_url("https://auth.test/device").token_url("/token"));
    acme.run("auth login").data();
    acme.run("auth login --resume").data();
    let urls: Vec<_> = acme.requests().iter().map(|request| request.uri().to_string()).collect();
    assert_eq!(urls, ["https://auth.test/device", "https://api.test/token"]);
}

#[test]
fn openid_metadata_is_the_second_choice_and_must_be_the_issuers_own_and_encrypted() {
    let login = |issuer: &str, token_url: &str| {
        let metadata = json!({
            "issuer": issuer,
            "device_authorization_endpoint": "https://auth.test/device",
            "token_endpoint": token_url,
        });
        approving(OAuth::device("https://auth.test/realm").client_id("acme-cli"))
            .on("GET /.well-known/oauth-authorization-server/realm", 404, json!({}))
            .on("GET /realm/.well-known/openid-configuration", 200, metadata)
            .run("auth login")
    };
    assert_eq!(login("https://auth.test/realm", "https://auth.test/token").code, 0);
    assert_eq!(
        failure(&login("https://other.test", "https://auth.test/token")),
        "3 invalid_config"
    );
    assert_eq!(
        failure(&login("https://auth.test/realm", "http://auth.test/token")),
        "3 invalid_config"
    );
}

#[test]
fn an_outage_does_not_shorten_a_long_interval() {
    let acme = started(503, "down");
    let mut stored: Value = read(credentials(&acme)).parse().unwrap();
    stored["pending"]["interval"] = 30.into();
    write(credentials(&acme), stored.to_string());
    assert_eq!(failure(&acme.run("auth login --resume --wait 15")), "1 server_error");
    assert_eq!(requests_to(&acme, "/token").len(), 1);
}

#[test]
fn commas_part_granted_scopes_unless_one_was_asked_for_so() {
    let tokens = json!({"access_token": "granted", "scope": "orders,refunds read:a,b"});
    let acme = polled(device_flow().scope("read:a,b"), 200, tokens);
    acme.run("auth login").data();
    let session = acme.run("auth login --resume").data();
    assert_eq!(session["scopes"], json!(["orders", "refunds", "read:a,b"]));
}

#[test]
fn a_registered_client_authenticates_as_the_server_decided() {
    for (method, places) in [
        ("none", (false, false)),
        ("client_secret_basic", (true, false)),
        ("client_secret_post", (false, true)),
    ] {
        let client = json!({"client_id": "own", "client_secret": "hush-hush", "token_endpoint_auth_method": method});
        let acme = approving(device_flow().registration_url("https://auth.test/register"));
        let acme = acme.on("POST /register", 201, client);
        acme.run("auth register").data();
        let request = sent(&acme, "auth login");
        let in_header = header(&request, "authorization").is_some();
        assert_eq!((in_header, form(&request).contains_key("client_secret")), places, "{method}");
    }
}

#[test]
fn a_poll_authenticates_the_client_as_the_first_request_did() {
    let secret = "a b:c+d";
    for (oauth, secret) in
        [(device_flow(), ""), (device_flow(), secret), (device_flow().secret_in_body(), secret)]
    {
        let acme = approving(oauth).env("ACME_CLIENT_SECRET", secret);
        let first = sent(&acme, "auth login");
        let poll = sent(&acme, "auth login --resume");
        for name in ["authorization", "accept", "content-type"] {
            assert_eq!(header(&poll, name), header(&first, name), "{name}");
        }
        assert_eq!(form(&poll).get("client_secret"), form(&first).get("client_secret"));
        assert_eq!(form(&first)["client_id"], "acme-cli");
        assert_eq!(form(&poll).contains_key("client_id"), header(&poll, "authorization").is_none());
        assert_eq!(form(&poll)["device_code"], "the-device-code");
    }
}
