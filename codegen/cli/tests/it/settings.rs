//! The settings that correct a document.

use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::response;

use crate::support::{harness, import_with, names, openapi, preview, warnings};

fn document() -> String {
    openapi(
        "
  /orders: {get: {}, post: {operationId: placeOrder}}
  /search: {post: {}}
  /internal/flags: {get: {}}
  /uploads: {get: {servers: [{url: 'https://files.test'}]}}",
    )
}

#[test]
fn version_1_settings_apply_whole() {
    let import = import_with(&document(), include_str!("../fixtures/agent-cli-1.toml"));
    assert_eq!(names(&import), ["orders buy", "orders list", "search create", "storage list"]);
    assert_eq!(warnings(&import), [""; 0]);

    let shop = harness(&import).env("SHOP_TOKEN", "secret").on(
        "GET /v2/orders",
        200,
        json!({"orders": [1], "next": null}),
    );
    assert_eq!(shop.run("orders list").envelope()["meta"]["pagination"]["complete"], true);
    let request = shop.requests().remove(0);
    assert_eq!(request.uri(), "https://staging.test/v2/orders");
    assert_eq!(
        [&request.headers()["x-key"], &request.headers()["api-version"]],
        ["key secret", "3"]
    );
    assert_eq!(shop.run("orders buy").code, 10);
    assert_eq!(shop.run("explain search create").data()["effect"], "read");
    assert_eq!(preview(&shop, "storage list")["url"], "https://files.staging.test/uploads");
}

#[test]
fn another_origin_gets_the_credential_only_if_it_is_trusted() {
    for (settings, is_sent) in [("", false), ("trust = ['https://files.test']", true)] {
        let shop = harness(&import_with(&document(), settings))
            .env("SHOP_TOKEN", "secret")
            .mock(|_| Ok(response(200, "[]")));
        shop.run("uploads list").data();
        assert_eq!(shop.requests()[0].headers().contains_key("authorization"), is_sent);
    }
}

#[test]
fn a_setting_that_matches_nothing_is_reported() {
    let import = import_with(
        &document(),
        "exclude = ['uploads *']\nconfirm = ['orders refnud']\nread = ['POST /search']\nrename = {gone = 'a b'}",
    );
    let expected = [
        "The rename of `gone` matches no operation",
        "The pattern `orders refnud` in the settings matches no operation",
    ];
    assert_eq!(warnings(&import), expected);
}
