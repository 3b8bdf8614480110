//! clictl's transforms, of which `extract`, `select` and `rename` are applied.

use serde_json::Value;

use crate::import::{entries, list, text};
use crate::manifest::Step;
use crate::text::{one_line, plain};

const APPLIED: &[&str] = &["type", "extract", "select", "rename"];

/// Names the steps that are left out in `unapplied`.
pub(super) fn read<'a>(
    transforms: impl Iterator<Item = &'a Value>,
    unapplied: &mut Vec<String>,
) -> Vec<Step> {
    let mut steps = Vec::new();
    for transform in transforms {
        let kind = text(transform, "type");
        if !matches!(kind, "" | "json") || transform["on"] == "request" {
            unapplied.push(one_line(kind));
            continue;
        }
        unapplied.extend(
            entries(transform)
                .filter(|(key, _)| !APPLIED.contains(key))
                .map(|(key, _)| one_line(key)),
        );
        match path(text(transform, "extract")) {
            Some(path) => steps.extend((!path.is_empty()).then_some(Step::Extract(path))),
            // What follows would work on the wrong part.
            None => {
                unapplied.push(format!(
                    "extract {} and the steps after it",
                    one_line(text(transform, "extract"))
                ));
                break;
            }
        }
        let keys: Vec<_> =
            list(transform, "select").iter().map(|key| plain(key).into_owned()).collect();
        steps.extend((!keys.is_empty()).then_some(Step::Select(keys)));
        let names: Vec<_> = entries(&transform["rename"])
            .map(|(old, new)| (old.to_owned(), plain(new).into_owned()))
            .collect();
        steps.extend((!names.is_empty()).then(|| Step::Rename(names.into_iter().collect())));
    }
    steps
}

/// `$.a[0].b[*]` as `a`, `0`, `b`, `*`; `None` for the rest of JSONPath.
fn path(expression: &str) -> Option<Vec<String>> {
    let is_plain = !expression.contains(['?', '(', ':', ',', '\'', '"'])
        && !expression.contains("..")
        && !expression.contains("[-");
    let parts =
        expression.trim_start_matches('$').split(['.', '[', ']']).filter(|part| !part.is_empty());
    is_plain.then(|| parts.map(str::to_owned).collect())
}
