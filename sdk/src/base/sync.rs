//! Sharing a thread, and data between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks even after a handler has panicked, since that panic must still be reported.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
