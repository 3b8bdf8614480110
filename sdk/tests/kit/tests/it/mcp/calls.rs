//! A tool call takes the same pipeline as a command line.

use agent_cli_sdk::serde_json::json;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use insta::assert_snapshot;

use super::client::Client;
use super::probe;

#[test]
fn a_failure_is_a_result_with_the_usual_error() {
    let mut client = Client::connect(&probe(), "");
    let error = &client.call("notes_get", json!({"id": "lost"}))["error"];
    assert_eq!((&error["subtype"], &error["code"]), (&json!("not_found"), &json!(404)));
    let error = &client.call("notes_add", json!({"titel": "a", "stars": 9}))["error"];
    let faulty: Vec<_> =
        error["params"].as_array().unwrap().iter().map(|it| &it["param"]).collect();
    assert_eq!(faulty, ["titel", "title", "stars"], "{error}");
    let error = &client.call("notes_list", json!({"max_items": 0, "limit": 1}))["error"];
    assert_eq!([&error["param"], &error["params"][0]["param"]], ["max_items", "max_items"]);
}

#[test]
fn a_destructive_call_is_refused_until_it_confirms() {
    let mut client = Client::connect(&probe(), "--yes");
    let error = &client.call("notes_delete", json!({"id": "1"}))["error"];
    assert_eq!(error["type"], "confirmation");
    assert_snapshot!(error["hint"], @r#""Ask the user. If they agree, run it again with `yes`; `dry_run` shows what it would do""#);
    assert_eq!(client.call("notes_delete", json!({"id": "1", "yes": false}))["ok"], false);
    assert_eq!(client.call("notes_delete", json!({"id": "1", "yes": true}))["data"], "deleted");
}

#[test]
fn a_dry_run_shows_no_secret_and_an_unclear_one_runs_nothing() {
    let mut client = Client::connect(&probe(), "");
    let preview = client.call("notes_delete", json!({"id": "1", "dry_run": true}));
    assert_eq!(preview["data"]["request"]["method"], "DELETE");
    assert!(!preview.to_string().contains("api-secret"));
    let unclear = client.call("notes_delete", json!({"id": "1", "yes": true, "dry_run": "1"}));
    assert_eq!(unclear["error"]["message"], "dry_run must be true or false");
}

#[test]
fn null_stands_for_an_argument_that_is_left_out() {
    let args = json!({"title": "a", "stars": null, "place": null, "dry_run": null});
    let sent = Client::connect(&probe(), "").call("notes_add", args);
    assert_eq!(sent["data"], json!({"title": "a", "stars": 3}));
}

#[test]
fn pages_can_be_resumed_joined_and_trimmed() {
    let mut client = Client::connect(&probe(), "");
    let token = &client.call("notes_list", json!({}))["meta"]["pagination"]["next_token"];
    assert_eq!(client.call("notes_list", json!({"next_token": token}))["data"][0]["id"], "2");
    let all = client.call("notes_list", json!({"all_pages": true, "pick": "title"}));
    assert_eq!(all["data"], json!([{"title": "a"}, {"title": "b"}]));
}

#[test]
fn a_page_token_cannot_be_edited_and_only_replicas_share_it() {
    let token_of = |client: &mut Client| {
        let page = client.call("notes_list", json!({}));
        page["meta"]["pagination"]["next_token"].as_str().unwrap().to_owned()
    };
    let resume =
        |client: &mut Client, token: &str| client.call("notes_list", json!({"next_token": token}));
    let sandbox = probe();
    let mut local = Client::connect(&sandbox, "");
    let token = token_of(&mut local);
    let content = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(&token).unwrap()).unwrap();
    // The count of items to skip.
    let edited = BASE64_URL_SAFE_NO_PAD.encode(content.replace(",0,", ",1,"));
    assert_eq!(resume(&mut local, &token)["data"][0]["id"], "2");
    assert_eq!(resume(&mut local, &edited)["error"]["subtype"], "invalid_argument");

    let [mut one, mut other] = [(); 2].map(|()| Client::http(&sandbox, ""));
    assert_eq!(resume(&mut other, &token_of(&mut one))["data"][0]["id"], "2");
    assert_eq!(resume(&mut other, &token)["error"]["subtype"], "invalid_argument");
}

#[test]
fn a_stream_is_cut_and_says_so() {
    let mut client = Client::connect(&probe(), "");
    let mut meta = |args| client.call("notes_tail", args)["meta"].take();
    assert_eq!(meta(json!({})), json!({"count": 100, "complete": false}));
    assert_eq!(meta(json!({"max_items": 2})), json!({"count": 2, "complete": false}));
    assert_eq!(meta(json!({"max_items": 500})), json!({"count": 150, "complete": true}));
    assert_eq!(client.call("notes_tail", json!({"max_items": 0}))["error"]["param"], "max_items");
}

#[test]
fn a_local_caller_may_use_files_but_not_stdin() {
    let sandbox = probe();
    std::fs::write(sandbox.path("scan.txt"), "private words").unwrap();
    let mut client = Client::connect(&sandbox, "");
    assert_eq!(client.call("files_store", json!({"scan": "scan.txt"}))["data"], true);
    assert_eq!(client.call("files_save", json!({"output_file": "a.txt"}))["data"]["bytes"], 11);
    assert_eq!(client.call("files_peek", json!({"path": "a.txt"}))["data"], "the archive");
    assert_eq!(client.call("files_peek", json!({"path": "-"}))["error"]["type"], "validation");
}

#[test]
fn a_panic_fails_only_its_own_call() {
    let sandbox = probe();
    std::fs::write(sandbox.path("empty.txt"), "").unwrap();
    let mut client = Client::connect(&sandbox, "");
    assert_eq!(
        client.call("files_peek", json!({"path": "empty.txt"}))["error"]["type"],
        "internal"
    );
    assert_eq!(client.call("notes_get", json!({"id": "1"}))["ok"], true);
}
