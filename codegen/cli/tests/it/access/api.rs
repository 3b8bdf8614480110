//! The `api` command beside imported ones.

use agent_cli_sdk::Cli;
use agent_cli_sdk::testing::Harness;

use crate::support::{cli, import_with, openapi, preview, read, tool, write};

fn document() -> String {
    openapi("  /orders: {get: {}}\n  /items: {get: {}}")
}

#[test]
fn a_new_project_has_it_as_one_line() {
    let tool = tool();
    write(&tool, "doc.yaml", &document());
    tool.run("new shop --from doc.yaml").data();
    assert!(read(&tool, "shop/src/main.rs").contains("\n        .api_command()\n"));

    // The project's own test of its skill passes.
    let built = Cli::new("shop", "0.1.0").description("Work with shop");
    let built = built.imported(read(&tool, "shop/src/api.catalog")).api_command();
    let skills = tool.path("shop/skills");
    Harness::new(built)
        .run_args(["skills", "gen", "--check", "--dir", skills.to_str().unwrap()])
        .data();
}

#[test]
fn it_gives_way_to_an_imported_group() {
    let mut manifest = import_with(&document(), "include = ['orders list']").manifest;
    manifest.groups[0].name = "api".to_owned();
    manifest.commands[0].name = "api list".to_owned();
    let cli = cli(&manifest).api_command();
    cli.check().unwrap();
    let shop = Harness::new(cli);
    assert_eq!(preview(&shop, "api list")["url"], "https://api.test/orders");
    assert_eq!(preview(&shop, "cli-api GET /other")["url"], "https://api.test/other");
}

#[test]
fn run_has_it_unless_the_settings_choose_the_operations() {
    let tool = tool();
    write(&tool, "doc.yaml", &document());
    write(&tool, "few.toml", "exclude = ['items list']");
    let run = tool.run("run doc.yaml -- api GET /other --dry-run");
    assert_eq!(run.data()["request"]["url"], "https://api.test/other");
    assert_eq!(tool.run("run doc.yaml --settings few.toml -- api GET /items --dry-run").code, 2);
}

#[test]
fn it_sends_the_headers_of_the_settings() {
    let manifest = import_with(&document(), "headers.Api-Version = '3'").manifest;
    let shop = Harness::new(cli(&manifest).api_command());
    assert_eq!(preview(&shop, "api GET /other")["headers"]["api-version"], "3");
}
