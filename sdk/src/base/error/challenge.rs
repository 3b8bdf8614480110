//! The attributes of a `WWW-Authenticate` challenge.

use http::HeaderMap;
use http::header::WWW_AUTHENTICATE;
use regex_lite::Regex;

/// A scheme, which starts a challenge, or else an attribute with its quoted or bare value.
const ITEM: &str = r#"([^\s,=]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?"#;

/// The attribute `name`, quoted or not and in any letter case (RFC 9110, section 11.2). Where there
/// is a `Bearer` challenge (RFC 6750, section 3), those of other schemes do not count.
pub(crate) fn challenge_attribute(headers: &HeaderMap, name: &str) -> Option<String> {
    let mut has_bearer = false;
    let mut of_bearer = None;
    let mut of_others = None;
    for header in headers.get_all(WWW_AUTHENTICATE) {
        let challenges = String::from_utf8_lossy(header.as_bytes());
        let mut is_bearer = false;
        for item in Regex::new(ITEM).ok()?.captures_iter(&challenges) {
            let Some(value) = item.get(2).or(item.get(3)) else {
                // Elsewhere, a word is the rest of a value that should have been quoted.
                let before = challenges[..item.get(0)?.start()].trim_end();
                if before.is_empty() || before.ends_with(',') {
                    is_bearer = item[1].eq_ignore_ascii_case("bearer");
                    has_bearer |= is_bearer;
                }
                continue;
            };
            if item[1].eq_ignore_ascii_case(name) {
                let found = if is_bearer { &mut of_bearer } else { &mut of_others };
                found.get_or_insert_with(|| value.as_str().to_owned());
            }
        }
    }
    let value = if has_bearer { of_bearer } else { of_others }?;
    Some(Regex::new(r"\\(.)").ok()?.replace_all(&value, "$1").into_owned())
}
