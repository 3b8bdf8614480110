//! A log of what was run. It uses only the SDK's public API.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use agent_cli_sdk::plugin::{NextCommand, Order};
use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_sdk::{Args, Context, Error, Outcome, Plugin, Result};

/// Appends one line of JSON for each command that runs, with its arguments redacted, and for each
/// that a policy refuses.
///
/// The log is `audit.jsonl` in the state folder. If it cannot be written, the command still runs,
/// and a notice says so.
///
/// ```
/// # use agent_cli_sdk::{cli, plugin::Audit};
/// let cli = cli!().plugin(Audit::default());
/// ```
#[derive(Debug, Default)]
pub struct Audit {
    path: Option<PathBuf>,
}

impl Audit {
    /// Logs to this file instead.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()) }
    }

    fn log_when_finished(&self, cx: &Context, args: Args) {
        let run = Started {
            log: self.path.clone(),
            args,
            time: SystemTime::now(),
            clock: Instant::now(),
        };
        cx.on_finish(move |cx, error| {
            if let Err(error) = run.record(cx, error) {
                cx.notice("audit_failed", format!("This command was not logged. {error}"));
            }
        });
    }
}

impl Plugin for Audit {
    /// Outside the other plugins, so that it sees what they refuse.
    fn order(&self) -> Order {
        Order::Early
    }

    async fn command(&self, cx: &Context, args: Args, next: NextCommand<'_>) -> Result<Outcome> {
        self.log_when_finished(cx, args.clone());
        next.run(args).await
    }

    /// Without the arguments: until they are checked, a secret may stand under a misspelled name.
    fn refused(&self, cx: &Context, _: &Error) {
        self.log_when_finished(cx, Args::new());
    }
}

/// A command that has begun. It is redacted at its end, when all its secrets are known.
struct Started {
    log: Option<PathBuf>,
    args: Args,
    time: SystemTime,
    clock: Instant,
}

impl Started {
    fn record(self, cx: &Context, error: Option<&Error>) -> Result<()> {
        let entry = json!({
            "format": 1,
            "time": humantime::format_rfc3339_millis(self.time).to_string(),
            "cli": cx.name(),
            "profile": cx.profile().ok(),
            "command": cx.command().name,
            "effect": cx.effect(),
            "args": cx.redact_args(&self.args),
            "dry_run": cx.is_dry_run(),
            "exit": error.map_or(0, Error::exit_code),
            "error": error.map(kind),
            "ms": self.clock.elapsed().as_millis(),
        });
        let log = match self.log {
            Some(path) => cx.path(path),
            None => cx.state_dir()?.join("audit.jsonl"),
        };
        append(&log, &entry).map_err(|cause| Error::io("write", log, cause))
    }
}

/// What kind of failure it was. The message is left out, as it may quote the caller's data.
fn kind(error: &Error) -> Value {
    let mut kind =
        json!({"type": error.category(), "subtype": error.subtype(), "code": error.get_code()});
    // After a signal, the caller may never have seen these.
    for name in ["writes", "task_id"] {
        if let Some(value) = error.field(name) {
            kind[name] = value.clone();
        }
    }
    kind
}

/// In one write, so that the lines of concurrent processes do not mix.
fn append(path: &Path, entry: &Value) -> std::io::Result<()> {
    let (mut folder, mut file) = (std::fs::DirBuilder::new(), std::fs::File::options());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    path.parent().map_or(Ok(()), |parent| folder.recursive(true).create(parent))?;
    file.append(true).create(true).open(path)?.write_all(format!("{entry}\n").as_bytes())
}
