//! Passes a list through an author's type an item at a time, so that no list of them is built.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::thread;

use serde::Serialize;
use serde::de::{DeserializeOwned, Deserializer, Error as _, IgnoredAny, SeqAccess, Visitor};

use super::{Buffer, Json, Outline};
use crate::base::{Result, blocking};

/// A thread is worth its start for this much text.
const BYTES_PER_THREAD: usize = 2 << 20;
/// Each thread skips over the others' items, so more would gain little.
const MOST_THREADS: usize = 4;

/// Writes the items of an array that have these indexes, each after `[` or a comma.
type WriteShare = fn(&str, Range<usize>) -> Option<Buffer>;

impl Json {
    /// The same as writing what `decode::<Vec<T>>()` gives.
    pub(crate) fn through_items<T: Serialize + DeserializeOwned>(&self) -> Result<Self> {
        match self.write_in_shares(write_share::<T>) {
            Some(written) => written,
            // That way finds the place of a mismatch.
            None => Self::new(&self.decode::<Vec<T>>()?),
        }
    }

    fn write_in_shares(&self, write: WriteShare) -> Option<Result<Self>> {
        let len = self.count().filter(|len| *len > 0)?;
        let text = self.as_str();
        let mut written = match thread_count(text.len()) {
            1 => write(text, 0..len)?,
            threads => blocking(|| write_side_by_side(text, len, threads, write))?,
        };
        written.push(b"]");
        let outline = Arc::new(Outline::array(len)).into();
        Some(Self::written(written).map(|json| Self { outline, ..json }))
    }
}

fn thread_count(bytes: usize) -> usize {
    match bytes / BYTES_PER_THREAD {
        0 | 1 => 1,
        useful => {
            thread::available_parallelism().map_or(1, usize::from).min(useful).min(MOST_THREADS)
        }
    }
}

fn write_side_by_side(text: &str, len: usize, threads: usize, write: WriteShare) -> Option<Buffer> {
    let share = len.div_ceil(threads);
    thread::scope(|scope| {
        let start = |first| {
            thread::Builder::new().spawn_scoped(scope, move || write(text, first..first + share))
        };
        let others: Vec<_> = (share..len).step_by(share).map(start).collect();
        let mut whole = write(text, 0..share)?;
        for other in others {
            whole.push(&other.ok()?.join().ok()??);
        }
        Some(whole)
    })
}

fn write_share<T: Serialize + DeserializeOwned>(
    text: &str,
    indexes: Range<usize>,
) -> Option<Buffer> {
    let share = Share { indexes, item: PhantomData::<T> };
    serde_json::Deserializer::from_str(text).deserialize_seq(share).ok()
}

struct Share<T> {
    indexes: Range<usize>,
    item: PhantomData<T>,
}

impl<'de, T: Serialize + DeserializeOwned> Visitor<'de> for Share<T> {
    type Value = Buffer;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Buffer, A::Error> {
        for _ in 0..self.indexes.start {
            items.next_element::<IgnoredAny>()?;
        }
        let mut text = Buffer::Heap(Vec::new());
        let mut written = Vec::new();
        for index in self.indexes {
            let Some(item) = items.next_element::<T>()? else { break };
            written.clear();
            written.push(if index == 0 { b'[' } else { b',' });
            serde_json::to_writer(&mut written, &item).map_err(A::Error::custom)?;
            text.push(&written);
        }
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(text)
    }
}
