//! clictl's specs.

use agent_cli_codegen::manifest::Manifest;
use agent_cli_codegen::render::File;
use agent_cli_codegen::render::clictl::{Protocol, left_out, spec};
use insta::assert_snapshot;
use serde_json::{Value, json};

use super::shop;
use crate::sdks::hostile;

fn yaml(manifest: &Manifest, protocol: Protocol<'_>) -> String {
    spec(manifest, protocol).unwrap()[0].text().into_owned()
}

fn parsed(manifest: &Manifest, protocol: Protocol<'_>) -> Value {
    yaml_serde::from_str(&yaml(manifest, protocol)).unwrap()
}

fn skill(files: &[File]) -> Protocol<'_> {
    Protocol::Skill { repo: "acme/cli", path: "skills/acme", files }
}

#[test]
fn the_default_spec_starts_the_mcp_server_under_its_own_name() {
    assert_eq!(spec(&shop(), Protocol::Stdio).unwrap()[0].path, "a/acme/acme.yaml");
    assert_snapshot!("stdio.yaml", yaml(&shop(), Protocol::Stdio));
}

#[test]
fn an_endpoint_spec_sends_the_endpoints_token_and_has_no_downloads() {
    let spec = parsed(&shop(), Protocol::Endpoint("https://mcp.acme.test/mcp"));
    assert_eq!(spec["server"], json!({"type": "http", "url": "https://mcp.acme.test/mcp"}));
    assert_eq!(spec["discover"], true);
    assert_eq!(spec["auth"]["header"], "Authorization: Bearer ${ACME_MCP_TOKEN}");
    let names: Vec<_> = spec["actions"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["orders_list", "orders_get", "orders_export", "read_more"]);
}

#[test]
fn an_http_spec_has_only_reads_and_names_the_rest() {
    assert_snapshot!("http.yaml", yaml(&shop(), Protocol::Http));
    let expected = [
        ("orders export", "it would bypass the write policy"),
        ("logo", "it is not a GET of JSON"),
    ];
    assert_eq!(left_out(&shop()), expected);
}

/// The shop, with fixed headers.
fn versioned() -> Manifest {
    let mut manifest = shop();
    manifest.headers.insert("accept".into(), "application/vnd.acme+json".into());
    manifest.headers.insert("api-version".into(), "2024-01-01".into());
    manifest.headers.insert("x-note".into(), "\"a\": b # c".into());
    manifest
}

#[test]
fn an_http_spec_sends_the_clis_fixed_headers() {
    let expected = json!({
        "accept": "application/vnd.acme+json",
        "api-version": "2024-01-01",
        "x-note": "\"a\": b # c",
    });
    assert_eq!(parsed(&versioned(), Protocol::Http)["server"]["headers"], expected);
    assert_eq!(left_out(&versioned()), left_out(&shop()));

    let endpoint = parsed(&versioned(), Protocol::Endpoint("https://mcp.acme.test/mcp"));
    assert_eq!(endpoint["server"].get("headers"), None, "they are for the API alone");
}

#[test]
fn an_http_spec_leaves_out_a_route_that_overrides_a_fixed_header() {
    let is_left_out = |name: &str, value: &str| {
        let mut manifest = versioned();
        let get = manifest.commands.iter_mut().find(|it| it.name == "orders get").unwrap();
        get.route.as_mut().unwrap().headers.insert(name.into(), value.into());
        left_out(&manifest).contains(&("orders get", "it has its own server or headers"))
    };
    assert!(is_left_out("api-version", "2020-01-01"));
    assert!(is_left_out("accept", "text/csv"));
    assert!(!is_left_out("api-version", "2024-01-01"));
}

#[test]
fn a_skill_spec_lists_hashes_by_path() {
    let spec =
        parsed(&shop(), skill(&[File::new("references/a.md", ""), File::new("SKILL.md", "abc")]));
    let expected = json!([
        {"path": "SKILL.md", "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
        {"path": "references/a.md", "sha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
    ]);
    assert_eq!(spec["source"]["files"], expected);
}

#[test]
fn awkward_text_stays_text() {
    let action = &parsed(&hostile(), Protocol::Http)["actions"][0];
    assert_eq!(action["description"], hostile().commands[0].summary);
    assert_eq!(action["params"][5]["values"], json!(["*/", "\"", "\\", "a\nb"]));
    assert_eq!(action.get("transform"), None, "`/results/0` has no sure spelling in clictl");
}

#[test]
#[ignore = "needs clictl's schema"]
fn specs_pass_clictls_schema() {
    let schema = std::fs::read(agent_cli_testkit::data("CLICTL_DIR").join("spec-schema.json"));
    let schema = jsonschema::validator_for(&serde_json::from_slice(&schema.unwrap()).unwrap());
    let (schema, files) = (schema.unwrap(), [File::new("SKILL.md", "")]);
    let mut hostile = hostile();
    hostile.commands.extend(shop().commands.into_iter().filter(|command| command.local));
    for manifest in [shop(), versioned(), hostile] {
        for protocol in [Protocol::Stdio, Protocol::Http, skill(&files)] {
            schema.validate(&parsed(&manifest, protocol)).unwrap();
        }
    }
}
