//! An ordinary run says, once a day, that the installed skill is out of date.

use std::fs::File;
use std::time::{Duration, SystemTime};

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::{Get, shop, successor, tree};

fn serving(harness: Harness) -> Harness {
    harness.on("GET /orders/1", 200, json!({})).on("GET /orders/2", 404, json!({}))
}

fn release(version: &str) -> Cli {
    Cli::new("shop", version)
        .base_url("https://api.test")
        .state_dir("state")
        .commands(commands![Get])
}

#[test]
fn a_current_skill_or_none_gets_no_word() {
    let shop = serving(Harness::new(release("1.0.0")));
    assert_eq!(shop.run("get 1").stderr, "");
    assert!(tree(&shop.home()).is_empty());
    shop.run("skills sync").data();
    assert_eq!(shop.run("get 1").stderr, "");

    // An upgrade does not wait for the next day.
    let upgraded = serving(successor(release("2.0.0").install("get shop"), &shop));
    assert!(upgraded.run("get 1").stderr.contains("stale_skill"));
}

#[test]
fn a_stale_skill_is_named_once_a_day_and_only_after_an_ordinary_success() {
    let old = Harness::new(shop());
    old.run("skills sync").data();
    let new = serving(successor(release("2.0.0"), &old));
    let new = new.stdin(r#"{"command":"get","args":{"id":"1"}}"#);
    for line in ["batch", "completions bash", "get 1 --expect-cli shop@2.0.0", "get 1 --dry-run"] {
        let run = new.run(line);
        assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{line}");
    }
    assert_eq!(new.run("get 2").stderr.lines().count(), 1);

    let message = "The installed skill is out of date; `shop skills sync` updates it";
    let notice = format!("{}\n", json!({"notice": {"type": "stale_skill", "message": message}}));
    assert_eq!(new.run("get 1").stderr, notice);
    assert_eq!(new.run("get 1").stderr, "");

    let check = File::options().write(true).open(old.home().join("state/skill-check.json"));
    check.unwrap().set_modified(SystemTime::now() - Duration::from_secs(25 * 60 * 60)).unwrap();
    assert_eq!(new.run("get 1").stderr, notice);
}
