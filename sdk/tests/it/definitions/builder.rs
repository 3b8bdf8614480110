//! The builder's names, groups and defaults.

use agent_cli_sdk::Format;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use crate::arguments::shop::{answering, cli, offline, refusal};

/// Say that all is well.
#[command(get = "/ping")]
struct Ping;

#[test]
fn the_macro_takes_name_and_version_from_the_package() {
    let version = Harness::new(cli!()).run("-V").stdout;
    assert_eq!(version, concat!("agent-cli-sdk ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn the_environment_prefix_follows_the_name_unless_it_is_set() {
    for (cli, variable) in [
        (cli(), "SHOP_BASE_URL"),
        (cli().name("my-shop"), "MY_SHOP_BASE_URL"),
        (cli().env_prefix("TILL"), "TILL_BASE_URL"),
        (cli().env_prefix("TILL").name("my-shop"), "TILL_BASE_URL"),
    ] {
        let run = Harness::new(cli).env(variable, "https://other.test").run("build --dry-run");
        assert_eq!(run.data()["request"]["url"], "https://other.test/builds");
    }
}

#[test]
fn built_ins_can_be_renamed_or_dropped() {
    let cli = offline().rename("config", "settings").rename("explain", "about").without("skills");
    cli.check().unwrap();
    let shop = Harness::new(cli);
    assert_eq!(shop.run("settings list").code, 0);
    assert_eq!(shop.run("about settings list").code, 0);
    for line in ["config list", "explain doctor", "skills list"] {
        assert!(refusal(&shop, line)["message"].as_str().unwrap().contains("has no command"));
    }
}

#[test]
fn groups_with_one_name_are_one_group() {
    let cli = cli().group("orders", "", commands![Ping]).group("config", "Set up", commands![Ping]);
    cli.check().unwrap();
    let shop = answering(cli, "true");
    for line in ["orders ping", "orders list", "config ping", "config list"] {
        assert_eq!(shop.run(line).code, 0, "{line}");
    }
}

#[test]
fn an_authors_group_wins_over_a_built_in_command() {
    let shop = answering(offline().group("doctor", "Find a doctor", commands![Ping]), "true");
    assert_eq!(shop.run("doctor ping").data(), true);
}

#[test]
fn the_author_can_fix_the_format() {
    let ping =
        |format| answering(offline().commands(commands![Ping]).default_format(format), "true");
    assert_eq!(ping(Format::Json).terminal(80).run("ping").data(), true);
    assert_eq!(ping(Format::Text).run("ping").stdout, "true\n");
    assert_eq!(ping(Format::Text).run("ping --json").data(), true);
}
