//! Each command against the demo API, over a real socket.

mod billing;
mod orders;
mod products;

use agent_cli_sdk::testing::Harness;

/// The CLI, logged in to a fresh shop.
fn acme() -> Harness {
    let shop = acme_demo::serve(0).unwrap();
    Harness::new(acme::cli())
        .network()
        .env("ACME_BASE_URL", shop)
        .env("ACME_TOKEN", acme_demo::TOKEN)
}

/// The transcripts of these command lines, run in order.
fn session(acme: &Harness, lines: &[&str]) -> String {
    lines.iter().map(|line| acme.run(line).to_string()).collect()
}

#[test]
fn the_definitions_have_no_mistakes() {
    acme::cli().check().unwrap();
}

#[test]
fn api() {
    let lines = ["api GET /me", r#"api PATCH /products/mug --body '{"cents":5}' --yes"#];
    insta::assert_snapshot!(session(&acme(), &lines), @r#"
    $ acme api GET /me
    {"ok":true,"source":"acme","data":{"name":"Demo Shopkeeper"}}
    $ acme api PATCH /products/mug --body '{"cents":5}' --yes
    {"ok":true,"source":"acme","data":{"sku":"mug","name":"Acme mug","cents":5,"photos":0}}
    "#);
}

#[test]
fn a_wrong_token() {
    insta::assert_snapshot!(acme().env("ACME_TOKEN", "stale-token").run("orders list"), @r#"
    $ acme orders list
    ! {"ok":false,"error":{"type":"authentication","subtype":"invalid_token","message":"A valid token is required","code":401,"details":{"error":{"message":"A valid token is required"}},"hint":"Check the credential from ACME_TOKEN"}}
    exit 3
    "#);
}
