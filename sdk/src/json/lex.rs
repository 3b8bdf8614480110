//! Jobs that only need to know which bytes of JSON text are inside strings.

const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// Follows strings through JSON text, a byte at a time.
#[derive(Default)]
struct Strings {
    inside: bool,
    escaped: bool,
}

impl Strings {
    /// Whether `byte` belongs to a string, its quotes included.
    fn covers(&mut self, byte: u8) -> bool {
        let was_inside = self.inside;
        self.inside ^= byte == b'"' && !self.escaped;
        self.escaped = self.inside && byte == b'\\' && !self.escaped;
        was_inside || self.inside
    }

    /// Steps over eight bytes at once, unless they hold an escape or white space outside a string.
    fn skips(&mut self, bytes: [u8; 8]) -> bool {
        let word = u64::from_le_bytes(bytes);
        // Each byte of these masks is 1 or 0.
        let below = |word: u64, limit: u64| {
            (!(((word & (ONES * 0x7f)) + ONES * (0x80 - limit)) | word) >> 7) & ONES
        };
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        // Multiplying sums the quotes up to each byte. An odd sum is inside a string.
        let inside = (equal(b'"').wrapping_mul(ONES) ^ (ONES * u64::from(self.inside))) & ONES;
        let is_plain = !self.escaped && (equal(b'\\') | (below(word, 0x21) & !inside)) == 0;
        if is_plain {
            self.inside = inside >> 56 == 1;
        }
        is_plain
    }
}

/// Drops a byte order mark and white space, in place. Invalid JSON stays invalid.
pub(super) fn minify(text: &mut Vec<u8>) {
    let is_bare = |byte: u8| !matches!(byte, b'[' | b']' | b'{' | b'}' | b',' | b':' | b'"');
    let mut read = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let (mut written, mut strings, mut after_space) = (0, Strings::default(), false);
    while read < text.len() {
        while !after_space
            && let Some(&bytes) = text[read..].first_chunk()
            && strings.skips(bytes)
        {
            if written != read {
                text[written..written + 8].copy_from_slice(&bytes);
            }
            (read, written) = (read + 8, written + 8);
        }
        let end = text.len().min(read + 8);
        while read < end {
            let byte = text[read];
            read += 1;
            if !strings.covers(byte) && matches!(byte, b' ' | b'\n' | b'\r' | b'\t') {
                after_space = true;
                continue;
            }
            // Or `[1 2]` would turn into the valid `[12]`.
            if after_space && is_bare(byte) && written > 0 && is_bare(text[written - 1]) {
                text[written] = b' ';
                written += 1;
            }
            text[written] = byte;
            (written, after_space) = (written + 1, false);
        }
    }
    text.truncate(written);
}

/// How deep the arrays and objects in `text` nest.
pub(crate) fn depth(text: &str) -> usize {
    let mut strings = Strings::default();
    let (mut level, mut deepest) = (0_usize, 0);
    for byte in text.bytes().filter(|byte| !strings.covers(*byte)) {
        match byte {
            b'[' | b'{' => level += 1,
            b']' | b'}' => level = level.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(level);
    }
    deepest
}

/// The offset of the first integer that 64 bits cannot hold.
pub(super) fn oversized_integer(text: &str) -> Option<usize> {
    let mut strings = Strings::default();
    let mut start = 0;
    for (at, byte) in text.bytes().chain([b' ']).enumerate() {
        if strings.covers(byte) || !(byte.is_ascii_alphanumeric() || b"+-.".contains(&byte)) {
            let token = text.get(start..at).unwrap_or_default();
            let digits = token.strip_prefix('-').unwrap_or(token);
            let is_long_integer = digits.len() > 18 && digits.bytes().all(|b| b.is_ascii_digit());
            if is_long_integer && token.parse::<i64>().is_err() && token.parse::<u64>().is_err() {
                return Some(start);
            }
            start = at + 1;
        }
    }
    None
}
