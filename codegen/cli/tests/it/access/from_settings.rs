//! Parameters that a setting fills.

use agent_cli_codegen::import::to_rust;
use agent_cli_codegen::tools::tools;
use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::Harness;

use super::{proposal, refusal, sent, shop};
use crate::support::{import, import_with, openapi, preview, tool, warnings, write};

const SETTINGS: &str = "from_settings = ['org', 'X-Tenant']";

fn document() -> String {
    openapi(
        "
  /orgs/{org}:
    delete: {tags: [orgs], operationId: delete}
  /orgs/{org}/repos:
    get:
      tags: [repos]
      operationId: list
      parameters: [{name: X-Tenant, in: header, required: true, schema: {type: integer}}]
    delete: {tags: [repos], operationId: purge}
  /orgs/{org}/repos/{repo}:
    get: {tags: [repos], operationId: get}
    delete: {tags: [repos], operationId: delete}",
    )
}

fn with(variables: &[(&str, &str)]) -> Harness {
    shop(&import_with(&document(), SETTINGS), variables)
}

#[track_caller]
fn path(shop: &Harness, line: &str) -> String {
    preview(shop, line)["url"].as_str().unwrap().replace("https://api.test", "")
}

#[test]
fn the_flag_wins_over_the_variable_and_that_over_the_profile() {
    let shop = with(&[]);
    let error = shop.run("repos get web").error();
    assert_eq!(error["param"], "ORG");
    assert_eq!(error["hint"], "Give it, or set SHOP_ORG, or run `shop config set org VALUE`");
    shop.run("config set org stored").data();
    assert_eq!(path(&shop, "repos get web"), "/orgs/stored/repos/web");
    let shop = shop.env("SHOP_ORG", "exported");
    assert_eq!(path(&shop, "repos get web"), "/orgs/exported/repos/web");
    assert_eq!(shop.run("repos get web --dry-run").data()["args"]["org"], "exported");
    assert_eq!(path(&shop, "repos get web --org typed"), "/orgs/typed/repos/web");
}

#[test]
fn a_full_set_of_positionals_means_what_it_always_did() {
    let shop = with(&[("SHOP_ORG", "set")]);
    for line in ["acme web", "acme --repo web", r#"acme --input '{"repo":"web"}'"#] {
        assert_eq!(path(&shop, &format!("repos get {line}")), "/orgs/acme/repos/web");
    }
    assert_eq!(path(&shop, r#"repos get --input '{"repo":"web"}'"#), "/orgs/set/repos/web");
    assert_eq!(shop.run("repos get").error()["param"], "REPO");
    assert_eq!(shop.run("repos get acme web --org other").code, 2);
}

#[test]
fn a_value_is_converted_and_a_bad_one_names_its_source() {
    let tenant = |value| with(&[("SHOP_ORG", "acme"), ("SHOP_X_TENANT", value)]);
    assert_eq!(sent(&tenant("7"), "repos list", "x-tenant"), "7");
    assert_eq!(tenant("seven").run("repos list").error()["param"], "SHOP_X_TENANT");
}

#[test]
fn a_setting_never_names_what_is_destroyed() {
    let shop = with(&[("SHOP_ORG", "acme")]);
    assert_eq!(path(&shop, "repos delete web"), "/orgs/acme/repos/web");
    for line in ["orgs delete --yes", "repos purge --yes"] {
        assert_eq!(shop.run(line).error()["param"], "ORG");
    }
    let settings = "params = [{match = 'org', setting = 'org'}]\ncommands = [{match = 'repos list', effect = 'destructive'}]";
    let manifest = import_with(&document(), settings).manifest;
    assert_eq!(manifest.command("repos list").unwrap().param("org").unwrap().setting, None);
}

#[test]
fn every_description_shows_it_as_optional() {
    let shop = with(&[]);
    let explained = shop.run("explain repos get").data();
    assert_eq!(explained["usage"], "shop repos get [<org> (=setting org)] <repo>");
    assert_eq!(explained["input_schema"]["required"], json!(["repo"]));
    assert!(shop.run("repos get --help").stdout.contains("default: the `org` setting"));

    let manifest = import_with(&document(), SETTINGS).manifest;
    let get = manifest.command("repos get").unwrap();
    assert_eq!(
        tools([get].into_iter(), &manifest.types)[0].input_schema()["required"],
        json!(["repo"])
    );
    assert!(to_rust(get, &manifest.types).unwrap().source.contains(r#"setting = "org""#));
}

#[test]
fn a_name_that_means_something_else_is_an_error() {
    for key in ["token", "api_key", "token_file", "token_helper", "base_url", "password"] {
        let message =
            refusal(&document(), &format!("params = [{{match = 'org', setting = '{key}'}}]"));
        assert!(message.contains("cannot fill an argument"), "{message}");
    }
    let own = "from_settings = ['org']\ncredentials.ORG.auth = 'header:X-Key'";
    assert!(refusal(&document(), own).contains("SHOP_ORG is for a credential"));
    let unmatched = import_with(&document(), "from_settings = ['ogr']");
    assert!(
        warnings(&unmatched).concat().contains("`ogr` in `from_settings` matches no parameter")
    );
}

#[test]
fn the_report_proposes_what_scopes_many_operations() {
    assert_eq!(
        proposal(&import(&document()), "set once"),
        "[[general]]\nfrom_settings = [\"org\"]"
    );
    let settled = import_with(&document(), "from_settings = []");
    assert!(!warnings(&settled).concat().contains("set once"));
}

#[test]
fn under_run_only_the_settings_have_a_variable_read() {
    let tool = tool().env("SHOP_ORG", "acme");
    write(&tool, "doc.yaml", &document());
    write(&tool, "settings.toml", SETTINGS);
    assert_eq!(
        tool.run("run doc.yaml --name shop -- repos get --repo web --dry-run").error()["param"],
        "ORG"
    );
    let run =
        tool.run("run doc.yaml --name shop --settings settings.toml -- repos get web --dry-run");
    assert_eq!(run.data()["args"]["org"], "acme");
}

#[test]
fn an_optional_scope_of_a_bulk_delete_has_to_be_typed() {
    let both = "{parameters: [{name: project, in: query}]}";
    let document = openapi(&format!("  /disks: {{get: {both}, delete: {both}}}"));
    let import = import_with(&document, "from_settings = ['project']");
    let shop = shop(&import, &[("SHOP_PROJECT", "mine")]);
    assert_eq!(path(&shop, "disks list"), "/disks?project=mine");
    let delete = import.manifest.commands.iter().find(|it| it.needs_confirmation()).unwrap();
    assert_eq!(shop.run(&format!("{} --yes", delete.name)).error()["param"], "--project");
}

#[test]
fn what_is_typed_for_one_parameter_serves_the_others_of_its_setting() {
    let document = openapi(
        "  /disks: {get: {parameters: [{name: project, in: query}, {name: X-Project, in: header}]}}",
    );
    let settings = "params = [{match = ['project', 'X-Project'], setting = 'project'}]";
    let shop = shop(&import_with(&document, settings), &[("SHOP_PROJECT", "mine")]);
    assert_eq!(sent(&shop, "disks list --project other", "x-project"), "other");
}

#[test]
fn a_setting_is_a_flag_of_every_command_if_the_settings_ask() {
    let document = crate::support::openapi(
        "  /orgs/{org}/repos: {get: {operationId: repos, parameters: \
         [{name: org, in: path, required: true, description: The organisation.}]}}
  /status: {get: {operationId: status}}",
    );
    let asked = "from_settings = ['org']\nsetting_flags = ['org', 'base-url']\n\
                 [rename]\n'GET /status' = 'status'\n'GET /orgs/*' = 'repos'";
    let import = crate::support::import_with(&document, asked);
    let shop = super::shop(&import, &[]);
    let preview = crate::support::preview(&shop, "--org north repos --base-url https://eu.test");
    assert_eq!(preview["url"], "https://eu.test/orgs/north/repos");
    assert!(shop.run("status --help").stdout.contains("The organisation"));

    let mut without = import.manifest.clone();
    without.setting_flags.remove(0);
    let changes = agent_cli_codegen::changes::Changes::between(&import.manifest, &without);
    assert_eq!(changes.broken[0].name, "--org");

    assert!(super::refusal(&document, "setting_flags = ['token']").contains("cannot be a flag"));
    let unused = crate::support::import_with(&document, "setting_flags = ['team']");
    assert!(unused.warnings.iter().any(|it| it.message.contains("fills no parameter")));
}
