//! A handler's own prompts.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::{cli, harness};

/// Set up.
#[command(effect = "read")]
struct Setup {
    #[arg(positional)]
    index: Option<String>,
    #[arg(pattern = "^[a-z]+$")]
    owner: Option<String>,
    key: Option<String>,
    replace: bool,
}

impl Run for Setup {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        let names: Vec<String> = cx.get("/indexes").await?;
        let index = match self.index {
            Some(index) => index,
            None => cx.prompt("index", "Index").default("movies").choose(names)?,
        };
        let owner = match self.owner {
            Some(owner) => owner,
            None => cx.prompt("owner", "Owner").default("ada").text()?,
        };
        let key = self.key.map_or_else(|| cx.prompt("key", "Key").secret(), Ok)?;
        let replace = self.replace || cx.prompt("replace", "Replace it?").confirm()?;
        cx.notice("key", format!("The key is {key}"));
        Ok(json!({"index": index, "owner": owner, "replace": replace}))
    }
}

/// Ask for what cannot be passed.
#[command(effect = "read")]
struct Typo;

impl Run for Typo {
    type Output = String;

    async fn run(self, cx: &Context) -> Result<String> {
        cx.prompt("nmae", "Name").text()
    }
}

fn meili(indexes: Value) -> Harness {
    harness(cli(commands![Setup, Typo])).on("GET /indexes", 200, indexes)
}

#[test]
fn the_harness_answers_each_kind() {
    let meili = meili(json!(["2", "movies", "red\x1b[31m"]));
    let typed = meili.clone().answers(["2", "Bob", "bob", "hunter2!", "y"]).run("setup");
    let defaults = meili.answers(["", "", "hunter2!", ""]).run("setup");
    assert_snapshot!(format!("{typed}\n{defaults}"));
}

#[test]
fn without_a_person_the_error_names_the_argument() {
    let meili = meili(json!(["books", "movies"])).stdin("books\nada\nkey\ny\n");
    let errors = ["", "books", "books --owner ada", "books --owner ada --key k"]
        .map(|given| meili.run(&format!("setup {given}")).error());
    assert_eq!(
        errors.each_ref().map(|it| &it["param"]),
        ["INDEX", "--owner", "--key", "--replace"]
    );
    assert!(errors.iter().all(|it| it["subtype"] == "missing_required"));
    assert_eq!(errors[0]["hint"], "Choose one of: books, movies");
}

#[test]
fn an_empty_menu_and_an_unknown_argument_are_errors() {
    let meili = meili(json!([])).terminal(120).answers(["1"]);
    let run = meili.run("setup");
    assert!(run.code == 2 && run.stderr.contains("There is nothing to choose from"), "{run}");
    let run = meili.run("typo");
    assert!(run.code == 5 && run.stderr.contains("`nmae`, which is no argument"), "{run}");
}
