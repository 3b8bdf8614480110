//! The least of an MCP client, so that the time is the server's.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::conversation::Conversation;
use crate::rows::Work;
use crate::stopwatch;
use crate::subjects::Subject;

const CALLS: usize = 11;

pub struct Session {
    /// From the start to the reply to `initialize`.
    pub start: Duration,
    /// The median of the calls.
    pub call: Duration,
    /// What the last call returned.
    pub content: Value,
}

/// Starts a server, has it do `work` a few times, and stops it.
pub fn session(command: &mut Command, subject: Subject, work: Work) -> Result<Session> {
    let client = json!({ "name": "agent-cli-bench", "version": "0" });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let call = tool_call(subject, work)?;

    let spawned = Instant::now();
    let mut server = Conversation::start(command)?;
    request(&mut server, 0, "initialize", &hello)?;
    let start = spawned.elapsed();
    server.tell(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;

    let (mut times, mut content) = (Vec::new(), Value::Null);
    for id in 1..=CALLS {
        let (mut result, elapsed) = request(&mut server, id, "tools/call", &call)?;
        ensure!(result["isError"] != true, "the call failed: {result}");
        content = match (subject, work) {
            // It wraps a result that has no declared type.
            (Subject::Incurs, Work::Get(_)) => result["structuredContent"]["data"].take(),
            _ => result["structuredContent"].take(),
        };
        times.push(elapsed);
    }
    Ok(Session { start, call: stopwatch::median(times).context("no call was made")?, content })
}

fn request(
    server: &mut Conversation,
    id: usize,
    method: &str,
    params: &Value,
) -> Result<(Value, Duration)> {
    let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
    let (mut reply, elapsed) = server.ask(&request)?;
    ensure!(reply["id"] == id && reply["result"].is_object(), "{method} got {reply}");
    Ok((reply["result"].take(), elapsed))
}

fn tool_call(subject: Subject, work: Work) -> Result<Value> {
    let (name, arguments) = match (work, subject) {
        (Work::Greet(name), _) => ("greet", json!({ "name": name })),
        (Work::Get(path), Subject::Ours) => {
            let number: u64 = path.trim_start_matches("/orders/").parse()?;
            ("get", json!({ "number": number }))
        }
        (Work::Get(path), _) => ("get", json!({ "path": path })),
        (Work::Upload(_) | Work::Download(_), _) => bail!("files are not moved over MCP"),
    };
    let call = json!({ "name": name, "arguments": arguments });
    Ok(match subject {
        // It lists only tools that search for and call the real ones.
        Subject::Incurs => json!({ "name": "call_write_tool", "arguments": call }),
        _ => call,
    })
}
