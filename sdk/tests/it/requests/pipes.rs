//! Commands that consume the records of another.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

#[model]
struct Order {
    id: String,
    cents: u64,
}

/// Bill orders.
#[command(name = "bill", post = "/orders/{id}/bills", idempotency = "optional")]
pub(crate) struct Bill {
    /// Which.
    #[arg(piped)]
    orders: Vec<Order>,
}

/// Bill orders.
#[command(name = "bill", idempotency = "optional")]
pub(crate) struct BillByHand {
    /// Which.
    #[arg(piped)]
    orders: Vec<Order>,
}

impl Run for BillByHand {
    type Output = Vec<Value>;

    async fn run(self, cx: &Context) -> Result<Vec<Value>> {
        let bill = |order: Order| {
            cx.post("/orders/{id}/bills").param("id", order.id).field("cents", order.cents)
        };
        cx.each(self.orders, |order| bill(order).into_future()).await
    }
}

/// It compiles only if `each` stays `Send` with records that are borrowed.
fn _borrowed<'a>(cx: &'a Context, orders: &'a [Order]) -> impl Future + Send + 'a {
    async move {
        let bill = |order: &'a Order| cx.post("/orders/{id}").param("id", &order.id).send();
        cx.each(orders.iter().collect(), bill).await
    }
}

/// The server echoes each body, and has no order `gone`.
fn clis() -> [Harness; 3] {
    three_ways::<Bill, BillByHand>().map(|cli| {
        let echo = cli.mock(|request| Ok(reply(200, &[], body(request))));
        echo.on("POST /v1/orders/gone/bills", 404, json!({"message": "No such order"}))
    })
}

fn orders(ids: &[&str]) -> Value {
    ids.iter().map(|id| json!({"id": id, "cents": 5, "private": "never sent"})).collect()
}

fn envelope(data: &Value, complete: bool) -> String {
    let meta = json!({"pagination": {"complete": complete}});
    json!({"ok": true, "source": "other", "data": data, "meta": meta}).to_string()
}

#[test]
fn records_come_as_an_envelope_an_array_or_lines() {
    let list = orders(&["a", "b"]);
    let forms = [
        envelope(&list, true),
        format!("{list:#}"),
        format!("\u{feff}{}\r\n\r\n{}\r\n", list[0], list[1]),
        format!("{}\n{}\n", envelope(&list[0], true), envelope(&list[1], true)),
    ];
    for cli in clis() {
        for stdin in &forms {
            let data = cli.clone().stdin(&**stdin).run("bill").data();
            assert_eq!(data, json!([{"cents": 5}, {"cents": 5}]));
            assert_eq!(sent(&cli), ["POST /orders/a/bills", "POST /orders/b/bills"]);
        }
    }
}

#[test]
fn an_empty_list_is_a_success_but_a_failure_upstream_is_not() {
    let error = r#"{"ok":false,"error":{"type":"api"}}"#;
    for cli in clis() {
        let run = |stdin: &str| cli.clone().stdin(stdin).run("bill");
        assert_eq!(run(&envelope(&json!([]), true)).data(), json!([]));
        assert_says(&failure(&run(""), 2, "missing_required")["message"], "may have failed");
        failure(&run(error), 2, "invalid_argument");
        failure(&run(r#"{"id":"a","cents":5} {"id":"b","#), 2, "invalid_argument");
        failure(&cli.clone().terminal(80).run("bill --json"), 2, "missing_required");
        assert_eq!(sent(&cli), [""; 0]);
    }
}

#[test]
fn part_of_a_list_needs_allow_partial() {
    for cli in clis() {
        let cli = cli.stdin(envelope(&orders(&["a"]), false));
        assert_says(&failure(&cli.run("bill"), 2, "invalid_argument")["hint"], "--all-pages");
        cli.run("bill --allow-partial").data();
        assert_eq!(sent(&cli), ["POST /orders/a/bills"]);
    }
}

#[test]
fn every_record_is_checked_before_the_first_is_sent() {
    for cli in clis() {
        let run = cli.clone().stdin(r#"{"id":"a","cents":5} {"id":"b"}"#).run("bill");
        assert_says(&failure(&run, 2, "missing_required")["message"], "cents");
        assert_eq!(sent(&cli), [""; 0]);
    }
    let [route, _, data] = clis();
    for cli in [route, data] {
        let cli = cli.stdin(orders(&["a", ".."]).to_string());
        failure(&cli.run("bill"), 2, "invalid_argument");
        assert_eq!(sent(&cli), [""; 0]);
    }
}

#[test]
fn a_failure_midway_lists_what_was_done_and_stops() {
    for cli in clis() {
        let cli = cli.stdin(orders(&["a", "gone", "c"]).to_string());
        let error = failure(&cli.run("bill"), 1, "not_found");
        let done = json!({"index": 0, "record": {"id": "a", "cents": 5}, "data": {"cents": 5}});
        assert_eq!(error["partial"], json!([done]));
        assert_eq!(
            error["message"],
            "No such order. 1 of 3 records were done; the next one failed"
        );
        assert_eq!(sent(&cli), ["POST /orders/a/bills", "POST /orders/gone/bills"]);
    }
}

fn keys(cli: &Harness, ids: &[&str]) -> Vec<String> {
    cli.clone().stdin(orders(ids).to_string()).run("bill --idempotency-key k").data();
    cli.requests().iter().map(|it| header(it, "idempotency-key").unwrap().to_owned()).collect()
}

/// Bill orders that are nobody's business.
#[command(name = "bill", post = "/orders/{id}/bills", idempotency = "optional")]
pub(crate) struct BillInSecret {
    /// Which.
    #[arg(piped, sensitive)]
    orders: Vec<Order>,
}

#[test]
fn a_record_keeps_its_own_key_when_the_rest_are_piped_again() {
    let secret = Harness::new(shop(commands![BillInSecret])).mock(serving("application/json", ""));
    for cli in clis().into_iter().chain([secret]) {
        let all = keys(&cli, &["a", "b", "a"]);
        assert!(all[0] != all[1] && all[0] != all[2], "{all:?}");
        assert_eq!(keys(&cli, &["b"]), all[1..2]);
    }
}

#[test]
fn a_dry_run_shows_a_request_for_each_record() {
    let [cli, ..] = clis();
    let run = cli.stdin(orders(&["a", "b"]).to_string()).run("bill --dry-run");
    assert_eq!(run.data()["requests"][1]["url"], "https://api.test/v1/orders/b/bills");
    assert_eq!(run.data()["requests"][1]["body"], json!({"cents": 5}));
}
