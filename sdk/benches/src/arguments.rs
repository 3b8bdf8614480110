//! The command line with which each subject is asked to do a row's work.

use crate::build::subjects::incur_script;
use crate::rows::{Method, Row};
use crate::server::TOKEN;
use crate::server::blob::{DOWNLOAD_FILE, UPLOAD_FILE};
use crate::server::orders::COUNTED_PAGES;
use crate::subject::Subject;
use crate::work::Work;

pub fn arguments(subject: Subject, row: &Row, base_url: &str) -> Vec<String> {
    match subject {
        Subject::Floor | Subject::Clap => peer_arguments(row.work),
        Subject::Incurs if matches!(row.method, Method::McpStart | Method::McpCall) => {
            owned(&["--mcp"])
        }
        // Its default format is TOON.
        Subject::Incurs => [peer_arguments(row.work), owned(&["--json"])].concat(),
        Subject::Incur => {
            let script = incur_script().display().to_string();
            [vec![script], arguments(Subject::Incurs, row, base_url)].concat()
        }
        Subject::Curl => curl_arguments(row.work, base_url),
        Subject::Baseline | Subject::Unconfigured | Subject::Ours => owned(row.ours),
    }
}

fn peer_arguments(work: Work) -> Vec<String> {
    match work {
        Work::Greet(name) => owned(&["greet", name]),
        Work::Get(path) => owned(&["get", path]),
        Work::Upload(path) => owned(&["put", path, UPLOAD_FILE]),
        Work::Download(path) => owned(&["download", path, DOWNLOAD_FILE]),
        _ => unreachable!("no peer runs such a row"),
    }
}

fn curl_arguments(work: Work, base_url: &str) -> Vec<String> {
    let (path, transfer): (_, &[_]) = match work {
        Work::Get(path) => (path.to_owned(), &[]),
        Work::Upload(path) => (path.to_owned(), &["--upload-file", UPLOAD_FILE]),
        Work::Download(path) => (path.to_owned(), &["--output", DOWNLOAD_FILE]),
        Work::GetMany(count) => (
            format!("/orders/[0-{}]", count - 1),
            &["--parallel", "--parallel-immediate", "--parallel-max", "16"],
        ),
        Work::CountedPages => (format!("/counted?page=[1-{COUNTED_PAGES}]"), &[]),
        _ => unreachable!("curl runs no such row"),
    };
    let url = format!("{base_url}{path}");
    owned(&[&["--no-progress-meter", "--fail", "--oauth2-bearer", TOKEN, &url], transfer].concat())
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}
