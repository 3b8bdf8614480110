//! What a field's name says about it. A name is a key, or keys joined by dots.

/// The names of a record's own ID.
const OWN_IDS: &[&str] = &["id", "_id", "uid", "uuid", "guid"];
/// The last words of fields that another command may need.
const ID_WORDS: &[&str] = &[
    "id", "ids", "uid", "uids", "uuid", "guid", "key", "slug", "sku", "arn", "sha", "token",
    "command",
];
/// What people know a record by, best first.
pub(super) const LABELS: &[&str] =
    &["name", "title", "login", "username", "label", "subject", "email", "slug", "key", "id"];
const STATES: &[&str] = &["status", "state", "number"];
const TIME_WORDS: &[&str] = &["at", "expires", "timestamp"];
/// A time in `last_modified`, but a count in `bytes_modified`.
const EVENT_WORDS: &[&str] = &["created", "updated", "modified"];
/// The words before one of those that leave no doubt.
const WHEN_WORDS: &[&str] = &["last", "first", "date", "time"];

/// The header of its column: `CREATED AT` for `createdAt` or `created_at`.
pub(super) fn header(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let is = |at: usize, test: fn(char) -> bool| chars.get(at).copied().is_some_and(test);
    let mut words = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let follows = |test| at > 0 && is(at - 1, test);
        let is_decimal_point =
            c == '.' && follows(char::is_numeric) && is(at + 1, char::is_numeric);
        if matches!(c, '_' | '.') && follows(char::is_alphanumeric) && !is_decimal_point {
            words.push(' ');
            continue;
        }
        // Two small letters, so that `HTTPStatus` has two words and `userIDs` has not three.
        let starts_word = is(at + 1, char::is_lowercase) && is(at + 2, char::is_lowercase);
        let is_boundary =
            follows(char::is_lowercase) || (follows(char::is_alphanumeric) && starts_word);
        if c.is_uppercase() && is_boundary {
            words.push(' ');
        }
        words.extend(c.to_uppercase());
    }
    words.trim_end().to_owned()
}

pub(super) fn is_own_id(name: &str) -> bool {
    is_one_of(name, OWN_IDS)
}

/// Whether it holds any ID, such as `customerId`.
pub(super) fn is_id(name: &str) -> bool {
    is_own_id(name) || ends_in(name, ID_WORDS)
}

/// Whether it says which record this is, or how it stands.
pub(super) fn is_headline(name: &str) -> bool {
    is_one_of(name, LABELS) || is_one_of(name, STATES)
}

/// Whether a large number in it counts from 1970.
pub(super) fn is_time(name: &str) -> bool {
    let own_key = header(name.rsplit('.').next().unwrap_or(name));
    let word_before = own_key.rsplit(' ').nth(1);
    ends_in(name, TIME_WORDS)
        || (ends_in(name, EVENT_WORDS) && word_before.is_none_or(|it| is_one_of(it, WHEN_WORDS)))
}

fn ends_in(name: &str, words: &[&str]) -> bool {
    header(name).rsplit(' ').next().is_some_and(|last| is_one_of(last, words))
}

pub(super) fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|it| it.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::is_time;

    #[test]
    fn a_count_of_what_was_changed_is_no_time() {
        for name in ["created", "order.created", "sentAt", "last_modified", "dateUpdated"] {
            assert!(is_time(name), "{name}");
        }
        for name in ["rows_updated", "stats.bytesModified", "total_created", "seat"] {
            assert!(!is_time(name), "{name}");
        }
    }
}
