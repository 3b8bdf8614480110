//! The content of a response, as it arrives.

use bytes::Bytes;
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt};

use crate::base::json::Buffer;
use crate::base::{Limits, Result};

/// The body of a [`Response`](super::Response), already decompressed.
pub struct Content {
    pub(crate) chunks: BoxStream<'static, Result<Bytes>>,
    /// The size that the server announced.
    pub(crate) len: Option<u64>,
}

impl Content {
    /// Content that arrives in pieces.
    pub fn from_stream(chunks: impl Stream<Item = Result<Vec<u8>>> + Send + 'static) -> Self {
        Self { chunks: chunks.map(|chunk| chunk.map(Bytes::from)).boxed(), len: None }
    }

    /// Moves bytes to `start` until that `is_enough`, or there are no more.
    pub(crate) async fn read_until(
        &mut self,
        start: &mut Vec<u8>,
        is_enough: fn(&[u8]) -> bool,
    ) -> Result<()> {
        while !is_enough(start) && self.read_more(start).await? {}
        Ok(())
    }

    /// Moves one more chunk to `start`, if there is one.
    pub(crate) async fn read_more(&mut self, start: &mut Vec<u8>) -> Result<bool> {
        let Some(chunk) = self.chunks.next().await.transpose()? else {
            // A stream that has ended must not be asked again.
            self.chunks = stream::empty().boxed();
            return Ok(false);
        };
        start.extend_from_slice(&chunk);
        Ok(true)
    }

    /// What [`Content::read_until`] would take. The content stays whole.
    pub(crate) async fn peek(&mut self, is_enough: fn(&[u8]) -> bool) -> Result<Bytes> {
        let mut start = Vec::new();
        self.read_until(&mut start, is_enough).await?;
        let start = Bytes::from(start);
        self.put_back(start.clone());
        Ok(start)
    }

    /// Makes the content whole again, after `start` was read from it.
    pub(crate) fn put_back(&mut self, start: Bytes) {
        if !start.is_empty() {
            let rest = std::mem::replace(&mut self.chunks, stream::empty().boxed());
            self.chunks = stream::iter([Ok(start)]).chain(rest).boxed();
        }
    }

    pub(crate) async fn read_all(self, limits: &Limits) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.each_chunk(limits, |chunk| bytes.extend_from_slice(chunk)).await?;
        Ok(bytes)
    }

    pub(crate) async fn buffer(self, limits: &Limits) -> Result<Buffer> {
        let mut buffer = Buffer::Heap(Vec::new());
        self.each_chunk(limits, |chunk| buffer.push(chunk)).await?;
        Ok(buffer)
    }

    async fn each_chunk(mut self, limits: &Limits, mut take: impl FnMut(&[u8])) -> Result<()> {
        let too_large =
            || limits.too_large("The response").hint("Pass --output-file PATH, which has no limit");
        let mut room = limits.response_bytes;
        if self.len.is_some_and(|announced| announced > room as u64) {
            return Err(too_large());
        }
        while let Some(chunk) = self.chunks.next().await.transpose()? {
            room = room.checked_sub(chunk.len()).ok_or_else(too_large)?;
            take(&chunk);
        }
        Ok(())
    }
}

impl<T: Into<Vec<u8>>> From<T> for Content {
    fn from(bytes: T) -> Self {
        let bytes = Bytes::from(bytes.into());
        Self { len: Some(bytes.len() as u64), chunks: stream::iter([Ok(bytes)]).boxed() }
    }
}

impl std::fmt::Debug for Content {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Content").field("len", &self.len).finish_non_exhaustive()
    }
}
