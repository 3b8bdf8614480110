//! What it costs to compile. These take minutes, so they run only when a filter matches them.

use super::commands::OFFLINE;
use super::{Row, Way, Weight};
use crate::clean_build::Features;
use crate::subjects::Subject::{Clap, Floor, Incurs};
use crate::targets::Target::Faster;

const CLEAN: Row = Row {
    name: "clean-build",
    note: "CPU time of `cargo build --release` in an empty folder, each with its own profile",
    way: Way::CleanBuild(Features::Default),
    others: &[Floor, Clap, Incurs],
    weight: Weight::Build,
    targets: &[Faster { by: 1.0, than: &[Incurs], on: None }],
    ..OFFLINE
};

pub const ROWS: &[Row] = &[
    CLEAN,
    Row {
        name: "clean-build-minimal",
        note: "the same without the SDK's default features",
        way: Way::CleanBuild(Features::None),
        others: &[],
        targets: &[Faster { by: 2.0, than: &[Incurs], on: Some(CLEAN.name) }],
        ..CLEAN
    },
];
