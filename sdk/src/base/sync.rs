//! Sharing data between calls, and a thread between them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::mpsc;

use super::{Error, Result};

/// Locks even after a handler has panicked, since that panic must still be reported.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`, which may block, without holding up any other call.
///
/// Calls share a thread only on a multi-thread runtime, which here moves the others to a new one.
/// A command line has its thread to itself, and so pays nothing.
pub(crate) fn blocking<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}

/// The items of an iterator that blocks, as one over stdin does. Its thread stays a few items ahead.
pub(crate) fn on_own_thread<T: Send + 'static>(
    mut items: impl Iterator<Item = T> + Send + 'static,
) -> Result<BoxStream<'static, T>> {
    const AHEAD: usize = 32;

    let (sender, mut receiver) = mpsc::channel(AHEAD);
    let read = move || items.all(|item| sender.blocking_send(item).is_ok());
    std::thread::Builder::new().spawn(read).map_err(|it| Error::io("start", "a thread", it))?;
    // Taking all that are ready wakes the thread once, and not for each.
    let ready = stream::poll_fn(move |task| {
        let mut ready = Vec::new();
        receiver.poll_recv_many(task, &mut ready, AHEAD).map(|count| (count > 0).then_some(ready))
    });
    Ok(ready.flat_map(stream::iter).boxed())
}
