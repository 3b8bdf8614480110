//! Every limit on an argument holds before anything is sent.

use agent_cli_sdk::prelude::*;
use insta::assert_snapshot;

use super::shop::{args, refusal, refusals, shop};

#[test]
fn each_constraint_is_enforced() {
    assert_snapshot!(refusals(
        &shop(),
        &[
            "orders get",
            "orders list --limit 0",
            "orders list --per-page 101",
            "orders list --limit 1.5",
            "orders list --limit ten",
            "orders list --status opne",
            "orders list --archived=maybe",
            "orders list --offset 9223372036854775808",
            "orders list --size 4294967296",
            "orders create --customer-id -1",
            "orders create --customer-id 18446744073709551616",
            "orders create --customer-id 1 --coupon AB",
            "orders create --customer-id 1 --coupon ABCDEFGHI",
            "orders create --customer-id 1 --coupon abc",
            "orders create --customer-id 1 --discount 0.51",
            "orders create --customer-id 1 --discount NaN",
            "orders create --customer-id 1 --stars 5 --stars 6",
            "orders create --customer-id 1 --ip 1.2.3",
            "orders create --customer-id 1 --lines mug",
            r#"orders create --customer-id 1 --lines '{"sku":7,"quantty":1}'"#,
            "orders parcels duplicate a b 1 x",
        ]
    ));
}

#[test]
fn the_ends_of_a_range_are_inside_it() {
    let (shop, line) = (shop(), r#"--lines '{"sku":"a","quantity":1}' "#);
    assert_eq!(args(&shop, "orders list --limit 1")["limit"], 1);
    assert_eq!(args(&shop, "orders list --limit 100")["limit"], 100);
    let create = |rest: &str| format!("orders create --customer-id {} {rest}", u64::MAX);
    assert_eq!(args(&shop, &create("--coupon ABC --discount 0"))["customer_id"], u64::MAX);
    assert_eq!(args(&shop, &create("--coupon ABCDEFGH --discount 0.5"))["discount"], 0.5);
    assert_eq!(args(&shop, &create(&line.repeat(3)))["lines"][2]["sku"], "a");
    let error = refusal(&shop, &create(&line.repeat(4)));
    assert_eq!(error["message"], "--lines must have at most 3 items");
}

#[test]
fn three_bad_arguments_are_one_error_without_their_secrets() {
    let error = refusal(&shop(), "orders refund 1 --cents 0 -p hunter2 --pin 12x4");
    assert_eq!(
        error["params"],
        json!([
            {"param": "--cents", "message": "must be at least 1"},
            {"param": "--passphrase", "message": "must have at least 8 characters"},
            {"param": "--pin", "message": "must be a whole number"},
        ])
    );
    assert!(!["hunter2", "12x4"].iter().any(|secret| error.to_string().contains(secret)));
}

#[test]
fn a_flood_of_mistakes_makes_a_short_error() {
    let keys: Value = (0..1000).map(|n| (format!("{n:0500}"), json!(1))).collect();
    let error = refusal(&shop().stdin(keys.to_string()), "orders create");
    assert_eq!(error["params"].as_array().unwrap().len(), 20);
    assert!(error.to_string().len() < 8000);
}
