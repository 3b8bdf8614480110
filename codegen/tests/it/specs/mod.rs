//! The manifest's format, and what is rendered for other programs.

mod clictl;
mod tools;

use agent_cli_codegen::manifest::{Binding, Manifest};
use agent_cli_codegen::render;
use serde_json::{Value, json};

const VERSION_1: &str = include_str!("manifest-1.json");

fn shop() -> Manifest {
    serde_json::from_str(VERSION_1).unwrap()
}

#[test]
fn a_version_1_manifest_is_read_and_written_unchanged() {
    let written = render::manifest(&shop()).unwrap();
    assert_eq!(written[0].path, "manifest.json");
    assert_eq!(written[0].text().parse::<Value>().unwrap(), VERSION_1.parse::<Value>().unwrap());
}

#[test]
fn treg_json_names_the_secret_and_its_place() {
    let written = render::treg(&shop()).unwrap();
    let registers = json!({
        "name": "acme",
        "base_url": "https://api.acme.test/v1",
        "secrets": [{"name": "acme-token", "env": "ACME_TOKEN", "kind": "env"}],
        "bindings": [{
            "secret": "acme-token", "injector": "env", "location": "header",
            "name": "Authorization", "format": "Bearer {secret}",
        }],
        "cli": {"bin": "acme", "inject": [{"via": "env", "name": "ACME_TOKEN", "secret": "acme-token"}]},
    });
    assert_eq!(written[0].path, "treg.json");
    assert_eq!(written[0].text().parse::<Value>().unwrap(), registers);
}

#[test]
fn auth_that_another_program_would_send_wrongly_is_refused() {
    let mut manifest = shop();
    manifest.auth.as_mut().unwrap().bindings = vec![Binding::basic()];
    assert!(render::treg(&manifest).unwrap_err().to_string().contains("basic auth"));
    let refusal = render::clictl::spec(&manifest, render::clictl::Protocol::Http).unwrap_err();
    assert_eq!(refusal.to_string(), "clictl's http protocol cannot express this CLI's auth");
}
