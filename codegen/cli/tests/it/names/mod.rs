//! The names that commands get, and keep.

mod again;
mod chosen;

use agent_cli_codegen::import::{Importer, Settings};
use agent_cli_sdk::serde_json::{Value, json};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{import, names};

/// From lines of `METHOD /path [ID [TAG]]`.
fn document(operations: &[&str]) -> String {
    let mut document = json!({"openapi": "3.1.0", "paths": {}});
    for line in operations {
        let words: Vec<_> = line.splitn(4, ' ').collect();
        let tags: Value = words.get(3).copied().into_iter().collect();
        document["paths"][words[1]][words[0].to_lowercase()] =
            json!({"operationId": words.get(2), "tags": tags});
    }
    document.to_string()
}

const UNLABELLED: &[(&str, &str)] = &[
    ("GET /v1/orders", "orders list"),
    ("POST /v1/orders", "orders create"),
    ("GET /v1/orders/search", "orders search"),
    ("GET /v1/orders/{id}", "orders get"),
    ("PATCH /v1/orders/{id}", "orders update"),
    ("PUT /v1/orders/{id}", "orders replace"),
    ("DELETE /v1/orders/{id}", "orders delete"),
    ("POST /v1/orders/{id}/cancel", "orders cancel"),
    ("POST /v1/orders/{id}:archive", "orders archive"),
    ("GET /v1/orders/{id}/line_items", "orders list-line-items"),
    ("DELETE /v1/orders/{id}/line_items/{item}", "orders delete-line-item"),
    ("POST /v1/orders/{id}/watchers/me/alerts", "orders create-my-watcher-alert"),
    ("GET /v1/config", "config-api get"),
    ("GET /", "root get"),
];

#[test]
fn paths_alone_give_names_that_a_person_would_choose() {
    let (operations, mut expected): (Vec<_>, Vec<_>) = UNLABELLED.iter().copied().unzip();
    expected.sort_unstable();
    assert_eq!(names(&import(&document(&operations))), expected);
}

#[test]
fn operation_ids_lose_what_their_group_says_already() {
    let import = import(&document(&[
        "GET /repos/{owner}/{repo}/issues issues/list-for-repo issues",
        "GET /repos/{owner}/{repo} repoGet repository",
        "GET /repositories/{id} repoGetByID repository",
        "GET /containers/{id}/top ContainerTop Container",
        "GET /pet/{petId} getPetById pet",
        "GET /pet/findByTags findPetsByTags pet",
        "GET /items/{item_id} read_item_items__item_id__get items",
        "GET /users UserController_findAll users",
        "GET /v1/coupons/{coupon} GetCouponsCoupon",
    ]));
    let expected = [
        "container top",
        "coupons get",
        "issues list-for-repo",
        "items get",
        "pet find-by-tags",
        "pet get",
        "repository get",
        "repository get-by-id",
        "users list",
    ];
    assert_eq!(names(&import), expected);
}

#[test]
fn a_name_survives_a_rival_a_new_id_and_a_renamed_placeholder() {
    let before = import(&document(&[
        "GET /users/{id}/keys listKeys keys",
        "GET /orders/{id} getOrder orders",
    ]))
    .manifest;
    let after = document(&[
        "GET /keys listKeys2 keys",
        "GET /users/{user}/keys fetchKeys keys",
        "GET /v2/orders/{id} getOrder shop",
    ]);
    let settings = Settings::default();
    let after = Importer::new("shop", &settings).previous(&before).import(&after).unwrap().manifest;
    let path = |name| &after.command(name).unwrap().route.as_ref().unwrap().path;
    assert_eq!(path("keys list"), "/users/{user}/keys");
    assert_eq!(path("orders get"), "/v2/orders/{id}");
    assert_eq!(after.commands.len(), 3);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn names_are_valid_and_distinct_and_ignore_the_order_of_the_document(
        operations in prop::collection::btree_map("(GET|POST|DELETE) (/(a|as|skills|é|2fa|\\{x\\}|\\{y\\})){1,3}", "( (getA|a/b|-|X)( (a|Auth|é))?)?", 1..12),
    ) {
        let lines: Vec<_> = operations.iter().map(|(endpoint, labels)| format!("{endpoint}{labels}")).collect();
        let mut lines: Vec<_> = lines.iter().map(String::as_str).collect();
        let forwards = import(&document(&lines)).manifest;
        lines.reverse();
        prop_assert_eq!(&import(&document(&lines)).manifest, &forwards);
        prop_assert_eq!(forwards.commands.len(), lines.len());
        crate::support::cli(&forwards).check().unwrap();
    }
}
