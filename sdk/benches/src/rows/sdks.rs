//! The generated SDKs, beside each language's own HTTP client. Each is timed inside its program.

use super::checks;
use super::commands::GET;
use super::row::{Method, Row, Weight};
use super::targets::Target::{self, Faster};
use crate::measure::drivers::Language::{Python, TypeScript};
use crate::measure::drivers::Pace::{AtOnce, InTurn};
use crate::measure::drivers::Route::{Native, Sdk};
use crate::server::Link;
use crate::subject::Subject::Ours;
use crate::work::Work;

const HTTPX: Row = Row {
    name: "gets-httpx",
    note: "500 GETs in turn over https, by one `httpx.Client` that has connected before",
    method: Method::Driver(Python, Native, InTurn),
    others: &[],
    work: Work::GetMany(500),
    link: Link::Https,
    weight: Weight::Brief,
    check: checks::orders::<500>,
    targets: &[],
    ..GET
};

const FETCH: Row = Row {
    name: "gets-fetch",
    note: "the same by Node's `fetch`",
    method: Method::Driver(TypeScript, Native, InTurn),
    ..HTTPX
};

const HTTPX_AT_ONCE: Row = Row {
    name: "burst-httpx",
    note: "64 GETs at once over https, by one `httpx.AsyncClient` that has connected before",
    method: Method::Driver(Python, Native, AtOnce),
    work: Work::GetMany(64),
    check: checks::orders::<64>,
    ..HTTPX
};

const FETCH_AT_ONCE: Row = Row {
    name: "burst-fetch",
    note: "the same by Node's `fetch`",
    method: Method::Driver(TypeScript, Native, AtOnce),
    ..HTTPX_AT_ONCE
};

const fn twice_as_fast_as(peer: &Row) -> Target {
    Faster { by: 2.0, than: &[Ours], on: Some(peer.name) }
}

pub const ROWS: &[Row] = &[
    HTTPX,
    Row {
        name: "gets-sdk-python",
        note: "the same by the generated `Client`",
        method: Method::Driver(Python, Sdk, InTurn),
        targets: &[twice_as_fast_as(&HTTPX)],
        ..HTTPX
    },
    FETCH,
    Row {
        name: "gets-sdk-typescript",
        note: "the same by the generated client",
        method: Method::Driver(TypeScript, Sdk, InTurn),
        targets: &[twice_as_fast_as(&FETCH)],
        ..FETCH
    },
    HTTPX_AT_ONCE,
    Row {
        name: "burst-sdk-python",
        note: "the same by the generated `AsyncClient`",
        method: Method::Driver(Python, Sdk, AtOnce),
        targets: &[twice_as_fast_as(&HTTPX_AT_ONCE)],
        ..HTTPX_AT_ONCE
    },
    FETCH_AT_ONCE,
    Row {
        name: "burst-sdk-typescript",
        note: "the same by the generated client",
        method: Method::Driver(TypeScript, Sdk, AtOnce),
        targets: &[twice_as_fast_as(&FETCH_AT_ONCE)],
        ..FETCH_AT_ONCE
    },
];
