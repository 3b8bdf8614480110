//! The mistakes that only `Cli::check` can see.

use std::collections::BTreeMap;

use agent_cli_sdk::prelude::*;
use insta::assert_snapshot;

use super::catalog::catalog;
use crate::arguments::shop::{answering, args, offline};

type Count = u32;

/// Fields.
#[command(get = "/", example = "--limt 5", example = "--limit 0", example = "'")]
struct Fields {
    profile: Option<String>,
    #[arg(alias = "yes", alias = "count", min = 1, example = 0)]
    limit: Option<u32>,
    #[arg(pattern = "^1", default = "many")]
    count: Count,
    #[arg(sensitive)]
    pin: Option<String>,
}

/// Flattens a command, whose options cannot come along.
#[command(get = "/")]
struct Nested {
    #[arg(positional)]
    id: String,
    #[serde(flatten)]
    ping: Secret,
}

/// Has a secret.
#[command(get = "/")]
struct Secret {
    #[arg(sensitive)]
    pin: String,
}

/// Flattens a map.
#[command(get = "/{id}")]
struct Open {
    #[serde(flatten)]
    rest: BTreeMap<String, String>,
}

/// Pages that are no list.
#[command(get = "/", paginate(link), output = String)]
struct Paged;

/// Wants stdin twice.
#[command(post = "/", input = "json", stream)]
struct Piped {
    #[arg(piped)]
    ids: Vec<String>,
}

/// Polls a path that it cannot fill.
#[command(
    post = "/",
    task(id = "/id", poll = "/{org}/{task}", status = "/s", done = "a", failed = "b")
)]
struct Start;

/// Has a built-in's name.
#[command(get = "/")]
struct Doctor;

#[test]
fn it_finds_each_mistake_in_a_command() {
    let cli = offline().commands(commands![Fields, Nested, Open, Paged, Piped, Start]);
    assert_snapshot!(cli.check().unwrap_err());
}

#[test]
fn it_finds_each_mistake_in_the_builder() {
    let explain = json!({"name": "explain", "route": {"method": "GET", "path": "/"}});
    let cli = offline()
        .base_url("api.test")
        .without("docter")
        .commands(commands![Secret, Secret, Doctor])
        .group("My Orders", "", commands![])
        .catalog(catalog(json!({"commands": [explain]})));
    assert_snapshot!(cli.check().unwrap_err());
}

#[test]
fn it_finds_a_setting_that_config_could_not_reach() {
    let cli = offline().setting("api-version", "").setting("region_2", "");
    assert_snapshot!(cli.check().unwrap_err(), @"the setting `api-version` is not in snake case");
}

#[test]
fn a_field_that_shadows_a_framework_flag_stays_reachable() {
    let cli = answering(offline().commands(commands![Fields]), "{}");
    assert_eq!(args(&cli, "fields --count 1 --param-profile a")["profile"], "a");
}
