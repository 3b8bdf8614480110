//! How much a CLI accepts before it refuses.

use std::time::Duration;

use super::Error;

const MIB: usize = 1 << 20;

/// The limits of a CLI. Past one comes a quick error that names it.
///
/// ```
/// use std::time::Duration;
/// use agent_cli_sdk::prelude::*;
///
/// let cli = cli!().limits(|limits| limits.request_timeout = Duration::from_secs(120));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The size of JSON input: 16 MiB.
    pub input_bytes: usize,
    /// The nesting of JSON input: 64 levels. The parser allows no more than 127.
    pub input_depth: usize,
    /// A response or record held in memory, after decompression: 256 MiB.
    pub response_bytes: usize,
    /// One request, or a pause in a file or stream: 30 s.
    pub request_timeout: Duration,
    /// Attempts at one request: 3.
    pub attempts: u32,
    /// All waiting between those attempts: 30 s.
    pub retry_wait: Duration,
    /// Redirects in one attempt: 10.
    pub redirects: u32,
    /// The size of `error.details`: 4 KiB.
    pub details_bytes: usize,
    /// `--await`: 900 s.
    pub task_wait: Duration,
    /// How long after its start an MCP call stops waiting for a task, and gives its ID: 50 s.
    /// Clients commonly give up at 60 s.
    pub tool_wait: Duration,
    /// Each clean-up that a handler registers: 30 s.
    pub cleanup_wait: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            input_bytes: 16 * MIB,
            input_depth: 64,
            response_bytes: 256 * MIB,
            request_timeout: Duration::from_secs(30),
            attempts: 3,
            retry_wait: Duration::from_secs(30),
            redirects: 10,
            details_bytes: 4096,
            task_wait: Duration::from_secs(900),
            tool_wait: Duration::from_secs(50),
            cleanup_wait: Duration::from_secs(30),
        }
    }
}

impl Limits {
    pub(crate) fn input_too_large(&self) -> String {
        format!("it is larger than the limit of {}", size(self.input_bytes as u64))
    }

    /// The error for `what`, such as "The response", when it outgrows memory.
    pub(crate) fn too_large(&self, what: &str) -> Error {
        let limit = size(self.response_bytes as u64);
        Error::decode(format!("{what} is larger than the limit of {limit}"))
    }
}

/// Such as `16 MiB` or `1.5 KiB`.
pub(crate) fn size(bytes: u64) -> String {
    let power = bytes.checked_ilog(1024).unwrap_or(0).min(4);
    let amount = format!("{:.1}", bytes as f64 / 1024_u64.pow(power) as f64);
    format!(
        "{} {}",
        amount.trim_end_matches(".0"),
        ["B", "KiB", "MiB", "GiB", "TiB"][power as usize]
    )
}
