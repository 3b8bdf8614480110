//! `mcp serve`, and the commands that tell a client of it.

mod config;
mod install;
mod json_file;
mod toml_file;

use crate::base::Result;
use crate::call::command::Role;
use crate::call::{Commands, Context, Run, Text};
use crate::command;
use crate::engine::Session;
use crate::front::mcp::{Selection, Server, endpoint, stdio};
use crate::host::Caller;

pub(super) fn commands() -> Commands {
    Commands::default()
        .with_role::<Serve>(Role::Server)
        .with::<config::Config>()
        .with::<install::Install>()
        .with::<install::Uninstall>()
}

/// Run as an MCP server, on stdio or over HTTP.
///
/// Over HTTP, callers must send the bearer token that is in the variable MCP_TOKEN, under this
/// CLI's prefix. They can use the API but never see its credentials or this machine's files.
#[command(effect = "read", local, example = "--read-only --only orders")]
struct Serve {
    /// Offer only commands that change nothing.
    read_only: bool,
    /// Offer only this group or command.
    only: Vec<String>,
    /// Listen on this port of loopback, or on HOST:PORT.
    http: Option<String>,
    /// Also accept this name in the Host header.
    allow_host: Vec<String>,
    /// Accept requests from web pages of this origin.
    allow_origin: Vec<String>,
}

impl Run for Serve {
    type Output = Text;

    async fn run(self, cx: &Context) -> Result<Text> {
        let selection = Selection {
            read_only: self.read_only,
            only: self.only,
            caller: if self.http.is_some() { Caller::RemoteTool } else { Caller::LocalTool },
            flags: cx.options().echo.inherited(),
            permissions: cx.permissions()?.clone(),
            max_bytes: cx.options().max_bytes,
        };
        let server = Server::new(&Session::of(cx), selection)?;
        match &self.http {
            Some(address) => {
                endpoint::serve(cx, server, address, self.allow_host, self.allow_origin).await?
            }
            None => stdio::serve(cx.host(), server).await?,
        }
        Ok(Text(String::new()))
    }
}
