//! Tokens, notices and hints: going on from where a run stopped loses nothing.

use std::fs;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::styles::*;
use crate::requests::ways::*;

pub fn next_token(cli: &Harness, line: &str) -> String {
    cli.run(line).envelope()["meta"]["pagination"]["next_token"].as_str().unwrap().to_owned()
}

fn cursor_lists() -> [Harness; 3] {
    three_ways::<Cursor, CursorByHand>().map(|cli| Server::new(&[3, 3]).behind(cli))
}

#[test]
fn max_items_may_end_inside_a_page() {
    for cli in every_list() {
        let cli = Server::new(&[3, 3, 1]).behind(cli);
        let token = next_token(&cli, "list --max-items 4");
        let rest = cli.run(&format!("list --all-pages --next-token {token}")).envelope();
        assert_eq!(listed(&rest), [4, 5, 6]);
    }
}

#[test]
fn a_token_is_refused_with_other_filters_or_another_server() {
    for cli in cursor_lists() {
        let token = next_token(&cli, "list --tag a");
        cli.requests();
        let elsewhere = cli.clone().env("SHOP_BASE_URL", "https://other.test/v1");
        let runs = [
            cli.run(&format!("list --tag b --next-token {token}")),
            cli.run(&format!("list --next-token {token}")),
            cli.run(&format!("list --tag a --next-token {}", &token[..token.len() - 2])),
            elsewhere.run(&format!("list --tag a --next-token {token}")),
        ];
        for run in runs {
            assert_eq!(failure(&run, 2, "invalid_argument")["param"], "--next-token");
        }
        assert_eq!(sent(&cli), [""; 0]);
    }
}

#[test]
fn a_format_without_the_envelope_gives_the_token_on_stderr() {
    for cli in cursor_lists() {
        let token = next_token(&cli, "list");
        for flags in ["--jq .data[].id", "--output-format ndjson", "--output-format csv"] {
            let run = cli.run(&format!("list {flags}"));
            let [line] = json_lines(&run.stderr).try_into().unwrap();
            assert_eq!(line["notice"]["type"], "more_pages");
            assert_eq!(line["notice"]["next_token"], token);
            assert_eq!(cli.run(&format!("list {flags} --all-pages")).stderr, "");
        }
        assert!(cli.run("list --no-json").stderr.contains(&token));
    }
}

/// Runs `flags` against a server whose seventh page fails, and then the hint against a sound one.
/// Returns all that was printed.
fn after_page_7_fails(cli: &Harness, flags: &str) -> String {
    let sound = Server::new(&[2; 9]);
    let broken = Server { broken: Some(6), ..sound.clone() }.behind(cli.clone());
    let first = broken.run(&format!("list --tag=\"-it's\" {flags}"));
    let second = follow(&sound.behind(cli.clone()), &failure(&first, 1, "server_error")["hint"]);
    assert_eq!(second.code, 0, "{second}");
    first.stdout.trim_end_matches("{\"unfinished\":").to_owned() + &second.stdout
}

#[test]
fn when_page_7_fails_the_hint_loses_and_repeats_nothing() {
    let first = |count| (0..count).collect::<Vec<usize>>();
    for cli in every_list() {
        let printed = after_page_7_fails(&cli, "--all-pages");
        assert_eq!(listed(&printed.parse().unwrap()), first(18));

        let printed = after_page_7_fails(&cli, "--all-pages --output-format ndjson");
        assert_eq!(ids(&json_lines(&printed)), first(18));

        let printed = after_page_7_fails(&cli, "--max-items 15 --output-format ndjson");
        assert_eq!(ids(&json_lines(&printed)), first(15));

        after_page_7_fails(&cli, "--all-pages --output-format ndjson --output-file out");
        assert_eq!(ids(&json_lines(&fs::read_to_string(cli.path("out")).unwrap())), first(18));
    }
}

#[test]
fn a_dry_run_shows_the_page_that_a_token_leads_to() {
    let [cli, ..] = cursor_lists();
    let line = format!("list --dry-run --next-token {}", next_token(&cli, "list"));
    assert_eq!(cli.run(&line).data()["request"]["url"], json!("https://api.test/v1/items?from=1"));
}
