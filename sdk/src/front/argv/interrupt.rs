//! Lets Ctrl-C unwind a command that writes files, so that its temporary ones are removed.

use std::pin::pin;

use futures_util::future::{Either, select};

use crate::base::Result;
use crate::call::Context;
use crate::manifest::is_within;

/// The work's exit code, or the shell's for the signal. For other commands, signals act as usual.
pub(super) async fn unless_interrupted(
    cx: &Context,
    work: impl Future<Output = Result<u8>>,
) -> Result<u8> {
    if !cx.host().is_process || !writes_files(cx) {
        return work.await;
    }
    match select(pin!(signal()), pin!(work)).await {
        Either::Left((Some(code), _)) => Ok(code),
        Either::Left((None, work)) => work.await,
        Either::Right((result, _)) => result,
    }
}

fn writes_files(cx: &Context) -> bool {
    let command = cx.command();

    cx.options().output_file.is_some()
        || (command.local && is_within(command.usual_name(), "skills"))
}

#[cfg(unix)]
async fn signal() -> Option<u8> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt()).ok()?;
    let mut terminate = signal(SignalKind::terminate()).ok()?;
    Some(match select(pin!(interrupt.recv()), pin!(terminate.recv())).await {
        Either::Left(_) => 130,
        Either::Right(_) => 143,
    })
}

#[cfg(not(unix))]
async fn signal() -> Option<u8> {
    tokio::signal::ctrl_c().await.ok().map(|()| 130)
}
