//! A project that `new` wrote, run as a real process without being compiled.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use agent_cli_codegen::Catalog;
use agent_cli_codegen::manifest::Effect;
use agent_cli_sdk::quote;
use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::Sandbox;

use super::TOKEN;
use crate::support::read;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Imported {
    pub tool: Sandbox,
    document: String,
}

impl Imported {
    /// Runs `new` with these further flags, and leaves the settings as it writes them.
    #[track_caller]
    pub fn new(tool: Sandbox, document: &str, flags: &str) -> Self {
        let document = quote(document).to_string();
        let report = tool.run(&format!("new shop --from {document} {flags}")).data();
        assert_eq!(report["skipped"], json!([]));
        Self { tool: tool.env("SHOP_TOKEN", TOKEN), document }
    }

    pub fn run(&self, line: &str) -> Transcript {
        self.tool.run(&self.whole_line(line))
    }

    /// Sends a command's `--input-example` as it is, which must succeed.
    #[track_caller]
    pub fn run_example(&self, command: &str) {
        let example = self.run(&format!("{command} --input-example")).data()["example"].take();
        let run = self.run(&format!("{command} --input {}", quote(&example.to_string())));
        assert_eq!(run.code, 0, "{command} {example}\n{run}");
    }

    /// What the project's catalog says that a command does.
    pub fn effect(&self, command: &str) -> Effect {
        let catalog = Catalog::new(read(&self.tool, "shop/src/api.catalog"));
        catalog.command(command).unwrap().unwrap().effect
    }

    /// Starts a command that does not end by itself.
    pub fn watch(&self, line: &str) -> Watch {
        let mut command = self.tool.command(&self.whole_line(line));
        let mut process = command.stderr(Stdio::inherit()).spawn().unwrap();
        let stdout = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Watch { process, lines }
    }

    fn whole_line(&self, line: &str) -> String {
        format!("run {} --name shop --settings shop/agent-cli.toml -- {line}", self.document)
    }
}

/// A running command. Dropping it kills it.
pub struct Watch {
    process: Child,
    lines: Receiver<String>,
}

impl Watch {
    /// Waits for the `data` of its next envelope.
    #[track_caller]
    pub fn record(&self) -> Value {
        let line = self.lines.recv_timeout(PATIENCE).expect("another record");
        line.parse::<Value>().unwrap()["data"].take()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _already_ended = self.process.kill().and_then(|()| self.process.wait());
    }
}
