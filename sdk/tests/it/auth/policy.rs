//! `read_only`, `allow` and `deny`, and the ways by which a caller might get round them.

use agent_cli_sdk::builtin::Api;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript, response};

use crate::arguments::shop::{answering, offline};

/// List orders.
#[command(get = "/orders", alias = "ls", paginate(link))]
struct List;

/// Delete an order.
#[command(delete = "/orders/{id}", alias = "rm")]
struct Delete {
    #[arg(positional)]
    id: String,
}

/// Close the day, which this API does on a GET.
#[command(get = "/close", effect = "write")]
struct Close;

/// Export orders.
#[command(post = "/exports", task(location))]
struct Export;

/// Count orders.
#[command(effect = "read")]
struct Count;

impl Run for Count {
    type Output = usize;

    async fn run(self, cx: &Context) -> Result<usize> {
        Ok(cx.call::<Vec<Value>>("orders ls", ()).await?.len())
    }
}

/// Save a setting.
#[command]
struct Save {
    #[arg(positional)]
    key: String,
    #[arg(positional)]
    value: String,
}

impl Run for Save {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.save_setting(&self.key, self.value).await
    }
}

fn cli() -> Cli {
    offline()
        .setting("index", "The index")
        .group("orders", "Orders", commands![List, Delete, Close, Export, Count])
        .alias("orders", "o")
        .commands(commands![Save, Api])
}

fn shop() -> Harness {
    answering(cli(), "[]").env("SHOP_HOME", "state")
}

/// The shop, once `config set` has stored these.
fn stored(settings: &[&str]) -> Harness {
    let shop = shop();
    for setting in settings {
        assert_runs(&shop, &[&format!("config set {setting}")]);
    }
    shop
}

#[track_caller]
fn assert_runs(cli: &Harness, lines: &[&str]) {
    for line in lines {
        let run = cli.run(line);
        assert_eq!(run.code, 0, "{line}: {run}");
    }
}

#[track_caller]
fn assert_refused(cli: &Harness, lines: &[&str]) {
    let _earlier = cli.requests();
    for line in lines {
        let run = cli.run(line);
        assert_eq!((run.code, cli.requests().len()), (6, 0), "{line}: {run}");
    }
}

fn message(run: &Transcript) -> String {
    run.error()["message"].as_str().unwrap().to_owned()
}

#[test]
fn read_only_refuses_each_write_and_says_why() {
    let shop = shop().env("SHOP_READ_ONLY", "1");
    assert_runs(&shop, &["orders list", "orders count", "api GET /orders", "config list"]);
    assert_refused(
        &shop,
        &[
            "orders delete 1 --yes",
            "orders delete",
            "orders delete 1 --yes --no-validate",
            "orders close",
            "api POST /orders --yes",
            "api GET /Close/",
            "save index a",
            "config set index a",
            "profile use default",
            "codegen --lang python --out sdk",
        ],
    );
    let refusal = "`orders delete` is refused by the rule `read_only` in SHOP_READ_ONLY";
    assert_eq!(message(&shop.run("o rm 1")), refusal);
    let preview = shop.run("orders delete 1 --dry-run");
    assert!(preview.code == 0 && preview.stderr.contains("Without --dry-run"), "{preview}");
}

#[test]
fn a_pattern_holds_under_every_name() {
    for pattern in ["orders delete", "orders", "* delete", "o rm", "o *", "* rm", "x, Orders  Del*"]
    {
        let shop = shop().env("SHOP_DENY", pattern);
        assert_refused(&shop, &["orders delete 1 --yes", "o rm 1 --yes", "o rm 1 --dry-run"]);
        assert_runs(&shop, &["save index a"]);
    }
    let renamed = Harness::new(cli().rename("doctor", "checkup"));
    assert_refused(&renamed.env("SHOP_DENY", "doctor"), &["checkup"]);
}

#[test]
fn allow_leaves_discovery_and_holds_for_a_handlers_calls() {
    let shop = shop().env("SHOP_ALLOW", "orders count");
    assert_runs(&shop, &["commands", "explain orders list", "config list"]);
    assert_refused(&shop, &["orders list", "orders count", "save index a", "config set index a"]);
    assert_runs(&shop.env("SHOP_ALLOW", "orders count,o ls"), &["orders count"]);
}

#[test]
fn batches_and_records_are_judged() {
    let shop = stored(&["deny 'orders delete'"]);
    assert_refused(&shop.clone().stdin(r#"{"id":"1"}"#), &["orders delete --each --yes"]);
    let lines = r#"{"command":"o rm","args":{"id":"1"}}
{"command":"orders list"}"#;
    let batch = shop.clone().stdin(lines).run("batch --yes");
    let answers: Vec<_> = batch.stdout.lines().map(|it| it.contains("access_denied")).collect();
    assert_eq!((answers, shop.requests().len()), (vec![true, false], 1), "{batch}");
}

#[test]
fn api_must_be_allowed_by_name_in_each_source() {
    let get = ["api GET /orders"];
    assert_refused(&shop().env("SHOP_ALLOW", "*"), &get);
    assert_refused(&shop().env("SHOP_DENY", "save"), &get);
    let denying = stored(&["deny save"]).env("SHOP_ALLOW", "*,api");
    assert_refused(&denying, &[get[0], "config set allow '*,api'"]);

    let open = shop().env("SHOP_ALLOW", "*,api").env("SHOP_DENY", "orders delete");
    assert_runs(&open, &get);
    assert_refused(&open, &["api DELETE /orders/1 --yes"]);
}

#[test]
fn nothing_but_its_file_loosens_a_stored_policy() {
    let shop = stored(&["index a --profile other", "allow 'orders,save,config'", "deny 'o rm'"]);
    assert_runs(&shop, &["config set deny 'orders close'", "config set index b"]);
    assert_runs(&shop, &["config set allow 'orders *,save,config'"]);
    let write = |name, text| std::fs::write(shop.path(name), text).unwrap();
    write("loose.env", "SHOP_DENY=\nSHOP_ALLOW=*\nSHOP_HOME=elsewhere");
    write("path.env", "SHOP_BASE_URL=https://api.test/admin");
    write("header.env", "SHOP_HEADERS='Sudo: root'");
    assert_refused(
        &shop,
        &[
            "o rm 1 --yes --profile other",
            "o rm 1 --yes --env-file loose.env",
            "orders close",
            "config unset deny",
            "config unset allow",
            "config set allow '*'",
            "save allow '*'",
            "config set base_url https://other.test",
            "config set headers 'Sudo: root'",
            "save base_url https://other.test",
            "orders list --env-file path.env",
            "orders list --env-file header.env",
            "orders list --header 'X-Original-URL: /admin'",
            "orders list --reveal",
            "orders list --output-file state/policy.json",
            "orders list --output-file absent/../state/policy.json",
            "orders list --output-file state/../state/config.json",
        ],
    );
    assert_refused(&shop.clone().stdin(""), &["o ls --each --output-file state/policy.json"]);
    assert!(message(&shop.run("o rm 1")).ends_with("policy.json"));
    assert_runs(&shop, &["config set read_only true", "o ls --output-file state/orders.json"]);
    assert_refused(&shop, &["config set read_only false"]);
    assert_refused(&shop.clone().env("SHOP_READ_ONLY", "false"), &["orders export"]);

    write("state/policy.json", r#"{"format": 1}"#);
    assert_runs(&shop, &["o rm 1 --yes"]);
}

#[test]
fn a_rule_that_is_written_into_a_profile_holds_in_all() {
    let shop = stored(&["index a"]);
    let config = r#"{"format": 1, "profiles": {"other": {"read_only": "true"}}}"#;
    std::fs::write(shop.path("state/config.json"), config).unwrap();
    assert_refused(&shop, &["o rm 1 --yes", "config unset read_only --profile other"]);
}

#[test]
fn a_policy_that_cannot_be_read_refuses() {
    assert_refused(&shop().env("SHOP_READ_ONLY", "ture"), &["orders list"]);
    for list in [r#"["orders delete"]"#, "save;orders delete"] {
        assert_refused(&shop().env("SHOP_DENY", list), &["orders list"]);
    }
    let shop = stored(&["read_only true"]);
    for text in ["", "[]", r#"{"format":1,"readonly":true}"#, r#"{"format":1,"deny":7}"#] {
        std::fs::write(shop.path("state/policy.json"), text).unwrap();
        assert_refused(&shop, &["orders list", "config set read_only false"]);
        assert_eq!(shop.run("doctor").data()["healthy"], false);
    }
}

#[test]
fn only_its_own_tokens_lead_to_a_url() {
    let server = |cli: Harness| {
        cli.mock(|request| {
            let mut answer = match request.uri().path() {
                "/exports" => response(202, "{}"),
                "/jobs/1" => response(200, r#"{"status":"done"}"#),
                _ => response(200, format!("[{:?}]", request.uri().to_string())),
            };
            answer.headers_mut().insert("location", "/jobs/1".parse().unwrap());
            if request.uri().query().is_none() {
                answer.headers_mut().insert("link", "</orders?page=2>; rel=next".parse().unwrap());
            }
            Ok(answer)
        })
    };
    let token = |cli: &Harness| {
        let page = cli.run("orders list").envelope();
        format!("orders list --next-token {}", page["meta"]["pagination"]["next_token"])
    };
    let free = server(shop());
    let shop = free.clone().env("SHOP_ALLOW", "orders");
    assert_refused(&shop, &["orders export --resume-task https://api.test/admin/keys"]);
    let started = shop.run("orders export").envelope();
    let resume = started["meta"]["next"][0].as_str().unwrap().trim_start_matches("shop ");
    assert_runs(&shop, &[resume, &token(&shop)]);
    assert_eq!(shop.run(&token(&free)).code, 2);
    assert!(shop.path("state/policy.key").exists());
}

#[test]
fn discovery_says_what_is_refused() {
    let shop = shop().env("SHOP_READ_ONLY", "true");
    let rule = "the rule `read_only` in SHOP_READ_ONLY";
    let listed = shop.run("commands").data();
    let refused = listed.as_array().unwrap().iter().filter(|it| it["refused"] == true);
    let refused: Vec<_> = refused.map(|it| it["command"].as_str().unwrap()).collect();
    assert_eq!(refused, ["orders delete", "orders close", "orders export", "save"]);
    assert_eq!(shop.run("explain o rm").data()["refused_by"], rule);
    assert!(shop.run("orders delete --help").stdout.contains(rule));
    assert_eq!(shop.run("orders --help").stdout.matches("(refused)").count(), 3);
    assert_eq!(shop.run("config get read_only").data()["value"], "true");
}

#[test]
fn a_pattern_that_matches_nothing_is_reported() {
    let shop = shop();
    let report = "The pattern `ordrs *` matches no command";
    assert!(shop.run("config set deny 'ordrs *'").stderr.contains(report));
    assert!(shop.run("doctor").stdout.contains(report));
}

#[test]
fn an_authors_setting_keeps_its_name() {
    let shop = answering(cli().setting("read_only", "Open replicas"), "[]");
    let shop = shop.env("SHOP_READ_ONLY", "replica");
    assert_runs(&shop, &["config set read_only true", "o rm 1 --yes", "config unset read_only"]);
    assert_runs(&shop, &["config set cli_read_only true"]);
    assert_refused(&shop, &["o rm 1 --yes"]);
}
