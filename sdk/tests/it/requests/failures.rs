//! A server's refusal becomes a short error in its own words.

use agent_cli_sdk::Category;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript};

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

#[test]
fn a_complaint_keeps_the_name_of_its_field() {
    let fast_api = json!({"detail": [
        {"loc": ["body", "name"], "msg": "Field required", "type": "missing"},
        {"loc": ["body", "lines", 0, "size"], "msg": "Too large"},
    ]});
    let django = json!({
        "title": ["Required"], "lines": [{}, {"sku": ["Unknown"]}], "non_field_errors": ["Closed"],
    });
    let json_api = json!({"errors": [
        {"status": "422", "title": "Invalid", "detail": "Too short", "source": {"pointer": "/data/attributes/name"}},
        {"title": "Unknown", "source": {"parameter": "include"}},
    ]});
    let github = json!({"message": "Validation Failed", "errors": [
        {"resource": "Issue", "field": "title", "code": "missing_field"},
        {"resource": "Issue", "code": "custom", "message": "It exists"},
    ]});
    let problem = json!({"type": "tag:x", "title": "Not valid.", "message": "error.422", "errors": [
        {"detail": "must be positive", "pointer": "#/profile/shoe%20size"},
    ]});
    let google = json!({"error": {"message": "Bad", "details": [
        {"reason": "NOISE"}, {"fieldViolations": [{"field": "a.b", "description": "Empty"}]},
    ]}});
    let cases = [
        (fast_api, "name: Field required; lines.0.size: Too large"),
        (django, "title: Required; lines.1.sku: Unknown; Closed"),
        (json_api, "name: Too short; include: Unknown"),
        (github, "Validation Failed. title: missing_field; It exists"),
        (problem, "Not valid. profile.shoe size: must be positive"),
        (google, "Bad. a.b: Empty"),
        (
            json!({"title": "Bad", "invalid-params": [{"name": "age", "reason": "Low"}]}),
            "Bad. age: Low",
        ),
        (
            json!({"title": "Bad", "status": 400, "errors": {"Title": ["Empty"]}}),
            "Bad. Title: Empty",
        ),
        (json!({"type": "about:blank", "title": "Bad", "detail": 7}), "Bad"),
        (json!({"slug": "Taken"}), "slug: Taken"),
        (json!({"name": "ValidationError", "message": "Bad", "path": "/thing"}), "Bad"),
    ];
    for (body, message) in cases {
        for run in refused(422, "etag", &body.to_string()) {
            let error = failure(&run, 2, "invalid_argument");
            assert_eq!((&error["message"], &error["details"]), (&json!(message), &body));
        }
    }
}

#[test]
fn the_message_of_an_xml_error_survives() {
    let bodies = [
        "<?xml version=\"1.0\"?>\n<Error><Code>No</Code><Message>A &amp; B</Message></Error>",
        "<Response><Errors><Error><Message><![CDATA[A & B]]></Message></Error></Errors></Response>",
        "<problem xmlns='urn:ietf:rfc:7807'><title>No</title><detail>A &#38; B</detail></problem>",
        "<s:Envelope xmlns:s='s'><s:Body><s:Fault><faultstring>A &amp; B</faultstring></s:Fault></s:Body></s:Envelope>",
        "<error code='7'>A &amp; B</error>",
    ];
    for run in bodies.into_iter().flat_map(|body| refused(409, "etag", body)) {
        assert_eq!(run.error()["message"], "A & B", "{run}");
    }
    for depth in [490, 30_000] {
        let deep = format!("{}x{}", "<a>".repeat(depth), "</a>".repeat(depth));
        for run in refused(409, "etag", &deep) {
            assert_eq!(run.code, 1, "{run}");
            assert_says(&json!(run.stderr), "The server answered 409 Conflict");
        }
    }
}

#[test]
fn an_error_is_read_in_its_charset_and_from_its_challenge() {
    let challenge =
        r#"Bearer realm="error_description=no", error_description="The \"key\", it's old""#;
    let problem = ("content-type", "application/problem+json; charset=utf-8");
    let cases: [(_, &[u8], _); 6] = [
        (("www-authenticate", challenge), b"", r#"The "key", it's old"#),
        (("www-authenticate", challenge), b"Denied", r#"Denied. The "key", it's old"#),
        (problem, br#"{"detail":"Too low","message":"error.low"}"#, "Too low"),
        (problem, br#"{"title":"Low","detail":["at Pay.java"]}"#, "Low"),
        (problem, br#"{"detail":["at Pay.java"],"message":"Low"}"#, "Low"),
        (("content-type", "text/plain; charset=latin1"), b"Refus\xe9", "Refusé"),
    ];
    for (header, body, message) in cases {
        let cli = shop(commands![Get]).plugin(Auth::bearer());
        let cli = Harness::new(cli).env("SHOP_TOKEN", "sesame");
        let run = cli.mock(move |_| Ok(reply(401, &[header], body))).run("get");
        assert_eq!(failure(&run, 3, "invalid_token")["message"], message);
    }
}
