//! Path parameters that span several segments, as in `shelves/1/books/2`.

use crate::manifest::Param;
use crate::schema::{Kind, Types};

/// `{+path}`, `{path+}` and `{*path}` all mean a value with slashes.
const GREEDY: [char; 2] = ['+', '*'];

/// The parameter's name in a placeholder such as `+path` or `name=shelves/*`.
pub(super) fn bare_name(placeholder: &str) -> &str {
    placeholder.split_once('=').map_or(placeholder, |(name, _)| name).trim_matches(GREEDY)
}

/// Lets `param` have slashes if its placeholder or its pattern calls for them.
pub(super) fn allow_slashes(param: &mut Param, placeholder: &str, types: &Types) {
    if let Some((_, segments)) = placeholder.split_once('=') {
        param.slashes |= segments.contains('/') || segments.contains("**");
        // Without a pattern, a shorter name would act on the parent resource.
        if let Kind::String { pattern: pattern @ None, .. } = &mut param.schema.kind {
            *pattern = pattern_of(segments);
        }
    } else {
        param.slashes |= bare_name(placeholder) != placeholder;
    }
    if let Kind::String { pattern: Some(pattern), .. } = &types.resolve(&param.schema).kind {
        param.slashes |= demands_slash(pattern);
    }
}

/// `shelves/*` as a regular expression, unless a segment is more than a plain word.
fn pattern_of(segments: &str) -> Option<String> {
    let is_word = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let parts = segments.split('/').map(|segment| match segment {
        "*" => Some("[^/]+"),
        "**" => Some(".+"),
        word => is_word(word).then_some(word),
    });
    Some(format!("^{}$", parts.collect::<Option<Vec<_>>>()?.join("/")))
}

/// Whether it has a slash of its own. One in a class such as `[^/]` or `[a-z/]` proves nothing,
/// and neither does one in a lookahead, nor the pair around `/…/i`.
fn demands_slash(pattern: &str) -> bool {
    if pattern.contains("(?!") {
        return false;
    }
    let delimited = pattern.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
    let mut letters = delimited.map_or(pattern, |(inner, _)| inner).chars();
    let mut in_class = false;
    while let Some(letter) = letters.next() {
        let is_escaped = letter == '\\';
        let letter = if is_escaped { letters.next().unwrap_or(letter) } else { letter };
        match letter {
            '/' if !in_class => return true,
            '[' | ']' if !is_escaped => in_class = letter == '[',
            _ => {}
        }
    }
    false
}
