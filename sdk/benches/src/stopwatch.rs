//! Measures one process from a fresh copy of this program.
//!
//! A child's `ru_maxrss` starts at its parent's peak. The harness holds hundreds of MiB of bodies,
//! so it cannot be the parent. The copy stays near 3 MiB, which is the lowest peak it can report.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

const FLAG: &str = "--stopwatch";
/// In the working folder, because both output streams belong to the subject.
const SAMPLE_FILE: &str = "sample.json";

#[derive(Deserialize, Serialize)]
pub struct Sample {
    pub elapsed: Duration,
    /// Only where a whole process is timed.
    pub peak_bytes: Option<u64>,
    /// Likewise, and with that of its children.
    pub cpu: Option<Duration>,
}

impl From<Duration> for Sample {
    fn from(elapsed: Duration) -> Self {
        Self { elapsed, peak_bytes: None, cpu: None }
    }
}

pub fn median(mut times: Vec<Duration>) -> Option<Duration> {
    times.sort();
    let upper = *times.get(times.len() / 2)?;
    Some((times[(times.len() - 1) / 2] + upper) / 2)
}

/// A command that runs `program` and leaves a sample in its working folder.
pub fn command(program: &Path) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(FLAG).arg(program);
    Ok(command)
}

pub fn last_sample(command: &Command) -> Result<Sample> {
    let folder = command.get_current_dir().context("a stopwatch needs a working folder")?;
    Ok(serde_json::from_slice(&fs::read(folder.join(SAMPLE_FILE))?)?)
}

/// What to time, if this process is such a copy.
pub fn requested_command() -> Option<Command> {
    let mut args = env::args_os().skip(1);
    args.next().filter(|first| first == FLAG)?;
    let mut command = Command::new(args.next()?);
    command.args(args);
    Some(command)
}

pub fn time(mut command: Command) -> Result<()> {
    let start = Instant::now();
    let usage = command.spawn().with_context(|| format!("cannot start {command:?}"))?.wait4()?;
    let sample = Sample {
        elapsed: start.elapsed(),
        peak_bytes: Some(usage.rusage.maxrss),
        cpu: Some(usage.rusage.utime + usage.rusage.stime),
    };
    ensure!(usage.status.success(), "{}", usage.status);
    Ok(fs::write(SAMPLE_FILE, serde_json::to_vec(&sample)?)?)
}
