//! Bytes on their way to becoming JSON.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// From here on, page faults are a quarter of a call's time unless the pages are huge.
const LARGE: usize = 4 << 20;
/// Mapped at once, so that the bytes seldom move again. Only what is written takes memory.
const RESERVED: usize = 256 << 20;

pub(crate) enum Buffer {
    Heap(Vec<u8>),
    Mapped(MmapMut, usize),
}

impl Buffer {
    pub(crate) fn push(&mut self, chunk: &[u8]) {
        let (start, end) = (self.len(), self.len() + chunk.len());
        let is_outgrown = match self {
            Self::Heap(_) => (start..end).contains(&LARGE),
            Self::Mapped(map, _) => end > map.len(),
        };
        if is_outgrown {
            *self = self.copied(RESERVED.max(end.saturating_mul(2)));
        }
        match self {
            Self::Heap(bytes) => bytes.extend_from_slice(chunk),
            Self::Mapped(map, len) => {
                map[start..end].copy_from_slice(chunk);
                *len = end;
            }
        }
    }

    fn copied(&self, room: usize) -> Self {
        let Ok(mut map) = MmapMut::map_anon(room) else { return Self::Heap(self.to_vec()) };
        #[cfg(target_os = "linux")]
        let _only_advice = map.advise(memmap2::Advice::HugePage);
        map[..self.len()].copy_from_slice(self);
        Self::Mapped(map, self.len())
    }

    pub(super) fn truncate(&mut self, kept: usize) {
        match self {
            Self::Heap(bytes) => bytes.truncate(kept),
            Self::Mapped(_, len) => *len = kept.min(*len),
        }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(map, len) => &map[..*len],
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(map, len) => &mut map[..*len],
        }
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
