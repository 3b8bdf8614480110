//! What every layer uses: errors, JSON text, limits, files, secrets and notices.

pub(crate) mod cut_marks;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod indexes;
pub(crate) mod json;
pub(crate) mod limits;
mod notice;
pub(crate) mod panic;
pub(crate) mod progress;
pub(crate) mod secrets;
pub(crate) mod shell;
pub(crate) mod stored;
mod sync;
pub(crate) mod text;
mod unescape;

pub use error::{Category, Error, Result, Statuses};
pub use json::Json;
pub use limits::Limits;
pub(crate) use notice::{Notice, Notices, Reporter};
pub use shell::quote;
pub(crate) use sync::{blocking, lock, on_own_thread};
