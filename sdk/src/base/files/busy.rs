//! Waits for a file that Windows will not touch while another process has it open.

use std::io;
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(5);
/// A reader needs a moment, and a virus scanner about a second.
const MOST_PAUSES: usize = 400;

/// Does `action`, and on Windows again while its file is busy. It blocks.
pub(crate) fn when_free<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..MOST_PAUSES {
        match action() {
            Err(error) if is_busy(&error) => std::thread::sleep(PAUSE),
            result => return result,
        }
    }
    action()
}

fn is_busy(error: &io::Error) -> bool {
    // This is also the answer for a file that is being replaced.
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;

    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}
