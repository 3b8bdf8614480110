//! Replaces the generated block of a `SKILL.md`, and keeps every other byte.

use crate::Error;

const START: &str = "<!-- AUTO-GEN:START commands -->";
const END: &str = "<!-- AUTO-GEN:END -->";

/// Whether `text` has either marker. A skill with neither is all prose.
pub fn has_markers(text: &str) -> bool {
    positions(text, START).chain(positions(text, END)).next().is_some()
}

/// `text` with `block` between its markers, in the line endings that `text` uses.
///
/// ```
/// use agent_cli_codegen::render::skill::splice;
///
/// let text = "Mine\n<!-- AUTO-GEN:START commands -->\nold\n<!-- AUTO-GEN:END -->\nAlso mine";
/// assert_eq!(splice(text, "new")?, text.replace("old", "new"));
/// # Ok::<(), agent_cli_codegen::Error>(())
/// ```
pub fn splice(text: &str, block: &str) -> Result<String, Error> {
    let only = |marker| match positions(text, marker).collect::<Vec<_>>()[..] {
        [at] => Ok(at),
        [] => Err(Error::new(format!("the marker `{marker}` is missing"))),
        _ => Err(Error::new(format!("the marker `{marker}` appears more than once"))),
    };
    let start = only(START)? + START.len();
    let end = only(END)?;
    if end < start {
        return Err(Error::new(format!("the marker `{END}` comes before its start")));
    }
    let before = &text[..start];
    let after = &text[end..];
    let is_crlf =
        [before, after].concat().split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    let block = format!("\n{block}\n").replace('\n', if is_crlf { "\r\n" } else { "\n" });
    Ok(format!("{before}{block}{after}"))
}

/// `text` with nothing in it that would pass for a marker.
pub(super) fn escape_markers(text: &str) -> String {
    text.replace("<!-- AUTO-GEN", "<!--AUTO-GEN")
}

/// Prose may mention a marker in backticks.
fn positions(text: &str, marker: &str) -> impl Iterator<Item = usize> {
    text.match_indices(marker).map(|(at, _)| at).filter(|at| !text[..*at].ends_with('`'))
}
