//! What a caller gives is sent as it is, and what a server says is reported as it is.

use agent_cli_sdk::Json;
use agent_cli_sdk::builtin::Api;
use agent_cli_sdk::http::{HeaderValue, Request, Response};
use agent_cli_sdk::plugin::Next;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

use crate::arguments::shop::{answering, offline, refusal};

#[model]
struct Line {
    price: f64,
}

/// Pay.
#[command(post = "/pay", idempotency = "optional")]
struct Pay {
    amount: Option<f64>,
    lines: Vec<Line>,
    #[arg(query)]
    rate: Vec<f64>,
    #[arg(header = "X-Name")]
    name: Option<String>,
}

/// Price each line.
#[command(post = "/prices", output = Line)]
struct Price {
    #[arg(piped)]
    lines: Vec<Line>,
}

/// Pay by hand.
#[command]
struct ByHand {
    amount: Json,
}

impl Run for ByHand {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.post("/pay").field("amount", self.amount).send().await
    }
}

/// Export.
#[command(
    post = "/exports",
    header = "Api-Version: 2",
    header = "If-Match: x",
    task(id = "/id", poll = "/jobs/{task}", status = "/state", done = "done", failed = "failed")
)]
struct Export {
    #[arg(header = "X-Org")]
    org: String,
}

fn cli() -> Cli {
    offline().commands(commands![Pay, Price, ByHand, Export, Api])
}

fn shop() -> Harness {
    answering(cli(), r#"{"price":1}"#)
}

fn bodies(shop: &Harness, line: &str) -> Vec<String> {
    shop.run(line).data();
    let body =
        |request: &Request| String::from_utf8_lossy(request.body().bytes().unwrap()).into_owned();
    shop.requests().iter().map(body).collect()
}

#[test]
fn a_fraction_keeps_its_digits_on_every_way_in() {
    for digits in ["123456789012345.123456", "0.00000001", "19.10", "-0.0", "1E+2"] {
        let amount = format!(r#"{{"amount":{digits}}}"#);
        for line in [
            format!("pay --amount={digits}"),
            format!("pay --input '{amount}'"),
            format!("by-hand --input '{amount}'"),
            format!("api POST /pay --yes --body '{amount}'"),
        ] {
            assert_eq!(bodies(&shop(), &line), [amount.as_str()], "{line}");
        }
        let preview = shop().run(&format!("pay --amount={digits} --dry-run")).stdout;
        assert_eq!(preview.matches(&amount).count(), 2, "{preview}");
    }
}

#[test]
fn fractions_that_one_float_stands_for_stay_apart() {
    let lines = [
        r#"{"price":123456789012345.123456}"#,
        r#"{"price":2}"#,
        r#"{"price":123456789012345.123457}"#,
    ];
    let list = lines.join(",");
    assert_eq!(
        bodies(&shop(), &format!("pay --lines '[{list}]'")),
        [format!(r#"{{"lines":[{list}]}}"#)]
    );
    let piped = shop()
        .stdin(format!(r#"{{"ok":true,"source":"a","meta":{{"took":0.50}},"data":[{list}]}}"#));
    assert_eq!(bodies(&piped, "price"), lines);
}

#[test]
fn a_fraction_as_people_type_it_becomes_json_with_the_same_digits() {
    let shop = shop();
    shop.run("pay --rate +007.50 --rate .00000001 --rate 3 --rate 5.").data();
    assert_eq!(shop.requests()[0].uri().query(), Some("rate=7.50&rate=0.00000001&rate=3&rate=5"));
}

#[test]
fn a_long_number_in_an_error_keeps_its_digits() {
    let body = r#"{"message":"No","id":123456789012345678901234567890,"price":0.10}"#;
    let run = shop().mock(move |_| Ok(response(409, body))).run("pay");
    assert!(run.stderr.contains(&format!(r#""details":{body}"#)), "{run}");
}

#[test]
fn a_blank_key_and_a_header_that_is_not_ascii_are_refused_for_what_they_are() {
    assert_eq!(
        refusal(&shop(), "pay --idempotency-key ' '")["message"],
        "--idempotency-key must not be blank"
    );
    assert_eq!(
        refusal(&shop(), "pay --name Zoë")["message"],
        "--name goes into a header, which can hold only ASCII characters"
    );
}

#[test]
fn a_201_or_a_202_says_where_it_points() {
    for (status, expected) in [
        (201, json!("https://api.test/jobs/7")),
        (202, json!("https://api.test/jobs/7")),
        (200, Value::Null),
    ] {
        let shop = shop().mock(move |_| {
            let mut response = response(status, "");
            response.headers_mut().insert("location", HeaderValue::from_static("/jobs/7"));
            Ok(response)
        });
        assert_eq!(shop.run("pay").envelope()["meta"]["location"], expected);
    }
}

#[test]
fn a_piped_write_whose_result_does_not_fit_is_still_done() {
    let error = answering(cli(), r#"{"price":"high"}"#)
        .stdin(r#"{"price":1} {"price":2}"#)
        .run("price")
        .error();
    assert_eq!(error["subtype"], "decode_failure");
    assert_eq!(error["partial"], json!([{"index": 0, "record": {"price": 1}, "data": null}]));
}

#[test]
fn a_record_that_resembles_an_envelope_or_a_notice_is_a_record() {
    for record in [
        r#"{"ok":true,"source":"web","data":[],"price":1}"#,
        r#"{"notice":{"type":"a","message":"b"},"price":1}"#,
        r#"{"ok":false,"error":{"type":"a"},"price":1}"#,
        r#"{"ok":true,"dry_run":true,"price":1}"#,
    ] {
        assert_eq!(bodies(&shop().stdin(record), "price"), [r#"{"price":1}"#]);
    }
    refusal(&shop().stdin("{\"price\":1}\n{\"unfinished\":"), "price");
}

#[test]
fn a_poll_has_the_routes_headers_and_a_failed_task_claims_no_success() {
    let shop = shop().on("POST /exports", 202, json!({"id": 7})).on(
        "GET /jobs/7",
        200,
        json!({"state": "failed"}),
    );
    assert_eq!(shop.run("export --org a --await").error()["message"], "Task 7 ended as `failed`");
    let poll = shop.requests().remove(1);
    assert_eq!([&poll.headers()["api-version"], &poll.headers()["x-org"]], ["2", "a"]);
    assert!(!poll.headers().contains_key("if-match"));
    assert_eq!(
        shop.run("export --org a").envelope()["meta"]["next"][0],
        "shop export --org a --resume-task 7"
    );
}

#[test]
fn resuming_a_task_that_is_gone_does_not_advise_resuming_it() {
    let error =
        shop().on("GET /jobs/7", 404, json!({})).run("export --org a --resume-task 7").error();
    assert_eq!((&error["subtype"], &error["hint"]), (&json!("not_found"), &Value::Null));
}

#[test]
fn a_preview_shows_the_body_that_a_plugin_puts_in() {
    struct Wrap;

    impl Plugin for Wrap {
        async fn request(&self, _: &Context, request: Request, next: Next<'_>) -> Result<Response> {
            next.run(request.map(|body| [b"[", body.bytes().unwrap(), b"]"].concat().into())).await
        }
    }

    let preview = Harness::new(cli().plugin(Wrap)).run("pay --amount 2 --dry-run").data();
    assert_eq!(preview["request"]["body"], json!([{"amount": 2}]));
}
