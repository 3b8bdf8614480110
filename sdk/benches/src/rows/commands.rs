//! One command line at a time: start-up, requests, logins, lists and transfers.

use super::checks;
use super::row::{Method, Row, Weight};
use super::targets::Target::{self, *};
use crate::environment::Login;
use crate::server::Link;
use crate::server::blob::{DOWNLOAD_FILE, UPLOAD_FILE};
use crate::server::orders::{
    INPUT_FILE, INPUT_LENGTH, LIST_LENGTH, POINTS_FILE, POINTS_LENGTH, TABLE_LENGTH,
};
use crate::subject::Subject::{self, Clap, Curl, Floor, Incur, Incurs, Unconfigured};
use crate::work::Work;

/// The subjects that parse what they fetch, as we do. floor and curl only copy bytes.
const PEERS: &[Subject] = &[Clap, Incurs, Incur];
pub const FLAT_MEMORY: &[Target] = &[MemoryUnderMib(32.0)];

pub const GET: Row = Row {
    name: "get-http",
    note: "",
    method: Method::Process(Login::Variable),
    ours: &["get", "1"],
    others: &[Floor, Curl, Clap, Incurs, Incur],
    work: Work::Get("/orders/1"),
    link: Link::Http,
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

pub const OFFLINE: Row = Row {
    name: "offline",
    ours: &["greet", "Ada"],
    others: &[Floor, Clap, Incurs, Incur],
    work: Work::Greet("Ada"),
    check: |output| checks::greeting(output, "Ada"),
    targets: &[
        OverheadAtMost { share: 0.45, of: Incurs },
        Faster { by: 1.0, than: &[Clap], on: None },
    ],
    ..GET
};

const ANONYMOUS: Row = Row {
    name: "auth-none",
    note: "get-http with no credential",
    method: Method::Process(Login::None),
    others: &[],
    targets: &[],
    ..GET
};

pub const ROWS: &[Row] = &[
    OFFLINE,
    GET,
    Row {
        name: "get-https",
        others: &[Curl, Clap, Incurs, Incur, Unconfigured],
        link: Link::Https,
        targets: &[Faster { by: 5.0, than: &[Curl, Clap, Incurs, Incur], on: None }],
        ..GET
    },
    Row {
        name: "get-https-distant",
        note: "through a proxy that takes 60 ms to connect",
        others: &[Curl, Clap, Unconfigured],
        link: Link::SlowConnection,
        weight: Weight::Brief,
        targets: &[KeepsUp { subject: Unconfigured, share: 0.9 }],
        ..GET
    },
    ANONYMOUS,
    Row {
        name: "auth-stored",
        note: "get-http with the token that `auth login --with-token` stored",
        method: Method::Process(Login::Stored),
        targets: &[ExtraAtMost { ms: 0.3, row: ANONYMOUS.name }],
        ..ANONYMOUS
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
        targets: &[Faster { by: 4.0, than: PEERS, on: Some(LIST.name) }],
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
        check: checks::table::<LIST_LENGTH>,
        ..OUR_LIST
    },
    Row {
        name: "list-text",
        ours: &["list", "array", "--output-format", "text"],
        check: checks::table::<LIST_LENGTH>,
        ..OUR_LIST
    },
    Row {
        name: "table",
        note: "100,000 orders as text",
        ours: &["list", "table", "--output-format", "text"],
        work: Work::Get("/lists/table"),
        check: checks::table::<TABLE_LENGTH>,
        ..OUR_LIST
    },
    Row {
        name: "input-file",
        note: "16 MiB of orders, validated and given to a handler as structs",
        ours: &["count", "--input-file", INPUT_FILE],
        work: Work::ReadInput(INPUT_FILE),
        check: checks::count::<INPUT_LENGTH>,
        targets: &[MemoryPerBody(8.0)],
        ..OUR_LIST
    },
    Row {
        name: "input-file-tiny",
        note: "the same with objects of two numbers",
        ours: &["count", "--input-file", POINTS_FILE],
        work: Work::ReadInput(POINTS_FILE),
        check: checks::count::<POINTS_LENGTH>,
        targets: &[MemoryPerBody(8.0)],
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
        weight: Weight::Heavy,
        check: checks::upload,
        targets: &[Faster { by: 0.9, than: &[Curl], on: None }, MemoryUnderMib(32.0)],
        ..GET
    },
    Row {
        name: "download",
        ours: &["download", "--output-file", DOWNLOAD_FILE],
        others: &[Floor, Curl],
        work: Work::Download("/blob"),
        weight: Weight::Heavy,
        check: checks::download,
        targets: FLAT_MEMORY,
        ..GET
    },
];
