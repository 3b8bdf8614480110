//! A process that stays, and answers each line of JSON with another.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub struct JsonProcess {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl JsonProcess {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let requests = child.stdin.take().context("stdin is not piped")?;
        let replies = BufReader::new(child.stdout.take().context("stdout is not piped")?);
        Ok(Self { child, requests, replies })
    }

    pub fn send(&mut self, message: &Value) -> Result<()> {
        // In one write, so that the process wakes once.
        Ok(self.requests.write_all(format!("{message}\n").as_bytes())?)
    }

    /// The reply, and how long it took to arrive.
    pub fn request(&mut self, request: &Value) -> Result<(Value, Duration)> {
        let start = Instant::now();
        self.send(request)?;
        let reply = read_reply(&mut self.replies)?;
        let elapsed = start.elapsed();
        Ok((serde_json::from_str(&reply)?, elapsed))
    }

    /// Sends all without waiting. The replies are in the order of their arrival.
    pub fn request_all(&mut self, requests: &[Value]) -> Result<(Vec<Value>, Duration)> {
        let lines: String = requests.iter().map(|request| format!("{request}\n")).collect();
        let start = Instant::now();
        let replies: Vec<_> = thread::scope(|scope| {
            // From a thread, or both pipes could fill. A failed write shows as a missing reply.
            scope.spawn(|| self.requests.write_all(lines.as_bytes()));
            requests.iter().map(|_| read_reply(&mut self.replies)).collect::<Result<_>>()
        })?;
        let elapsed = start.elapsed();
        let parsed = replies.iter().map(|reply| serde_json::from_str(reply));
        Ok((parsed.collect::<Result<_, _>>()?, elapsed))
    }
}

fn read_reply(replies: &mut impl BufRead) -> Result<String> {
    let mut reply = String::new();
    ensure!(replies.read_line(&mut reply)? > 0, "it ended without a reply");
    Ok(reply)
}

impl Drop for JsonProcess {
    /// Waits, so that its exit does not fall into the next run's time.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
