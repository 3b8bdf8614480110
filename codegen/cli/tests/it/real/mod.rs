//! Real documents, judged by outside programs.

#![expect(clippy::print_stdout, reason = "the figures are for whoever runs these")]

mod discovery;
mod gitea;
mod github;
mod labels;
mod prism;
mod servers;

use std::path::PathBuf;
use std::process::Command;

use agent_cli_codegen::import::Import;
use agent_cli_sdk::serde_json::Value;
use agent_cli_testkit::{checkers, data, succeed, tool, tools};

use crate::support::{harness, import};

fn path(name: &str) -> PathBuf {
    match name {
        "github" => tools().join("npm/node_modules/@octokit/openapi/generated/api.github.com.json"),
        _ => data("OPENAPI_DIR").join(name),
    }
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

/// It imports, is sound, and everything made from it passes its own checker.
fn yields_a_whole_cli(import: &Import, operations: usize) {
    let commands = import.manifest.commands.len();
    println!(
        "{}: {commands} of {operations} operations; skipped: {:?}",
        import.manifest.description, import.skipped
    );
    assert_eq!(commands + import.skipped.len(), operations);
    assert!(commands * 100 >= operations * 99);

    let shop = harness(import);
    for line in ["skills gen --init", "codegen --lang typescript", "codegen --lang python"] {
        shop.run(line).data();
    }
    shop.run("codegen --lang markdown").data();
    succeed(Command::new(tool("agentskills")).arg("validate").arg(shop.path("skills/shop")));
    checkers::typescript(&shop.path("generated/typescript"));
    checkers::python(&shop.path("generated/python"));
}

macro_rules! documents {
    ($($test:ident $name:literal $operations:literal,)*) => {$(
        #[test]
        #[ignore = "needs real documents and the checkers"]
        fn $test() {
            yields_a_whole_cli(&import(&text($name)), $operations);
        }
    )*};
}

documents! {
    museum_imports "museum.yaml" 8,
    petstore_imports "petstore.yaml" 19,
    docker_imports "docker.yaml" 108,
    oxide_imports "oxide.json" 315,
    discord_imports "discord.json" 242,
    box_imports "box.json" 296,
    stripe_imports "stripe.yaml" 468,
    github_imports "github" 1234,
}

#[test]
#[ignore = "needs clictl's specs"]
fn clictls_own_specs_import_whole() {
    let specs: Vec<_> = data("CLICTL_DIR").join("specs").read_dir().unwrap().collect();
    assert_eq!(specs.len(), 8);
    for spec in specs {
        let text = std::fs::read_to_string(spec.unwrap().path()).unwrap();
        let (import, spec): (_, Value) = (import(&text), yaml_serde::from_str(&text).unwrap());
        assert_eq!(import.manifest.commands.len(), spec["actions"].as_array().unwrap().len());
        let shop = harness(&import);
        for command in &import.manifest.commands {
            let example = shop.run(&format!("{} --input-example", command.name)).data()["example"]
                .to_string();
            shop.run_args([&command.name, "--input", &example, "--dry-run"]).data();
        }
    }
}

#[test]
#[ignore = "needs agentskills"]
fn the_builder_skill_is_valid() {
    let tool_ = crate::support::tool();
    tool_.run("skills sync").data();
    succeed(
        Command::new(tool("agentskills"))
            .arg("validate")
            .arg(tool_.home().join(".agents/skills/agent-cli-builder")),
    );
}
