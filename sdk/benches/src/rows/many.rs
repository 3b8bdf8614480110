//! Many calls from one command line, most of them to a server that takes 30 ms to answer.

use super::checks;
use super::commands::FLAT_MEMORY;
use super::row::{Method, Row, Weight};
use super::targets::Target::{Faster, LessCpu};
use crate::environment::Login;
use crate::records::Records;
use crate::server::Link;
use crate::subject::Subject::{Curl, Ours};
use crate::work::Work;

const MILLION: usize = 1_000_000;

const BATCH: Row = Row {
    name: "batch",
    note: "320 GETs of 30 ms each, 16 at a time; curl has `--parallel`",
    method: Method::Piped(Records::Calls),
    ours: &["batch", "--concurrency", "16"],
    others: &[Curl],
    work: Work::GetMany(320),
    link: Link::SlowAnswers,
    weight: Weight::Medium,
    check: checks::order_lines::<320>,
    targets: &[Faster { by: 0.9, than: &[Curl], on: None }, LessCpu { than: Curl }],
};

const XARGS: Row = Row {
    name: "writes-xargs",
    note: "200 POSTs of 30 ms each, with a process for each by `xargs -P 8`",
    method: Method::Xargs,
    ours: &["note"],
    others: &[],
    work: Work::WriteMany(200),
    check: checks::notes_in_any_order::<200>,
    targets: &[],
    ..BATCH
};

const EACH: Row = Row {
    name: "writes-each",
    note: "the same by `--each --concurrency 8`",
    method: Method::Piped(Records::Notes),
    ours: &["note", "--each", "--concurrency", "8", "--output-format", "ndjson"],
    check: checks::note_lines::<200>,
    targets: &[Faster { by: 1.2, than: &[Ours], on: Some(XARGS.name) }],
    ..XARGS
};

pub const ROWS: &[Row] = &[
    BATCH,
    XARGS,
    EACH,
    Row {
        name: "pages-counted",
        note: "60 numbered pages of 30 ms each; curl gets them one by one",
        method: Method::Process(Login::Variable),
        ours: &["list", "counted", "--all-pages"],
        work: Work::CountedPages,
        check: checks::counted_pages,
        targets: &[Faster { by: 3.0, than: &[Curl], on: None }],
        ..BATCH
    },
    Row {
        name: "million-batch",
        note: "a million GETs with no delay",
        others: &[],
        work: Work::GetMany(MILLION),
        link: Link::Http,
        weight: Weight::Slow,
        check: checks::order_lines::<MILLION>,
        targets: FLAT_MEMORY,
        ..BATCH
    },
    Row {
        name: "million-each",
        note: "a million POSTs with no delay",
        work: Work::WriteMany(MILLION),
        link: Link::Http,
        weight: Weight::Slow,
        check: checks::note_lines::<MILLION>,
        targets: FLAT_MEMORY,
        ..EACH
    },
];
