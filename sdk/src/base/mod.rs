//! What every layer uses: errors, JSON text, limits, files, secrets and notices.

pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod json;
pub(crate) mod limits;
mod shell;
pub(crate) mod stored;
mod sync;

pub use error::{Category, Error, Result, Statuses};
pub use json::Json;
pub use limits::Limits;
pub use shell::quote;
pub(crate) use sync::lock;
