//! Drops white space from JSON text. Every response passes through here, so it works on bit masks
//! of 64 bytes at a time.

const BLOCK: usize = 64;

/// Drops a byte order mark and white space, in place, and returns the length that is left.
/// Invalid JSON stays invalid.
pub(super) fn minify(text: &mut [u8]) -> usize {
    let start = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut squeezer = Squeezer { kept: 0, run: start };
    let mut strings = Strings::default();
    for at in (start..text.len()).step_by(BLOCK) {
        let block = text[at..].first_chunk().copied().unwrap_or_else(|| padded(&text[at..]));
        let mut spaces = strings.spaces_outside(&block);
        while spaces != 0 {
            let first = spaces.trailing_zeros();
            let end = first + (spaces >> first).trailing_ones();
            squeezer.skip(text, at + first as usize, at + end as usize);
            spaces &= u64::MAX.unbounded_shl(end);
        }
    }
    let len = text.len();
    squeezer.skip(text, len, len);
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
}

impl Squeezer {
    fn skip(&mut self, text: &mut [u8], gap: usize, after_gap: usize) {
        let is_bare = |byte: u8| !matches!(byte, b'[' | b']' | b'{' | b'}' | b',' | b':' | b'"');
        if self.run < gap {
            // Or `[1 2]` would turn into the valid `[12]`.
            if self.kept > 0 && is_bare(text[self.run]) && is_bare(text[self.kept - 1]) {
                text[self.kept] = b' ';
                self.kept += 1;
            }
            if self.kept != self.run {
                text.copy_within(self.run..gap, self.kept);
            }
            self.kept += gap - self.run;
        }
        self.run = after_gap;
    }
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
        let mut backslashes = mask(block, b'\\', 1) & !escaped;
        while backslashes != 0 {
            let first = backslashes & backslashes.wrapping_neg();
            escaped |= first << 1;
            self.escaped = first >> 63;
            backslashes &= !(first | first << 1);
        }
        // Each bit becomes the parity of the quotes up to it.
        let quotes = mask(block, b'"', 1) & !escaped;
        let inside =
            [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, by| bits ^ bits << by) ^ self.inside;
        self.inside = (inside >> 63).wrapping_neg();
        // Compact text has nothing here, and is spared the finer test.
        match mask(block, 0, b' ' + 1) & !inside {
            0 => 0,
            low => {
                low & (mask(block, b' ', 1)
                    | mask(block, b'\n', 1)
                    | mask(block, b'\r', 1)
                    | mask(block, b'\t', 1))
            }
        }
    }
}

/// A bit for each byte that is below `limit` once `pattern` is xor-ed into it. Plain arithmetic on
/// words is quick at any optimisation level.
#[inline(always)]
fn mask(block: &[u8; BLOCK], pattern: u8, limit: u8) -> u64 {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    /// Multiplying by this gathers the high bit of each of eight bytes in the top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    let mut bits = 0;
    for word in block.as_chunks().0 {
        let word = u64::from_le_bytes(*word) ^ (ONES * u64::from(pattern));
        let below =
            !(((word & (ONES * 0x7f)) + ONES * u64::from(0x80 - limit)) | word) & (ONES * 0x80);
        bits = bits >> 8 | below.wrapping_mul(GATHER) & 0xff << 56;
    }
    bits
}
