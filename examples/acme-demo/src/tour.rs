//! The tour. Every line that it shows comes from really running the command.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use acme_demo::Embedded;
use agent_cli_sdk::testing::Harness;

/// A heading, a command line, and the exit code that it should give.
const CALLS: &[(&str, &str, u8)] = &[
    ("People get tables", "orders list --limit 3 --no-json", 0),
    ("Agents get one line of JSON", "orders list --status paid --limit 2 --pick id,cents", 0),
    ("A mistake is a typed error, and nothing is sent", "orders list --limit 500", 2),
    ("A risky write waits for --yes", "orders cancel ord_1", 10),
];

/// A heading, a command line, a file that it writes, and where to start showing that.
const GENERATED: &[(&str, &str, &str, &str)] = &[
    (
        "The same structs give the agent's skill",
        "skills gen --init",
        "skills/acme/SKILL.md",
        "| Command",
    ),
    (
        "…a typed SDK",
        "codegen --lang typescript",
        "generated/typescript/src/client.ts",
        "export class",
    ),
    (
        "…and a clictl spec",
        "codegen --lang clictl",
        "generated/clictl/a/acme/acme.yaml",
        "actions:",
    ),
];

const EXCERPT_LINES: usize = 6;

pub fn give() -> Result<ExitCode, Box<dyn Error>> {
    let acme = Harness::new(acme::cli().plugin(Embedded::default()));
    let run = |line, code| match acme.run(line) {
        transcript if transcript.code == code => Ok(transcript),
        transcript => Err(format!("the tour went wrong:\n{transcript}")),
    };
    let mut out = io::stdout().lock();
    for &(heading, line, code) in CALLS {
        writeln!(out, "# {heading}\n{}", run(line, code)?)?;
    }
    for &(heading, line, path, start) in GENERATED {
        run(line, 0)?;
        let text = std::fs::read_to_string(acme.path(path))?;
        let excerpt: Vec<_> =
            text.lines().skip_while(|line| !line.starts_with(start)).take(EXCERPT_LINES).collect();
        writeln!(out, "# {heading}\n$ acme {line}\n{path}:\n{}\n…\n", excerpt.join("\n"))?;
    }
    writeln!(out, "Try any command yourself: cargo run -p acme-demo -- --help")?;
    Ok(ExitCode::SUCCESS)
}
