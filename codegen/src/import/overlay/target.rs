//! An overlay's JSONPath queries (RFC 9535).
//!
//! The library cannot be stopped once it runs, and a short query can take exponential time. So a
//! query is first held to a form whose cost grows with the document's size, and no faster.

use std::collections::HashSet;

use serde_json::Value;
use serde_json_path::JsonPath;

const MAX_BYTES: usize = 64 << 10;
/// The library's parser tries several readings of each level.
const MAX_NESTING: usize = 6;
/// Each `..`, and each selector that may repeat another in its brackets, can visit a node again.
const MAX_REVISITS: usize = 2;

pub(super) struct Target(JsonPath);

impl Target {
    /// Reads `query`, which is the value of an action's `key`.
    pub(super) fn parse(key: &str, query: &Value) -> Result<Self, String> {
        let query =
            query.as_str().ok_or_else(|| format!("`{key}` must be a JSONPath query"))?.trim();
        check_cost(query).map_err(|why| format!("`{key}` would cost too much, as {why}"))?;
        JsonPath::parse(query).map(Self).map_err(|cause| {
            format!("`{key}` is not RFC 9535 JSONPath ({cause}); a key with signs in it is written as in $.paths['/a'].get['x-b']")
        })
    }

    /// A JSON pointer to each node that it selects, once each.
    pub(super) fn pointers(&self, document: &Value) -> Vec<String> {
        let mut seen = HashSet::new();
        let nodes = self.0.query_located(document);
        let distinct = nodes.iter().filter(|it| seen.insert(std::ptr::from_ref(it.node())));
        distinct.map(|it| it.location().to_json_pointer()).collect()
    }
}

/// A bracket or parenthesis that is still open.
#[derive(Default)]
struct Open<'a> {
    /// Where its current selector or argument starts.
    start: usize,
    selectors: Vec<&'a str>,
    /// Whether it has a query from the root, which is run again for each node that is filtered.
    has_root: bool,
}

fn check_cost(query: &str) -> Result<(), String> {
    if query.len() > MAX_BYTES {
        return Err(format!("it is longer than {} KiB", MAX_BYTES >> 10));
    }
    let mut open: Vec<Open<'_>> = Vec::new();
    let mut revisits = 0;
    for (at, sign) in outside_quotes(query) {
        let is_descent = query[at..].starts_with("..");
        revisits += usize::from(is_descent);
        if (is_descent || "*?:".contains(sign)) && open.iter().any(|it| it.has_root) {
            return Err("a filter searches from `$`".to_owned());
        }
        if let Some(innermost) = open.last_mut() {
            innermost.has_root = sign == '$' || (innermost.has_root && sign != '@');
            if matches!(sign, ',' | ']') {
                innermost.selectors.push(query[innermost.start..at].trim());
                innermost.start = at + 1;
            }
        }
        match sign {
            '[' | '(' => open.push(Open { start: at + 1, ..Open::default() }),
            ']' => revisits += open.pop().map_or(0, |it| overlaps(&it.selectors)),
            ')' => drop(open.pop()),
            _ => {}
        }
        if open.len() > MAX_NESTING {
            return Err(format!("it nests deeper than {MAX_NESTING} brackets"));
        }
    }
    if revisits > MAX_REVISITS {
        return Err(format!("it has more than {MAX_REVISITS} of `..` and overlapping selectors"));
    }
    Ok(())
}

/// How many of `selectors` may select what another does. Distinct names and indices never do.
fn overlaps(selectors: &[&str]) -> usize {
    let is_name = |it: &str| it.starts_with(['\'', '"']) && !it.contains('\\');
    let is_index = |it: &str| it.bytes().all(|byte| byte.is_ascii_digit());
    let plain = selectors.iter().filter(|it| is_name(it) || is_index(it));
    let distinct: HashSet<_> = plain.map(|it| it.trim_matches(['\'', '"'])).collect();
    (selectors.len() - distinct.len()).saturating_sub(usize::from(distinct.is_empty()))
}

fn outside_quotes(query: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quote = None;
    let mut is_escaped = false;
    query.char_indices().filter(move |&(_, sign)| {
        let Some(open) = quote else {
            quote = matches!(sign, '\'' | '"').then_some(sign);
            return quote.is_none();
        };
        if sign == open && !is_escaped {
            quote = None;
        }
        is_escaped = sign == '\\' && !is_escaped;
        false
    })
}
