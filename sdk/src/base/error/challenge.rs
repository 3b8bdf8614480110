//! The attributes of a `WWW-Authenticate` challenge.

use http::HeaderMap;
use http::header::WWW_AUTHENTICATE;
use regex_lite::Regex;

/// The attribute `name`, quoted or not and in any letter case (RFC 9110, section 11.2).
pub(crate) fn challenge_attribute(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.get_all(WWW_AUTHENTICATE).iter().find_map(|challenge| {
        let challenge = String::from_utf8_lossy(challenge.as_bytes());
        let attribute = Regex::new(r#"([^\s,=]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))"#).ok()?;
        let found =
            attribute.captures_iter(&challenge).find(|it| it[1].eq_ignore_ascii_case(name))?;
        let value = found.get(2).or(found.get(3))?.as_str();
        Some(Regex::new(r"\\(.)").ok()?.replace_all(value, "$1").into_owned())
    })
}
