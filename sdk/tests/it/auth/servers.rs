//! The ways in which real OAuth servers differ.

use agent_cli_sdk::testing::response;

use super::*;

fn code() -> Value {
    json!({
        "device_code": "the-device-code",
        "user_code": "WDJB-MJHT",
        "verification_uri": "https://auth.test/activate",
        "expires_in": 600,
    })
}

fn metadata(issuer: &str) -> Value {
    json!({
        "issuer": issuer,
        "device_authorization_endpoint": "https://auth.test/device",
        "token_endpoint": "https://auth.test/token",
    })
}

#[test]
fn metadata_may_name_another_tenant_of_the_same_service() {
    for (issuer, exit) in [
        ("https://auth.test/{tenantid}/v2.0", 0),
        ("https://auth.test/9188040d/v2.0", 0),
        ("https://auth.test/other/v1.0", 3),
        ("https://auth.test/common", 3),
        ("https://other.test/common/v2.0", 3),
    ] {
        let acme = acme(OAuth::device("https://auth.test/common/v2.0").client_id("acme-cli"))
            .on("GET /.well-known/oauth-authorization-server/common/v2.0", 200, metadata(issuer))
            .on("POST /device", 200, code());
        assert_eq!(acme.run("auth login").code, exit, "{issuer}");
    }
}

#[test]
fn metadata_is_followed_through_an_encrypted_redirect() {
    for (location, exit) in [("/moved", 0), ("http://auth.test/moved", 3), ("/loop", 3)] {
        let acme = acme(device_flow()).mock(move |request| {
            Ok(match request.uri().path() {
                "/moved" => response(200, metadata("https://auth.test").to_string()),
                "/device" => response(200, code().to_string()),
                _ => {
                    let mut moved = response(302, "");
                    moved.headers_mut().insert("location", location.parse().unwrap());
                    moved
                }
            })
        });
        assert_eq!(acme.run("auth login").code, exit, "{location}");
    }
}

#[test]
fn a_token_reply_is_read_in_each_form() {
    for reply in [
        r#"{"access_token":"new","scope":["a","b"],"expires_in":3599.5}"#,
        r#"{"access_token":"new","scope":"a b","expires_in":"3599.5","error":"","token_type":null}"#,
        "access_token=new&scope=a%2Cb&expires_in=3599&token_type=bearer\n",
    ] {
        let acme = acme(device_flow()).mock(move |request| {
            Ok(response(200, if request.uri().path() == "/token" { reply } else { "{}" }))
        });
        store_grant(&acme, -1);
        assert_eq!(token_of(&acme, "me").as_deref(), Some("new"), "{reply}");
        let grant = read(credentials(&acme)).parse::<Value>().unwrap()["login"]["grant"].take();
        assert_eq!(grant["scopes"], json!(["a", "b"]));
        let lifetime = grant["expires_at"].as_u64().unwrap() - grant["issued_at"].as_u64().unwrap();
        assert!((3599..=3600).contains(&lifetime), "{lifetime}");
    }
}

#[test]
fn a_device_login_proves_its_challenge_and_ships_the_authors_secret_only_for_its_client() {
    use base64::Engine;
    use sha2::{Digest, Sha256};

    let acme = acme(device_flow().client_secret("shipped")).on("POST /device", 200, code()).on(
        "POST /token",
        200,
        json!({"access_token": "granted"}),
    );
    let start = sent(&acme, "auth login");
    assert_eq!(header(&start, "authorization"), Some("Basic YWNtZS1jbGk6c2hpcHBlZA=="));
    assert_eq!(form(&start)["client_id"], "acme-cli");
    let verifier = &form(&sent(&acme, "auth login --resume"))["code_verifier"];
    let challenge = base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier));
    assert_eq!(form(&start)["code_challenge"], challenge);

    let own_client = sent(&acme.env("ACME_CLIENT_ID", "mine"), "auth login");
    assert_eq!(header(&own_client, "authorization"), None);
}

#[test]
fn invalid_token_in_a_challenge_is_answered_with_a_refresh_whatever_the_status() {
    let acme = acme(device_flow()).mock(|request| {
        if header(request, "authorization") != Some("Bearer old-access") {
            return Ok(response(200, r#"{"access_token":"new"}"#));
        }
        let mut refusal = response(403, "");
        let challenge = r#"Bearer error="invalid_token""#.parse().unwrap();
        refusal.headers_mut().insert("www-authenticate", challenge);
        Ok(refusal)
    });
    store_grant(&acme, 3600);
    assert_eq!(token_of(&acme, "me").as_deref(), Some("new"));
}

#[test]
fn a_revocation_is_judged_by_its_status() {
    for (status, error, is_revoked) in
        [(200, "unknown", true), (400, "unsupported_token_type", true), (503, "down", false)]
    {
        let acme = acme(device_flow()).mock(move |request| {
            let is_access = form(request)["token_type_hint"] == "access_token";
            Ok(response(if is_access { status } else { 200 }, json!({"error": error}).to_string()))
        });
        store_grant(&acme, 3600);
        assert_eq!(acme.run("auth logout").data()["revoked"], is_revoked, "{status}");
    }
}

#[test]
fn an_unencrypted_api_excuses_only_the_oauth_addresses_on_its_own_host() {
    for (base_url, token_url, exit) in [
        ("http://api.test", "http://api.test:8080/token", 0),
        ("http://api.test", "http://auth.test/token", 3),
        ("http://localhost", "http://auth.test/token", 3),
        ("https://api.test", "http://api.test/token", 3),
        ("https://api.test", "http://127.0.0.1/token", 0),
    ] {
        let acme = acme(device_flow().device_url("https://auth.test/device").token_url(token_url))
            .env("ACME_BASE_URL", base_url)
            .on("POST /device", 200, code());
        assert_eq!(acme.run("auth login").code, exit, "{base_url} {token_url}");
    }
}

#[test]
fn no_token_goes_to_an_unencrypted_revocation_endpoint() {
    for (scheme, is_revoked) in [("https", true), ("http", false)] {
        let mut metadata = metadata("https://auth.test");
        metadata["revocation_endpoint"] = format!("{scheme}://auth.test/revoke").into();
        let acme = Harness::new(cli().plugin(device_flow()))
            .env("ACME_BASE_URL", "http://localhost")
            .on("GET /.well-known/oauth-authorization-server", 200, metadata)
            .on("POST /device", 200, code())
            .on("POST /token", 200, json!({"access_token": "granted"}))
            .on("POST /revoke", 200, json!({}));
        acme.run("auth login").data();
        acme.run("auth login --resume").data();
        assert_eq!(acme.run("auth logout").data()["revoked"], is_revoked);
        assert_eq!(requests_to(&acme, "/revoke").len(), usize::from(is_revoked));
    }
}
