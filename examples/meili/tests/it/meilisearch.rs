//! Each test has a server of its own.

use std::fs;

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Daemon, Sandbox, free_address, tools};
use insta::assert_snapshot;

const MASTER_KEY: &str = "0123456789abcdef0123456789abcdef";
const MOVIES: &str = "id,title,genre,year:number
1,千と千尋の神隠し,animation,2001
2,Amélie,comedy,2001
3,Star Wars,scifi,1977
";

/// A server with the default index `movies`, and the CLI with its master key.
fn start() -> (Daemon, Sandbox) {
    let address = free_address();
    let meili = Sandbox::new(env!("CARGO_BIN_EXE_meili"))
        .env("MEILI_BASE_URL", format!("http://{address}"))
        .env("MEILI_TOKEN", MASTER_KEY);
    let program = meili.with_binary(tools().join("servers/meilisearch/bin/meilisearch"));
    let options = format!("--http-addr {address} --master-key {MASTER_KEY} --no-analytics");
    let server = Daemon::start(&mut program.command(&options), &meili.path("log"), address);

    fs::write(meili.path("movies.csv"), MOVIES).unwrap();
    meili.run("indexes create movies --await").data();
    meili.run("use movies").data();
    meili.run("documents add movies.csv --await").data();
    (server, meili)
}

fn as_text(meili: &Sandbox, lines: &[&str]) -> String {
    lines.iter().map(|line| meili.run(&format!("{line} --no-json")).to_string()).collect()
}

fn indexes(meili: &Sandbox) -> Value {
    meili.run("indexes list --pick uid").data()
}

#[test]
#[ignore = "needs Meilisearch"]
fn documents_from_a_file_and_a_pipe_are_found_with_facets() {
    let (_server, meili) = start();
    let line = r#"{"id":"4","title":"Star Trek","genre":"scifi","year":2009}"#;
    let added = meili.run_with_stdin("docs add - --content-type ndjson --await", line);
    assert_eq!(added.data()["details"]["indexedDocuments"], 1);

    assert_snapshot!(as_text(
        &meili,
        &[
            "settings update --filterable-attributes genre --sortable-attributes year",
            "search star --facet genre --sort year:desc",
            "search --filter 'genre = comedy'",
            "search --filter 'year > 2000'",
            "docs rm 2 -y",
            "docs ls --limit 1 --all-pages",
            "docs get 3 --index absent",
            "docs clear movies -y",
            "indexes stats",
        ]
    ));
}

#[test]
#[ignore = "needs Meilisearch"]
fn a_search_is_paged_to_its_end_with_its_facets() {
    let (_server, meili) = start();
    meili.run("settings update --filterable-attributes year --await").data();
    let found = meili.run("search --facet year --limit 1 --all-pages --pick id").envelope();
    assert_eq!(found["data"], json!([{"id": "1"}, {"id": "2"}, {"id": "3"}]));
    assert_eq!(found["meta"]["facets"], json!({"year": {"1977": 1, "2001": 2}}));
}

#[test]
#[ignore = "needs Meilisearch"]
fn a_nested_setting_is_changed_and_reset_alone() {
    let (_server, meili) = start();
    let sizes = "typo-tolerance.min-word-size-for-typos";
    let after = |line: &str| {
        meili.run(&format!("settings {line} --await")).data();
        meili.run("settings get --pick typoTolerance.minWordSizeForTypos,stopWords").data()
    };
    let settings = |one: u8, two: u8, stop_words: &[&str]| {
        let sizes = json!({"oneTypo": one, "twoTypos": two});
        json!({"stopWords": stop_words, "typoTolerance": {"minWordSizeForTypos": sizes}})
    };
    let change = format!("update --{sizes}.one-typo 3 --{sizes}.two-typos 7 --stop-words the");
    assert_eq!(after(&change), settings(3, 7, &["the"]));
    assert_eq!(after(&format!("update --unset {sizes}.one-typo")), settings(5, 7, &["the"]));
    assert_eq!(after("update --no-stop-words"), settings(5, 7, &[]));
    assert_eq!(after("reset movies --yes"), settings(5, 9, &[]));

    // What is read can be written back.
    let all = meili.run("settings get --jq .data").stdout;
    meili.run_with_stdin("settings update --input-file - --await", all).data();
}

#[test]
#[ignore = "needs Meilisearch"]
fn a_failed_task_has_the_servers_own_code() {
    let (_server, meili) = start();
    let task = meili.run("indexes create movies").data()["taskUid"].take();
    let error = meili.run(&format!("tasks wait {task}")).error();
    assert_eq!(error["subtype"], "task_failed");
    assert_eq!(error["api_code"], "index_already_exists");
    assert_eq!(meili.run("tasks list --status failed --pick uid").data(), json!([{"uid": task}]));
    let canceled = meili.run(&format!("tasks cancel {task} --yes --await")).data();
    assert_eq!(canceled["details"]["matchedTasks"], 1);
}

#[test]
#[ignore = "needs Meilisearch"]
fn a_key_is_shown_when_it_is_issued_and_works_until_it_is_revoked() {
    let (_server, meili) = start();
    let key = meili.run("keys create frontend --action search --index movies").data();
    let (uid, secret) = (key["uid"].as_str().unwrap(), key["key"].as_str().unwrap());
    assert!(!meili.run("keys list").stdout.contains(secret));
    assert_eq!(meili.run(&format!("keys get {uid} --reveal")).data()["key"], secret);

    let frontend = meili.clone().env("MEILI_TOKEN", secret);
    assert_eq!(frontend.run("search amelie --pick id").data(), json!([{"id": "2"}]));
    assert_eq!(frontend.run("indexes list").error()["api_code"], "invalid_api_key");
    meili.run(&format!("keys delete {uid} --yes")).data();
    assert_eq!(frontend.run("search").error()["api_code"], "invalid_api_key");
}

#[test]
#[ignore = "needs Meilisearch"]
fn a_reindex_keeps_documents_and_settings_and_leaves_nothing_behind() {
    let (_server, meili) = start();
    let more = (10..2510).map(|id| format!(r#"{{"id":"{id}","year":{id},"genre":"news"}}"#));
    meili
        .run_with_stdin("docs add - --content-type ndjson --await", more.collect::<String>())
        .data();
    meili.run("settings update --stop-words the --await").data();
    let contents = || ["docs list --limit 5000", "settings get"].map(|line| meili.run(line).data());
    let before = contents();

    let rebuilt = meili.run("indexes reindex movies --yes");
    assert_eq!(rebuilt.data()["documents"], 2503);
    assert!(!rebuilt.stderr.contains("intact"), "{rebuilt}");
    let lossy = meili.run("indexes reindex movies --yes --primary-key genre");
    assert_eq!(lossy.error()["subtype"], "conflict");
    assert!(lossy.stderr.contains("The index movies is intact"), "{lossy}");
    let failed = meili.run("indexes reindex movies --yes --primary-key absent").error();
    assert_eq!(failed["api_code"], "missing_document_id");

    assert!(contents() == before);
    assert_eq!(indexes(&meili), json!([{"uid": "movies"}]));
    meili.run("indexes delete movies --yes --await").data();
    assert_eq!(indexes(&meili), json!([]));
}

#[cfg(unix)]
#[test]
#[ignore = "needs Meilisearch"]
fn an_interrupted_reindex_cleans_up() {
    let (_server, meili) = start();
    let more = (10..50_000).map(|id| format!(r#"{{"id":{id}}}"#));
    meili
        .run_with_stdin("docs add - --content-type ndjson --await", more.collect::<String>())
        .data();

    let mut terminal = agent_cli_testkit::Terminal::run(&meili, "indexes reindex movies -y", 80);
    terminal.expect("Copying documents");
    terminal.interrupt();
    assert_eq!(terminal.end(), Some(130));
    assert_eq!(indexes(&meili), json!([{"uid": "movies"}]));
    assert_eq!(meili.run("indexes stats").data()["numberOfDocuments"], 49_993);
}
