//! The ways to start a CLI.

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::Cli;
use crate::base::shell::Shell;
use crate::base::{Category, Error, Result, panic};
use crate::call::app::App;
use crate::call::{Context, Exit};
use crate::front::argv::{CommandLine, STACK_BYTES};
use crate::host::{Host, Signals};

impl Cli {
    /// Runs the process's command line.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// Runs these arguments in place of the process's.
    pub fn run_with(self, args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let command_line = self.in_process();
        let args = collect(args);
        // A main thread has only 1 MiB of stack there.
        if cfg!(windows) {
            let run = large_thread().spawn(move || command_line.run(&args));
            let code = run.ok().and_then(|thread| thread.join().ok());
            return code.unwrap_or(Category::Internal.exit_code()).into();
        }
        command_line.run(&args).into()
    }

    /// Like [`run`](Cli::run), inside your own tokio runtime, which needs its I/O and time drivers.
    ///
    /// Handlers can use that runtime's tasks and resources. The call has a thread of its own, so
    /// none of the runtime's ever blocks. Dropping the future cancels the call.
    ///
    /// ```no_run
    /// use agent_cli_sdk::prelude::*;
    ///
    /// #[tokio::main]
    /// async fn main() -> ExitCode {
    ///     cli!().run_async().await
    /// }
    /// ```
    pub async fn run_async(self) -> ExitCode {
        let args = collect(std::env::args_os().skip(1));
        self.run_async_with(args).await
    }

    /// Like [`run_with`](Cli::run_with), inside your own tokio runtime.
    pub async fn run_async_with(
        self,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> ExitCode {
        let command_line = CommandLine { runtime: Handle::try_current().ok(), ..self.in_process() };
        on_own_thread(command_line, collect(args)).await.into()
    }

    /// Runs these arguments from a handler of another CLI, with that call's streams and variables.
    ///
    /// ```
    /// # use agent_cli_sdk::{Exit, prelude::*};
    /// /// Run the old tool.
    /// #[command(local)]
    /// struct Legacy {
    ///     /// Its command line.
    ///     #[arg(positional)]
    ///     args: Vec<String>,
    /// }
    ///
    /// impl Run for Legacy {
    ///     type Output = Exit;
    ///
    ///     async fn run(self, cx: &Context) -> Result<Exit> {
    ///         Cli::new("legacy", "0.9.0").run_within(cx, self.args).await
    ///     }
    /// }
    /// ```
    pub async fn run_within(
        mut self,
        cx: &Context,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Exit> {
        // A tool or an SDK has no streams to lend, and the other CLI would not know its limits.
        if !cx.caller().has_streams() {
            return Err(Error::contract("Only a `local` command can run another CLI"));
        }
        self.app.runs_within_another = true;
        let mock = cx.shared().mock.clone();
        let host = Host { signals: Signals::new(cx.host().is_process), ..cx.host().clone() };
        let command_line = CommandLine { mock, ..CommandLine::new(self.into_app(), host) };
        Ok(Exit(on_own_thread(command_line, collect(args)).await))
    }

    pub(crate) fn into_app(self) -> Arc<App> {
        Arc::new(self.app)
    }

    fn in_process(self) -> CommandLine {
        panic::install_hook();
        let host = Host::process();
        Shell::detect(cfg!(windows), |name| host.env(name)).make_current();
        CommandLine::new(self.into_app(), host)
    }
}

fn collect(args: impl IntoIterator<Item = impl Into<OsString>>) -> Vec<OsString> {
    args.into_iter().map(Into::into).collect()
}

fn large_thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(STACK_BYTES)
}

async fn on_own_thread(command_line: CommandLine, args: Vec<OsString>) -> u8 {
    let _cancel_if_dropped = command_line.cancel.clone().drop_guard();
    let (sender, exit_code) = oneshot::channel();
    // If the thread cannot start, the sender is dropped.
    let _detached = large_thread().spawn(move || sender.send(command_line.run(&args)));
    exit_code.await.unwrap_or(Category::Internal.exit_code())
}
