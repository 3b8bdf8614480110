//! Bytes on their way to becoming JSON.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// From here on, page faults are a quarter of a call's time unless the pages are huge.
const LARGE: usize = 4 << 20;

pub(crate) enum Buffer {
    Heap(Vec<u8>),
    /// Reserved up to the limit at once, so that it never moves. Only what is written takes memory.
    Mapped(MmapMut, usize),
}

impl Buffer {
    /// Appends `chunk`. The caller keeps the whole within `limit`.
    pub(crate) fn push(&mut self, chunk: &[u8], limit: usize) {
        let (start, end) = (self.len(), self.len() + chunk.len());
        if (start..end).contains(&LARGE)
            && let Ok(mut map) = MmapMut::map_anon(limit)
        {
            #[cfg(target_os = "linux")]
            let _only_advice = map.advise(memmap2::Advice::HugePage);
            map[..start].copy_from_slice(self);
            *self = Self::Mapped(map, start);
        }
        match self {
            Self::Heap(bytes) => bytes.extend_from_slice(chunk),
            Self::Mapped(map, len) => {
                map[start..end].copy_from_slice(chunk);
                *len = end;
            }
        }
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
