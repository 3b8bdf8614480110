//! Times the SDK and its peers in one run, because only ratios within a run mean anything.

mod blob;
mod build;
mod checks;
mod clean_build;
mod conversation;
mod drivers;
mod github;
mod mcp;
mod orders;
mod outside;
mod report;
mod rounds;
mod rows;
mod sandbox;
mod server;
mod sizes;
mod stopwatch;
mod subjects;
mod targets;
mod trust;
mod world;

use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use clap::{Parser, ValueEnum};

use crate::orders::Lists;
use crate::sandbox::Sandbox;
use crate::subjects::Subject;

/// Time agent-cli-sdk and its peers against a loopback server.
#[derive(Parser)]
struct Options {
    /// Run the rows whose names contain one of these, and the rows that they are judged against.
    /// Without one, all but the clean builds run; an empty one ("") matches those too.
    #[arg(value_name = "ROW-FILTER")]
    filters: Vec<String>,
    /// Timed rounds of every selected row. By default, the heavier the row the fewer.
    #[arg(long, value_name = "N", value_parser = positive())]
    rounds: Option<usize>,
    /// Build and run only these subjects.
    #[arg(long, value_name = "SUBJECT", num_args = 1..)]
    #[arg(default_values_t = Subject::value_variants().to_vec())]
    only: Vec<Subject>,
    /// Multiply the lists, the input file, GitHub's commands and the concurrent calls by this.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = positive())]
    scale: usize,
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

fn main() -> Result<()> {
    if let Some(command) = stopwatch::requested_command() {
        return stopwatch::time(command);
    }

    let options = Options::parse();
    let mut entries = rounds::entries(&rows::select(&options.filters), &options.only);
    ensure!(!entries.is_empty(), "no row matches these filters and subjects");

    let running = entries.iter().filter(|entry| entry.row.runs_subjects());
    let programs = build::programs(running.map(|entry| entry.subject).collect())?;
    let sizes = sizes::stripped(&programs);
    let mut sandbox = Sandbox::new(programs, Lists::new(options.scale))?;
    rounds::run(&mut entries, &mut sandbox, options.rounds);
    report::print(&entries, &sizes, options.scale);

    ensure!(entries.iter().all(|entry| entry.failure().is_none()), "some runs failed; see above");
    Ok(())
}
