//! The signals that ask a process to stop.

use crate::base::Error;

/// Waits for a signal, and gives the error that it ends a call with. From the first poll on, the
/// signal no longer ends the process by itself.
pub(crate) async fn interruption() -> Error {
    match next_signal().await {
        Some(signal) => Error::interrupted(signal),
        None => std::future::pending().await,
    }
}

#[cfg(unix)]
async fn next_signal() -> Option<u8> {
    use std::pin::pin;

    use futures_util::future::{Either, select};
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt()).ok()?;
    let mut terminate = signal(SignalKind::terminate()).ok()?;
    Some(match select(pin!(interrupt.recv()), pin!(terminate.recv())).await {
        Either::Left(_) => 2,
        Either::Right(_) => 15,
    })
}

#[cfg(not(unix))]
async fn next_signal() -> Option<u8> {
    tokio::signal::ctrl_c().await.ok().map(|()| 2)
}
