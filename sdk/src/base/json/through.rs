//! Passes a list through an author's type an item at a time, so that no list of them is built.

use std::ops::Range;
use std::sync::Arc;
use std::thread;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Buffer, Json, Outline};
use crate::base::{Result, blocking};

/// A thread is worth its start for this much text.
const BYTES_PER_THREAD: usize = 2 << 20;
/// Each thread skips over the earlier ones' items, so more would gain little.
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
    let mut shares = shares(len, threads).into_iter();
    let own = shares.next()?;
    thread::scope(|scope| {
        let start = |share| thread::Builder::new().spawn_scoped(scope, move || write(text, share));
        let others: Vec<_> = shares.map(start).collect();
        let mut whole = write(text, own)?;
        for other in others {
            whole.push(&other.ok()?.join().ok()??);
        }
        Some(whole)
    })
}

/// A thread first skips the items before its share, at about a quarter of the cost of writing them.
/// So that all end together, each share is three quarters of the one before it.
fn shares(len: usize, threads: usize) -> Vec<Range<usize>> {
    let weights =
        std::iter::successors(Some(64_usize), |weight| Some(weight * 3 / 4)).take(threads);
    let total = weights.clone().sum();
    let mut shares = Vec::new();
    let mut start = 0;
    for weight in weights {
        let end = len.min(start + len.saturating_mul(weight).div_ceil(total));
        shares.push(start..end);
        start = end;
    }
    shares.retain(|share| !share.is_empty());
    shares
}

fn write_share<T: Serialize + DeserializeOwned>(
    mut rest: &str,
    indexes: Range<usize>,
) -> Option<Buffer> {
    for _ in 0..indexes.start {
        take_item::<IgnoredAny>(&mut rest)?;
    }
    let mut text = Buffer::Heap(Vec::new());
    let mut written = Vec::new();
    for index in indexes {
        written.clear();
        written.push(if index == 0 { b'[' } else { b',' });
        serde_json::to_writer(&mut written, &take_item::<T>(&mut rest)?).ok()?;
        text.push(&written);
    }
    Some(text)
}

/// Reads the item after the `[` or comma that `rest` starts with, and moves past it.
fn take_item<T: DeserializeOwned>(rest: &mut &str) -> Option<T> {
    let text = rest.get(1..)?;
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let item = values.next()?.ok()?;
    *rest = text.get(values.byte_offset()..)?;
    Some(item)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_threads_writes_each_item_once_and_in_order() {
        for len in [1, 2, 3, 111, 112, 113, 1000] {
            let items = (0..len).map(|index| match index % 3 {
                0 => format!("{index}"),
                1 => format!(r#""],{index}""#),
                _ => format!(r#"{{"a":[{index},null]}}"#),
            });
            let text = format!("[{}]", items.collect::<Vec<_>>().join(","));
            for threads in 1..=MOST_THREADS {
                let write = write_share::<serde_json::Value>;
                let mut written = write_side_by_side(&text, len, threads, write).unwrap();
                written.push(b"]");
                assert_eq!(str::from_utf8(&written).unwrap(), text, "{threads} threads");
            }
        }
    }
}
