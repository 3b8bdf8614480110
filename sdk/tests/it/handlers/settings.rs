//! Saving and removing a setting.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::{cli, harness};

/// Save a setting, or remove it.
#[command]
struct Save {
    #[arg(positional)]
    key: String,
    #[arg(positional)]
    value: Option<String>,
}

impl Save {
    async fn save(self, cx: &Context) -> Result<Value> {
        match self.value {
            Some(value) => cx.save_setting(&self.key, value).await.map(|()| Value::Null),
            None => cx.remove_setting(&self.key).await.map(Value::from),
        }
    }
}

impl Run for Save {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        self.save(cx).await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        self.save(cx).await
    }
}

/// Claim to read.
#[command(effect = "read")]
struct Peek;

impl Run for Peek {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.save_setting("index", "books").await
    }
}

fn meili() -> Harness {
    harness(cli(commands![Save, Peek]).setting("index", "The default index"))
}

fn index(meili: &Harness, profile: &str) -> Value {
    meili.run(&format!("config get index --profile {profile}")).data()["value"].take()
}

#[test]
fn it_changes_the_profile_in_use_unless_the_run_is_dry() {
    let meili = meili();
    meili.run("config set base_url https://staging.test --profile staging").data();
    meili.run("save index books --profile staging").data();
    meili.run("save index movies --profile staging --dry-run").data();
    meili.run("save index --profile staging --dry-run").data();
    assert_eq!([index(&meili, "staging"), index(&meili, "default")], [json!("books"), json!(null)]);

    assert_eq!(meili.run("save index --profile staging").data(), true);
    assert_eq!(meili.run("save index --profile staging").data(), false);
}

#[test]
fn it_says_when_a_variable_wins() {
    let run = meili().env("MEILI_INDEX", "movies").run("save index books");
    assert!(run.stderr.contains("MEILI_INDEX is set, and wins over the profile"), "{run}");
}

#[test]
fn what_is_refused_stores_nothing() {
    let meili = meili();
    for (line, subtype) in [
        ("save base_url nowhere", "invalid_argument"),
        ("save headers 'Host: a'", "invalid_argument"),
        ("save index ''", "invalid_argument"),
        ("save indx books", "contract_violation"),
        ("peek", "contract_violation"),
        ("save index books --profile stagign", "missing_config"),
    ] {
        assert_eq!(meili.run(line).error()["subtype"], subtype, "{line}");
    }
    assert_eq!(std::fs::read_dir(meili.home()).unwrap().count(), 0);
}
