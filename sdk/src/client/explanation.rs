//! Lets a plugin add to the error that a failed response may become.

use std::sync::Arc;

use crate::base::Error;

/// It travels in the response's extensions, so that the plugins further out still get a response.
#[derive(Clone)]
pub(crate) struct Explanation(pub(crate) Arc<dyn Fn(Error) -> Error + Send + Sync>);

impl Explanation {
    /// `error`, as the explanation among `extensions` has it, if there is one.
    pub(super) fn apply(extensions: &http::Extensions, error: Error) -> Error {
        match extensions.get::<Self>() {
            Some(Self(explain)) => explain(error),
            None => error,
        }
    }
}
