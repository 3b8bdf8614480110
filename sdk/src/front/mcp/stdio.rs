//! MCP on the process's standard streams.

use bytes::Bytes;
use futures_util::TryStreamExt;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};
use tokio_util::io::StreamReader;

use super::{Server, verbatim};
use crate::base::{Error, Result};
use crate::host::Host;

/// Serves until the client closes stdin.
pub(crate) async fn serve(host: &Host, server: Server) -> Result<()> {
    if !host.is_process {
        return Err(Error::contract("`mcp serve` on stdio needs a real process"));
    }
    // The first message is answered on this thread, while the runtime's worker still starts.
    let (stdin, stdout) = rmcp::transport::io::stdio_pipes();
    let lines = FramedRead::new(stdin, AnyDelimiterCodec::new(b"\n".into(), Vec::new()));
    let messages = lines.map_ok(|line| Bytes::from([&verbatim::wrap(line)[..], b"\n"].concat()));
    let stdin = StreamReader::new(messages.map_err(std::io::Error::other));
    match server.serve(AsyncRwTransport::new_server(stdin, stdout)).await {
        Ok(running) => {
            running.waiting().await.map(drop).map_err(|cause| Error::internal("unknown", cause))
        }
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(cause) => {
            Err(Error::invalid(format!("The MCP client did not start a session: {cause}")))
        }
    }
}
