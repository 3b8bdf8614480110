//! What a large API costs, shown with GitHub's.

use super::checks;
use super::commands::OFFLINE;
use super::row::{Method, Row, Weight};
use super::targets::Target::*;
use crate::measure::drivers::Language;
use crate::measure::github::{GENERATED, Size, Step};

const SMALL: Row = Row {
    name: "github-offline-3",
    note: "a dry run in a scaffolded CLI with 3 of GitHub's commands; release, without LTO",
    method: Method::Github(Step::Run(Size::Three)),
    ours: &["issues", "list-for-repo", "o", "r", "--dry-run"],
    others: &[],
    check: checks::preview,
    targets: &[],
    ..OFFLINE
};

const IMPORT: Row = Row {
    name: "github-import",
    note: "`cargo agent-cli import` over a full catalog that is behind; release, without LTO",
    method: Method::Github(Step::Import),
    ours: &["import"],
    weight: Weight::Medium,
    check: checks::import,
    targets: &[TimeUnderSeconds(1.0)],
    ..SMALL
};

const RENDER: Row = Row {
    name: "github-render-typescript",
    note: "`codegen` into an empty folder, by the binary of github-offline-all",
    method: Method::Github(Step::Run(Size::All)),
    ours: &["codegen", "--lang", "typescript", "--out", GENERATED],
    check: checks::rendered,
    ..IMPORT
};

const HELP: Row = Row {
    name: "github-help",
    note: "by the binary of github-offline-all, as are the other rows of help, completion and skills",
    method: Method::Github(Step::Run(Size::All)),
    ours: &["--help"],
    check: |output| checks::names_children(output, ""),
    ..SMALL
};

pub const ROWS: &[Row] = &[
    SMALL,
    Row {
        name: "github-offline-all",
        note: "the same with all 1,234 commands; release, without LTO",
        method: Method::Github(Step::Run(Size::All)),
        targets: &[TimeAtMost { times: 1.25, row: SMALL.name }],
        ..SMALL
    },
    HELP,
    Row {
        name: "github-help-group",
        note: "for `repos`, the largest group",
        ours: &["repos", "--help"],
        check: |output| checks::names_children(output, "repos "),
        ..HELP
    },
    Row {
        name: "github-complete",
        note: "one press of Tab after `github repos `",
        method: Method::Github(Step::Complete("github repos ")),
        ours: &["completions", "bash"],
        check: |output| checks::names_children(output, "repos "),
        ..HELP
    },
    Row {
        name: "github-skills-sync",
        note: "into a home that has no skills",
        ours: &["skills", "sync"],
        weight: Weight::Medium,
        check: checks::installed_skill,
        ..HELP
    },
    IMPORT,
    RENDER,
    Row {
        name: "github-render-python",
        ours: &["codegen", "--lang", "python", "--out", GENERATED],
        ..RENDER
    },
    Row {
        name: "github-load-typescript",
        note: "importing the generated SDK and making a client, timed inside a new node process",
        method: Method::Github(Step::LoadSdk(Language::TypeScript)),
        weight: Weight::Brief,
        check: checks::imported_sdk,
        ..SMALL
    },
    Row {
        name: "github-load-python",
        note: "the same in Python, whose bytecode is cached",
        method: Method::Github(Step::LoadSdk(Language::Python)),
        weight: Weight::Brief,
        check: checks::imported_sdk,
        ..SMALL
    },
    Row {
        name: "github-rebuild",
        note: "`cargo build` of the scaffolded project, after a change to its catalog",
        method: Method::Github(Step::Rebuild),
        weight: Weight::Heavy,
        check: checks::preview_after_change,
        targets: &[TimeUnderSeconds(3.0)],
        ..SMALL
    },
];
