//! Words that name nothing.

use insta::assert_snapshot;

use super::shop::{refusal, refusals, shop};

#[test]
fn a_typo_gets_the_nearest_name() {
    assert_snapshot!(refusals(
        &shop(),
        &[
            "orders list --limti 10",
            "orders list --lim=10",
            "orders list --dryrun",
            "ordrs list",
            "orders lsit",
            "orders parcels duplcate",
            "orders zzz",
            "orders",
            "'orders list'",
            "orders list limit",
            "orders get 1 2",
            "--limit 5 orders list",
            "--jsno orders list",
        ]
    ));
}

#[test]
fn without_a_near_name_the_hint_is_the_usage() {
    assert_eq!(
        refusal(&shop(), "orders refund 1 2")["hint"],
        "Usage: shop orders refund <id> --cents INT [--passphrase TEXT] [--pin INT]"
    );
}
