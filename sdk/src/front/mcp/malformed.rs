//! The answer to a message that cannot be read. rmcp gives none, so its sender would wait for ever.

use rmcp::ErrorData;
use rmcp::model::{RequestId, ServerJsonRpcMessage};
use serde_json::Value;

use crate::base::json::each_member;

/// The error for `message`, unless it is JSON that rmcp can read, or blank.
pub(super) fn refusal(message: &[u8]) -> Option<ServerJsonRpcMessage> {
    let message = message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message).trim_ascii();
    let cause = serde_json::from_slice::<Value>(message).err().filter(|_| !message.is_empty())?;
    let error = ErrorData::parse_error(format!("The message is not valid JSON: {cause}"), None);
    Some(ServerJsonRpcMessage::error(error, id_of(message)))
}

/// Skipping a value is more lenient than reading it, so the ID is found even after `1e999`.
fn id_of(message: &[u8]) -> Option<RequestId> {
    let mut id = None;
    let _is_known_to_be_faulty = each_member(&String::from_utf8_lossy(message), |key, value| {
        if key == Some("\"id\"") {
            id = serde_json::from_str(value).ok();
        }
    });
    id
}
