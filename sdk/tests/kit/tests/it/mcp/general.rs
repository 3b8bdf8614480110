//! The general tools of a CLI with more than 40 commands.

use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::Sandbox;

use super::client::Client;
use super::probe;

/// The probe with 50 more commands, which are data.
fn large() -> Sandbox {
    probe().env("CATALOG", shelves())
}

fn shelves() -> String {
    let header = json!({"format": 1, "name": "notes", "version": "1.0.0", "env_prefix": "NOTES_"});
    let mut catalog = format!("agent-cli\t{header}\n");
    for number in 10..60 {
        let route = json!({"method": "GET", "path": format!("/notes/{number}")});
        let command = json!({"name": format!("shelf n{number}"), "effect": "read", "route": route});
        catalog += &format!("command shelf/n{number}\t{command}\n");
    }
    catalog + "group /shelf\t{\"name\":\"shelf\"}\n"
}

#[test]
fn a_command_is_found_explained_and_called() {
    let mut client = Client::connect(&large(), "");
    assert_eq!(
        client.tool_names(),
        "search_commands explain_command call_read call_write read_more"
    );
    let command =
        &client.call("search_commands", json!({"query": "add a note"}))["data"][0]["command"];
    assert_eq!(command, "notes add");
    let explanation = client.call("explain_command", json!({"command": command}));
    assert_eq!(explanation["data"]["input_schema"]["required"], json!(["title"]));
    for args in [json!({"title": "a"}), json!(r#"{"title":"a"}"#)] {
        let added = client.call("call_write", json!({"command": command, "args": args}));
        assert_eq!(added["data"], json!({"title": "a", "stars": 3}));
    }
    assert_eq!(client.call("call_read", json!({"command": "shelf n42"}))["data"]["id"], "42");
}

#[test]
fn a_write_needs_the_tool_for_writes_and_its_confirmation() {
    let mut client = Client::connect(&large(), "");
    let mut delete = json!({"command": "notes delete", "args": {"id": "1"}});
    assert_eq!(client.call("call_read", delete.clone())["error"]["hint"], "Use call_write");
    assert_eq!(client.call("call_write", delete.clone())["error"]["type"], "confirmation");
    delete["yes"] = true.into();
    assert_eq!(client.call("call_write", delete)["data"], "deleted");
}

#[test]
fn the_tool_for_reads_cannot_write_a_file() {
    let sandbox = large();
    let mut client = Client::connect(&sandbox, "");
    for command in ["files save", "shelf n10"] {
        let refused = client.call("call_read", json!({"command": command, "output_file": "a.txt"}));
        assert_eq!(refused["error"]["type"], "validation");
    }
    assert!(!sandbox.path("a.txt").exists());
    let saved = client.call("call_write", json!({"command": "files save", "output_file": "a.txt"}));
    assert_eq!(saved["data"]["bytes"], 11);
}

#[test]
fn what_is_not_served_cannot_be_found_or_named() {
    let mut client = Client::connect(&large(), "--read-only --only shelf --only notes");
    assert_eq!(client.tool_names(), "search_commands explain_command call_read read_more");
    let found = client.call("search_commands", json!({"query": "delete a note"}));
    assert!(!found.to_string().contains("notes delete"), "{found}");
    for command in ["notes delete", "files peek", "auth status", "config list", "mcp serve"] {
        for tool in ["explain_command", "call_read"] {
            let error = &client.call(tool, json!({"command": command}))["error"];
            assert_eq!(error["message"], format!("There is no command `{command}`"));
        }
    }
}

#[test]
fn narrowing_to_a_few_commands_brings_their_own_tools_back() {
    let mut client = Client::connect(&large(), "--only 'shelf n10' --only 'notes get'");
    assert_eq!(client.tool_names(), "notes_get shelf_n10 read_more");
    assert_eq!(client.call("shelf_n10", json!({}))["data"]["id"], "10");
}

#[test]
fn an_alias_is_understood_and_what_is_not_listed_is_not_served() {
    let edited = |catalog: String| {
        let (header, commands) = catalog.split_once('\n').unwrap();
        let commands = commands
            .replace(r#""shelf n11","#, r#""shelf n11","hidden":true,"#)
            .replace(r#""shelf n12","#, r#""shelf n12","surfaces":["cli"],"#)
            .replace(r#""shelf n13","#, r#""shelf n13","surfaces":["mcp"],"#);
        let aliases = "alias shelf/off\t\"shelf n12\"\nalias shelf/ten\t\"shelf n10\"";
        format!("{header}\n{aliases}\n{commands}")
    };
    let mut client = Client::connect(&probe().env("CATALOG", edited(shelves())), "");
    for tool in ["call_read", "explain_command"] {
        for (command, is_served) in
            [("ten", true), ("n13", true), ("n11", false), ("n12", false), ("off", false)]
        {
            let answer = client.call(tool, json!({"command": format!("shelf {command}")}));
            assert_eq!(answer["ok"], is_served, "{answer}");
        }
    }
    let found = client.call("search_commands", json!({"query": "n11 n12 n13"}));
    assert_eq!(found["data"], json!([{"command": "shelf n13", "summary": ""}]));
}
