//! `cargo agent-cli`: from an API description to a CLI on `agent-cli-sdk`. It is itself such a CLI.
//!
//! | Command | Does |
//! |---|---|
//! | `cargo agent-cli new shop` | Starts a project; with `--from openapi.yaml`, from that document |
//! | `cargo agent-cli import` | Brings a project up to date with its document and `agent-cli.toml` |
//! | `cargo agent-cli run openapi.yaml -- commands` | Runs a document as a CLI, with no compile step |
//! | `cargo agent-cli skills sync` | Teaches your coding agent to build such CLIs |
//!
//! `cargo agent-cli --help` lists them all, and `docs/importing.md` in the repository explains them.

mod document;
mod fetch;
mod git;
mod import;
mod new;
mod project;
mod release;
mod report;
mod run;
mod sdk_source;

use agent_cli_codegen::import::MAX_DOCUMENT_BYTES;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::skills;

fn main() -> ExitCode {
    // cargo passes its subcommand's name along.
    let mut args = std::env::args_os().skip(1).peekable();
    args.next_if(|first| first == "agent-cli");
    cli().run_with(args)
}

fn cli() -> Cli {
    let own = cli!()
        .env_prefix("AGENT_CLI")
        .skills(skills!("skills", "../../skills"))
        .limits(|limits| {
            (limits.input_bytes, limits.response_bytes) = (MAX_DOCUMENT_BYTES, MAX_DOCUMENT_BYTES)
        })
        .commands(commands![new::New, import::Import, release::AddRelease, run::RunDocument]);
    // It calls no API of its own.
    ["codegen", "config", "doctor", "mcp", "skills gen"].into_iter().fold(own, Cli::without)
}

#[test]
fn the_definitions_are_sound() {
    cli().check().unwrap();
}
