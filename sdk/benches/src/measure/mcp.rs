//! The least of an MCP client, so that the time is the server's.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::json_process::JsonProcess;
use crate::stopwatch;
use crate::subject::Subject;
use crate::work::Work;

const CALLS_IN_TURN: usize = 11;
pub const CALLS_AT_ONCE: usize = 100;

/// A running server, and the one call that it is sent. Each measure also returns that call's result.
pub struct Session {
    server: JsonProcess,
    start: Duration,
    call: Value,
    /// Where a reply has the result.
    pointer: &'static str,
}

impl Session {
    pub fn open(command: &mut Command, subject: Subject, work: Work) -> Result<Self> {
        let client = json!({ "name": "agent-cli-bench", "version": "0" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        let initialize = request(0, "initialize", &hello);
        let pointer = match (subject, work) {
            // It wraps a result that has no declared type.
            (Subject::Incurs, Work::Get(_)) => "/result/structuredContent/data",
            _ => "/result/structuredContent",
        };

        let spawned = Instant::now();
        let mut server = JsonProcess::start(command)?;
        let (reply, _) = server.request(&initialize)?;
        let start = spawned.elapsed();
        ensure!(reply["result"]["serverInfo"].is_object(), "initialize got {reply}");
        server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
        Ok(Self { server, start, call: tool_call(subject, work)?, pointer })
    }

    /// From the start to the reply to `initialize`.
    pub fn start(mut self) -> Result<(Value, Duration)> {
        let (reply, _) = self.server.request(&request(1, "tools/call", &self.call))?;
        Ok((self.result(vec![reply])?, self.start))
    }

    /// The median of a few calls, each sent after the reply to the last.
    pub fn call(mut self) -> Result<(Value, Duration)> {
        let calls = self.calls(CALLS_IN_TURN);
        let (replies, times) =
            calls.iter().map(|call| self.server.request(call)).collect::<Result<_>>()?;
        Ok((self.result(replies)?, stopwatch::median(times).context("no call was made")?))
    }

    pub fn burst(mut self, count: usize) -> Result<(Value, Duration)> {
        let (replies, elapsed) = self.server.request_all(&self.calls(count))?;
        Ok((self.result(replies)?, elapsed))
    }

    fn calls(&self, count: usize) -> Vec<Value> {
        (1..=count).map(|id| request(id, "tools/call", &self.call)).collect()
    }

    /// What every call returned. Each must have had one reply, and all of them the same.
    fn result(&self, mut replies: Vec<Value>) -> Result<Value> {
        replies.sort_by_key(|reply| reply["id"].as_u64());
        let first = replies.first().and_then(|reply| reply.pointer(self.pointer));
        for (id, reply) in (1..).zip(&replies) {
            let is_right =
                reply["result"]["isError"] != true && reply.pointer(self.pointer) == first;
            ensure!(reply["id"] == id && is_right, "call {id} got {reply}");
        }
        first.cloned().with_context(|| format!("no result in {:?}", replies.first()))
    }
}

fn request(id: usize, method: &str, params: &Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

fn tool_call(subject: Subject, work: Work) -> Result<Value> {
    let (name, arguments) = match (work, subject) {
        (Work::Greet(name), _) => ("greet", json!({ "name": name })),
        (Work::Get(path), Subject::Baseline | Subject::Ours) => {
            let number: u64 = path.trim_start_matches("/orders/").parse()?;
            ("get", json!({ "number": number }))
        }
        (Work::Get(path), _) => ("get", json!({ "path": path })),
        _ => bail!("no such row runs over MCP"),
    };
    let call = json!({ "name": name, "arguments": arguments });
    Ok(match subject {
        // It lists only tools that search for and call the real ones.
        Subject::Incurs => json!({ "name": "call_write_tool", "arguments": call }),
        _ => call,
    })
}
