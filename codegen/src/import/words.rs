//! Just enough English to name a command or a flag.

use deunicode::deunicode;

use crate::text::{kebab, singular};

/// Single words whose capitals suggest several.
const MIXED_CASE: &[&str] = &[
    "DDoS",
    "ETag",
    "GitHub",
    "GitLab",
    "GraphQL",
    "IPsec",
    "IPv4",
    "IPv6",
    "IoT",
    "MySQL",
    "NoSQL",
    "OAuth",
    "OData",
    "OpenAPI",
    "OpenID",
    "PostgreSQL",
    "QoS",
    "SaaS",
    "VoIP",
    "WiFi",
    "eTag",
    "gRPC",
    "iOS",
    "iSCSI",
    "mTLS",
    "macOS",
];

/// The words of a name or a sentence, in lower-case ASCII. Other scripts are transliterated.
pub(super) fn words(text: &str) -> Vec<String> {
    // Most paths and IDs need no respelling, and a large document has tens of thousands.
    let is_separator = |c: char| " -_/.{}".contains(c);
    if text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || is_separator(c)) {
        return text.split(is_separator).filter(|it| !it.is_empty()).map(str::to_owned).collect();
    }
    let ascii = deunicode(text).replace("'s", "");
    if !ascii.contains(|c: char| c.is_ascii_alphanumeric()) {
        return Vec::new();
    }
    kebab(&with_plain_acronyms(&ascii)).split('-').map(str::to_owned).collect()
}

/// Respells what a split at capitals would get wrong: `peerURLs`, `OAuth2` and `V1API`.
fn with_plain_acronyms(ascii: &str) -> String {
    let bytes = ascii.as_bytes();
    let is_at = |at: usize, test: fn(&u8) -> bool| bytes.get(at).is_some_and(test);
    let is_before = |at: usize, back: usize, test| at >= back && is_at(at - back, test);
    let mut plain = String::with_capacity(ascii.len());
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let starts_word = !is_before(at, 1, u8::is_ascii_alphabetic)
            || (byte.is_ascii_uppercase() && is_before(at, 1, u8::is_ascii_lowercase));
        let is_here = |word: &&&str| {
            let end = at + word.len();
            bytes[at..].starts_with(word.as_bytes())
                && (!is_at(end, u8::is_ascii_lowercase) || bytes[end] == b's')
        };
        if starts_word && let Some(word) = MIXED_CASE.iter().find(is_here) {
            plain.push('-');
            plain.push_str(&word.to_ascii_lowercase());
            at += word.len();
            continue;
        }
        let ends_plural_acronym = is_before(at, 1, u8::is_ascii_uppercase)
            && bytes.get(at + 1) == Some(&b's')
            && !is_at(at + 2, u8::is_ascii_lowercase);
        if byte.is_ascii_uppercase() && ends_plural_acronym {
            plain.extend([char::from(byte), 'S', '-']);
            at += 2;
            continue;
        }
        let follows_version = is_before(at, 1, u8::is_ascii_digit)
            && is_before(at, 2, |it| it.eq_ignore_ascii_case(&b'v'));
        if byte.is_ascii_uppercase() && follows_version {
            plain.push('-');
        }
        plain.push(char::from(byte));
        at += 1;
    }
    plain
}

/// Whether its letters are Latin ones, with or without accents.
pub(super) fn is_latin(text: &str) -> bool {
    let is_latin = |c: char| matches!(c, '\0'..='\u{24f}' | '\u{1e00}'..='\u{1eff}');
    text.chars().all(|c| is_latin(c) || !c.is_alphabetic())
}

pub(super) fn is_plural(word: &str) -> bool {
    stem(word) != word
}

/// The singular, also of the nouns that APIs like and the usual endings miss.
pub(super) fn stem(word: &str) -> String {
    match word {
        "ids" | "dbs" | "ips" | "vms" | "apis" | "cpus" | "gpus" | "skus" | "uris" | "menus"
        | "caches" | "emojis" | "cookies" | "movies" => word[..word.len() - 1].to_owned(),
        "children" => "child".to_owned(),
        "people" => "person".to_owned(),
        "indices" => "index".to_owned(),
        "analyses" => "analysis".to_owned(),
        "kubernetes" | "series" | "news" | "cors" | "https" => word.to_owned(),
        _ => singular(word),
    }
}

/// Whether two runs of words name one thing, whatever their number and wherever they are split.
pub(super) fn is_same(a: &[String], b: &[String]) -> bool {
    let initial = |run: &[String]| run.first().and_then(|word| word.bytes().next());
    let spelled = |run: &[String]| run.iter().map(|word| stem(word)).collect::<String>();
    initial(a) == initial(b) && (a == b || spelled(a) == spelled(b))
}

/// `v1`, `v2beta1`, `2.0` or `2010-04-01`, but not `2fa`.
pub(super) fn is_version(segment: &str) -> bool {
    let number = segment.trim_start_matches(['v', 'V']);
    let is_stage = |it: &str| ["", "alpha", "beta", "p", "preview", "rc", "x"].contains(&it);
    number.starts_with(|c: char| c.is_ascii_digit())
        && number.split(|c: char| !c.is_alphabetic()).all(is_stage)
}

/// A version, or another path segment that names no resource, such as `api`.
pub(super) fn is_boilerplate(segment: &str) -> bool {
    let name = segment.trim_matches(|c: char| c == '_' || c.is_ascii_digit());
    is_version(segment) || ["api", "apis", "rest"].iter().any(|it| name.eq_ignore_ascii_case(it))
}
