//! When a list has ended, and whether it is whole.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::resuming::next_token;
use super::styles::*;
use crate::requests::ways::*;

fn scripted(commands: Commands, pages: &[(u16, &'static str)]) -> Harness {
    let pages = pages.to_vec();
    let answer = in_turn(move |turn| reply(pages[turn].0, &[], pages[turn].1));
    Harness::new(shop(commands)).mock(answer)
}

/// The envelope of a list whose server sends just these pages.
fn all(commands: Commands, pages: &[&'static str]) -> Value {
    let cli = scripted(commands, &Vec::from_iter(pages.iter().map(|page| (200, *page))));
    let envelope = cli.run("list --all-pages").envelope();
    assert_eq!(sent(&cli).len(), pages.len());
    envelope
}

fn is_complete(envelope: &Value) -> bool {
    envelope["meta"]["pagination"]["complete"] == true
}

const FIRST: &str = r#"{"items":[{"id":1}],"cursor":"a"}"#;
const SECOND: &str = r#"{"items":[{"id":2}],"cursor":"b"}"#;
const SHORT: &str = r#"{"items":[],"total":3}"#;
const ONE_OF_THREE: &str = r#"{"items":[{"id":1}],"total":3}"#;

#[test]
fn a_later_page_that_is_no_page_is_an_error() {
    for later in [
        (200, ""),
        (202, r#"{"items":[]}"#),
        (200, r#"{"items":null,"error":"Timed out"}"#),
        (200, r#"{"cursor":null,"message":"Timed out"}"#),
    ] {
        for commands in [commands![Cursor], commands![Page]] {
            let run = scripted(commands, &[(200, FIRST), later]).run("list --all-pages");
            let error = failure(&run, 5, "decode_failure");
            assert_says(&error["hint"], "before that page, with --max-items 1");
        }
    }
    let run = scripted(commands![Cursor], &[(200, FIRST), (200, "null")]).run("list --all-pages");
    failure(&run, 5, "decode_failure");
    assert!(is_complete(&all(commands![Cursor], &[FIRST, "{}"])));
    assert!(is_complete(&all(commands![Cursor], &[FIRST, r#"{"items":null,"errors":[]}"#])));
}

#[test]
fn a_total_is_shown_unless_the_items_disprove_it() {
    let right = all(commands![Counted], &[r#"{"items":[1,2],"total":3}"#, r#"{"items":[3]}"#]);
    assert_eq!(right["meta"]["total"], 3);
    for first in [r#"{"items":[1,2],"total":0}"#, r#"{"items":[1,2],"total":1}"#] {
        let list = all(commands![Counted], &[first, r#"{"items":[3]}"#, r#"{"items":[]}"#]);
        assert_eq!(list["data"], json!([1, 2, 3]));
        assert!(is_complete(&list) && list["meta"].get("total").is_none(), "{list}");
    }
}

#[test]
fn a_list_that_ends_short_of_its_total_says_so() {
    let run = scripted(commands![Counted], &[(200, ONE_OF_THREE), (200, SHORT)]);
    let run = run.run("list --all-pages");
    let reason = "The list ended after 1 items, but the server counts 3";
    let pagination = json!({"complete": false, "pages": 2, "items": 1, "reason": reason});
    assert_eq!(run.envelope()["meta"]["pagination"], pagination);
    let notice = json!({"notice": {"type": "incomplete_list", "message": reason}});
    assert_eq!(json_lines(&run.stderr), [notice]);
}

/// List items.
#[command(
    name = "list",
    get = "/items",
    data = "/items",
    paginate(page = "page", total = "/total", page_count = "/pages")
)]
struct Numbered {
    /// Where to start.
    page: Option<u32>,
}

#[test]
fn a_count_of_pages_ends_the_list_wherever_the_caller_starts() {
    let pages = [r#"{"items":[1],"pages":2}"#, r#"{"items":[2],"pages":2}"#];
    assert!(is_complete(&all(commands![Numbered], &pages)));
    let cli = scripted(commands![Numbered], &[(200, r#"{"items":[9],"pages":9,"total":9}"#)]);
    assert!(is_complete(&cli.run("list --page 9").envelope()));
}

#[test]
fn a_404_ends_only_counted_pages_that_promised_no_more() {
    let run =
        |commands, first| scripted(commands, &[(200, first), (404, "")]).run("list --all-pages");
    assert!(is_complete(&run(commands![Page], FIRST).envelope()));
    failure(&run(commands![Cursor], FIRST), 1, "not_found");
    failure(&run(commands![Counted], ONE_OF_THREE), 1, "not_found");
    failure(&scripted(commands![Page], &[(404, "")]).run("list"), 1, "not_found");
}

#[test]
fn servers_have_many_ways_to_end_a_list() {
    for list in [
        all(commands![Page], &[FIRST, SECOND, SECOND]),
        all(commands![Cursor], &[FIRST, r#"{"items":[{"id":2}],"cursor":0}"#]),
        all(commands![Cursor], &[FIRST, SECOND, r#"{"items":[],"cursor":"b"}"#]),
    ] {
        assert_eq!((listed(&list), is_complete(&list)), (vec![1, 2], true));
    }
}

#[test]
fn equal_pages_are_a_loop_unless_a_total_vouches_for_them() {
    let list = all(commands![Page], &[r#"{"items":[0,0]}"#; 2]);
    assert_eq!((&list["data"], is_complete(&list)), (&json!([0, 0]), false));

    let page = r#"{"items":[0,0],"total":4}"#;
    let list = all(commands![Counted], &[page, page, r#"{"items":[]}"#]);
    assert_eq!((&list["data"], is_complete(&list)), (&json!([0, 0, 0, 0]), true));
    assert!(!is_complete(&all(commands![Counted], &[page; 3])));
}

#[test]
fn overlap_is_found_without_ids_and_far_into_a_list() {
    let pages = [
        r#"{"items":[{"n":"a"},{"n":"\\\",}"}],"cursor":"a"}"#,
        r#"{"items":[{"n":"\\\",}"},{"n":"c"}]}"#,
    ];
    assert!(!is_complete(&all(commands![Cursor], &pages)));

    let cli = Harness::new(shop(commands![Cursor])).mock(in_turn(|turn| {
        let start = turn * 6000 - usize::from(turn == 3);
        let items = Vec::from_iter((start..start + 6000).map(|id| json!({"id": id})));
        reply(
            200,
            &[],
            json!({"items": items, "cursor": (turn < 3).then_some(turn + 1)}).to_string(),
        )
    }));
    assert_says(&cli.run("list --all-pages").envelope()["meta"]["pagination"]["reason"], "overlap");
}

#[test]
fn pages_that_bring_nothing_new_end_after_a_hundred() {
    for (commands, items, requests) in [
        (commands![Cursor], json!([]), 100),
        (commands![Flagged], json!([]), 100),
        (commands![Cursor], json!([0]), 101),
    ] {
        let cli = Harness::new(shop(commands)).mock(in_turn(move |turn| {
            reply(200, &[], json!({"items": items, "cursor": turn + 1, "more": true}).to_string())
        }));
        assert_says(&failure(&cli.run("list --all-pages"), 1, "http_error")["message"], "100");
        assert_eq!(sent(&cli).len(), requests);
    }
}

#[test]
fn a_next_url_that_is_not_text_is_an_error() {
    let cli = scripted(commands![NextUrl], &[(200, r#"{"items":[1],"next":{"href":"?p=2"}}"#)]);
    assert_says(&failure(&cli.run("list"), 5, "decode_failure")["message"], "`/next` is not text");
}

#[test]
fn a_next_page_that_fails_at_another_origin_names_it() {
    let first = r#"{"items":[1],"next":"https://inner.test/items?p=2"}"#;
    let run = scripted(commands![NextUrl], &[(200, first), (401, "")]).run("list --all-pages");
    for field in ["message", "hint"] {
        assert_says(&run.error()[field], "https://inner.test");
        assert_says(&run.error()[field], "`trust`");
    }
}

/// Search.
#[command(
    name = "list",
    post = "/search",
    effect = "read",
    data = "/items",
    paginate(cursor = "from", next = "/cursor")
)]
struct Search;

#[test]
fn a_cursor_that_is_an_object_or_a_list_goes_back_whole() {
    for (first, cursor) in [
        (r#"{"items":[1],"cursor":{"k":[1,"a"]}}"#, r#"{"k":[1,"a"]}"#),
        (
            r#"{"items":[1],"cursor":[123456789012345678901234,1.10]}"#,
            "[123456789012345678901234,1.10]",
        ),
    ] {
        let second_request = |commands| {
            let cli = scripted(commands, &[(200, first), (200, "{}")]);
            cli.run(&format!("list --next-token {}", next_token(&cli, "list"))).data();
            cli.requests().remove(1)
        };
        assert_eq!(body(&second_request(commands![Search])), format!(r#"{{"from":{cursor}}}"#));
        let get = second_request(commands![Cursor]);
        let query = url::form_urlencoded::parse(get.uri().query().unwrap().as_bytes());
        assert_eq!(Vec::from_iter(query), [("from".into(), cursor.into())]);
    }
}

/// List items.
#[command(
    name = "list",
    get = "/items",
    data = "/items",
    paginate(cursor = "from", next = "/cursor")
)]
struct Masked {
    /// What to send.
    fields: String,
    /// A secret.
    #[arg(sensitive)]
    pin: Option<String>,
}

#[test]
fn a_mask_of_the_whole_response_gains_the_cursor() {
    for (given, asked) in [
        ("items(id,cursor)", "items(id,cursor),cursor"),
        ("items/id", "items/id,cursor"),
        ("cursor, items", "cursor, items"),
        ("id,name", "id,name"),
    ] {
        let cli = scripted(commands![Masked], &[(200, FIRST)]);
        cli.run_args(["list", "--fields", given]).data();
        let request = only_request(&cli);
        let mut query = url::form_urlencoded::parse(request.uri().query().unwrap().as_bytes());
        assert_eq!(query.next().unwrap().1, asked);
    }
}

#[test]
fn a_hint_names_a_secret_and_leaves_it_out() {
    let cli = Server { broken: Some(1), ..Server::new(&[1, 1]) };
    let cli = cli.behind(Harness::new(shop(commands![Masked])));
    let error = cli.run("list --fields id --pin 4711 --all-pages").error();
    assert_eq!(error["retryable"], true);
    assert_eq!(error["hint"], "shop list --fields id --all-pages # add --pin as before");
}

/// Count the items.
#[command(effect = "read")]
struct Count {
    /// Whether to call `list`, or to walk the pages.
    nested: bool,
}

impl Run for Count {
    type Output = usize;

    async fn run(self, cx: &Context) -> Result<usize> {
        if self.nested {
            return Ok(cx.call::<Vec<Item>>("list", json!({})).await?.len());
        }
        let paging = Paging::page("page").total("/total");
        let mut pages: Pages<Item> = cx.get("/items").data("/items").pages(paging)?;
        let mut count = 0;
        while let Some(page) = pages.next().await? {
            count += page.len();
        }
        Ok(count)
    }
}

#[test]
fn whoever_gets_only_the_items_gets_an_error_too() {
    for line in ["count", "count --nested", "list --all-pages --output-format ndjson"] {
        let cli = scripted(commands![Counted, Count], &[(200, ONE_OF_THREE), (200, SHORT)]);
        assert_says(&failure(&cli.run(line), 1, "incomplete_list")["message"], "counts 3");
    }
}

/// List items.
#[command(
    name = "list",
    get = "/items",
    data = "/items",
    paginate(cursor = "from", next = "/cursor", total = "/total", total_is_hint)
)]
struct Hinted;

#[test]
fn a_cursor_of_zero_is_followed_on_evidence() {
    const ZERO: &str = r#"{"items":[{"uid":0}],"cursor":null}"#;
    for (pages, count) in [
        (&[r#"{"items":[{"uid":2},{"uid":1}],"cursor":0}"#, ZERO][..], 3),
        (&[r#"{"items":[{"uid":1}],"cursor":"0"}"#, ZERO], 2),
        (&[r#"{"items":["b"],"cursor":0,"total":2}"#, r#"{"items":["a"]}"#], 2),
        (
            &[
                r#"{"items":["d"],"cursor":2}"#,
                r#"{"items":["c"],"cursor":1}"#,
                r#"{"items":["b"],"cursor":0}"#,
                r#"{"items":["a"]}"#,
            ],
            4,
        ),
    ] {
        let list = all(commands![Hinted], pages);
        assert_eq!((&list["meta"]["count"], is_complete(&list)), (&json!(count), true), "{list}");
    }
}

#[test]
fn a_cursor_of_zero_that_starts_the_list_again_repeats_nothing() {
    let pages = [r#"{"items":[{"id":3}],"cursor":7}"#, r#"{"items":[{"id":1}],"cursor":0}"#];
    let list = all(commands![Hinted], &[pages[0], pages[1], pages[0]]);
    assert_eq!((listed(&list), is_complete(&list)), (vec![3, 1], true));

    let first = r#"{"items":["a"],"cursor":7,"total":3}"#;
    let list = all(commands![Hinted], &[first, r#"{"items":["b"],"cursor":0}"#, first]);
    assert_eq!((&list["data"], is_complete(&list)), (&json!(["a", "b"]), false));

    let refusing = scripted(commands![Hinted], &[(200, pages[1]), (400, "")]);
    assert!(is_complete(&refusing.run("list --all-pages").envelope()));
}

/// List items.
#[command(name = "list", get = "/items", data = "/items", paginate(offset = "at", first = 1))]
struct FromOne;

#[test]
fn an_offset_may_count_from_one() {
    let cli = scripted(commands![FromOne], &[(200, r#"{"items":[1,2]}"#), (200, "{}")]);
    assert_eq!(cli.run("list --all-pages").data(), json!([1, 2]));
    assert_eq!(sent(&cli), ["GET /items", "GET /items?at=3"]);
}
