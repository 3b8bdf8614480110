//! `Treg`, compiled here from its source to prove that it needs only the public API.

#[path = "../../../src/ext/treg.rs"]
mod source;

use agent_cli_sdk::testing::response;
use insta::assert_snapshot;

use super::*;

const RELAYED: &str = "https://treg.test/call/https://api.test/me";

fn unconfigured() -> Harness {
    Harness::new(cli().plugin(source::Treg).plugin(Auth::bearer()))
        .mock(|_| Ok(response(200, "{}")))
        .env("ACME_TOKEN", "local")
        .env("ACME_VIA", "treg")
}

fn via_treg() -> Harness {
    unconfigured().env("TREG_URL", "https://treg.test/").env("TREG_TOKEN", "team-token")
}

#[test]
fn a_call_goes_through_treg_unchanged_and_without_the_local_credential() {
    let request = sent(&via_treg().env("TREG_ORG", "shop"), "pay --memo rent");
    assert_eq!(request.method(), "POST");
    assert_eq!(request.uri(), "https://treg.test/call/https://api.test/payments");
    assert_eq!(request.body().bytes().unwrap(), br#"{"memo":"rent"}"#);
    let headers = ["x-treg-token", "x-treg-org", "authorization"].map(|it| header(&request, it));
    assert_eq!(headers, [Some("team-token"), Some("shop"), None]);
}

#[test]
fn only_the_setting_turns_it_on() {
    let acme = via_treg().env("ACME_VIA", "");
    assert_eq!(token_of(&acme, "me").as_deref(), Some("local"));
    acme.run("config set via treg").data();
    assert_eq!(sent(&acme, "me").uri(), RELAYED);
    acme.run("config set via terg").data();
    assert_eq!(failure(&acme.run("me")), "3 invalid_config");
    acme.run("config unset via").data();
    assert!(acme.requests().is_empty());
}

#[test]
fn tregs_own_config_is_used_but_its_token_goes_to_no_other_server() {
    let acme = unconfigured();
    assert_eq!(failure(&acme.run("me")), "3 missing_config");
    let config = json!({"base_url": "https://treg.test", "token": "stored", "active_org": "shop"});
    write(acme.home().join(".treg/config.json"), config.to_string());
    let request = sent(&acme, "me");
    assert_eq!(request.uri(), RELAYED);
    assert_eq!(header(&request, "x-treg-token"), Some("stored"));

    let elsewhere = acme.clone().env("TREG_URL", "https://other.test");
    assert_eq!(header(&sent(&elsewhere, "me"), "x-treg-token"), None);
    write(acme.path("moved.json"), "{");
    assert_eq!(failure(&acme.env("TREG_CONFIG", "moved.json").run("me")), "3 invalid_config");
}

#[test]
fn what_is_exported_goes_to_no_other_server_that_an_env_file_names() {
    for (content, expected) in [
        ("TREG_URL=https://other.test", [None, None]),
        ("TREG_URL=https://other.test\nTREG_TOKEN=own", [Some("own"), None]),
        ("TREG_URL=https://TREG.test:443", [Some("team-token"), Some("shop")]),
        ("TREG_ORG=depot", [Some("team-token"), Some("depot")]),
    ] {
        let acme = via_treg().env("TREG_ORG", "shop");
        write(acme.path("ci.env"), content);
        let request = sent(&acme, "me --env-file ci.env");
        let headers = ["x-treg-token", "x-treg-org"].map(|it| header(&request, it));
        assert_eq!(headers, expected, "{content}");
    }
}

#[test]
fn a_redirect_to_another_origin_gets_no_treg_token() {
    let acme = via_treg().mock(|request| {
        let mut answer = response(if request.uri() == RELAYED { 302 } else { 200 }, "{}");
        answer.headers_mut().insert("location", "https://cdn.test/me".parse().unwrap());
        Ok(answer)
    });
    let request = sent(&acme, "me");
    assert_eq!(request.uri(), "https://cdn.test/me");
    assert_eq!(header(&request, "x-treg-token"), None);
}

#[test]
fn its_own_refusals_are_typed_and_the_apis_pass_through() {
    let refusal = |(status, detail): (u16, Value)| {
        let refused = via_treg()
            .mock(move |_| {
                let mut answer = response(status, json!({"detail": detail}).to_string());
                answer.headers_mut().insert("x-treg-error", 1.into());
                Ok(answer)
            })
            .run("pay");
        format!("{}: {}", failure(&refused), refused.error()["hint"])
    };
    let refusals = [
        (401, json!("Bad token")),
        (402, json!({"balance_micro": 0, "estimated_cost_micro": 5, "topup_url": "/billing"})),
        (403, json!("Not yours")),
        (404, json!("No such tool")),
        (503, json!({"error": "provider_capacity_unavailable", "resets_at": "12:00Z"})),
    ];
    assert_snapshot!(refusals.map(refusal).join("\n"), @r#"
    3 invalid_token: "Run `treg login`, or set TREG_TOKEN"
    1 payment_required: "Top up treg's balance at https://treg.test/billing"
    6 access_denied: "Ask your treg admin for access to this API"
    3 missing_config: "Register this API with treg"
    1 server_error: "treg's provider is at capacity until 12:00Z"
    "#);
    assert_eq!(failure(&via_treg().mock(|_| Ok(response(404, ""))).run("me")), "1 not_found");
}
