//! Times the SDK and its peers in one run, because only ratios within a run mean anything.
//!
//! Each module imports only from those on the lines above it:
//!
//! ```text
//! stopwatch, subject, tools, work
//! build, figures, server
//! environment, records
//! measure
//! rows
//! arguments
//! runner
//! rounds
//! report
//! ```

mod arguments;
mod build;
mod environment;
mod figures;
mod measure;
mod records;
mod report;
mod rounds;
mod rows;
mod runner;
mod server;
mod stopwatch;
mod subject;
mod tools;
mod work;

use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use clap::{Parser, ValueEnum};

use crate::build::checkout::Checkouts;
use crate::measure::sizes;
use crate::runner::Runner;
use crate::server::orders::Lists;
use crate::subject::Subject;

/// Time agent-cli-sdk and its peers against a loopback server.
#[derive(Parser)]
struct Options {
    /// Run these rows, and those that they are judged against. A word that is no row's whole name
    /// stands for every row whose name contains it.
    /// Without one, all but the slowest run; an empty one ("") matches those too.
    #[arg(value_name = "ROW-FILTER")]
    filters: Vec<String>,
    /// Timed rounds of every selected row. By default, the heavier the row the fewer.
    #[arg(long, value_name = "N", value_parser = positive())]
    rounds: Option<usize>,
    /// Build and run only these subjects.
    #[arg(long, value_name = "SUBJECT", num_args = 1..)]
    #[arg(default_values_t = Subject::value_variants().to_vec())]
    only: Vec<Subject>,
    /// Also run ours on the SDK of this git revision, as the subject `baseline`, and compare the two.
    #[arg(long, value_name = "REV")]
    against: Option<String>,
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
    let against = options.against.as_deref();
    let mut subjects = options.only;
    if against.is_some() {
        subjects.extend([Subject::Baseline, Subject::Ours]);
    }
    let mut entries = rounds::entries(&rows::select(&options.filters), &subjects);
    ensure!(!entries.is_empty(), "no row matches these filters and subjects");

    let checkouts = Checkouts::new(against)?;
    let running = entries.iter().filter(|entry| entry.row.runs_subjects());
    let programs =
        build::subjects::programs(running.map(|entry| entry.subject).collect(), &checkouts)?;
    let sizes = sizes::stripped(&programs);
    let mut runner = Runner::new(checkouts, programs, Lists::new(options.scale))?;
    rounds::run(&mut entries, &mut runner, options.rounds);
    report::print(&entries, &sizes, options.scale, against);

    // An earlier revision may lack what a row measures.
    let mut current = entries.iter().filter(|entry| entry.subject != Subject::Baseline);
    ensure!(current.all(|entry| entry.failure().is_none()), "some runs failed; see above");
    Ok(())
}
