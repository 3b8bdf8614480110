//! A working copy of what 0.1.0 left behind, and the replay of its recorded calls.

use std::fs;
use std::path::Path;

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::Sandbox;

use super::server::Server;
use crate::support::{read, tool, write};

/// Where the API was when the files were written. A login counts only for its own origin.
const RECORDED_ORIGIN: &str = "http://127.0.0.1:41010";
/// Between them, these name the folder for settings on every platform.
pub const CONFIG_VARIABLES: [&str; 2] = ["XDG_CONFIG_HOME", "APPDATA"];

pub struct Fixture {
    /// Today's `cargo agent-cli`, in the folder of the copy.
    pub tool: Sandbox,
    server: Server,
}

impl Fixture {
    pub fn new() -> Self {
        let fixture = Self { tool: tool(), server: Server::start() };
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/upgrade-0.1.0");
        fixture.copy_folder(&original, ".");
        fixture
    }

    pub fn config_folder(&self) -> String {
        self.tool.path("config").display().to_string()
    }

    pub fn reimport(&self) {
        let report = self.tool.run("import --dir project").data();
        assert_eq!(report["removed"], json!([]), "{report:#}");
        assert_eq!(report["broken"], json!([]), "{report:#}");
    }

    /// Runs each line of a recording, which must send and give what it did with 0.1.0.
    pub fn replay(&self, recording: &str, run: impl Fn(&str) -> Transcript) {
        let mut differences = Vec::new();
        for text in read(&self.tool, recording).lines() {
            let recorded: Value = text.parse().unwrap();
            let line = recorded["line"].as_str().unwrap();
            let transcript = run(line);
            let found = self.observe(line, &transcript);
            if found != recorded {
                differences.push(format!("{transcript}0.1.0: {recorded}\ntoday: {found}"));
            }
        }
        assert!(differences.is_empty(), "{}", differences.join("\n\n"));
    }

    /// Not the whole envelope, since `meta` may gain keys and hints may change.
    fn observe(&self, line: &str, transcript: &Transcript) -> Value {
        let data = (transcript.code == 0).then(|| transcript.data());
        let requests = self.server.take_requests();
        json!({ "line": line, "exit": transcript.code, "data": data, "requests": requests })
    }

    fn copy_folder(&self, from: &Path, to: &str) {
        for entry in fs::read_dir(from).unwrap() {
            let path = entry.unwrap().path();
            let copy = format!("{to}/{}", path.file_name().unwrap().display());
            if path.is_dir() {
                self.copy_folder(&path, &copy);
            } else {
                let text = fs::read_to_string(path).unwrap();
                write(&self.tool, &copy, &text.replace(RECORDED_ORIGIN, &self.server.origin));
            }
        }
    }
}
