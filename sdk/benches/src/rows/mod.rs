//! What is measured. A new row is one entry in the `ROWS` of one of these modules.

mod builds;
mod callers;
mod commands;
mod large_api;

use crate::checks::Check;
use crate::clean_build::Features;
use crate::drivers::{Language, Route};
use crate::github::Step;
use crate::subjects::Subject;
use crate::targets::Target;

pub struct Row {
    pub name: &'static str,
    /// What a reader of the report must know to judge the figure.
    pub note: &'static str,
    pub way: Way,
    /// Our CLI's arguments.
    pub ours: &'static [&'static str],
    /// Who else runs this row.
    pub others: &'static [Subject],
    /// What the others are asked to do.
    pub work: Work,
    pub https: bool,
    pub weight: Weight,
    pub check: Check,
    pub targets: &'static [Target],
}

/// How a row is run, and which part of that is timed.
#[derive(Clone, Copy)]
pub enum Way {
    /// A subject, from start to exit.
    Process(Login),
    /// A subject's MCP server, from its start to its reply to `initialize`.
    McpStart,
    /// A call to that server once it runs.
    McpCall,
    /// Many calls to it at once, until the last reply.
    McpBurst,
    /// A call to our CLI from a program in another language.
    Driver(Language, Route),
    /// A step in the life of a project made from GitHub's description.
    Github(Step),
    /// A subject's compilation.
    CleanBuild(Features),
}

/// Where the token comes from.
#[derive(Clone, Copy)]
pub enum Login {
    Variable,
    Stored,
    None,
}

#[derive(Clone, Copy)]
pub enum Work {
    Greet(&'static str),
    Get(&'static str),
    Upload(&'static str),
    Download(&'static str),
    ReadInput,
}

/// Rows of one weight are shuffled together, so that a heavy run never disturbs a light one.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Weight {
    Light,
    /// Light too, but with processes that stay, and whose threads may work between their turns.
    Conversation,
    Medium,
    Heavy,
    /// Too slow to run unasked, or to warm up.
    Build,
}

impl Row {
    /// The others build programs of their own.
    pub fn runs_subjects(&self) -> bool {
        !matches!(self.way, Way::Github(_) | Way::CleanBuild(_))
    }
}

/// The rows that match a filter, and those that their targets refer to.
pub fn select(filters: &[String]) -> Vec<&'static Row> {
    let all =
        || [commands::ROWS, callers::ROWS, large_api::ROWS, builds::ROWS].into_iter().flatten();
    let matches = |row: &Row| match filters {
        [] => row.weight != Weight::Build,
        _ => filters.iter().any(|filter| row.name.contains(filter)),
    };
    let targets = all().filter(|row| matches(row)).flat_map(|row| row.targets);
    let baselines: Vec<_> = targets.filter_map(Target::baseline_row).collect();
    all().filter(|row| matches(row) || baselines.contains(&row.name)).collect()
}
