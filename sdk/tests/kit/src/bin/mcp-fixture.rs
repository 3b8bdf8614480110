//! The tools that MCP's conformance suite calls by name, and others that take their time.

use std::time::Duration;

use agent_cli_sdk::Commands;
use agent_cli_sdk::prelude::*;

/// Give text.
#[command(effect = "read", name = "text")]
struct SimpleText;

impl Run for SimpleText {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Ok("This is a simple text response for testing.".to_owned())
    }
}

/// Fail.
#[command(effect = "read", name = "handling")]
struct ErrorHandling;

impl Run for ErrorHandling {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Err(Error::api("unknown", "This fails on purpose"))
    }
}

/// Run once confirmed.
#[command(effect = "destructive", name = "state")]
struct InputRequiredResultRequestState;

impl Run for InputRequiredResultRequestState {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Ok("state-ok".to_owned())
    }
}

/// Run once confirmed.
#[command(effect = "destructive", name = "state")]
struct InputRequiredResultTamperedState;

impl Run for InputRequiredResultTamperedState {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Ok("done".to_owned())
    }
}

/// Count to 100.
#[command(effect = "read", name = "progress")]
struct ToolWithProgress;

impl Run for ToolWithProgress {
    type Output = String;

    async fn run(self, cx: &Context) -> Result<String> {
        let progress = cx.progress("Counting");
        progress.set_total(100);
        for amount in [0, 50, 50] {
            progress.advance(amount);
            tokio::time::sleep(Duration::from_millis(300)).await;
        }
        Ok("counted".to_owned())
    }
}

/// Ask the user.
#[command(effect = "destructive")]
struct Elicitation {
    /// What the question shows.
    message: String,
}

impl Run for Elicitation {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Ok(self.message)
    }
}

/// Run without logging.
#[command(effect = "read", name = "tool")]
struct LoggingTool;

impl Run for LoggingTool {
    type Output = ();

    async fn run(self, _: &Context) -> Result<()> {
        Ok(())
    }
}

/// Run once confirmed.
#[command(effect = "destructive", name = "elicitation")]
struct StreamingElicitation;

impl Run for StreamingElicitation {
    type Output = ();

    async fn run(self, _: &Context) -> Result<()> {
        Ok(())
    }
}

/// Start a job.
#[command(
    post = "/jobs",
    task(id = "/id", poll = "/jobs/{task}", status = "/state", done = "done", failed = "failed")
)]
struct Start;

/// The suite's names have underscores, which a tool's name has between the words of its command.
fn under(words: &str, commands: Commands) -> Commands {
    words
        .rsplit(' ')
        .fold(commands, |inner, word| Commands::default().group(word, "Fixtures", inner))
}

fn main() -> ExitCode {
    let states = Commands::default()
        .group("request", "Fixtures", commands![InputRequiredResultRequestState])
        .group("tampered", "Fixtures", commands![InputRequiredResultTamperedState]);
    let tools = commands![Elicitation, Start]
        .group("logging", "Fixtures", commands![LoggingTool])
        .group("streaming", "Fixtures", commands![StreamingElicitation])
        .group("simple", "Fixtures", commands![SimpleText])
        .group("error", "Fixtures", commands![ErrorHandling])
        .group("tool", "Fixtures", under("with", commands![ToolWithProgress]))
        .group("input", "Fixtures", under("required result", states));
    Cli::new("notes", "1.0.0")
        .limits(|limits| limits.tool_wait = Duration::from_secs(1))
        .group("test", "Fixtures", tools)
        .run()
}
