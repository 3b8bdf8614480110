//! A project that 0.1.0 imported works as it did, before and after today's tool imports it again.

mod fixture;
mod server;

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::Path;

use agent_cli_sdk::Cli;
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::{Sandbox, checkers, succeed};

use self::fixture::{CONFIG_VARIABLES, Fixture};
use crate::project::{cargo, target};
use crate::support::{read, write};

#[test]
fn recorded_command_lines_work_on_the_old_catalog() {
    replay_command_lines(&Fixture::new());
}

#[test]
fn recorded_command_lines_work_after_a_reimport() {
    let fixture = Fixture::new();
    fixture.reimport();
    replay_command_lines(&fixture);
}

#[test]
#[ignore = "builds a project, and needs tsc, Node 20 and Python 3.10"]
fn old_sdks_drive_the_rebuilt_project_before_and_after_a_reimport() {
    let fixture = Fixture::new();
    use_todays_sdk(&fixture.tool);
    succeed(&mut checkers::tsc(&fixture.tool.path("typescript")));

    build_and_replay_sdk_calls(&fixture);
    fixture.reimport();
    build_and_replay_sdk_calls(&fixture);
}

fn replay_command_lines(fixture: &Fixture) {
    let catalog = read(&fixture.tool, "project/src/api.catalog");
    let cli = Cli::new("depot", "0.1.0").imported(catalog);
    cli.check().unwrap();
    let mut depot = Harness::new(cli).network();
    for name in CONFIG_VARIABLES {
        depot = depot.env(name, fixture.config_folder());
    }
    fixture.replay("command-lines.jsonl", |line| depot.run(line));
    assert_eq!(fs::read_to_string(depot.path("label.pdf")).unwrap(), "%PDF-1.7 p1");
}

fn use_todays_sdk(tool: &Sandbox) {
    let sdk = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../sdk");
    let mut manifest: toml_edit::DocumentMut = read(tool, "project/Cargo.toml").parse().unwrap();
    manifest["dependencies"]["agent-cli-sdk"]["path"] = toml_edit::value(sdk.to_str().unwrap());
    write(tool, "project/Cargo.toml", &manifest.to_string());
}

fn build_and_replay_sdk_calls(fixture: &Fixture) {
    cargo(&fixture.tool.path("project"), &["build"]);
    let binary = target().join("debug/depot").with_extension(EXE_EXTENSION);
    let mut sandbox = fixture.tool.clone().env("DEPOT_BIN", binary.display().to_string());
    for name in CONFIG_VARIABLES {
        sandbox = sandbox.env(name, fixture.config_folder());
    }
    sandbox = sandbox.env("PYTHONPATH", "python/src");
    fixture.replay("sdk-calls.jsonl", |line| {
        let (program, script) = line.split_once(' ').unwrap();
        sandbox.with_binary(agent_cli_testkit::tool(program)).run(script)
    });
}
