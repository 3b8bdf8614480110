//! One reader of one page, with a shell, a home folder and an API of their own.

use std::path::{Path, PathBuf};
use std::{env, fs};

use acme_demo::USUAL_ADDRESS;
use agent_cli_sdk::quote;
use agent_cli_testkit::manual::{Block, Page, root};
use agent_cli_testkit::{Sandbox, Terminal};

use super::edit;
use crate::project::target;
use crate::support::write;

/// How the lines start that a test cannot run as they are typed, and what it runs in their place.
const STAND_INS: [(&str, &str); 4] = [
    // The tool is on the `PATH` already, and the API is running.
    ("cargo install --locked ", "true"),
    ("cargo run -p acme-demo -- serve ", "true"),
    // It would need a repository on GitHub.
    ("git ", "true"),
    // The build folder is on the `PATH`, and a release build would compile everything again.
    ("cargo install --path .", "cargo build"),
];
const DOCUMENT: &str = "examples/acme-demo/openapi.yaml";
/// Wide enough that the terminal breaks no line of JSON.
const COLUMNS: u16 = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    EveryStep,
    /// Only the edits, and the commands that make a project or import into it.
    WithoutBuilding,
}

pub struct Reader<'a> {
    page: &'a Page,
    pace: Pace,
    shell: Sandbox,
    folder: PathBuf,
    address: String,
    last_exit_code: i32,
    faults: Vec<String>,
}

impl<'a> Reader<'a> {
    /// Starts in a stand-in for the checkout, which has only the example document.
    pub fn new(page: &'a Page, pace: Pace) -> Self {
        let base_url = acme_demo::serve(0).unwrap();
        let address = base_url.split('/').nth(2).unwrap().to_owned();
        let shell = shell();
        let document = fs::read_to_string(root().join(DOCUMENT)).unwrap();
        write(&shell, &format!("start/{DOCUMENT}"), &document.replace(USUAL_ADDRESS, &address));
        let folder = shell.path("start");
        Self { page, pace, shell, folder, address, last_exit_code: 0, faults: Vec::new() }
    }

    /// Everything that did not go as the page says. A step that fails ends the page.
    pub fn follow(mut self) -> Vec<String> {
        let page = self.page;
        for block in &page.blocks {
            if let Err(cause) = self.take_step(block) {
                self.faults.push(format!("{}:{}: {cause}", page.path, block.line_number));
                return self.faults;
            }
        }
        // What the reader has made passes the tests that it came with.
        if self.folder.join("skills").exists()
            && let Err(cause) = self.run("cargo run -q -- skills gen && cargo test -q")
        {
            self.faults.push(format!("{}: at its end: {cause}", page.path));
        }
        self.faults
    }

    fn take_step(&mut self, block: &Block) -> Result<(), String> {
        match block.language.as_str() {
            "sh" => block.text.lines().try_for_each(|line| self.run(line)),
            "console" => {
                if !block.shows_acme() {
                    self.compare(block);
                }
                Ok(())
            }
            "rust" | "toml" | "yaml" | "diff" => {
                let file = edit::file_of(block).ok_or("the page names no file for this block")?;
                edit::apply(block, &self.localise(&block.text), &self.folder.join(file))
            }
            other => Err(format!("a `{other}` block would not be tested")),
        }
    }

    fn run(&mut self, line: &str) -> Result<(), String> {
        let line = line.split(" #").next().unwrap().trim();
        let stand_in = STAND_INS.into_iter().find(|(start, _)| line.starts_with(start));
        let line = stand_in.map_or(line, |(_, instead)| instead);
        if let Some(folder) = line.strip_prefix("cd ") {
            self.enter(folder)?;
        } else if let Some(variables) = line.strip_prefix("export ") {
            for (name, value) in variables.split(' ').filter_map(|it| it.split_once('=')) {
                self.shell = self.shell.clone().env(name, value);
            }
        } else if self.runs(line) {
            let transcript = self.shell.run(&self.arguments(line));
            if transcript.code != 0 {
                return Err(transcript.to_string());
            }
        }
        Ok(())
    }

    fn compare(&mut self, block: &Block) {
        for example in block.examples() {
            if self.runs(&example.command) {
                let arguments = self.arguments(&example.command);
                let mut terminal = Terminal::run(&self.shell, &arguments, COLUMNS);
                // Ctrl-D, so that a question ends and shows as a fault, and does not wait for ever.
                terminal.answer("", "\x04");
                self.last_exit_code = terminal.end().unwrap();
                let screen = terminal.last_screen().replace(&self.address, USUAL_ADDRESS);
                self.faults.extend(example.fault(self.page, &screen));
            }
        }
    }

    /// The project gets the workspace's lock file, so that it builds offline and little is built again.
    fn enter(&mut self, project: &str) -> Result<(), String> {
        self.folder.push(project);
        let copied = fs::copy(root().join("Cargo.lock"), self.folder.join("Cargo.lock"));
        copied.map(drop).map_err(|cause| format!("cd {project}: {cause}"))
    }

    fn runs(&self, line: &str) -> bool {
        let builds_nothing = line.starts_with("cargo agent-cli ") || line.starts_with("cargo new ");
        builds_nothing || self.pace == Pace::EveryStep
    }

    /// What makes `sh` run a line in the reader's folder, with `$?` as the last line left it.
    fn arguments(&self, line: &str) -> String {
        let folder = quote(self.folder.to_str().unwrap());
        let script =
            format!("cd {folder}; (exit {}); {}", self.last_exit_code, self.localise(line));
        format!("-c {}", quote(&script))
    }

    fn localise(&self, text: &str) -> String {
        let checkout = quote(root().to_str().unwrap());
        text.replace(USUAL_ADDRESS, &self.address)
            .replace("path/to/checkout", &checkout)
            // Or a clean clone would take the SDK from its remote.
            .replace("cargo agent-cli new ", &format!("cargo agent-cli new --sdk-path {checkout} "))
    }
}

/// `sh`, with the tool, this toolchain and this workspace's build folder.
fn shell() -> Sandbox {
    let folder_of = |program: &str| Path::new(program).parent().unwrap().to_owned();
    let mut path = vec![
        folder_of(env!("CARGO_BIN_EXE_cargo-agent-cli")),
        target().join("debug"),
        folder_of(env!("CARGO")),
    ];
    // cargo looks for a subcommand in its own `bin` first, unless the `PATH` gives that a place.
    let cargo_home = env::var("CARGO_HOME").unwrap();
    path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    path.push(Path::new(&cargo_home).join("bin"));
    Sandbox::new("sh")
        .env("PATH", env::join_paths(path).unwrap().to_str().unwrap())
        // Questions then read whole lines, and see a Ctrl-D that was typed ahead.
        .env("TERM", "dumb")
        .env("CARGO_HOME", cargo_home)
        .env("CARGO_NET_OFFLINE", "true")
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_TARGET_DIR", target().to_str().unwrap())
        // As in the workspace. A project from `cargo new` would otherwise build the TLS library again.
        .env("AWS_LC_SYS_NO_JITTER_ENTROPY", "1")
}
