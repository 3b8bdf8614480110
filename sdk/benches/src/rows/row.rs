//! One thing to measure: who runs it, how it is timed, and what counts as right.

use super::checks::Check;
use super::targets::Target;
use crate::environment::Login;
use crate::measure::clean_build::Features;
use crate::measure::drivers::{Language, Pace, Route};
use crate::measure::github::Step;
use crate::records::Records;
use crate::server::Link;
use crate::subject::Subject;
use crate::work::Work;

pub struct Row {
    pub name: &'static str,
    /// What a reader of the report must know to judge the figure.
    pub note: &'static str,
    pub method: Method,
    /// Our CLI's arguments.
    pub ours: &'static [&'static str],
    /// Who else runs this row.
    pub others: &'static [Subject],
    /// What the others are asked to do.
    pub work: Work,
    pub link: Link,
    pub weight: Weight,
    pub check: Check,
    pub targets: &'static [Target],
}

/// How a row is run, and which part of that is timed.
#[derive(Clone, Copy)]
pub enum Method {
    /// A subject, from start to exit.
    Process(Login),
    /// The same, with these on stdin.
    Piped(Records),
    /// xargs, which starts our CLI for each record.
    Xargs,
    /// A subject's MCP server, from its start to its reply to `initialize`.
    McpStart,
    /// A call to that server once it runs.
    McpCall,
    /// Many calls to it at once, until the last reply.
    McpBurst,
    /// Calls from a program in another language.
    Driver(Language, Route, Pace),
    /// A step in the life of a project made from GitHub's description.
    Github(Step),
    /// A subject's compilation.
    CleanBuild(Features),
}

/// Rows of one weight are shuffled together, so that a heavy run never disturbs a light one.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Weight {
    Light,
    /// Light too, but with processes that stay, and whose threads may work between their turns.
    Resident,
    /// Many calls, which take under a second in all.
    Brief,
    Medium,
    Heavy,
    /// Too slow to run unasked, or to warm up.
    Slow,
}

impl Row {
    /// The others build programs of their own.
    pub fn runs_subjects(&self) -> bool {
        !matches!(self.method, Method::Github(_) | Method::CleanBuild(_))
    }
}
