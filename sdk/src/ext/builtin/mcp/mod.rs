//! `mcp serve` and `mcp config`.

mod config;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use crate::base::{Error, Result};
use crate::call::{Commands, Context, Run, Text};
use crate::front::mcp::endpoint;
use crate::front::mcp::lenient::Lenient;
use crate::front::mcp::server::Server;
use crate::{command, commands};

pub(super) fn commands() -> Commands {
    commands![Serve, config::Config]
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
        let server = Server::new(cx, self.read_only, self.only, self.http.is_some())?;
        match &self.http {
            Some(address) => {
                endpoint::serve(cx, server, address, self.allow_host, self.allow_origin).await?
            }
            None => stdio(cx, server).await?,
        }
        Ok(Text(String::new()))
    }
}

async fn stdio(cx: &Context, server: Server) -> Result<()> {
    if !cx.host().is_process {
        return Err(Error::contract("`mcp serve` on stdio needs a real process"));
    }
    let (stdin, stdout) = rmcp::transport::io::stdio_pipes();
    match server.serve(Lenient(AsyncRwTransport::new_server(stdin, stdout))).await {
        Ok(running) => {
            running.waiting().await.map(drop).map_err(|cause| Error::internal("unknown", cause))
        }
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(cause) => {
            Err(Error::invalid(format!("The MCP client did not start a session: {cause}")))
        }
    }
}
