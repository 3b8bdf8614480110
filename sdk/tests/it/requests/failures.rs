//! A server's refusal becomes a short error in its own words.

use agent_cli_sdk::Category;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Transcript;

use super::responses::{Get, GetByHand, Make, MakeByHand};
use super::ways::*;

fn refused(status: u16, request_id: &'static str, body: &str) -> [Transcript; 3] {
    let clis = three_ways_with::<Get, GetByHand>(|cli| cli.limits(|it| it.attempts = 1));
    clis.map(|cli| {
        let body = body.to_owned();
        cli.mock(move |_| Ok(reply(status, &[(request_id, "req_7")], body.clone()))).run("get")
    })
}

#[test]
fn each_status_has_its_category_and_exit_code() {
    let table = [
        (304, 1, "api", "http_error"),
        (400, 2, "validation", "invalid_argument"),
        (401, 3, "authentication", "no_credentials"),
        (402, 1, "api", "payment_required"),
        (403, 3, "authorization", "forbidden"),
        (404, 1, "api", "not_found"),
        (409, 1, "api", "conflict"),
        (418, 1, "api", "http_error"),
        (422, 2, "validation", "invalid_argument"),
        (429, 1, "api", "rate_limited"),
        (500, 1, "api", "server_error"),
        (503, 1, "api", "server_error"),
    ];
    for (status, exit, category, subtype) in table {
        for run in refused(status, "etag", "") {
            let error = failure(&run, exit, subtype);
            assert_eq!((&error["type"], &error["code"]), (&json!(category), &json!(status)));
            assert_eq!(error["retryable"] == true, status >= 429, "{run}");
        }
    }
}

#[test]
fn the_servers_message_and_request_id_survive() {
    let bodies = [
        json!({"error": {"message": "Disk full; try later"}}),
        json!({"type": "about:blank", "title": "Failure", "detail": "Disk full; try later"}),
        json!({"errors": [{"message": "Disk full"}, {"detail": "try later"}]}),
        json!({"errors": ["Disk full", "try later"]}),
        json!({"error": "disk_full", "error_description": "Disk full;\ntry later"}),
    ];
    for body in bodies {
        for run in refused(500, "x-request-id", &body.to_string()) {
            let error = run.error();
            assert_eq!(error["message"], "Disk full; try later");
            assert_eq!((&error["request_id"], &error["details"]), (&json!("req_7"), &body));
        }
    }
    for run in refused(500, "etag", r#"{"error":{"message":"No","request_id":"req_8"}}"#) {
        assert_eq!(run.error()["request_id"], "req_8");
    }
}

#[test]
fn a_page_of_html_gives_a_short_error() {
    for run in refused(502, "etag", &format!("\n<html>{}</html>", "<p>down</p>".repeat(10_000))) {
        assert_eq!(run.error()["message"], "The server answered 502 Bad Gateway");
        assert!(run.stderr.len() < 200, "{run}");
    }
}

#[test]
fn a_huge_error_body_is_cut_to_the_limit() {
    let body = json!({"trace": "é\"\n".repeat(20_000), "message": "Broken"});
    for run in refused(500, "etag", &body.to_string()) {
        let error = run.error();
        assert_eq!(error["message"], "Broken");
        assert!((4000..=4096).contains(&error["details"].to_string().len()), "{run}");
    }
}

#[test]
fn the_narrowest_mapping_of_a_status_wins() {
    let mapped = |cli: Cli| {
        cli.map_status(501, Category::Policy, "access_denied").map_status(
            500..=599,
            Category::Network,
            "upstream_down",
        )
    };
    for cli in three_ways_with::<Get, GetByHand>(mapped) {
        let run = |status| cli.clone().on("GET /v1/thing", status, json!("No")).run("get");
        assert_eq!(failure(&run(501), 6, "access_denied")["message"], "No");
        failure(&run(500), 4, "upstream_down");
        failure(&run(404), 1, "not_found");
    }
}

/// Takes any `error` in a body as a failure.
pub fn classified(cli: Cli) -> Cli {
    cli.classify(|body| Some(Error::policy("access_denied", body.get::<String>("/error")?)))
}

#[test]
fn a_classified_200_is_an_error_and_no_write() {
    for cli in three_ways_with::<Make, MakeByHand>(classified) {
        let run = |body| cli.clone().on("POST /v1/things", 200, body).run("make");
        let refusal = run(json!({"error": "Frozen"}));
        assert_eq!(failure(&refusal, 6, "access_denied")["message"], "Frozen");
        assert_eq!(run(json!({"id": 1})).data(), json!({"id": 1}));
    }
}
