//! Finds the API's own code, such as `index_not_found`, in any of the common shapes of an error body.

use http::StatusCode;
use serde_json::Value;

use super::message::{get, looks_like_problem};

/// Anything longer is a message.
const LONGEST_CODE: usize = 200;

/// Where a code may be, the best first. Keys match in any letter case, and with any `_` or `-`.
const PLACES: &[&[&str]] = &[
    &["errorcode"],
    &["error", "code"],
    &["code"],
    &["errors", "0", "code"],
    // GraphQL.
    &["errors", "0", "extensions", "code"],
    // Google and Elasticsearch, whose `error.code` is the HTTP status or absent.
    &["error", "status"],
    &["error", "type"],
    // OAuth and Slack.
    &["error"],
    // Kubernetes.
    &["reason"],
];

/// What is known of an error besides its body.
#[derive(Default)]
pub(crate) struct Clues<'a> {
    /// Where the CLI's author says that the code is.
    pub(crate) pointer: Option<&'a str>,
    pub(crate) status: Option<StatusCode>,
    /// Whether the body is labelled as problem details (RFC 9457).
    pub(crate) is_problem: bool,
}

/// The code in `body`. A number is given as text.
pub(crate) fn api_code_in(body: &Value, clues: &Clues<'_>) -> Option<String> {
    if let Some(stated) = clues.pointer.and_then(|pointer| as_code(body.pointer(pointer)?)) {
        return Some(stated);
    }
    let is_problem = clues.is_problem || body.as_object().is_some_and(looks_like_problem);
    let problem_type = body.get("type").filter(|it| is_problem && *it != "about:blank");
    let candidates = PLACES.iter().filter_map(|place| at(body, place)).chain(problem_type);
    let is_one_word = |code: &String| !code.contains(char::is_whitespace);
    candidates
        .filter_map(as_code)
        .filter(is_one_word)
        .find(|code| !says_nothing(code, clues.status))
}

fn at<'a>(body: &'a Value, place: &[&str]) -> Option<&'a Value> {
    place.iter().try_fold(body, |value, step| match value {
        Value::Object(object) => get(object, step),
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => None,
    })
}

fn as_code(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => {
            Some(text.clone()).filter(|it| (1..=LONGEST_CODE).contains(&it.len()))
        }
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Many bodies have 0 for no code, or only repeat the HTTP status.
fn says_nothing(code: &str, status: Option<StatusCode>) -> bool {
    code == "0"
        || status.is_some_and(|it| code == it.as_str() || Some(code) == it.canonical_reason())
}
