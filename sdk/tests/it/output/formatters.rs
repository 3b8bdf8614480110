//! An author's say in text for people: `columns`, `render`, `meta` and a task's formatter.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_sdk::text::{Screen, Style, Table};
use insta::assert_snapshot;

use super::text::plain_terminal;
use crate::arguments::shop::{offline, transcripts};

#[model]
struct Owner {
    name: String,
}

#[model]
struct Key {
    name: String,
    uid: String,
    uses: u32,
    owner: Owner,
}

/// List keys.
#[command(get = "/keys", output = Vec<Key>, columns = "uid, owner.name,name")]
struct List;

/// Show a key.
#[command(get = "/keys", data = "/0", columns = "uid,name")]
struct Get;

/// List keys by fields that the server does not have.
#[command(get = "/keys", columns = "colour")]
struct Stale;

/// Search keys.
#[command(effect = "read")]
struct Search;

impl Run for Search {
    type Output = Reply<Vec<Key>>;

    async fn run(self, cx: &Context) -> Result<Self::Output> {
        let reply = Reply::new(cx.get("/keys").await?).meta("total", 40);
        Ok(reply.meta("facets", json!({"owner": {"Ada": 39, "東京": 1}})))
    }
}

/// Report on keys.
#[command(effect = "read", render = report)]
struct Report;

impl Run for Report {
    type Output = Reply<Vec<Key>>;

    async fn run(self, cx: &Context) -> Result<Self::Output> {
        Search.run(cx).await
    }
}

fn report(keys: &[Key], screen: &mut Screen) {
    let (width, has_colour) = (screen.width(), screen.has_colour());
    screen.write(Style::Bold.on("Keys")).write(format!(" for {width:?}, colour {has_colour}"));
    let mut table = Table::new(["Name", "UID", "Cost", "Owner"]);
    for key in keys {
        let cost = format!("${}.50", key.uses);
        table
            .row()
            .cell(&key.name)
            .cell(&key.uid)
            .number(cost)
            .cell(Style::Success.on(&key.owner.name));
    }
    screen.table(table);
    if let Some(facets) = screen.meta::<Value>("facets") {
        screen.line("").data(&facets);
    }
}

/// Search documents.
#[command(get = "/documents", data = "/hits", meta(facets = "/facetDistribution"))]
struct Find;

/// Copy keys.
#[command(post = "/exports", task(id = "/id", poll = "/exports/{task}", status = "/state", render = copied))]
struct Duplicate;

fn copied(report: &Value, screen: &mut Screen) {
    screen.line("Copied").data(&report["result"]).data(&report["warnings"]);
}

#[model]
struct Finished {
    rows: u32,
}

/// Export keys.
#[command(post = "/exports", text = started, task(id = "/id", poll = "/exports/{task}", status = "/state",
          result = "/result", output = Finished, text = finished))]
struct Export;

fn started(export: &Value) -> String {
    format!("Started {}", export["id"])
}

fn finished(export: &Finished) -> String {
    format!("Exported {} rows", export.rows)
}

fn shop() -> Harness {
    let cli =
        offline().commands(commands![List, Get, Stale, Search, Report, Find, Duplicate, Export]);
    cli.check().unwrap();
    let keys = json!([
        {"name": "Search from the shop's front page", "uid": "key_1", "uses": 1200, "owner": {"name": "Ada"}},
        {"name": "a\u{1b}[2J\nb", "uid": "key_22", "uses": 3, "owner": {"name": "東京"}},
    ]);
    Harness::new(cli).on("GET /keys", 200, keys).on("POST /exports", 200, json!({"id": 7})).on(
        "GET /exports/7",
        200,
        json!({"state": "done", "result": {"rows": 2}}),
    )
}

#[test]
fn columns_choose_what_people_see_and_pick_wins() {
    let lines = ["list", "get", "list --pick uses", "stale"];
    assert_snapshot!(transcripts(&plain_terminal(shop(), 80), &lines));
    assert_eq!(shop().run("list").data()[0]["uses"], 1200);
    assert!(shop().run("list --output-format csv").stdout.starts_with("name,uid,uses,owner.name"));
}

#[test]
fn columns_are_checked_against_the_output_type() {
    /// List keys.
    #[command(get = "/keys", output = Vec<Key>, columns = "uid,owner.nme")]
    struct Typo;

    assert_snapshot!(
        offline().commands(commands![Typo]).check().unwrap_err(),
        @"`typo`: `columns` names `owner.nme`, which the data does not have. Did you mean `name`?"
    );
}

#[test]
fn meta_follows_the_data() {
    assert_snapshot!(transcripts(&plain_terminal(shop(), 80), &["search", "search --pick uid"]));
    let body = json!({"hits": [{"id": 1}], "facetDistribution": {"drama": 12}});
    let found = shop().on("GET /documents", 200, body).run("find --no-json").stdout;
    assert_eq!(found, "ID\n1\n\nfacets\n  drama  12\n");
}

#[test]
fn render_is_given_the_width_colour_table_and_meta() {
    let at = |width| plain_terminal(shop(), width).run("report").stdout;
    assert_snapshot!([at(80), at(36), shop().run("report --no-json").stdout].join("\n"));
    let coloured = shop().terminal(80).run("report").stdout;
    assert!(coloured.contains("colour true") && coloured.contains("\x1b[32mAda\x1b[0m"));
    assert!(!coloured.contains("\x1b[2J"));
    let empty = shop().on("GET /keys", 200, json!([])).run("report --no-json").stdout;
    assert!(empty.contains("\nNo results.\n"), "{empty}");
}

#[test]
fn a_tasks_result_has_a_formatter_of_its_own() {
    let text = |flags| shop().run(&format!("export --no-json {flags}")).stdout;
    assert_eq!(text(""), "Started 7\n");
    assert_eq!(text("--await"), "Exported 2 rows\n");
    assert_eq!(text("--resume-task 7"), "Exported 2 rows\n");
    assert_eq!(text("--await --pick rows"), "rows  2\n");
    assert_eq!(shop().run("duplicate --await --no-json").stdout, "Copied\nrows  2\n");
    assert_eq!(shop().run("export --await").data(), json!({"rows": 2}));
}
