//! Servers that page oddly, or wrongly.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::styles::*;
use crate::requests::ways::*;

fn scripted(cli: Harness, pages: &[Value]) -> Harness {
    let pages = pages.to_vec();
    cli.mock(in_turn(move |turn| reply(200, &[], pages[turn].to_string())))
}

#[test]
fn a_short_or_empty_page_with_a_cursor_is_not_the_end() {
    for cli in NAMED.into_iter().flat_map(|ways| ways()) {
        let cli = Server::new(&[0, 3, 1, 0, 0, 2]).behind(cli);
        assert_eq!(cli.run("list").envelope()["meta"]["pagination"]["complete"], false);
        assert_eq!(listed(&cli.run("list --all-pages").envelope()), [0, 1, 2, 3, 4, 5]);
    }
}

#[test]
fn an_empty_list_may_be_left_out_or_null() {
    let pages = [
        json!({"cursor": "a"}),
        json!({"items": null, "cursor": "b"}),
        json!({"items": [{"id": 0}], "cursor": "c"}),
        json!({}),
    ];
    for cli in three_ways::<Cursor, CursorByHand>() {
        assert_eq!(listed(&scripted(cli, &pages).run("list --all-pages").envelope()), [0]);
    }
}

#[test]
fn a_response_without_the_list_is_not_taken_for_an_empty_one() {
    let pages = [json!({"error": "No"}), json!({"rows": [1], "cursor": "a"}), json!({"items": {}})];
    let [route, handler, data] =
        three_ways::<Cursor, CursorByHand>().map(|it| scripted(it, &pages));
    let fails = |cli: &Harness| {
        assert_says(&failure(&cli.run("list"), 5, "decode_failure")["message"], "`/items`");
    };
    pages.iter().for_each(|_| fails(&handler));
    // Where no type demands a list, only a failure is refused.
    for cli in [route, data] {
        fails(&cli);
        for page in &pages[1..] {
            assert_eq!(cli.run("list").data(), *page);
        }
    }
}

/// List items.
#[command(get = "/items", data = "/items", paginate(offset = "offset"))]
struct Capped {
    /// Items per page.
    #[arg(default = 100)]
    limit: u32,
    /// Where to start.
    offset: Option<u32>,
}

#[test]
fn a_server_may_cap_the_page_size() {
    let cli = Server::new(&[2, 2, 2, 1]).behind(Harness::new(shop(commands![Capped])));
    assert_eq!(listed(&cli.run("capped --all-pages").envelope()), [0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(listed(&cli.run("capped --all-pages --offset 4").envelope()), [4, 5, 6]);
}

#[test]
fn a_server_that_ignores_the_position_is_an_error_and_no_loop() {
    let page = json!({"items": [{"id": 0}], "cursor": "a", "next": "?a", "total": 9, "more": true});
    for cli in every_list() {
        let body = page.to_string();
        let cli = cli.mock(move |_| Ok(reply(200, &[("link", "<?a>; rel=next")], body.clone())));
        let run = cli.run("list --all-pages --output-format ndjson");
        assert_says(&failure(&run, 1, "incomplete_list")["message"], "repeats a page");
        assert_eq!(run.stdout, "{\"id\":0}\n{\"unfinished\":");
    }
}

#[test]
fn a_cursor_that_comes_round_again_is_an_error() {
    let pages = ["a", "b", "c", "a"].map(|cursor| json!({"items": [], "cursor": cursor}));
    for cli in three_ways::<Cursor, CursorByHand>() {
        failure(&scripted(cli, &pages).run("list --all-pages"), 1, "http_error");
    }
}

#[test]
fn a_cycle_is_found_from_token_to_token_too() {
    let pages = Vec::from_iter((0..9).map(|turn| json!({"items": [turn], "cursor": turn % 3 + 1})));
    let cli = scripted(Harness::new(shop(commands![Cursor])), &pages);
    let mut run = cli.run("list");
    while run.code == 0 {
        let token = run.envelope()["meta"]["pagination"]["next_token"].take();
        run = cli.run(&format!("list --next-token {}", token.as_str().unwrap()));
    }
    assert_says(&failure(&run, 1, "http_error")["message"], "repeats a page");
}

#[test]
fn a_cursor_is_sent_back_exactly() {
    let cursors =
        [("\"a+b/c=\"", "a%2Bb%2Fc%3D"), ("123456789012345678901234", "123456789012345678901234")];
    for (cursor, query) in cursors {
        let pages =
            [format!(r#"{{"items":[],"cursor":{cursor}}}"#), r#"{"items":[],"cursor":""}"#.into()];
        let cli = Harness::new(shop(commands![Cursor]));
        let cli = cli.mock(in_turn(move |turn| reply(200, &[], pages[turn].clone())));
        cli.run("list --all-pages").data();
        assert_eq!(sent(&cli)[1], format!("GET /items?from={query}"));
    }
}

/// Search.
#[command(
    post = "/search",
    effect = "read",
    data = "/items",
    paginate(cursor = "from", next = "/cursor", has_more = "/more")
)]
struct Search {
    /// What for.
    text: String,
}

#[test]
fn a_post_pages_in_its_body_and_is_never_complete_while_the_server_has_more() {
    let pages =
        [json!({"items": [], "cursor": 7, "more": true}), json!({"items": [], "more": true})];
    let cli = scripted(Harness::new(shop(commands![Search])), &pages);
    let run = cli.run("search --text x --all-pages");
    assert_says(&failure(&run, 5, "decode_failure")["message"], "more items remain");
    assert_eq!(body(&cli.requests()[1]), r#"{"text":"x","from":7}"#);
}

#[test]
fn a_list_too_large_for_memory_points_to_ndjson_which_works() {
    let small = |cli: Cli| cli.limits(|it| it.response_bytes = 200);
    for cli in three_ways_with::<Cursor, CursorByHand>(small) {
        let cli = Server::new(&[3; 20]).behind(cli);
        assert_says(&failure(&cli.run("list --all-pages"), 5, "decode_failure")["hint"], "ndjson");
        assert_eq!(cli.run("list --all-pages --output-format ndjson").stdout.lines().count(), 60);
    }
}
