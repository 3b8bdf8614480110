//! `acme orders`.

use insta::assert_snapshot;

use super::{acme, session};

#[test]
fn list() {
    let lines = [
        "orders list --status cancelled",
        "orders list --status paid --all-pages --jq .data[:2][]",
        "orders list --all-pages --limit 7 --jq .meta",
    ];
    assert_snapshot!(session(&acme(), &lines), @r#"
    $ acme orders list --status cancelled
    {"ok":true,"source":"acme","data":[],"meta":{"count":0,"pagination":{"complete":true,"pages":1,"items":0}}}
    $ acme orders list --status paid --all-pages --jq '.data[:2][]'
    {"id":"ord_44","status":"paid","cents":11500,"customer":{"name":"edsger","email":"edsger@example.com"},"note":null}
    {"id":"ord_42","status":"paid","cents":11000,"customer":{"name":"grace","email":"grace@example.com"},"note":null}
    $ acme orders list --all-pages --limit 7 --jq .meta
    {"count":45,"pagination":{"complete":true,"pages":7,"items":45}}
    "#);
}

#[test]
fn get() {
    assert_snapshot!(session(&acme(), &["orders get ord_1", "orders get ord_0"]), @r#"
    $ acme orders get ord_1
    {"ok":true,"source":"acme","data":{"id":"ord_1","status":"open","cents":750,"customer":{"name":"ada","email":"ada@example.com"},"note":null}}
    $ acme orders get ord_0
    ! {"ok":false,"error":{"type":"api","subtype":"not_found","message":"Order not found","code":404,"details":{"error":{"message":"Order not found"}}}}
    exit 1
    "#);
}

#[test]
fn create_is_done_once_for_each_key() {
    let acme = acme().stdin(r#"{"email":"ada@example.com","items":[{"sku":"mug","quantity":2}]}"#);
    let keyed = "orders create --idempotency-key k --pick id,cents";
    assert_snapshot!(session(&acme, &[keyed, keyed, "orders create"]), @r#"
    $ acme orders create --idempotency-key k --pick 'id,cents'
    {"ok":true,"source":"acme","data":{"id":"ord_46","cents":1800}}
    $ acme orders create --idempotency-key k --pick 'id,cents'
    {"ok":true,"source":"acme","data":{"id":"ord_46","cents":1800}}
    $ acme orders create
    {"ok":true,"source":"acme","data":{"id":"ord_47","status":"open","cents":1800,"customer":{"name":"ada","email":"ada@example.com"},"note":null}}
    "#);
}

#[test]
fn update_changes_only_what_is_given() {
    let lines = [
        "orders update ord_1 --note Fragile --pick note",
        "orders update ord_1 --pick note",
        r#"orders update ord_1 --input '{"note":null}' --pick note"#,
    ];
    assert_snapshot!(session(&acme(), &lines), @r#"
    $ acme orders update ord_1 --note Fragile --pick note
    {"ok":true,"source":"acme","data":{"note":"Fragile"}}
    $ acme orders update ord_1 --pick note
    {"ok":true,"source":"acme","data":{"note":"Fragile"}}
    $ acme orders update ord_1 --input '{"note":null}' --pick note
    {"ok":true,"source":"acme","data":{"note":null}}
    "#);
}

#[test]
fn refund() {
    let lines = [
        "orders refund ord_2 --cents 600 --idempotency-key a",
        "orders refund ord_2 --cents 600 --idempotency-key a --yes",
        "orders refund ord_2 --cents 600 --idempotency-key b --yes",
    ];
    assert_snapshot!(session(&acme(), &lines), @r#"
    $ acme orders refund ord_2 --cents 600 --idempotency-key a
    ! {"ok":false,"error":{"type":"confirmation","subtype":"high_risk_write","message":"`orders refund` needs confirmation; nothing was done","hint":"Ask the user. If they agree, run it again with --yes; --dry-run shows what it would do"}}
    exit 10
    $ acme orders refund ord_2 --cents 600 --idempotency-key a --yes
    {"ok":true,"source":"acme","data":{"id":"ref_23","order_id":"ord_2","cents":600}}
    $ acme orders refund ord_2 --cents 600 --idempotency-key b --yes
    ! {"ok":false,"error":{"type":"validation","subtype":"invalid_argument","message":"At most 400 cents can be refunded","code":422,"details":{"error":{"message":"At most 400 cents can be refunded"}}}}
    exit 2
    "#);
}

#[test]
fn cancel() {
    assert_snapshot!(session(&acme(), &["orders cancel ord_1 --yes --pick status"; 2]), @r#"
    $ acme orders cancel ord_1 --yes --pick status
    {"ok":true,"source":"acme","data":{"status":"cancelled"}}
    $ acme orders cancel ord_1 --yes --pick status
    ! {"ok":false,"error":{"type":"api","subtype":"conflict","message":"Only an open order can be cancelled","code":409,"details":{"error":{"message":"Only an open order can be cancelled"}}}}
    exit 1
    "#);
}

#[test]
fn total() {
    assert_snapshot!(session(&acme(), &["orders total", "orders total --status paid --no-json"]), @r#"
    $ acme orders total
    {"ok":true,"source":"acme","data":{"orders":45,"cents":281250}}
    $ acme orders total --status paid --no-json
    $1375.00 from 22 orders
    "#);
}

#[test]
fn watch() {
    assert_snapshot!(acme().run("orders watch --count 2"), @r#"
    $ acme orders watch --count 2
    {"ok":true,"source":"acme","data":{"order_id":"ord_1","status":"open"},"meta":{"event":"order"}}
    {"ok":true,"source":"acme","data":{"order_id":"ord_2","status":"paid"},"meta":{"event":"order"}}
    "#);
}
