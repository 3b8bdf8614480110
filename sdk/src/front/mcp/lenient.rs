//! Accepts `"arguments": null`, which Go clients such as clictl send for none and rmcp refuses.

use bytes::Bytes;
use rmcp::RoleServer;
use rmcp::model::{CallToolRequest, ClientJsonRpcMessage, ClientRequest, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::json;

/// A transport whose calls are mended as they arrive.
pub(super) struct Lenient<T>(pub(super) T);

impl<T: Transport<RoleServer>> Transport<RoleServer> for Lenient<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.0.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.0.receive().await?;
        Some(mended(&message).unwrap_or(message))
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.0.close().await
    }
}

/// The same for the body of an HTTP request, which is parsed here only if it may need mending.
pub(super) fn body(bytes: Bytes) -> Bytes {
    let mend = |_| serde_json::to_vec(&mended(&serde_json::from_slice(&bytes).ok()?)?).ok();
    let mended = memchr::memmem::find(&bytes, br#""arguments":null"#).and_then(mend);
    mended.map_or(bytes, Bytes::from)
}

/// rmcp reads such a call as a request of an unknown kind.
fn mended(message: &ClientJsonRpcMessage) -> Option<ClientJsonRpcMessage> {
    let ClientJsonRpcMessage::Request(outer) = message else { return None };
    let ClientRequest::CustomRequest(request) = &outer.request else { return None };
    let mut request = serde_json::to_value(request).ok()?;
    *request.pointer_mut("/params/arguments").filter(|it| it.is_null())? = json!({});
    let call: CallToolRequest = serde_json::from_value(request).ok()?;
    Some(ClientJsonRpcMessage::request(ClientRequest::CallToolRequest(call), outer.id.clone()))
}
