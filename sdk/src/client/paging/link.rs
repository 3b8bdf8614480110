//! Finds the `next` relation in `Link` headers (RFC 8288).

use http::HeaderMap;
use http::header::LINK;

pub(super) fn next(headers: &HeaderMap) -> Option<String> {
    headers.get_all(LINK).iter().find_map(|header| {
        let header = String::from_utf8_lossy(header.as_bytes());
        let mut rest = &*header;
        loop {
            let (target, after) = rest.split_once('<')?.1.split_once('>')?;
            let params = split_unquoted(after, ',').next()?;
            if is_next(params) {
                return Some(target.to_owned());
            }
            rest = &after[params.len()..];
        }
    })
}

fn is_next(params: &str) -> bool {
    let param = |wanted: &str| {
        let mut pairs = split_unquoted(params, ';').filter_map(|param| param.split_once('='));
        pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
    };
    let mut relations =
        param("rel").unwrap_or_default().trim().trim_matches('"').split_whitespace();
    // Sentry always links to a next page, and says whether that has items.
    let is_empty = param("results").is_some_and(|it| it.trim().trim_matches('"') == "false");
    // A link with an anchor is about another resource.
    !is_empty && param("anchor").is_none() && relations.any(|it| it.eq_ignore_ascii_case("next"))
}

fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.split(move |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_quoted && c == '\\' && !is_escaped;
        c == separator && !is_quoted
    })
}
