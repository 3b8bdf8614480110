//! The `skills` commands, in process.

mod embedded;
mod generate;
mod links;
mod notes;
mod read_back;
mod signatures;
mod stale;
mod sync;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use agent_cli_codegen::Catalog;
use agent_cli_sdk::manifest::Manifest;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::skills;
use agent_cli_sdk::testing::{Harness, Transcript};

/// Show an order.
#[command(get = "/orders/{id}")]
struct Get {
    /// Order ID.
    #[arg(positional)]
    id: String,
}

/// Cancel an order.
#[command(delete = "/orders/{id}")]
struct Cancel {
    /// Order ID.
    #[arg(positional)]
    id: String,
}

/// A CLI with no skill folder.
fn shop() -> Cli {
    Cli::new("shop", "1.0.0").description("Run the shop").plugin(Auth::bearer()).group(
        "orders",
        "Work with orders",
        commands![Get, Cancel],
    )
}

/// The same with two skills, `shop` and `shop-audit`.
fn bundled() -> Cli {
    shop().skills(skills!("tests/fixtures/skills"))
}

/// A CLI called `shop` whose commands are data, in the manifest's JSON form.
pub(crate) fn from_data(groups: Value, commands: Value) -> Cli {
    let mut manifest = Manifest::new("shop", "1.0.0");
    manifest.groups = agent_cli_sdk::serde_json::from_value(groups).unwrap();
    manifest.commands = agent_cli_sdk::serde_json::from_value(commands).unwrap();
    manifest.commands.iter_mut().for_each(|command| command.assign_flags());
    let catalog = Catalog::from(&manifest).as_str().to_owned();
    Cli::new("shop", "1.0.0").base_url("https://api.test").catalog(catalog)
}

/// Too many commands for one table: 100 in each of `groups`.
fn large(groups: &[&str]) -> Cli {
    let command = |group: &str, number| {
        json!({
            "name": format!("{group} task-{number}"),
            "summary": format!("Do task {number}, which is one of a great many"),
            "route": {"method": "POST", "path": "/tasks"},
            "params": [{"name": "speed", "in": "body", "schema": {"enum": ["slow", "fast"]}}],
        })
    };
    from_data(
        groups.iter().map(|name| json!({"name": name, "summary": "Some tasks"})).collect(),
        groups.iter().flat_map(|it| (0..100).map(move |number| command(it, number))).collect(),
    )
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Every file under `folder`, by its path from there.
fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            files.extend(tree(&entry.path()).into_iter().map(|(k, v)| (format!("{name}/{k}"), v)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap_or_default());
        }
    }
    files
}

/// Another release of a CLI, in the home folder of `earlier`.
fn successor(cli: Cli, earlier: &Harness) -> Harness {
    Harness::new(cli).env("HOME", earlier.home().to_string_lossy())
}

/// What a sync or a removal reports, as `target/skill status, …`.
#[track_caller]
fn outcomes(transcript: &Transcript) -> String {
    let changes = match transcript.code {
        0 if transcript.envelope()["dry_run"] == true => transcript.data()["preview"].take(),
        0 => transcript.data(),
        _ => transcript.error()["partial"].take(),
    };
    let one = |it: &Value| format!("{}/{} {}", it["target"], it["skill"], it["status"]);
    changes.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(", ").replace('"', "")
}

/// The exit code and the error's subtype.
#[track_caller]
fn failure(transcript: &Transcript) -> String {
    format!("{} {}", transcript.code, transcript.error()["subtype"].as_str().unwrap())
}
