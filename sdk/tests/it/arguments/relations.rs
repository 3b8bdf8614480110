//! `conflicts_with`, `requires` and `required_unless`.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::shop::{answering, args, offline, refusal, refusals};

/// Find keys.
#[command(get = "/keys", example = "--all")]
#[serde(rename_all = "camelCase")]
struct Find {
    #[arg(required_unless = "all", conflicts_with = "all", setting = "owner")]
    owner_id: Option<String>,
    #[arg(conflicts_with = "owner_id", conflicts_with = "limit")]
    all: bool,
    #[arg(default = 20)]
    limit: u32,
    #[arg(default = "name")]
    sort: String,
    #[arg(requires = "sort")]
    reverse: bool,
}

/// Change a key.
#[command(patch = "/key")]
struct Edit {
    #[arg(required_unless = "active")]
    name: Option<String>,
    active: bool,
}

/// Find keys through another command.
#[command(effect = "read")]
struct Nested;

impl Run for Nested {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.call("find", json!({"all": true, "ownerId": "ann"})).await
    }
}

fn keys() -> Harness {
    let cli = offline().commands(commands![Find, Edit, Nested]);
    cli.check().unwrap();
    answering(cli, "{}")
}

#[test]
fn a_broken_rule_is_refused_on_every_way_in() {
    let lines = [
        "find",
        "find --no-all",
        "find --all --owner-id ann",
        "find --all --limit 20 --reverse",
        r#"find --input '{"all":true,"ownerId":"ann"}'"#,
        "nested",
        "edit",
    ];
    assert_snapshot!(refusals(&keys(), &lines));
}

#[test]
fn a_default_breaks_no_rule_and_neither_does_what_is_switched_off() {
    let cli = keys();
    assert_eq!(args(&cli, "find --all")["limit"], 20);
    let unset = r#"find --input '{"all":false,"ownerId":"ann","reverse":false}'"#;
    assert_eq!(args(&cli, unset)["ownerId"], "ann");
    assert_eq!(args(&cli, "find --all --owner-id ann --no-validate")["ownerId"], "ann");
    assert_eq!(args(&cli, "edit --no-active"), json!({"active": false}));
}

#[test]
fn a_setting_meets_a_need_and_gives_way_to_a_rival() {
    let cli = keys().env("SHOP_OWNER", "ann");
    assert_eq!(args(&cli, "find")["ownerId"], "ann");
    assert_eq!(args(&cli, "find --all"), json!({"all": true, "limit": 20, "sort": "name"}));
    assert_eq!(refusal(&cli, "find --all --owner-id ann")["param"], "--owner-id");
}

#[test]
fn help_and_explain_state_each_rule_once() {
    let cli = keys();
    let rules = [
        "--owner-id or --all is required.",
        "--owner-id cannot be given with --all.",
        "--all cannot be given with --limit.",
        "--reverse needs --sort.",
    ];
    assert_eq!(cli.run("explain find").data()["argument_rules"], json!(rules));
    let help = cli.run("find --help").stdout;
    assert!(rules.iter().all(|rule| help.contains(rule)), "{help}");
    for command in ["find", "edit"] {
        let example = cli.run(&format!("{command} --input-example")).data()["example"].take();
        assert_eq!(cli.run(&format!("{command} --input '{example}'")).code, 0, "{example}");
    }
}

#[test]
fn check_finds_a_rule_that_cannot_work() {
    /// Has rules that cannot work.
    #[command(get = "/", example = "--id 1 --all")]
    struct Broken {
        #[arg(conflicts_with = "all")]
        id: String,
        all: bool,
    }

    assert_snapshot!(offline().commands(commands![Broken]).check().unwrap_err(), @r"
    `broken`: `id` and `all` conflict, yet one of them is required
    `broken`: the example `--id 1 --all` fails: --id cannot be given with --all
    ");
}
