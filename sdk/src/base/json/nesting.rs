//! Tells whether JSON text that comes in pieces has stopped inside a value.

/// Follows arrays, objects and strings, and keeps none of the text.
#[derive(Default)]
pub(crate) struct Nesting {
    level: usize,
    is_in_string: bool,
    follows_backslash: bool,
}

impl Nesting {
    pub(crate) fn follow(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.follows_backslash {
                self.follows_backslash = false;
            } else if self.is_in_string {
                self.follows_backslash = byte == b'\\';
                self.is_in_string = byte != b'"';
            } else {
                match byte {
                    b'"' => self.is_in_string = true,
                    b'[' | b'{' => self.level += 1,
                    b']' | b'}' => self.level = self.level.saturating_sub(1),
                    _ => {}
                }
            }
        }
    }

    /// Whether the text so far stops inside an array, an object or a string.
    pub(crate) fn is_open(&self) -> bool {
        self.level > 0 || self.is_in_string
    }

    pub(crate) fn is_in_string(&self) -> bool {
        self.is_in_string
    }
}
