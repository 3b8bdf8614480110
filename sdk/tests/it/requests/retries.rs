//! A request is repeated only when that can help, and cannot do harm.

use std::time::{Duration, Instant};

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::responses::{Get, GetByHand, Make, MakeByHand};
use super::ways::*;

/// Answers with each status in turn, and asks for no pause.
fn answering(cli: Harness, statuses: &[u16]) -> Harness {
    let statuses = statuses.to_vec();
    cli.mock(in_turn(move |turn| reply(statuses[turn], &[("retry-after", "0")], "{}")))
}

fn keys(cli: &Harness) -> Vec<String> {
    cli.requests().iter().map(|it| header(it, "idempotency-key").unwrap_or("none").into()).collect()
}

#[test]
fn a_read_has_three_attempts_at_a_passing_failure() {
    for cli in three_ways::<Get, GetByHand>() {
        for status in [408, 429, 502, 503, 504] {
            assert_eq!(answering(cli.clone(), &[status, status, 200]).run("get").data(), json!({}));
            let error = answering(cli.clone(), &[status; 4]).run("get").error();
            assert_eq!(error["retryable"], true);
            assert_eq!(sent(&cli).len(), 6);
        }
        for status in [400, 404, 500] {
            assert_eq!(answering(cli.clone(), &[status, 200]).run("get").error()["code"], status);
        }
    }
}

#[test]
fn without_retry_after_the_pauses_grow() {
    let cli = Harness::new(shop(commands![Get])).on("GET /v1/thing", 503, json!({}));
    let started = Instant::now();
    failure(&cli.run("get"), 1, "server_error");
    assert!(started.elapsed() >= Duration::from_millis(125 + 250));
}

const NOON: (&str, &str) = ("date", "Mon, 01 Jan 2001 12:00:00 GMT");

#[test]
fn retry_after_is_waited_for_as_seconds_or_as_a_date_by_the_servers_clock() {
    let waits = ["1", "Mon, 01 Jan 2001 12:00:01 GMT", "0.5"];
    for (cli, wait) in three_ways::<Get, GetByHand>().into_iter().zip(waits) {
        let server = move |turn| reply([429, 200][turn], &[("retry-after", wait), NOON], "7");
        let started = Instant::now();
        assert_eq!(cli.mock(in_turn(server)).run("get").data(), 7);
        assert!(started.elapsed() >= Duration::from_secs(1), "{wait}");
    }
}

#[test]
fn a_wait_past_the_budget_fails_at_once_and_says_how_long() {
    let waits =
        [("31", 31), ("Mon, 01 Jan 2001 13:00:00 GMT", 3600), ("99999999999999999999", u64::MAX)];
    for cli in three_ways::<Get, GetByHand>() {
        for (wait, seconds) in waits {
            let cli = cli.clone().mock(move |_| Ok(reply(429, &[("retry-after", wait), NOON], "")));
            let error = failure(&cli.run("get"), 1, "rate_limited");
            assert_eq!(
                (&error["retry_after"], &error["retryable"]),
                (&json!(seconds), &json!(true))
            );
            assert_eq!(sent(&cli).len(), 1);
        }
    }
}

#[test]
fn a_write_without_a_key_is_sent_once_and_is_not_retryable() {
    for cli in three_ways::<Make, MakeByHand>() {
        let cli = answering(cli, &[503, 200]);
        let error = failure(&cli.run("make"), 1, "server_error");
        assert_eq!(error.get("retryable"), None);
        assert_says(&error["message"], "The write may have happened");
        assert_eq!(keys(&cli), ["none"]);
    }
}

#[test]
fn a_write_that_was_turned_away_is_repeated() {
    for cli in three_ways::<Make, MakeByHand>() {
        answering(cli.clone(), &[429, 200]).run("make").data();
        let error = answering(cli, &[429; 3]).run("make").error();
        assert_eq!(error["retryable"], true);
        assert_eq!(error["message"], "The server answered 429 Too Many Requests");
    }
}

#[test]
fn a_write_with_a_key_is_repeated_under_that_key() {
    for cli in three_ways::<Make, MakeByHand>() {
        let cli = answering(cli, &[503; 3]);
        let error = cli.run("make --idempotency-key k").error();
        assert_eq!(keys(&cli), ["k"; 3]);
        assert_eq!(error["retryable"], true);
        assert_says(&error["message"], "repeat it with the same key");
    }
}

/// Move money.
#[command(idempotency = "required")]
struct Transfer;

impl Run for Transfer {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.post("/debits").send().await?;
        cx.get("/balance").send().await?;
        cx.post("/credits").send().await
    }
}

#[test]
fn each_further_write_has_a_key_that_no_caller_would_choose_next() {
    let cli = Harness::new(shop(commands![Transfer])).mock(serving("application/json", "{}"));
    for key in ["pay", "pay", "pay-2"] {
        cli.run(&format!("transfer --idempotency-key {key}")).data();
        assert_eq!(keys(&cli), [key, "none", &format!("{key}.write-2")]);
    }
}

#[test]
fn a_key_is_demanded_where_required_and_refused_where_undeclared() {
    let cli = Harness::new(shop(commands![Transfer, Get]));
    assert_eq!(failure(&cli.run("transfer"), 2, "missing_required")["param"], "--idempotency-key");
    failure(&cli.run("transfer --idempotency-key 'a\nb'"), 2, "invalid_argument");
    failure(&cli.run("get --idempotency-key k"), 2, "invalid_argument");
    assert_eq!(sent(&cli), [""; 0]);
}

#[test]
fn an_error_after_a_write_says_that_it_succeeded() {
    let cli = answering(Harness::new(shop(commands![Transfer])), &[200, 200, 409]);
    let error = cli.run("transfer --idempotency-key k").error();
    assert_eq!(
        error["message"],
        "The server answered 409 Conflict. One write succeeded before this"
    );
}

/// With and without a plugin that explains a 403.
fn limited(status: u16, headers: &[(&'static str, &'static str)]) -> [Harness; 2] {
    [shop(commands![Get]), shop(commands![Get]).plugin(Auth::bearer())].map(|cli| {
        let headers = [headers, &[("date", "Sun, 13 Sep 2020 12:26:40 GMT")]].concat();
        let cli = Harness::new(cli).env("SHOP_TOKEN", "sesame");
        cli.mock(move |_| Ok(reply(status, &headers, "")))
    })
}

#[test]
fn a_rate_limit_is_known_by_any_of_its_headers() {
    let ten_minutes: [&[_]; 11] = [
        &[("retry-after", "599.2")],
        &[("retry-after", "1600000600")],
        &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "1600000600")],
        &[("x-ratelimit-reset", "1600000600000")],
        &[("x-rate-limit-reset", "2020-09-13T12:36:40Z")],
        &[("ratelimit-remaining", "0"), ("ratelimit-reset", "600")],
        &[("x-ratelimit-remaining-tokens", "0"), ("x-ratelimit-reset-tokens", "10m0s")],
        &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset-after", "600")],
        &[("ratelimit", "limit=10, remaining=0, reset=600")],
        &[("ratelimit", r#""day";r=5;t=9000, "burst";r=0;t=600"#)],
        &[("retry-after", "600"), ("x-ratelimit-reset", "9000")],
    ];
    for headers in ten_minutes {
        for cli in [403, 429].into_iter().flat_map(|status| limited(status, headers)) {
            let error = failure(&cli.run("get"), 1, "rate_limited");
            assert_eq!(json!([error["retry_after"], error["retryable"]]), json!([600, true]));
        }
    }
    for cli in limited(403, &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "0")]) {
        failure(&cli.run("get"), 1, "rate_limited");
        assert_eq!(sent(&cli).len(), 3);
    }
}

#[test]
fn a_403_with_requests_to_spare_is_no_rate_limit() {
    for cli in limited(403, &[("x-ratelimit-remaining", "59"), ("x-ratelimit-reset", "600")]) {
        assert_eq!(failure(&cli.run("get"), 3, "forbidden").get("retry_after"), None);
        assert_eq!(sent(&cli).len(), 1);
    }
}

#[test]
fn a_classified_rate_limit_is_repeated_like_a_429() {
    let classified = |cli: Cli| {
        cli.classify(|body| Some(Error::api("rate_limited", body.get::<String>("/error")?)))
    };
    let slow = r#"{"error":"Slow down"}"#;
    for cli in three_ways_with::<Make, MakeByHand>(classified) {
        let server = in_turn(move |turn| reply(200, &[("retry-after", "0")], [slow, "7"][turn]));
        assert_eq!(cli.clone().mock(server).run("make").data(), 7);

        let run = cli.mock(move |_| Ok(reply(200, &[("retry-after", "60")], slow))).run("make");
        let error = failure(&run, 1, "rate_limited");
        assert_eq!(json!([error["retry_after"], error["retryable"]]), json!([60, true]));
    }
}
