//! A process that stays, and answers each line of JSON with another.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub struct Conversation {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Conversation {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let requests = child.stdin.take().context("stdin is not piped")?;
        let replies = BufReader::new(child.stdout.take().context("stdout is not piped")?);
        Ok(Self { child, requests, replies })
    }

    pub fn tell(&mut self, message: &Value) -> Result<()> {
        // In one write, so that the process wakes once.
        Ok(self.requests.write_all(format!("{message}\n").as_bytes())?)
    }

    /// The reply, and how long it took to arrive.
    pub fn ask(&mut self, request: &Value) -> Result<(Value, Duration)> {
        let mut reply = String::new();
        let start = Instant::now();
        self.tell(request)?;
        ensure!(self.replies.read_line(&mut reply)? > 0, "it ended without a reply to {request}");
        let elapsed = start.elapsed();
        Ok((serde_json::from_str(&reply)?, elapsed))
    }
}

impl Drop for Conversation {
    /// Waits, so that its exit does not fall into the next run's time.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
