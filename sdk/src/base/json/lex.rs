//! Jobs that only need to know which bytes of JSON text are inside strings.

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
