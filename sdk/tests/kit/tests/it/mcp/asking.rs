//! What a server says during a call: questions for the user, and progress.

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, serve};
use axum::routing::{get, post};
use axum::{Json, Router};

use super::client::{Client, envelope};
use super::{fixture, probe};

fn able_to_ask(sandbox: &Sandbox, revision: &str) -> Client {
    let mut client = Client::stdio(sandbox, "");
    let (info, capabilities) =
        (json!({"name": "test", "version": "1"}), json!({"elicitation": {}}));
    client.request(
        "initialize",
        json!({"protocolVersion": revision, "capabilities": capabilities, "clientInfo": info}),
    );
    client.notify("notifications/initialized", json!({}));
    client
}

/// The question that a call raises, and its envelope after `answer`.
fn answered(client: &mut Client, tool: &str, arguments: Value, answer: &Value) -> (String, Value) {
    let question = client.request("tools/call", json!({"name": tool, "arguments": arguments}));
    assert_eq!(question["method"], "elicitation/create", "{question}");
    client.send_text(&json!({"jsonrpc": "2.0", "id": question["id"], "result": answer}), false);
    (question["params"]["message"].to_string(), envelope(&client.receive()))
}

fn agreement() -> Value {
    json!({"action": "accept", "content": {"ok": true}})
}

#[test]
fn only_the_user_confirms_where_the_client_can_ask() {
    let refusals = [
        json!({"action": "decline"}),
        json!({"action": "cancel"}),
        json!({"action": "accept", "content": {"ok": false}}),
        json!({}),
    ];
    for revision in ["2025-06-18", "2025-11-25"] {
        let mut client = able_to_ask(&probe(), revision);
        for refusal in &refusals {
            let (_, result) =
                answered(&mut client, "notes_delete", json!({"id": "7", "yes": true}), refusal);
            assert_eq!(result["error"]["type"], "confirmation");
        }
        let (question, result) =
            answered(&mut client, "notes_delete", json!({"id": "n7"}), &agreement());
        assert!(question.contains("Delete a note") && question.contains("n7"), "{question}");
        assert_eq!(result["data"], "deleted");
        assert_eq!(client.call("notes_delete", json!({"id": "7", "dry_run": true}))["ok"], true);
    }
}

#[test]
fn replacing_a_file_is_the_users_choice_too() {
    let sandbox = probe();
    let path = format!("{}-thesis.txt", "a".repeat(100));
    std::fs::write(sandbox.path(&path), "mine").unwrap();
    let mut client = able_to_ask(&sandbox, "2025-11-25");
    let arguments = json!({"output_file": path, "yes": true});
    let (question, _) =
        answered(&mut client, "files_save", arguments, &json!({"action": "decline"}));
    assert!(question.contains(&path), "{question}");
    assert_eq!(std::fs::read_to_string(sandbox.path(&path)).unwrap(), "mine");
}

#[test]
fn in_revision_2026_07_28_an_answer_holds_only_for_its_own_call() {
    let mut client = Client::stdio(&probe(), "");
    let mut call = json!({"name": "notes_delete", "arguments": {"id": "7", "yes": true}, "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    }});
    call["inputResponses"] = json!({"confirm": agreement()});
    let asking = client.request("tools/call", call.clone())["result"].take();
    assert_eq!(asking["inputRequests"]["confirm"]["method"], "elicitation/create");
    call["requestState"] = asking["requestState"].clone();
    assert_eq!(envelope(&client.request("tools/call", call.clone()))["data"], "deleted");
    call["arguments"]["id"] = "8".into();
    assert_eq!(client.request("tools/call", call)["error"]["code"], -32602);
}

#[test]
fn a_long_task_shows_progress_and_gives_its_id_in_time() {
    let job = async || Json(json!({"id": "j1", "state": "running"}));
    let api = serve(Router::new().route("/jobs", post(job)).route("/jobs/j1", get(job)));
    let mut client = Client::connect(&fixture().env("NOTES_BASE_URL", api), "");
    let call = json!({"name": "test_start", "arguments": {"await": true}, "_meta": {"progressToken": "p"}});
    let mut message = client.request("tools/call", call);
    let mut numbers = Vec::new();
    while message["method"] == "notifications/progress" {
        assert_eq!(message["params"]["message"], "Task j1: running");
        numbers.push(message["params"]["progress"].as_f64().unwrap());
        message = client.receive();
    }
    assert!(!numbers.is_empty() && numbers.is_sorted_by(|a, b| a < b), "{numbers:?}");
    let error = &envelope(&message)["error"];
    assert_eq!([&error["subtype"], &error["task_id"]], ["timeout", "j1"]);
    assert_ne!(error["retryable"], true);
    // Without a token, the first message is the answer.
    assert_eq!(client.call("test_start", json!({"resume_task": "j1"}))["error"]["task_id"], "j1");
}
