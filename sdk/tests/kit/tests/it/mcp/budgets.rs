//! A tool's answer fits its budget, and `jq` stays within bounds.

use agent_cli_sdk::serde_json::json;

use super::client::{Client, envelope};
use super::probe;

#[test]
fn a_long_result_comes_once_and_in_pieces() {
    for mut client in [Client::connect(&probe(), ""), Client::http(&probe(), "")] {
        let mut call = json!({"name": "notes_get", "arguments": {"id": "long"}});
        let mut text = String::new();
        loop {
            let reply = client.request("tools/call", call);
            assert!(reply["result"]["content"][0]["text"].as_str().unwrap().len() <= 24_000);
            assert!(reply.to_string().len() < 24_500, "it came twice");
            let piece = envelope(&reply);
            text += piece["data"].as_str().unwrap().trim_end_matches("…[truncated]");
            let Some(token) = piece["meta"]["truncated"]["left_out"][0]["token"].as_str() else {
                break;
            };
            assert_eq!(
                piece["meta"]["truncated"]["hint"],
                format!("Call read_more with the token {token}")
            );
            call = json!({"name": "read_more", "arguments": {"token": token}});
        }
        assert_eq!(text, "x".repeat(600_000));
    }
}

#[test]
fn a_call_or_the_server_may_name_another_budget() {
    let mut client = Client::connect(&probe(), "--max-bytes 1000");
    let mut length = |arguments| client.call("notes_get", arguments).to_string().len();
    assert!((500..=1000).contains(&length(json!({"id": "long"}))));
    assert!(length(json!({"id": "long", "max_bytes": 700_000})) > 600_000);
    assert!(length(json!({"id": "1", "k".repeat(3000): 1})) <= 1000);
    assert_eq!(
        client.call("notes_get", json!({"id": "1", "max_bytes": 1}))["error"]["param"],
        "max_bytes"
    );
}

#[test]
fn jq_filters_the_whole_envelope_before_the_cut() {
    let mut client = Client::connect(&probe(), "");
    assert_eq!(
        client.call("notes_get", json!({"id": "long", "jq": ".data | length"}))["data"],
        600_000
    );
    let ids = client.call("notes_list", json!({"all_pages": true, "jq": ".data[].id"}));
    assert_eq!(ids["data"], json!(["1", "2"]));
}

#[test]
fn a_filter_that_fails_does_not_lose_the_result_of_a_write() {
    let added =
        Client::connect(&probe(), "").call("notes_add", json!({"title": "a", "jq": "error"}));
    assert_eq!([&added["data"]["title"], &added["meta"]["notices"][0]["type"]], ["a", "jq_failed"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_filter_has_no_variables_no_files_and_no_end_of_time_or_memory() {
    let mut client = Client::connect(&probe(), "");
    let filters = [
        "env",
        "$ENV",
        "input",
        r#"import "a" as $a; $a"#,
        r#""x" * 2000000000"#,
        "last(range(1e18))",
    ];
    for filter in filters {
        let result = client.call("notes_get", json!({"id": "1", "jq": filter}));
        assert_eq!(result["error"]["param"], "jq", "{filter}: {result}");
    }
    assert_eq!(client.call("notes_get", json!({"id": "1", "jq": ".data.id"}))["data"], "1");
}
