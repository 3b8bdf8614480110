//! Rules between arguments hold for a tool, and name the arguments as the tool does.

use agent_cli_sdk::serde_json::json;

use super::client::Client;
use super::probe;

#[test]
fn a_broken_rule_is_refused_and_what_a_client_sends_for_nothing_breaks_none() {
    let param = |name: &str, kind: &str| json!({"name": name, "flag": name.replace('_', "-"), "in": "body", "schema": {"type": kind}});
    let mut owner = param("owner_id", "string");
    owner["conflicts_with"] = json!(["all"]);
    owner["required_unless"] = json!(["all"]);
    let mut reverse = param("reverse", "boolean");
    reverse["requires"] = json!(["sort"]);
    let params = [owner, param("all", "boolean"), reverse, param("sort", "string")];
    let route = json!({"method": "POST", "path": "/notes"});
    let find = json!({"name": "find", "params": params, "route": route});
    let header = json!({"format": 1, "name": "notes", "version": "1", "env_prefix": "NOTES_"});
    let sandbox = probe().env("CATALOG", format!("agent-cli\t{header}\ncommand /find\t{find}\n"));
    let mut client = Client::connect(&sandbox, "");

    for (args, named) in [
        (json!({}), ["owner_id", "all"]),
        (json!({"all": "false"}), ["owner_id", "all"]),
        (json!({"all": "true", "owner_id": "ann"}), ["owner_id", "all"]),
        (json!({"all": true, "reverse": true}), ["reverse", "sort"]),
    ] {
        let error = client.call("find", args)["error"].take();
        let message = error["message"].as_str().unwrap();
        assert!(named.iter().all(|it| message.contains(it)) && !message.contains("--"), "{error}");
    }
    let padded = json!({"owner_id": "ann", "all": false, "reverse": null, "sort": null});
    assert_eq!(client.call("find", padded)["data"], json!({"owner_id": "ann", "all": false}));
}
