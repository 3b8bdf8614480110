//! The programs being compared, and how each is asked to do a row's work.

use std::fmt;

use clap::ValueEnum;

use crate::blob::{DOWNLOAD_FILE, UPLOAD_FILE};
use crate::build;
use crate::rows::{Row, Way, Work};
use crate::server::TOKEN;

/// In the order of the table's columns. All but curl have a folder in `subjects/`.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, ValueEnum)]
pub enum Subject {
    Floor,
    Curl,
    Clap,
    Incurs,
    Incur,
    Ours,
}

impl Subject {
    /// Of those that cargo builds.
    pub fn binary_name(self) -> String {
        if self == Self::Ours { "bench".to_owned() } else { format!("bench-{self}") }
    }

    pub fn arguments(self, row: &Row, base_url: &str) -> Vec<String> {
        match self {
            Self::Floor | Self::Clap => peer_arguments(row.work),
            Self::Incurs if matches!(row.way, Way::McpStart | Way::McpCall) => owned(&["--mcp"]),
            // Its default format is TOON.
            Self::Incurs => [peer_arguments(row.work), owned(&["--json"])].concat(),
            Self::Incur => {
                let script = build::incur_script().display().to_string();
                [vec![script], Self::Incurs.arguments(row, base_url)].concat()
            }
            Self::Curl => curl_arguments(row.work, base_url),
            Self::Ours => owned(row.ours),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

fn peer_arguments(work: Work) -> Vec<String> {
    match work {
        Work::Greet(name) => owned(&["greet", name]),
        Work::Get(path) => owned(&["get", path]),
        Work::Upload(path) => owned(&["put", path, UPLOAD_FILE]),
        Work::Download(path) => owned(&["download", path, DOWNLOAD_FILE]),
        Work::ReadInput => unreachable!("only we read arguments from a file"),
    }
}

fn curl_arguments(work: Work, base_url: &str) -> Vec<String> {
    let (path, transfer): (_, &[_]) = match work {
        Work::Greet(_) | Work::ReadInput => unreachable!("curl runs only in network rows"),
        Work::Get(path) => (path, &[]),
        Work::Upload(path) => (path, &["--upload-file", UPLOAD_FILE]),
        Work::Download(path) => (path, &["--output", DOWNLOAD_FILE]),
    };
    let url = format!("{base_url}{path}");
    owned(&[&["--no-progress-meter", "--fail", "--oauth2-bearer", TOKEN, &url], transfer].concat())
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}
