//! MCP on the process's standard streams.

use std::pin::pin;

use bytes::Bytes;
use futures_util::TryStreamExt;
use futures_util::future::{Either, select};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tokio::sync::mpsc;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};
use tokio_util::io::StreamReader;

use super::{Server, malformed, verbatim};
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
    let (refuse, refusals) = mpsc::unbounded_channel();
    let messages = lines.map_ok(move |line| match malformed::refusal(&line) {
        Some(refusal) => {
            let _server_may_have_ended = refuse.send(refusal);
            Bytes::new()
        }
        None => Bytes::from([&verbatim::wrap(line)[..], b"\n"].concat()),
    });
    let stdin = StreamReader::new(messages.map_err(std::io::Error::other));
    let transport = Refusing { inner: AsyncRwTransport::new_server(stdin, stdout), refusals };
    match server.serve(transport).await {
        Ok(running) => {
            running.waiting().await.map(drop).map_err(|cause| Error::internal("unknown", cause))
        }
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(cause) => {
            Err(Error::invalid(format!("The MCP client did not start a session: {cause}")))
        }
    }
}

/// A transport that also sends the errors for lines which never reach it.
struct Refusing<T> {
    inner: T,
    refusals: mpsc::UnboundedReceiver<ServerJsonRpcMessage>,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Refusing<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let next = match select(pin!(self.refusals.recv()), pin!(self.inner.receive())).await {
                Either::Left((refusal, _)) => Either::Left(refusal),
                Either::Right((message, _)) => Either::Right(message),
            };
            let refusal = match next {
                Either::Left(refusal) => refusal?,
                Either::Right(Some(message)) => return Some(message),
                // The last line may have been refused just now.
                Either::Right(None) => self.refusals.try_recv().ok()?,
            };
            // rmcp drops this future whenever it has other work, which must not cut a line short.
            let _client_may_have_gone = tokio::spawn(self.inner.send(refusal)).await;
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.inner.close().await
    }
}
