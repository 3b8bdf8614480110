//! MCP on the process's standard streams.

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use super::Server;
use super::lenient::Lenient;
use crate::base::{Error, Result};
use crate::host::Host;

/// Serves until the client closes stdin.
pub(crate) async fn serve(host: &Host, server: Server) -> Result<()> {
    if !host.is_process {
        return Err(Error::contract("`mcp serve` on stdio needs a real process"));
    }
    // On the runtime's worker, which hears of input first, so that no message changes threads.
    tokio::spawn(converse(server)).await.map_err(|cause| Error::internal("unknown", cause))?
}

async fn converse(server: Server) -> Result<()> {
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
