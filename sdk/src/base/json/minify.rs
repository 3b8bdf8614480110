//! Drops white space from JSON text. Every response passes through here, so it works on bit masks
//! of 64 bytes at a time.

use wide::u8x16;

const BLOCK: usize = 64;

/// Drops a byte order mark and white space, in place, and returns the length that is left.
/// Invalid JSON stays invalid.
pub(super) fn minify(text: &mut [u8]) -> usize {
    let start = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut squeezer = Squeezer { kept: 0, run: start, ends_bare: false };
    let mut strings = Strings::default();
    for at in (start..text.len()).step_by(BLOCK) {
        let block = text[at..].first_chunk().copied().unwrap_or_else(|| padded(&text[at..]));
        let spaces = strings.spaces_outside(&block);
        let mut firsts = spaces & !(spaces << 1);
        let mut lasts = spaces & !(spaces >> 1);
        while firsts != 0 {
            squeezer.keep_up_to(text, at + firsts.trailing_zeros() as usize);
            squeezer.run = at + lasts.trailing_zeros() as usize + 1;
            firsts &= firsts - 1;
            lasts &= lasts - 1;
        }
    }
    squeezer.keep_up_to(text, text.len());
    squeezer.kept
}

fn padded(tail: &[u8]) -> [u8; BLOCK] {
    std::array::from_fn(|index| tail.get(index).copied().unwrap_or(b'.'))
}

/// Moves the text between gaps towards the front.
struct Squeezer {
    /// How many bytes are final.
    kept: usize,
    /// Where the text that is not yet moved starts.
    run: usize,
    /// Whether the last byte that is final is bare.
    ends_bare: bool,
}

impl Squeezer {
    #[inline(always)]
    fn keep_up_to(&mut self, text: &mut [u8], gap: usize) {
        let Some(&[first, .., last] | &[first @ last]) = text.get(self.run..gap) else { return };
        // Or `[1 2]` would turn into the valid `[12]`.
        if self.ends_bare & is_bare(first) {
            text[self.kept] = b' ';
            self.kept += 1;
        }
        self.ends_bare = is_bare(last);
        let len = gap - self.run;
        let (free, unread) = text[self.kept..].split_at_mut(self.run - self.kept);
        match (free.first_chunk_mut::<BLOCK>(), unread.first_chunk()) {
            // A copy of fixed length is much quicker. The next run overwrites what is too much.
            (Some(to), Some(from)) if len <= BLOCK => *to = *from,
            _ if self.kept == self.run => {}
            _ => text.copy_within(self.run..gap, self.kept),
        }
        self.kept += len;
    }
}

/// Whether it can be part of a number or of a word such as `true`.
#[inline(always)]
fn is_bare(byte: u8) -> bool {
    const IS_BARE: [bool; 256] = {
        let mut table = [true; 256];
        let mut marks: &[u8] = b"[]{},:\"";
        while let [mark, rest @ ..] = marks {
            table[*mark as usize] = false;
            marks = rest;
        }
        table
    };
    IS_BARE[usize::from(byte)]
}

/// What one block leaves for the next.
#[derive(Default)]
struct Strings {
    /// All ones if a string is open.
    inside: u64,
    /// 1 if the next byte is escaped.
    escaped: u64,
}

impl Strings {
    /// A bit for each byte of white space that is not in a string.
    fn spaces_outside(&mut self, block: &[u8; BLOCK]) -> u64 {
        let mut escaped = std::mem::take(&mut self.escaped);
        let mut backslashes = mask(block, |bytes| is(bytes, b'\\')) & !escaped;
        while backslashes != 0 {
            let first = backslashes & backslashes.wrapping_neg();
            escaped |= first << 1;
            self.escaped = first >> 63;
            backslashes &= !(first | first << 1);
        }
        let quotes = mask(block, |bytes| is(bytes, b'"')) & !escaped;
        let inside = prefix_parity(quotes) ^ self.inside;
        self.inside = (inside >> 63).wrapping_neg();
        // Compact text has nothing here, and is spared the finer test.
        if mask(block, |bytes| bytes.min(u8x16::splat(b' ')).simd_eq(bytes)) & !inside == 0 {
            return 0;
        }
        let is_space =
            |bytes| is(bytes, b' ') | is(bytes, b'\n') | is(bytes, b'\r') | is(bytes, b'\t');
        mask(block, is_space) & !inside
    }
}

/// Each bit becomes the parity of the bits up to it.
#[inline(always)]
fn prefix_parity(mut bits: u64) -> u64 {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    bits ^ bits << 32
}

#[inline(always)]
fn is(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(wanted))
}

/// A bit for each byte that passes `test`.
#[inline(always)]
fn mask(block: &[u8; BLOCK], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let quarter = |index: usize| {
        let bytes = u8x16::from_array(block.as_chunks().0[index]);
        u64::from(test(bytes).to_bitmask()) << (16 * index)
    };
    quarter(0) | quarter(1) | quarter(2) | quarter(3)
}
