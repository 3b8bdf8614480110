//! Short ways from a document to a running CLI.

use agent_cli_codegen::Catalog;
use agent_cli_codegen::import::{Import, Importer, Settings};
use agent_cli_codegen::manifest::Manifest;
use agent_cli_sdk::Cli;
use agent_cli_sdk::serde_json::Value;
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::Sandbox;

/// It gets no answers from git, so new projects take the SDK by path, whatever this checkout's state.
pub fn tool() -> Sandbox {
    tool_with_git().env("GIT_DIR", "absent")
}

pub fn tool_with_git() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_cargo-agent-cli"))
}

pub fn import(document: &str) -> Import {
    import_with(document, "")
}

pub fn import_with(document: &str, settings: &str) -> Import {
    let settings: Settings = settings.parse().unwrap();
    Importer::new("shop", &settings).import(document).unwrap()
}

/// An OpenAPI 3.1 document at `https://api.test` with these paths, in YAML.
pub fn openapi(paths: &str) -> String {
    format!(
        "openapi: 3.1.0\nservers: [{{url: 'https://api.test'}}]\npaths:\n{}",
        paths.trim_start_matches('\n')
    )
}

pub fn cli(manifest: &Manifest) -> Cli {
    Cli::new(&manifest.name, "1.0.0")
        .description(&manifest.description)
        .imported(Catalog::from(manifest).as_str().to_owned())
}

pub fn harness(import: &Import) -> Harness {
    let cli = cli(&import.manifest);
    cli.check().unwrap();
    Harness::new(cli)
}

/// What a command line would send.
#[track_caller]
pub fn preview(harness: &Harness, line: &str) -> Value {
    harness.run(&format!("{line} --dry-run")).data()["request"].take()
}

pub fn names(import: &Import) -> Vec<&str> {
    import.manifest.commands.iter().map(|command| command.name.as_str()).collect()
}

pub fn write(sandbox: &Sandbox, path: &str, text: &str) {
    let path = sandbox.path(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

pub fn read(sandbox: &Sandbox, path: &str) -> String {
    std::fs::read_to_string(sandbox.path(path)).unwrap()
}

/// Each warning as one line.
pub fn warnings(import: &Import) -> Vec<String> {
    import.warnings.iter().map(ToString::to_string).collect()
}
