//! The CLI as other programs call it: through its MCP server and its generated SDKs.

use super::commands::{GET, OFFLINE};
use super::row::{Method, Row, Weight};
use super::targets::Target::*;
use crate::measure::drivers::Language::{Python, TypeScript};
use crate::measure::drivers::Route::{Sdk, Spawn};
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

const SPAWN_NODE: Row = Row {
    name: "spawn-node",
    note: "`greet` through `execFile` and `JSON.parse`, timed inside node",
    method: Method::Driver(TypeScript, Spawn),
    others: &[],
    weight: Weight::Resident,
    targets: &[],
    ..OFFLINE
};

const SPAWN_PYTHON: Row = Row {
    name: "spawn-python",
    note: "`greet` through `subprocess.run` and `json.loads`, timed inside Python",
    method: Method::Driver(Python, Spawn),
    ..SPAWN_NODE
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
    SPAWN_NODE,
    Row {
        name: "sdk-typescript",
        note: "`greet` through the generated client, in the same node process",
        method: Method::Driver(TypeScript, Sdk),
        targets: &[ExtraAtMost { ms: 2.0, row: SPAWN_NODE.name }],
        ..SPAWN_NODE
    },
    SPAWN_PYTHON,
    Row {
        name: "sdk-python",
        note: "`greet` through the generated blocking client, in the same Python process",
        method: Method::Driver(Python, Sdk),
        targets: &[ExtraAtMost { ms: 2.0, row: SPAWN_PYTHON.name }],
        ..SPAWN_PYTHON
    },
];
