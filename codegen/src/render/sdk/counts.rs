//! Tells the 64-bit integers that count something from those that may need every bit.
//!
//! TypeScript allows no arithmetic on `number | bigint`, and no count comes near 2^53.

use super::types::Type;
use crate::text::{kebab, singular};

/// Last words that name an amount, as any plural does.
const AMOUNTS: &str = "count total sum size length len quantity qty limit page remaining capacity \
    amount subtotal price cost fee quota usage used free available stock width height depth weight \
    rank score open closed active pending failed succeeded skipped processed unread";
/// Plurals that are no count, or one that passes 2^53.
const WIDE_PLURALS: &str = "ids bits flags permissions options features nanos nanoseconds ticks";

/// `of` as the type of a result that is called `name`.
pub(super) fn counted(of: Type, name: &str) -> Type {
    if !is_count(name) {
        return of;
    }
    of.replacing(&Type::Integer { is_wide: true }, &Type::Integer { is_wide: false })
}

fn is_count(name: &str) -> bool {
    let name = kebab(name);
    let first = name.split('-').next().unwrap_or_default();
    let last = name.rsplit('-').next().unwrap_or_default();
    let is_among = |words: &str| words.split(' ').any(|word| word == last);
    if last == "id" || last == "ns" || is_among(WIDE_PLURALS) {
        return false;
    }
    let is_plural = last.len() > 2 && singular(last) != last;
    is_plural
        || is_among(AMOUNTS)
        || ["count", "num", "total"].contains(&first)
        || name.starts_with("number-of-")
}

#[cfg(test)]
mod tests {
    use super::is_count;

    #[test]
    fn counts_are_told_from_ids_and_times() {
        for name in [
            "total",
            "totalCount",
            "num_open",
            "size_in_bytes",
            "stars",
            "per_page",
            "cents",
            "unit_amount",
            "failed",
            "number_of_staff",
        ] {
            assert!(is_count(name), "{name}");
        }
        for name in ["id", "userIds", "count_id", "start_ns", "timestamp", "permissions", "seed"] {
            assert!(!is_count(name), "{name}");
        }
    }
}
