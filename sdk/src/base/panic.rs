//! Turns a panic within a call into its error, and leaves every other panic to the program's hook.

use std::cell::RefCell;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::task::Poll;

use super::{Error, Result};

thread_local! {
    /// `Some` while a call runs on this thread, with the place of its panic once it has had one.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Keeps a call's panic off stderr, where it would break the format and show secrets.
pub(crate) fn install_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let programs_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            let is_caught =
                CAUGHT.try_with(|caught| caught.borrow_mut().as_mut().map(|it| *it = place));
            if !matches!(is_caught, Ok(Some(()))) {
                programs_hook(panic);
            }
        }));
    });
}

/// `shows_place` is asked only after a panic.
pub(crate) fn catch<T>(shows_place: impl FnOnce() -> bool, work: impl FnOnce() -> T) -> Result<T> {
    let outer = CAUGHT.replace(Some(String::new()));
    let result = catch_unwind(AssertUnwindSafe(work));
    let place = CAUGHT.replace(outer).unwrap_or_default();
    result.map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let at =
            if !place.is_empty() && shows_place() { format!(" at {place}") } else { String::new() };
        Error::internal("unknown", format!("The command crashed{at}: {cause}"))
            .hint("This is a bug; report it to the CLI's authors")
    })
}

/// Like [`catch`], for each poll of `work`.
pub(crate) async fn catch_async<T>(
    shows_place: impl Fn() -> bool,
    mut work: impl Future<Output = Result<T>> + Unpin,
) -> Result<T> {
    poll_fn(|task| {
        let polled = catch(&shows_place, || std::pin::Pin::new(&mut work).poll(task));
        polled.unwrap_or_else(|error| Poll::Ready(Err(error)))
    })
    .await
}
