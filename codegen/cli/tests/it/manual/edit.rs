//! Puts a block of the manual into the file that the page names for it.

use std::fs;
use std::path::Path;

use agent_cli_testkit::manual::Block;

/// The last code span of the block's introduction that looks like a file's path.
pub fn file_of(block: &Block) -> Option<&str> {
    let spans = block.introduction.split('`').skip(1).step_by(2);
    spans.filter(|span| [".rs", ".toml", ".yaml"].iter().any(|end| span.ends_with(end))).last()
}

/// `text` is the block's, with this run's addresses and paths.
pub fn apply(block: &Block, text: &str, file: &Path) -> Result<(), String> {
    let read = || fs::read_to_string(file).map_err(|cause| format!("{}: {cause}", file.display()));
    let content = if block.language == "diff" {
        patch(read()?, text)?
    } else if block.introduction.contains("the end of `") {
        format!("{}\n{text}", read()?)
    } else {
        text.to_owned()
    };
    fs::write(file, content).map_err(|cause| format!("{}: {cause}", file.display()))
}

fn patch(mut content: String, diff: &str) -> Result<String, String> {
    for hunk in diff.split("…\n") {
        let side = |other_sign: char| -> String {
            let lines = hunk.lines().filter(|line| !line.starts_with(other_sign));
            lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
        };
        let before = side('+');
        if content.matches(&before).count() != 1 {
            return Err(format!("these lines are not there exactly once:\n{before}in:\n{content}"));
        }
        content = content.replace(&before, &side('-'));
    }
    Ok(content)
}

#[test]
fn a_diff_must_name_one_place() {
    let patched = |content: &str, diff| patch(content.to_owned(), diff);
    assert_eq!(patched("a\nb\nc\n", " a\n+x\n…\n-c\n+y\n").unwrap(), "a\nx\nb\ny\n");
    assert!(patched("a\na\n", " a\n+x\n").is_err());
    assert!(patched("b\n", " a\n+x\n").is_err());
}
