//! A JSON pointer in place of the name of a body's field.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

/// Change the settings.
#[command(name = "set", patch = "/settings")]
struct Set {
    #[arg(body = "/typos/size/one")]
    one: Option<u32>,
    #[arg(body = "/~1odd")]
    odd: Option<u32>,
    #[arg(body = "/typos/on~1off", sensitive)]
    switch: Option<String>,
}

/// Change the settings.
#[command(name = "set")]
struct SetByHand {
    one: Option<u32>,
    odd: Option<u32>,
    switch: Option<String>,
}

impl Run for SetByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        let call = cx.patch("/settings").field("/typos/size/one", self.one);
        call.field("/~1odd", self.odd).field("/typos/on~1off", self.switch).await
    }
}

#[test]
fn only_the_objects_on_the_way_to_a_value_are_made() {
    for cli in three_ways::<Set, SetByHand>() {
        let cli = cli.on("PATCH /v1/settings", 200, json!({}));
        for (line, expected) in [
            ("", "{}"),
            ("--one 4", r#"{"typos":{"size":{"one":4}}}"#),
            (
                "--one 4 --switch on --odd 1",
                r#"{"/odd":1,"typos":{"size":{"one":4},"on/off":"on"}}"#,
            ),
        ] {
            cli.run(&format!("set {line}")).data();
            assert_eq!(body(&only_request(&cli)), expected);
        }
    }
}

#[test]
fn a_preview_hides_only_the_nested_secret_and_an_unchecked_key_stays_a_key() {
    let cli = Harness::new(shop(commands![Set]));
    let input = r#"{"one":4,"switch":"x","typos":{"more":1},"/a/b":2}"#;
    let preview = cli.run(&format!("set --input '{input}' --no-validate --dry-run")).data();
    let typos = json!({"more": 1, "size": {"one": 4}, "on/off": "[REDACTED]"});
    assert_eq!(preview["request"]["body"], json!({"typos": typos, "/a/b": 2}));
}

/// Search.
#[command(
    post = "/search",
    effect = "read",
    body = "form",
    data = "/hits",
    paginate(cursor = "/page/after", next = "/next")
)]
struct Search {
    #[arg(flatten)]
    page: Page,
}

#[args]
struct Page {
    #[arg(body = "/page/size")]
    size: u32,
    #[arg(body = "/page/after")]
    after: Option<String>,
}

#[test]
fn a_nested_cursor_joins_the_fields_beside_it() {
    let pages = [r#"{"hits":[1],"next":"b"}"#, r#"{"hits":[2]}"#];
    let cli =
        Harness::new(shop(commands![Search])).mock(in_turn(move |it| reply(200, &[], pages[it])));
    assert_eq!(cli.run("search --size 1 --after a --all-pages").data(), json!([1, 2]));
    let bodies: Vec<_> = cli.requests().iter().map(body).collect();
    assert_eq!(
        bodies,
        ["page%5Bsize%5D=1&page%5Bafter%5D=a", "page%5Bsize%5D=1&page%5Bafter%5D=b"]
    );
}

/// Send two things to one place.
#[command(post = "/", body = "multipart")]
struct Overlap {
    page: Value,
    #[arg(body = "/page/size")]
    size: u32,
    #[arg(body = "/pages/scan")]
    scan: Upload,
}

/// Send two things to one place.
#[command]
struct OverlapByHand;

impl Run for OverlapByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.post("/").field("/page/size/max", 1).field("/page/size", 2).await
    }
}

#[test]
fn pointers_that_overlap_are_a_mistake() {
    let cli = shop(commands![Overlap, OverlapByHand]);
    assert_eq!(
        cli.check().unwrap_err().to_string(),
        "`overlap`: `page` and `size` overlap in the body\n\
         `overlap`: `scan` cannot be nested, as it is piped or a file"
    );
    let error = failure(&Harness::new(cli).run("overlap-by-hand"), 5, "contract_violation");
    assert_says(&error["message"], "`/page/size/max` and `/page/size` overlap");
}
