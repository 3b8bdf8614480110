//! What it costs to compile. These take minutes, so they run only when a filter matches them.

use super::commands::OFFLINE;
use super::row::{Method, Row, Weight};
use super::targets::Target::Faster;
use crate::measure::clean_build::Features;
use crate::subject::Subject::{Clap, Floor, Incurs};

const CLEAN: Row = Row {
    name: "clean-build",
    note: "CPU time of `cargo build --release` in an empty folder, each with its own profile",
    method: Method::CleanBuild(Features::Default),
    others: &[Floor, Clap, Incurs],
    weight: Weight::Slow,
    targets: &[Faster { by: 1.0, than: &[Incurs], on: None }],
    ..OFFLINE
};

pub const ROWS: &[Row] = &[
    CLEAN,
    Row {
        name: "clean-build-minimal",
        note: "the same without the SDK's default features",
        method: Method::CleanBuild(Features::None),
        others: &[],
        targets: &[],
        ..CLEAN
    },
];
