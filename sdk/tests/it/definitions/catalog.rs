//! Commands as data.

use agent_cli_codegen::Catalog;
use agent_cli_sdk::manifest::Manifest;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::serde_json::{from_value, to_value};
use agent_cli_sdk::testing::Harness;

use crate::arguments::shop::{self, answering, args, offline, refusal};

/// The text of a catalog with these parts of a manifest.
pub(super) fn catalog(mut parts: Value) -> String {
    let mut manifest = to_value(Manifest::new("shop", "1.2.3")).unwrap();
    manifest.as_object_mut().unwrap().append(parts.as_object_mut().unwrap());
    Catalog::from(&from_value::<Manifest>(manifest).unwrap()).as_str().to_owned()
}

/// A CLI whose `put` has one argument, `v`, of this type.
pub(super) fn taking(schema: &Value, types: &Value) -> Harness {
    let param = json!({"name": "v", "flag": "v", "in": "body", "required": true, "schema": schema});
    let put = json!({"name": "put", "params": [param], "route": {"method": "PUT", "path": "/"}});
    Harness::new(offline().catalog(catalog(json!({"commands": [put], "types": types}))))
}

/// The shop's structs, as data.
fn exported() -> String {
    let mut manifest = shop::cli().manifest().unwrap();
    manifest.commands.retain(|command| !command.local);
    manifest.groups.retain(|group| group.name.starts_with("orders"));
    Catalog::from(&manifest).as_str().to_owned()
}

#[test]
fn a_command_behaves_the_same_as_a_type_and_as_data() {
    let (typed, data) = (shop::shop(), answering(offline().catalog(exported()), "{}"));
    for line in [
        "orders list --help",
        "orders list -s OPEN --tag a --no-archived --dry-run",
        "orders list --limit 0 --status x",
        "orders lsit",
        "orders create --input-schema --input-example",
        "orders refund 7 --cents 1 --pin 1234 --dry-run",
        "orders refund 7 --cents 1",
        "orders parcels duplicate a b 1 --dry-run",
    ] {
        assert_eq!(data.run(line), typed.run(line));
    }
    offline().catalog(exported()).check().unwrap();
}

#[test]
fn a_struct_takes_the_place_of_the_command_with_its_name() {
    /// Show a sale.
    #[command(get = "/sales")]
    struct Get;

    let cli = || offline().catalog(exported()).group("orders", "Orders", commands![Get]);
    cli().check().unwrap();
    let shop = answering(cli(), "{}");
    assert_eq!(shop.run("orders get --dry-run").data()["request"]["url"], "https://api.test/sales");
    assert_eq!(args(&shop, "orders list"), json!({"limit": 20}));
}

#[test]
fn a_run_reads_only_the_line_of_its_command() {
    let damaged = exported().replace("command orders/get\t{", "command orders/get\t");
    let shop = answering(offline().catalog(damaged.clone()), "{}");
    assert_eq!(shop.run("orders list").code, 0);
    assert_eq!(shop.run("orders get 1").error()["subtype"], "contract_violation");
    assert!(offline().catalog(damaged).check().unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_checkout_with_crlf_still_works() {
    let shop = answering(offline().catalog(exported().replace('\n', "\r\n")), "{}");
    assert_eq!(args(&shop, "orders list -s paid")["status"], "paid");
}

#[test]
fn an_enum_matches_in_any_case_unless_that_is_ambiguous() {
    let cli = taking(&json!({"enum": ["mb", "MB", "kb", "a|b c"]}), &json!({}));
    assert_eq!(args(&cli, "put --v KB")["v"], "kb");
    assert_eq!(args(&cli, "put --v MB")["v"], "MB");
    assert_eq!(refusal(&cli, "put --v Mb")["hint"], "Usage: shop put --v mb|MB|kb|'a|b c'");
}

#[test]
fn the_choices_of_a_union_may_extend_it() {
    let named = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let pet = |key: &str| json!({"allOf": [named("Pet"), {"properties": {key: {"type": "integer"}}, "required": [key]}]});
    let types = json!({"Pet": {"oneOf": [named("Cat"), named("Dog")]}, "Cat": pet("lives"), "Dog": pet("tricks")});
    let cli = taking(&named("Pet"), &types);
    assert_eq!(args(&cli, r#"put --v '{"tricks":2}'"#), json!({"v": {"tricks": 2}}));
    assert_eq!(refusal(&cli, r#"put --v '{"lives":"9"}'"#)["param"], "--v.lives");
}

#[test]
fn headers_status_rules_and_trusted_origins_travel_in_the_manifest() {
    let cli = offline()
        .header("Api-Version", "7")
        .map_status(450..=451, agent_cli_sdk::Category::Policy, "content_blocked")
        .trust_origin("https://files.test");
    let mut manifest = cli.manifest().unwrap();
    let written = to_value(&manifest).unwrap();
    assert_eq!(written["headers"], json!({"api-version": "7"}));
    assert_eq!(written["trusted_origins"], json!(["https://files.test"]));
    let rule = json!({"from": 450, "to": 451, "type": "policy", "subtype": "content_blocked"});
    assert_eq!(written["status_rules"], json!([rule]));

    let route = json!({"method": "GET", "path": "https://files.test/a"});
    manifest.commands =
        vec![from_value(json!({"name": "get", "effect": "read", "route": route})).unwrap()];
    let imported = Cli::new("shop", "1.2.3").imported(Catalog::from(&manifest).as_str().to_owned());
    let shop = Harness::new(imported).on("GET /a", 451, json!({}));
    assert_eq!(shop.run("get").error()["subtype"], "content_blocked");
    assert_eq!(shop.requests()[0].headers()["api-version"], "7");
}

#[test]
fn what_the_author_sets_beats_the_import_in_either_order() {
    let get = json!({"name": "get", "effect": "read", "route": {"method": "GET", "path": "/a"}});
    let headers = json!({"api-version": "1", "x-client": "cli"});
    let api =
        catalog(json!({"base_url": "https://live.test", "headers": headers, "commands": [get]}));
    let new = || Cli::new("shop", "1.2.3");
    let own = |cli: Cli| cli.base_url("https://staging.test").header("Api-Version", "2");
    for cli in [own(new()).imported(api.clone()), own(new().imported(api))] {
        let shop = answering(cli, "{}");
        shop.run("get").data();
        let request = shop.requests().remove(0);
        assert_eq!(request.uri(), "https://staging.test/a");
        assert_eq!(request.headers()["api-version"], "2");
        assert_eq!(request.headers()["x-client"], "cli");
    }
}

#[test]
fn a_second_catalog_is_a_mistake() {
    let one = || offline().catalog(catalog(json!({})));
    one().check().unwrap();
    let mistakes = one().imported(catalog(json!({}))).check().unwrap_err();
    assert_eq!(mistakes.to_string(), "a CLI has one catalog, so the earlier one is dropped");
}

#[test]
fn a_catalog_of_a_later_format_runs_nothing() {
    let later = exported().replacen(r#""format":1"#, r#""format":2"#, 1);
    let beside_structs = shop::cli().imported(later.clone());
    for cli in [offline().catalog(later.clone()), offline().imported(later), beside_structs] {
        let shop = answering(cli, "{}");
        let refused = shop.run("orders list");
        assert_eq!(refused.error()["message"], "Catalog format 2 needs a newer agent-cli-sdk");
        assert!(shop.requests().is_empty());
    }
}
