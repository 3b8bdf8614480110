//! The CLI as an MCP server.

use super::commands::{GET, OFFLINE};
use super::row::{Method, Row, Weight};
use super::targets::Target::*;
use crate::subject::Subject::Incurs;

const MCP_CALL: Row = Row {
    name: "mcp-call",
    note: "a call of `greet` to a running server over stdio, from request to reply",
    method: Method::McpCall,
    ours: &["mcp", "serve"],
    others: &[Incurs],
    weight: Weight::Resident,
    targets: &[Faster { by: 1.0, than: &[Incurs], on: None }],
    ..OFFLINE
};

pub const ROWS: &[Row] = &[
    Row {
        name: "mcp-start",
        note: "from the server's start to its reply to `initialize`",
        method: Method::McpStart,
        targets: &[Faster { by: 2.0, than: &[Incurs], on: None }],
        ..MCP_CALL
    },
    MCP_CALL,
    Row {
        name: "mcp-call-http",
        note: "the same with `get`, for which the incurs subject makes a new client each time",
        work: GET.work,
        check: GET.check,
        ..MCP_CALL
    },
    Row {
        name: "mcp-concurrent",
        note: "100 calls of `get`, sent at once, until the last reply",
        method: Method::McpBurst,
        others: &[],
        work: GET.work,
        weight: Weight::Medium,
        check: GET.check,
        targets: &[],
        ..MCP_CALL
    },
];
