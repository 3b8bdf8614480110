//! The tables and records that a command gets with no work.

use agent_cli_sdk::prelude::*;
use console::measure_text_width;
use insta::assert_snapshot;

use super::text::plain_terminal;
use super::{showing, shown};

const UID: &str = "6062abda-a5aa-4414-ac91-ecd7944c0f8d";

fn at(width: usize, body: &Value, flags: &str) -> String {
    let run = plain_terminal(showing(&body.to_string()), width).run(&format!("show {flags}"));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{run}");
    run.stdout
}

fn keys() -> Value {
    json!([
        {"name": "Default Search API Key", "description": "Use it to search from the frontend",
         "key": "d0552b41".repeat(8), "uid": UID, "actions": ["search"], "indexes": ["*"],
         "expiresAt": null, "createdAt": "2027-01-02T15:04:05.123456789Z"},
        {"name": "東京の倉庫", "description": null,
         "key": "380689dd".repeat(8), "uid": "74c9c733-3368-4738-bbe5-1d18a5fecb37",
         "actions": ["documents.add", "documents.get"], "indexes": ["movies", "books"],
         "expiresAt": null, "createdAt": "2026-11-30T09:00:00+01:00"},
    ])
}

fn issues() -> Value {
    let issue = |number: u32, title: &str, hours: f64| {
        json!({
            "url": format!("https://api.test/repos/acme/shop/issues/{number}"), "id": 90_000 + number,
            "title": title, "user": {"login": format!("ada{number}"), "id": 1, "site_admin": false},
            "labels": [{"id": 1, "name": "bug"}], "state": "open", "locked": false, "milestone": null,
            "hours": hours, "created": 1_798_902_245 - number * 3600, "body": "It fails.\n\nEvery time, on any machine.",
        })
    };
    json!([
        issue(7, "Checkout fails when the basket holds more than one gift card", 1.5),
        issue(42, "❤️ Thanks 👨‍👩‍👧 🎉", 120.25),
        issue(1300, "配送先の住所が保存されない", 8.0),
    ])
}

fn order() -> Value {
    json!({
        "id": UID, "createdAt": "2027-01-02T15:04:05.123Z", "coupon": null, "tags": ["new", "gift"],
        "holds": [], "note": "Leave it with the neighbour if nobody is in. ".repeat(3),
        "warnings": ["Low stock, order soon", "Fragile"],
        "customer": {"name": "Zoë", "address": {"city": "東京", "postCode": "100-0001"}},
        "items": [{"sku": "tea-1", "quantity": 12, "price": 4.5}, {"sku": "pot-22", "quantity": 1, "price": 30}],
    })
}

fn search() -> Value {
    json!({"hits": issues(), "query": "basket", "processingTimeMs": 3,
           "facetDistribution": {"state": {"open": 3, "closed": 12}}})
}

#[test]
fn real_shapes_read_well_on_a_terminal() {
    for width in [80, 100, 120] {
        let text = [keys(), issues(), order(), search()].map(|it| at(width, &it, "")).join("\n\n");
        assert!(text.lines().all(|line| measure_text_width(line) <= width), "{text}");
        assert_snapshot!(format!("at_{width}_columns"), text);
    }
}

#[test]
fn a_pipe_gets_every_value_as_it_came() {
    let text = [keys(), issues(), order()].map(|body| shown(&body.to_string(), "--no-json"));
    assert_snapshot!(text.join("\n\n"));
}

#[test]
fn an_id_is_whole_at_any_width_and_other_tokens_are_whole_or_left_out() {
    for width in 1..260 {
        let table = at(width, &keys(), "");
        assert!(table.contains(UID), "{table}");
        assert_eq!(table.contains("d0552b41"), table.contains(&"d0552b41".repeat(8)), "{table}");
        assert!(at(width, &order(), "").contains(UID));
    }
    assert!(at(260, &keys(), "").contains("EXPIRES AT"), "an empty column stays if all fit");
}

#[test]
fn an_id_in_a_list_or_among_prose_is_not_cut() {
    let body = json!([{"id": 1, "members": [UID, UID, UID], "note": "word ".repeat(30)},
                      {"id": 2, "members": [], "note": UID}]);
    let table = at(90, &body, "");
    assert!(table.contains(&format!("{UID}, …")), "{table}");
    assert_eq!(table.matches(UID).count(), 2, "{table}");
    assert_eq!(table.matches("6062").count(), 2, "{table}");
}

#[test]
fn what_is_picked_is_never_left_out() {
    let table = at(80, &keys(), "--pick key,uid,expiresAt");
    assert!(table.starts_with("KEY") && table.contains("EXPIRES AT"), "{table}");
    assert!(table.contains(UID) && !table.contains("Not shown"), "{table}");
    assert!(at(80, &search(), "--pick hits.url,hits.id").starts_with("URL"));
}

#[test]
fn headers_have_their_words_apart() {
    let record =
        json!([{"userIDs": 1, "HTTPStatus": 1, "_id": 1, "a": {"b_c": 1}, "+1": 1, "p99.9": 1}]);
    let table = shown(&record.to_string(), "--no-json");
    assert_eq!(table.lines().next().unwrap(), "USER IDS  HTTP STATUS  _ID  A B C  +1  P99.9");
}

#[test]
fn wide_text_is_cut_to_fit_and_later_columns_line_up() {
    let rows = ["❤️ ".repeat(30), "👨‍👩‍👧".repeat(30), "東京".repeat(30), "e\u{301} ".repeat(40)];
    let body = rows.iter().map(|text| json!({"text": text, "id": "x"})).collect();
    for width in 30..60 {
        let table = at(width, &body, "");
        let widths: Vec<_> = table.lines().skip(1).map(measure_text_width).collect();
        assert_eq!(widths, [width - 1; 4], "{table}");
    }
}

#[test]
fn only_what_is_surely_a_time_is_rewritten() {
    let body = json!({"bytes": 1_798_902_245, "updated": 3, "sentAt": 1_798_902_245_000_u64,
                      "local": "2027-01-02T15:04:05", "file": "2027-01-02T15:04:05.log", "wide": "2027-01-02T15:04:0５"});
    assert_snapshot!(at(80, &body, ""), @r"
    bytes    1798902245
    updated  3
    sentAt   2027-01-02 15:04:05 UTC
    local    2027-01-02 15:04:05
    file     2027-01-02T15:04:05.log
    wide     2027-01-02T15:04:0５
    ");
}

#[test]
fn a_search_without_hits_says_so() {
    assert_eq!(at(80, &json!({"hits": [], "query": "x"}), ""), "No results.\n\nquery  x\n");
}

#[test]
fn colour_marks_the_header_the_id_and_the_time() {
    let body = json!([{"id": "a", "n": 1, "at": "2027-01-02T15:04:05Z"}]);
    let table = showing(&body.to_string()).terminal(80).run("show").stdout;
    let row = "\x1b[36ma\x1b[0m   1  \x1b[2m2027-01-02 15:04 UTC\x1b[0m\n";
    assert!(table.starts_with("\x1b[1mID\x1b[0m") && table.ends_with(row), "{table:?}");
}

#[test]
fn records_that_make_no_table_are_shown_whole_a_line_each() {
    let sharing_a_cell = vec![json!({"http.status": 200, "http": {"status": 503}})];
    let sparse = (0..2500).map(|row| json!({format!("k{row}"): row})).collect();
    for records in [sharing_a_cell, sparse] {
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        assert_eq!(at(80, &records.into(), ""), lines);
    }
    let nested = json!({"hits": [{"a.b": 1, "a": {"b": 2}}]});
    assert_eq!(at(80, &nested, ""), format!("hits  {}\n", nested["hits"]));
}

#[test]
fn an_empty_list_beside_the_results_does_not_say_that_there_are_none() {
    let body = json!({"values": [], "items": [{"id": 1}]});
    assert_eq!(at(80, &body, ""), "ID\n1\n\nvalues  (none)\n");
}

#[test]
fn no_two_columns_have_one_header() {
    let body = json!([{"id": 1, "owner": {"id": 2}, "owner_id": 3}]);
    assert_eq!(at(80, &body, ""), "ID  owner.id  owner_id\n1   2         3\n");
}
