//! Where each iteration over pages has been.
//!
//! Each page is a call of its own, and a token is too short to name all the pages before it. By
//! its token alone, a list that goes round would be found out only after items had come twice.

use std::collections::HashSet;
use std::sync::Mutex;

use super::recent::Recent;
use crate::base::{Error, Result, lock};
use crate::client::paging::position_in_token;

/// By the name that the SDK has given each.
#[derive(Default)]
pub(super) struct Iterations(Mutex<Recent<Visited>>);

#[derive(Default)]
struct Visited {
    positions: HashSet<String>,
    last: String,
}

impl Iterations {
    /// Refuses a token that leads back to an earlier page of `iteration`.
    pub(super) fn visit(&self, iteration: &str, token: &str) -> Result<()> {
        // The pager refuses what is no token.
        let Some(position) = position_in_token(token) else { return Ok(()) };
        let mut recent = lock(&self.0);
        let visited = recent.get_or_make(iteration.as_bytes(), || Ok(Visited::default()))?;
        // A server may have its caller wait at one position, which is for the pager to judge.
        if position != visited.last && !visited.positions.insert(position.clone()) {
            let message = "The server repeats a page, so the list would never end";
            return Err(Error::api("http_error", message));
        }
        visited.last = position;
        Ok(())
    }
}
