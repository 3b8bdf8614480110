//! What one run did.

use std::fmt;

use serde_json::Value;

/// A run's exit code and output. It displays as a transcript, ready for a snapshot.
#[derive(Clone, Debug, PartialEq)]
pub struct Transcript {
    /// The command line.
    pub command: String,
    /// The exit code.
    pub code: u8,
    /// What went to stdout.
    pub stdout: String,
    /// What went to stderr.
    pub stderr: String,
}

impl Transcript {
    /// The envelope on stdout. Panics, showing the transcript, unless the run succeeded.
    #[track_caller]
    pub fn envelope(&self) -> Value {
        assert_eq!(self.code, 0, "expected success:\n{self}");
        self.last_json(&self.stdout)
    }

    /// The envelope's `data`. Panics, showing the transcript, unless the run succeeded.
    #[track_caller]
    pub fn data(&self) -> Value {
        self.envelope()["data"].take()
    }

    /// The envelope's `error`. Panics, showing the transcript, unless the run failed.
    #[track_caller]
    pub fn error(&self) -> Value {
        assert_ne!(self.code, 0, "expected failure:\n{self}");
        self.last_json(&self.stderr)["error"].take()
    }

    #[track_caller]
    fn last_json(&self, output: &str) -> Value {
        let json: Value =
            output.lines().last().and_then(|line| line.parse().ok()).unwrap_or_default();
        assert!(json.is_object(), "expected an envelope:\n{self}");
        json
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "$ {}", self.command)?;
        self.stdout.lines().try_for_each(|line| writeln!(f, "{line}"))?;
        self.stderr.lines().try_for_each(|line| writeln!(f, "! {line}"))?;
        if self.code == 0 { Ok(()) } else { writeln!(f, "exit {}", self.code) }
    }
}
