//! `mcp config`: the entry that makes a client start this server.

use serde_json::{Value, json};

use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::{command, model};

#[model]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Client {
    Claude,
    ClaudeDesktop,
    Cursor,
    Vscode,
    Codex,
}

/// Print the entry for an MCP client's configuration.
#[command(effect = "read", local, text = paste)]
pub(super) struct Config {
    /// The client.
    #[arg(positional, default = "claude")]
    client: Client,
}

#[model]
pub(super) struct Entry {
    /// The file that it goes into.
    file: String,
    /// JSON, or for Codex, TOML text.
    config: Value,
}

impl Run for Config {
    type Output = Entry;

    async fn run(self, cx: &Context) -> Result<Entry> {
        let serve = cx
            .builtin("mcp serve")
            .ok_or_else(|| Error::contract("This CLI has no `mcp serve`"))?;
        let mut words = shlex::Shlex::new(&serve);
        let program = words.next().unwrap_or_default();
        let args: Vec<_> = words.collect();
        // Desktop clients do not have the shell's PATH.
        let exe = std::env::current_exe().ok().filter(|_| cx.host().is_process);
        let command = exe.map_or(program, |path| path.to_string_lossy().into_owned());
        let usual = json!({"mcpServers": {cx.name(): {"command": command, "args": args}}});
        let (file, config) = match self.client {
            Client::Claude => (".mcp.json", usual),
            Client::ClaudeDesktop => ("claude_desktop_config.json", usual),
            Client::Cursor => ("~/.cursor/mcp.json", usual),
            Client::Vscode => (
                ".vscode/mcp.json",
                json!({"servers": {cx.name(): {"type": "stdio", "command": command, "args": args}}}),
            ),
            Client::Codex => {
                let toml = format!(
                    "[mcp_servers.{}]\ncommand = {}\nargs = {}",
                    json!(cx.name()),
                    json!(command),
                    json!(args)
                );
                ("~/.codex/config.toml", toml.into())
            }
        };
        Ok(Entry { file: file.to_owned(), config })
    }
}

fn paste(entry: &Entry) -> String {
    let config = entry.config.as_str().map_or_else(|| format!("{:#}", entry.config), str::to_owned);
    format!("Add this to {}:\n\n{config}", entry.file)
}
