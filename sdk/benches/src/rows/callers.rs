//! The CLI as other programs call it: through its MCP server and its generated SDKs.

use super::commands::{GET, OFFLINE};
use super::{Row, Way, Weight};
use crate::drivers::Language::{Python, TypeScript};
use crate::drivers::Route::{Sdk, Spawn};
use crate::subjects::Subject::Incurs;
use crate::targets::Target::*;

const MCP_CALL: Row = Row {
    name: "mcp-call",
    note: "a call of `greet` to a running server over stdio, from request to reply",
    way: Way::McpCall,
    ours: &["mcp", "serve"],
    others: &[Incurs],
    weight: Weight::Conversation,
    targets: &[Faster { by: 1.0, than: &[Incurs], on: None }],
    ..OFFLINE
};

const SPAWN_NODE: Row = Row {
    name: "spawn-node",
    note: "`greet` through `execFile` and `JSON.parse`, timed inside node",
    way: Way::Driver(TypeScript, Spawn),
    others: &[],
    weight: Weight::Conversation,
    targets: &[],
    ..OFFLINE
};

const SPAWN_PYTHON: Row = Row {
    name: "spawn-python",
    note: "`greet` through `subprocess.run` and `json.loads`, timed inside Python",
    way: Way::Driver(Python, Spawn),
    ..SPAWN_NODE
};

pub const ROWS: &[Row] = &[
    Row {
        name: "mcp-start",
        note: "from the server's start to its reply to `initialize`",
        way: Way::McpStart,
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
        way: Way::McpBurst,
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
        way: Way::Driver(TypeScript, Sdk),
        targets: &[ExtraAtMost { ms: 2.0, row: SPAWN_NODE.name }],
        ..SPAWN_NODE
    },
    SPAWN_PYTHON,
    Row {
        name: "sdk-python",
        note: "`greet` through the generated blocking client, in the same Python process",
        way: Way::Driver(Python, Sdk),
        targets: &[ExtraAtMost { ms: 2.0, row: SPAWN_PYTHON.name }],
        ..SPAWN_PYTHON
    },
];
