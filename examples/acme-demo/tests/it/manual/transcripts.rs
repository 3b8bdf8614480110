//! Runs every `console` block of the README and the manual, and compares the output.
//!
//! A block has one working folder, and each command in it meets a fresh shop.

use std::fs;
use std::path::{Path, PathBuf};

use agent_cli_testkit::Sandbox;

use super::demo;

/// A `$ ` line, and the lines below it.
struct Example {
    line_number: usize,
    command: String,
    expected: String,
}

#[test]
fn every_console_block_shows_what_happens() {
    let (mut count, mut faults) = (0, Vec::new());
    for page in pages() {
        for block in blocks(&fs::read_to_string(&page).unwrap()) {
            let acme = demo();
            for Example { line_number, command, expected } in block {
                let actual = run(&acme, &command);
                count += 1;
                if !matches(expected.trim_end(), actual.trim_end()) {
                    let place = format!("{}:{line_number}", page.file_name().unwrap().display());
                    faults
                        .push(format!("{place}: $ {command}\n{expected}--- but got ---\n{actual}"));
                }
            }
        }
    }
    assert!(count > 0, "no console block was found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_ellipsis_stands_for_anything_and_the_rest_is_exact() {
    assert!(matches("a…c…", "ab\nbc"));
    assert!(matches("…b", "abab"));
    assert!(!matches("ab", "abc"));
    assert!(!matches("b…", "ab"));
    assert!(!matches("a…b", "abc"));
    assert!(!matches("ab…bc", "abc"));
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|it| it == "md"));
    manual.chain([root.join("README.md")]).collect()
}

fn blocks(page: &str) -> Vec<Vec<Example>> {
    let mut lines = (1..).zip(page.lines());
    let mut blocks = Vec::new();
    while lines.any(|(_, line)| line.trim() == "```console") {
        let mut block = Vec::new();
        for (line_number, line) in lines.by_ref().take_while(|(_, line)| line.trim() != "```") {
            if let Some(command) = line.strip_prefix("$ ") {
                let (command, expected) = (command.to_owned(), String::new());
                block.push(Example { line_number, command, expected });
            } else {
                let example = block.last_mut().expect("a block that opens with `$ `");
                example.expected.extend([line, "\n"]);
            }
        }
        blocks.push(block);
    }
    blocks
}

/// The stdout of the last command in a pipe, and then the stderr of them all.
fn run(acme: &Sandbox, command: &str) -> String {
    let pipe = command.strip_prefix("acme ").unwrap_or_else(|| panic!("not acme: {command}"));
    let (mut stdout, mut stderr) = (String::new(), String::new());
    for arguments in pipe.split(" | acme ") {
        let transcript = acme.run_with_stdin(arguments, stdout);
        stdout = transcript.stdout;
        stderr.push_str(&transcript.stderr);
    }
    stdout + &stderr
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('…').unwrap_or(("", rest));
    let Some(text) = text.strip_prefix(start).and_then(|text| text.strip_suffix(end)) else {
        return false;
    };
    middle.split('…').try_fold(text, |text, piece| Some(text.split_once(piece)?.1)).is_some()
}
