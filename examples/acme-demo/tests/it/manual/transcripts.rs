//! Runs every `console` block that shows `acme`, and compares the output.
//!
//! A block has one working folder, and each command in it meets a fresh shop.

use agent_cli_testkit::Sandbox;
use agent_cli_testkit::manual::{self, Page, WALKTHROUGHS};

use super::demo;

#[test]
fn every_console_block_shows_what_happens() {
    let mut count = 0;
    let mut faults = Vec::new();
    for page in manual::pages().iter().map(Page::read) {
        let is_walkthrough = WALKTHROUGHS.contains(&page.path.as_str());
        for block in page.blocks.iter().filter(|block| block.language == "console") {
            if is_walkthrough && !block.shows_acme() {
                continue;
            }
            let acme = demo();
            for example in block.examples() {
                count += 1;
                faults.extend(example.fault(&page, &run(&acme, &example.command)));
            }
        }
    }
    assert!(count > 0, "no console block was found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_ellipsis_stands_for_anything_and_the_rest_is_exact() {
    assert!(manual::matches("a…c…", "ab\nbc"));
    assert!(manual::matches("…b", "abab"));
    assert!(!manual::matches("ab", "abc"));
    assert!(!manual::matches("b…", "ab"));
    assert!(!manual::matches("a…b", "abc"));
    assert!(!manual::matches("ab…bc", "abc"));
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
