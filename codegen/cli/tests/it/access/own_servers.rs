//! Operations that name a server of their own.

use super::{proposal, refusal, sent, shop};
use crate::support::{import, import_with, preview, warnings};

const DOCUMENT: &str = "
openapi: 3.1.0
servers: [{url: 'https://api.test/v1'}]
paths:
  /orders: {get: {servers: [{url: 'https://api.test/v1/'}]}}
  /items: {get: {servers: [{url: 'https://eu.test'}, {url: 'https://api.test/v1/beta'}]}}
  /users: {get: {servers: [{url: 'https://api.test/v10'}]}}
  /uploads: {get: {servers: [{url: 'https://files.test'}]}}";

#[test]
fn a_server_on_the_main_origin_follows_the_base_url() {
    let staging = "https://staging.test/api";
    let by_variable = shop(&import(DOCUMENT), &[("SHOP_BASE_URL", staging)]);
    let by_setting = shop(&import_with(DOCUMENT, &format!("base_url = '{staging}'")), &[]);
    for shop in [by_variable, by_setting] {
        let url = |group| preview(&shop, &format!("{group} list"))["url"].take();
        let expected = [
            "https://staging.test/api/orders",
            "https://staging.test/api/beta/items",
            "https://staging.test/v10/users",
            "https://files.test/uploads",
        ];
        assert_eq!(["orders", "items", "users", "uploads"].map(url), expected);
    }
}

#[test]
fn relative_servers_need_no_host() {
    let document = "openapi: 3.1.0\nservers: [{url: /v1}]\npaths: {/items: {get: {servers: [{url: /v1/beta}]}}}";
    let shop = shop(&import(document), &[("SHOP_BASE_URL", "https://own.test/v1")]);
    assert_eq!(preview(&shop, "items list")["url"], "https://own.test/v1/beta/items");
}

#[test]
fn any_other_is_reported_with_lines_that_settle_it() {
    let first = import(DOCUMENT);
    let operations: Vec<_> = first.warnings.iter().flat_map(|it| &it.operations).collect();
    assert_eq!(operations, ["GET /uploads", "GET /users"]);
    let lines = ["another origin", "even when", "would pin"].map(|words| proposal(&first, words));
    let settled = import_with(DOCUMENT, &lines.join("\n"));
    assert_eq!(warnings(&settled), [""; 0]);
    let token = [("SHOP_TOKEN", "tok-12345")];
    assert_eq!(sent(&shop(&first, &token), "uploads list", "authorization"), "");
    assert_eq!(sent(&shop(&settled, &token), "uploads list", "authorization"), "Bearer tok-12345");

    let moved = import_with(DOCUMENT, "commands = [{match = 'uploads list', server = './files'}]");
    assert_eq!(
        preview(&shop(&moved, &[]), "uploads list")["url"],
        "https://api.test/v1/files/uploads"
    );
    assert!(
        refusal(DOCUMENT, "commands = [{match = '*', server = 'files'}]")
            .contains("must start with")
    );
}

#[test]
fn a_pinned_command_says_so_when_the_base_url_is_another() {
    let says_so = |variables: &[_]| {
        shop(&import(DOCUMENT), variables).run("uploads list").stderr.contains("own_server")
    };
    assert!(says_so(&[("SHOP_BASE_URL", "https://staging.test")]));
    assert!(!says_so(&[]));
}

#[test]
fn an_own_server_may_use_the_variables_of_the_main_one() {
    let import = import(
        "openapi: 3.1.0
servers: [{url: 'https://{region}.api.test', variables: {region: {default: us}}}]
paths: {/models: {get: {servers: [{url: 'https://{region}.api.test'}]}}}",
    );
    assert_eq!(import.manifest.commands[0].route.as_ref().unwrap().server, None);
}
