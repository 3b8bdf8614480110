//! Counts tokens of the o200k encoding.

use crate::{Sandbox, tool, tools};

const COUNT: &str = "console.log(String(require(`gpt-tokenizer/encoding/o200k_base`)\
                     .countTokens(fs.readFileSync(0, `utf8`))))";

/// Fails if `text` is empty or over its budget. `--nocapture` shows the figure.
#[track_caller]
#[expect(clippy::print_stdout, reason = "the figures are for the manual")]
pub fn assert_within(budget: usize, what: &str, text: &str) {
    let modules = tools().join("npm/node_modules");
    let node = Sandbox::new(tool("node")).env("NODE_PATH", modules.to_string_lossy());
    let count = node.run_with_stdin(&format!("-e '{COUNT}'"), text);
    let tokens: usize = count.stdout.trim().parse().unwrap_or_else(|_| panic!("{count}"));
    println!("{what}: {tokens} tokens, of {budget}");
    assert!((1..=budget).contains(&tokens), "{what} takes {tokens} tokens");
}
