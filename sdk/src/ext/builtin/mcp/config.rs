//! `mcp config`: the entry that makes a client start this server.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::toml_file;
use crate::base::secrets::REDACTED;
use crate::base::{Error, Result};
use crate::call::context::certificate::is_pem_content;
use crate::call::{Context, Run};
use crate::host::Source;
use crate::manifest::Flag;
use crate::{command, model};

#[model]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "McpClient")]
pub(super) enum Client {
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
#[schemars(rename = "McpConfig")]
pub(super) struct Entry {
    /// The file that it goes into.
    file: String,
    /// JSON, or for Codex, TOML text.
    config: Value,
}

impl Run for Config {
    type Output = Entry;

    async fn run(self, cx: &Context) -> Result<Entry> {
        let server = server(cx, self.client)?;
        let config = if self.client == Client::Codex {
            toml_file::table(self.client.section(), cx.name(), &server).into()
        } else {
            json!({self.client.section(): {cx.name(): server}})
        };
        Ok(Entry { file: self.client.file().to_owned(), config })
    }
}

impl Client {
    /// As a person would name it.
    pub(super) fn file(self) -> &'static str {
        match self {
            Self::Claude => ".mcp.json",
            Self::ClaudeDesktop => "claude_desktop_config.json",
            Self::Cursor => "~/.cursor/mcp.json",
            Self::Vscode => ".vscode/mcp.json",
            Self::Codex => "~/.codex/config.toml",
        }
    }

    /// The key that holds its servers.
    pub(super) fn section(self) -> &'static str {
        match self {
            Self::Claude | Self::ClaudeDesktop | Self::Cursor => "mcpServers",
            Self::Vscode => "servers",
            Self::Codex => "mcp_servers",
        }
    }
}

/// What `client` needs to know to start this server.
pub(super) fn server(cx: &Context, client: Client) -> Result<Value> {
    let (command, args) = command_line(cx)?;
    let env = variables(cx)?;
    let mut server = json!({"command": command, "args": args});
    if !env.is_empty() {
        server["env"] = json!(env);
    }
    if client == Client::Vscode {
        server["type"] = "stdio".into();
    }
    Ok(server)
}

/// The program and arguments that serve this call's profile and env file, from any folder.
fn command_line(cx: &Context) -> Result<(String, Vec<String>)> {
    let serve = cx.app().registry.builtin("mcp serve");
    let serve = serve.ok_or_else(|| Error::contract("This CLI has no `mcp serve`"))?;
    let mut words = cx.app().program().split_whitespace().chain(serve.split(' '));
    let program = words.next().unwrap_or_default().to_owned();
    let mut args: Vec<_> = words.map(str::to_owned).collect();
    if cx.settings().is_chosen() {
        cx.settings().require_one_address()?;
        args.extend([Flag::Profile.to_string(), cx.profile()?]);
    }
    if let Some(path) = cx.options().echo.inherited().get(&Flag::EnvFile) {
        args.extend([Flag::EnvFile.to_string(), absolute(cx, path)?]);
    }
    for setting in &cx.app().about.setting_flags {
        if let Some(value) = cx.options().settings.get(&setting.key) {
            let value = from_any_folder(cx, &setting.key, value)?;
            args.push(format!("--{}={value}", setting.long_flag()));
        }
    }
    // Desktop clients do not have the shell's PATH.
    let exe = std::env::current_exe().ok().filter(|_| cx.host().is_process);
    Ok((exe.map_or(program, |path| path.to_string_lossy().into_owned()), args))
}

/// The exported variables that decide which server is reached, since a client does not pass on the
/// shell's. None of them holds a secret.
fn variables(cx: &Context) -> Result<BTreeMap<String, String>> {
    let manifest = cx.app().header();
    let mut variables = BTreeMap::new();
    for entry in crate::ext::builtin::config::entries(cx)? {
        let Some((value, Source::Exported)) = cx.settings().setting(&entry.key)? else { continue };
        if entry.key.ends_with("_helper") || cx.policy_rule(&entry.key).is_some() {
            continue;
        }
        let name = cx.env_name(&entry.key);
        let is_masked = entry.value.is_some_and(|shown| shown != value && shown.contains(REDACTED));
        if !is_masked {
            variables.insert(name, from_any_folder(cx, &entry.key, &value)?);
        } else if entry.key == "base_url" {
            // Left out, it would send the server to the default address.
            let message = format!("{name} holds a secret, which a client's file must not");
            return Err(Error::config("invalid_config", message));
        } else {
            let advice = "Put it in a file, and run this with --env-file";
            cx.notice("ignored", format!("{name} holds a secret, so it is left out. {advice}"));
        }
    }
    // The server must be as restricted as this shell, whichever address it goes to.
    for key in crate::host::Rule::ALL.iter().flat_map(|rule| rule.keys(&manifest)) {
        let name = cx.env_name(key);
        variables.extend(cx.host().exported(&name).map(|value| (name, value)));
    }

    let mut paths = vec![cx.env_name("home"), "XDG_CONFIG_HOME".into(), "SSL_CERT_FILE".into()];
    for binding in manifest.auth.iter().flat_map(|auth| &auth.bindings) {
        let key = format!("{}_FILE", binding.secret);
        if cx.settings().secret_variable(&key)?.is_some() {
            paths.push(cx.env_name(&key));
        }
    }
    let pem_files =
        [cx.certificate_setting(), cx.private_key_setting()].map(|key| cx.env_name(&key));
    // The exported ones are among the settings above.
    let needs_folder = |name: &String| {
        cx.host().env_file.get(name).is_some_and(|it| !it.starts_with('~') && !is_pem_content(it))
    };
    paths.extend(pem_files.into_iter().filter(needs_folder));
    for name in paths {
        let Some(path) = cx.env(&name) else { continue };
        if !cx.host().env_file.contains_key(&name) {
            variables.insert(name, absolute(cx, &path)?);
        } else if Path::new(&path).is_relative() {
            let message = format!(
                "The env file gives {name} as a relative path, and a client starts in any folder"
            );
            let hint = format!("Write it as {}", absolute(cx, &path)?);
            return Err(Error::config("invalid_config", message).hint(hint));
        }
    }
    Ok(variables)
}

/// The value of the setting `key`, as a whole path if it is one.
fn from_any_folder(cx: &Context, key: &str, value: &str) -> Result<String> {
    if !cx.names_pem_file(key) {
        return Ok(value.to_owned());
    }
    // It refuses a key that stands in place of its path.
    cx.certificate_files()?;
    absolute(cx, &cx.expand_home(value).to_string_lossy())
}

fn absolute(cx: &Context, path: &str) -> Result<String> {
    let absolute = std::path::absolute(cx.path(path));
    Ok(absolute.map_err(|cause| Error::io("find", path, cause))?.to_string_lossy().into_owned())
}

fn paste(entry: &Entry) -> String {
    let config = entry.config.as_str().map_or_else(|| format!("{:#}", entry.config), str::to_owned);
    format!("Add this to {}:\n\n{config}", entry.file)
}
