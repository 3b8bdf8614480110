//! What the child remembers from one call to the next, in bounded memory.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Instant;

use crate::base::Result;

const MOST_REMEMBERED: usize = 256;

/// The values that were last asked for, each with the time of that.
pub(super) struct Recent<T>(HashMap<Vec<u8>, (T, Instant)>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> Recent<T> {
    pub(super) fn get_or_make(
        &mut self,
        key: &[u8],
        make: impl FnOnce() -> Result<T>,
    ) -> Result<&mut T> {
        if self.0.len() >= MOST_REMEMBERED && !self.0.contains_key(key) {
            let oldest = self.0.values().map(|(_, last_use)| *last_use).min();
            self.0.retain(|_, (_, last_use)| Some(*last_use) != oldest);
        }
        let now = Instant::now();
        let (value, last_use) = match self.0.entry(key.to_vec()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert((make()?, now)),
        };
        *last_use = now;
        Ok(value)
    }
}
