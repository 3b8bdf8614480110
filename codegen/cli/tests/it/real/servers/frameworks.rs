//! The same small shop on Django REST Framework and on FastAPI. Its 125 products are teapots and cups
//! in turn.

use agent_cli_codegen::manifest::Effect;
use agent_cli_sdk::quote;
use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Daemon, Sandbox, free_address};

use super::imported::Imported;
use super::{TOKEN, column, program};
use crate::support::tool;

struct Shop {
    cli: Imported,
    _daemon: Daemon,
    server: Sandbox,
    /// The command that sends a PUT. Where there is a PATCH too, that is `update`.
    put: &'static str,
}

impl Shop {
    fn django() -> Self {
        let auth = "--auth 'header:Authorization:Token {secret}'";
        Self { put: "products replace", ..Self::start("django", "/api/schema/", auth) }
    }

    fn fastapi() -> Self {
        Self::start("fastapi", "/openapi.json", "")
    }

    fn start(framework: &str, document: &str, flags: &str) -> Self {
        let server = program(framework, "python");
        let address = free_address();
        let app =
            format!("{}/tests/fixtures/servers/{framework}_shop.py", env!("CARGO_MANIFEST_DIR"));
        let mut command = server.command(&format!("{} {address} {TOKEN}", quote(&app)));
        let daemon = Daemon::start(&mut command, &server.path("log"), address);
        let cli = Imported::new(tool(), &format!("http://{address}{document}"), flags);
        Self { cli, _daemon: daemon, server, put: "products update" }
    }
}

fn pages(shop: &Shop) {
    let first = shop.cli.run("products list").envelope();
    assert_eq!(column(&first["data"], "/id"), Vec::from_iter(1..=10));
    assert_eq!(first["meta"]["pagination"]["complete"], false);

    let all = shop.cli.run("products list --all-pages").envelope();
    assert_eq!(column(&all["data"], "/id"), Vec::from_iter(1..=125));
    assert_eq!(all["meta"]["pagination"]["complete"], true);
}

fn searches_by_post(shop: &Shop) {
    assert_eq!(shop.cli.effect("products search"), Effect::Read);
    let cups = shop.cli.run("products search --text Cup --all-pages").envelope();
    assert_eq!(column(&cups["data"], "/id"), Vec::from_iter((2..=124).step_by(2)));
    assert_eq!(cups["meta"]["pagination"]["complete"], true);
}

fn uploads(shop: &Shop) {
    let bytes = Vec::from_iter((0..=u8::MAX).cycle().take(100_000));
    std::fs::write(shop.cli.tool.path("photo.bin"), &bytes).unwrap();
    let created = shop.cli.run("attachments create --title Spout --file photo.bin").data();
    assert_eq!(created["title"], "Spout");
    assert!(std::fs::read(shop.server.path("uploads/photo.bin")).unwrap() == bytes);
}

fn puts_what_it_got(shop: &Shop) {
    let mut product = shop.cli.run("products get 7").data();
    product["name"] = json!("Kettle");
    std::fs::write(shop.cli.tool.path("product.json"), product.to_string()).unwrap();
    shop.cli.run(&format!("{} 7 --input-file product.json", shop.put)).data();
    assert_eq!(shop.cli.run("products get 7").data(), product);
}

fn follows_a_202(shop: &Shop) {
    let accepted = shop.cli.run("exports create").envelope();
    assert_eq!(accepted["data"]["rows"], Value::Null);
    assert!(accepted["meta"]["location"].as_str().unwrap().contains("/exports/1"), "{accepted}");

    let finished = shop.cli.run("exports create --await").data();
    assert_eq!(finished["id"], 2);
    assert_eq!(finished["status"], "completed");
    assert_eq!(finished["rows"], 125);
}

macro_rules! on_each_framework {
    ($($check:ident),*) => {$(
        mod $check {
            #[test]
            #[ignore = "needs Django REST Framework"]
            fn django() {
                super::$check(&super::Shop::django());
            }

            #[test]
            #[ignore = "needs FastAPI"]
            fn fastapi() {
                super::$check(&super::Shop::fastapi());
            }
        }
    )*};
}

on_each_framework!(pages, searches_by_post, uploads, puts_what_it_got, follows_a_202);
