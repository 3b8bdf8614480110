//! What a type takes beyond, or short of, what its kind says. The SDK's validator and the
//! comparison of manifests must agree on it.

use super::{Bound, Extra, Kind, Range, Schema};

#[doc(hidden)]
impl Schema {
    /// `range`, with the ends that a format such as `int32` implies.
    pub fn with_width(&self, range: &Range) -> Range {
        let (min, max): (i64, u64) = match self.format.as_deref() {
            Some("int32") => (i32::MIN.into(), i32::MAX as u64),
            Some("uint32") => (0, u32::MAX.into()),
            Some("int64" | "int") => (i64::MIN, i64::MAX as u64),
            _ => return range.clone(),
        };
        Range::new(
            range.min.clone().or(Some(Bound::inclusive(min))),
            range.max.clone().or(Some(Bound::inclusive(max))),
        )
    }

    /// Whether it is a string that holds a number. Servers that write numbers so also read plain ones.
    pub fn is_quoted_number(&self) -> bool {
        let format = self.format.as_deref();
        matches!(self.kind, Kind::String { .. })
            && matches!(format, Some("int64" | "uint64" | "int32" | "uint32" | "decimal"))
    }

    /// Whether it is an integer of 64 bits, which servers also read in quotes.
    pub fn is_wide_integer(&self) -> bool {
        matches!(self.kind, Kind::Integer(_))
            && matches!(self.format.as_deref(), Some("int64" | "uint64"))
    }

    /// Whether it is an integer that may pass 2^53, for which TypeScript has another type.
    pub(crate) fn may_outgrow_a_double(&self) -> bool {
        let Kind::Integer(range) = &self.kind else { return false };
        let is_safe = |bound: &Option<Bound>| {
            let value = bound.as_ref().and_then(|it| it.value.as_f64());
            value.is_some_and(|it| it.abs() < (1_u64 << 53) as f64)
        };
        matches!(self.format.as_deref(), Some("int64" | "uint64" | "int128" | "uint128"))
            && !(is_safe(&range.min) && is_safe(&range.max))
    }

    /// Whether it is text, and nothing more is said of it.
    pub fn is_plain_text(&self) -> bool {
        self.format.is_none() && self.kind == Self::string().kind
    }

    /// Generators write a field that may hold anything as an object with no keys.
    pub fn may_mean_anything(&self) -> bool {
        matches!(&self.kind, Kind::Object { fields, extra: Extra::Unstated } if fields.is_empty())
    }
}
