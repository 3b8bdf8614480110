//! What is measured. A new row is one entry in `ROWS`.

use crate::blob::{DOWNLOAD_FILE, UPLOAD_FILE};
use crate::checks::{self, Check};
use crate::subjects::Subject::{self, Clap, Curl, Floor, Incurs};
use crate::targets::Target::{self, *};

pub struct Row {
    pub name: &'static str,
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

#[derive(Clone, Copy)]
pub enum Work {
    Greet(&'static str),
    Get(&'static str),
    Upload(&'static str),
    Download(&'static str),
}

/// Rows of one weight are shuffled together, so that a heavy run never disturbs a light one.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Weight {
    Light,
    Medium,
    Heavy,
}

/// The subjects that parse what they fetch, as we do. floor and curl only copy bytes.
const PEERS: &[Subject] = &[Clap, Incurs];
const FLAT_MEMORY: &[Target] = &[MemoryUnderMib(32.0)];

const GET: Row = Row {
    name: "get-http",
    ours: &["get", "1"],
    others: &[Floor, Curl, Clap, Incurs],
    work: Work::Get("/orders/1"),
    https: false,
    weight: Weight::Light,
    check: checks::order::<1>,
    targets: &[Faster { by: 2.5, than: PEERS, on: None }],
};

const LIST: Row = Row {
    name: "list-array",
    ours: &["list", "array"],
    work: Work::Get("/lists/array"),
    weight: Weight::Medium,
    check: checks::list,
    targets: &[Faster { by: 6.0, than: PEERS, on: None }, MemoryPerBody(1.3)],
    ..GET
};

const OUR_LIST: Row = Row { others: &[], targets: &[], ..LIST };

const ROWS: &[Row] = &[
    Row {
        name: "offline",
        ours: &["greet", "Ada"],
        others: &[Floor, Clap, Incurs],
        work: Work::Greet("Ada"),
        check: |output| checks::greeting(output, "Ada"),
        targets: &[
            OverheadAtMost { share: 0.5, of: Incurs },
            Faster { by: 1.0, than: &[Clap], on: None },
        ],
        ..GET
    },
    GET,
    Row {
        name: "get-https",
        others: &[Curl, Clap, Incurs],
        https: true,
        targets: &[Faster { by: 5.0, than: &[Curl, Clap, Incurs], on: None }],
        ..GET
    },
    LIST,
    Row {
        name: "list-wrapped",
        ours: &["list", "wrapped"],
        work: Work::Get("/lists/wrapped"),
        check: checks::wrapped_list,
        ..LIST
    },
    Row {
        name: "list-pretty",
        ours: &["list", "pretty"],
        work: Work::Get("/lists/pretty"),
        ..LIST
    },
    Row {
        name: "list-typed",
        ours: &["list", "typed"],
        targets: &[Faster { by: 3.0, than: PEERS, on: Some(LIST.name) }],
        ..OUR_LIST
    },
    Row {
        name: "list-pick",
        ours: &["list", "array", "--pick", "id,customer.name"],
        check: checks::ids_and_names,
        targets: &[TimeAtMost { times: 2.0, row: LIST.name }],
        ..OUR_LIST
    },
    Row {
        name: "list-jq",
        ours: &["list", "array", "--jq", ".data | length"],
        check: checks::list_length,
        ..OUR_LIST
    },
    Row {
        name: "list-csv",
        ours: &["list", "array", "--output-format", "csv"],
        check: checks::table,
        ..OUR_LIST
    },
    Row {
        name: "list-text",
        ours: &["list", "array", "--output-format", "text"],
        check: checks::table,
        ..OUR_LIST
    },
    Row {
        name: "pages-ndjson",
        ours: &["list", "pages", "--all-pages", "--output-format", "ndjson"],
        work: Work::Get("/pages"),
        weight: Weight::Heavy,
        check: checks::every_page,
        targets: FLAT_MEMORY,
        ..OUR_LIST
    },
    Row {
        name: "upload",
        ours: &["put", "--file", UPLOAD_FILE],
        others: &[Floor, Curl],
        work: Work::Upload("/blob"),
        https: false,
        weight: Weight::Heavy,
        check: checks::upload,
        targets: FLAT_MEMORY,
    },
    Row {
        name: "download",
        ours: &["download", "--output-file", DOWNLOAD_FILE],
        others: &[Floor, Curl],
        work: Work::Download("/blob"),
        https: false,
        weight: Weight::Heavy,
        check: checks::download,
        targets: FLAT_MEMORY,
    },
];

/// The rows that match a filter, and those that their targets refer to.
pub fn select(filters: &[String]) -> Vec<&'static Row> {
    let matches =
        |row: &Row| filters.is_empty() || filters.iter().any(|filter| row.name.contains(filter));
    let targets = ROWS.iter().filter(|row| matches(row)).flat_map(|row| row.targets);
    let baselines: Vec<_> = targets.filter_map(Target::baseline_row).collect();
    ROWS.iter().filter(|row| matches(row) || baselines.contains(&row.name)).collect()
}
