//! OpenAPI Overlays, which correct the document itself.

use agent_cli_codegen::Error;
use agent_cli_codegen::import::{Import, Importer, Settings};

use crate::support::{import, openapi, read, tool, warnings, write};

const PATHS: &str = "
  /orders:
    get:
      summary: List
      parameters: [{name: a, in: query}, {name: b, in: query}, {name: c, in: query}]
    delete: {x-old: true}";

/// Imports [`PATHS`] under one overlay of this version, with an action on each line.
fn overlaid(version: &str, actions: &str) -> Result<Import, Error> {
    let actions: String =
        actions.trim().lines().map(|it| format!("- {{{}}}\n", it.trim())).collect();
    let read = |_: &str| Ok(format!("overlay: {version}\nactions:\n{actions}"));
    let settings: Settings = "overlays = ['fix.yaml']".parse().unwrap();
    Importer::new("shop", &settings).overlays(&read).import(&openapi(PATHS))
}

#[track_caller]
fn assert_gives(actions: &str, paths: &str) {
    let overlaid = overlaid("1.1.0", actions).unwrap();
    assert_eq!(overlaid.manifest, import(&openapi(paths)).manifest);
    assert_eq!(warnings(&overlaid), warnings(&import(&openapi(paths))));
}

fn refusal(actions: &str) -> String {
    overlaid("1.1.0", actions).unwrap_err().to_string()
}

#[test]
fn update_merges_objects_extends_lists_and_replaces_values() {
    assert_gives(
        r#"target: $, update: {paths: {/users: {get: {}}}, servers: }
           target: "$.paths['/orders'].get.summary", update: All orders
           target: "$..parameters[?@.name == 'b']", update: {required: true}
           target: $.paths.*.get.parameters, update: {name: d, in: query}
           target: "$.paths['/orders']['get','get']", update: {parameters: [{name: e, in: query}]}"#,
        "
  /users: {get: {}}
  /orders:
    get:
      summary: All orders
      parameters:
        [{name: a, in: query}, {name: b, in: query, required: true}, {name: c, in: query},
         {name: d, in: query}, {name: e, in: query}]
    delete: {}",
    );
}

#[test]
fn remove_takes_every_selected_item_and_no_other() {
    assert_gives(
        r#"target: "$.paths.*[?@['x-old']]", remove: true, update: {summary: Ignored}
           target: "$..parameters[?match(@.name, 'a|b')]", remove: true"#,
        "  /orders: {get: {summary: List, parameters: [{name: c, in: query}]}}",
    );
}

#[test]
fn copy_and_remove_move_a_path() {
    assert_gives(
        r#"target: $.paths, update: {/carts: {}}
           target: "$.paths['/carts']", copy: "$.paths['/orders']"
           target: "$.paths['/orders']", remove: true"#,
        &PATHS.replace("orders", "carts"),
    );
}

#[test]
fn a_target_that_matches_nothing_is_reported() {
    let import = overlaid("1.0.0", "target: $.paths.gone, remove: true").unwrap();
    let expected = "The target `$.paths.gone` of action 1 in the overlay fix.yaml matches nothing";
    assert!(warnings(&import).contains(&expected.to_owned()));
}

#[test]
fn only_version_1_0_replaces_a_value_of_another_shape() {
    let action = "target: $.paths.*.get, update: {parameters: none}";
    let commands = overlaid("1.0.0", action).unwrap().manifest.commands;
    assert!(commands.iter().all(|command| command.params.is_empty()));
    assert!(refusal(action).contains("/get/parameters is a list and cannot take a single value"));
    assert!(overlaid("2.0.0", action).unwrap_err().to_string().contains("2.0.0 is not supported"));
}

#[test]
fn a_mistake_names_its_overlay_and_action() {
    for (action, expected) in [
        ("target: $.paths./orders, remove: true", "is not RFC 9535 JSONPath"),
        ("target: $.paths, updates: {}", "`updates` is none of"),
        ("target: $.paths", "there must be one of"),
        ("target: $.paths, remove: 'true'", "without quotes"),
        ("remove: true", "`target` must be"),
        ("target: $, remove: true", "the whole document"),
        ("target: $.paths, copy: $.paths.*.*", "selects 2"),
        ("target: $.paths.*.get.*, update: a", "a mix of"),
    ] {
        let error = refusal(action);
        assert!(error.starts_with("the overlay fix.yaml fails: in action 1, "), "{error}");
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_overlay_cannot_take_unbounded_time_or_memory() {
    for target in [
        format!("${}", "..*".repeat(20)),
        format!("${}", "[*,*]".repeat(40)),
        format!("${}", "['a','a']".repeat(40)),
        format!("$[?{}@{}]", "(".repeat(5000), ")".repeat(5000)),
        "$..[?count($..*) > 1]".to_owned(),
    ] {
        assert!(refusal(&format!("target: \"{target}\", remove: true")).contains("cost too much"));
    }
    let doubling = format!("target: $, update: {{x: [{}]}}\n", "x".repeat(1 << 20))
        + &"target: $.x, copy: $.x\n".repeat(40);
    assert!(refusal(&doubling).contains("limit on memory"));
    let deepening = "target: $, update: {x: [[]]}\n".to_owned()
        + &"target: $, update: {y: {x: {}}}\ntarget: $.y.x, copy: $\n".repeat(200);
    assert!(["deeper", "limit on memory"].iter().any(|it| refusal(&deepening).contains(it)));
}

#[test]
fn the_tool_applies_overlays_in_order_from_beside_the_settings() {
    let tool = tool();
    write(&tool, "api.yaml", &openapi(PATHS));
    tool.run("new shop --from api.yaml").data();
    for (name, summary) in [("a", "First"), ("b", "Second")] {
        let action = format!(r#"{{"target": "$..summary", "update": "{summary}"}}"#);
        let overlay = format!(r#"{{"overlay": "1.1.0", "actions": [{action}]}}"#);
        write(&tool, &format!("shop/{name}.json"), &overlay);
    }
    let settings =
        read(&tool, "shop/agent-cli.toml") + "[[general]]\noverlays = ['a.json', 'b.json']";
    write(&tool, "shop/agent-cli.toml", &settings);

    assert_eq!(tool.run("import --dir shop").data()["changed"][0], "orders list");
    let run = "run api.yaml --settings shop/agent-cli.toml -- explain orders list";
    assert_eq!(tool.run(run).data()["summary"], "Second");
    write(&tool, "shop/agent-cli.toml", &settings.replace("b.json", "gone.json"));
    assert!(tool.run(run).error()["message"].as_str().unwrap().contains("overlay gone.json"));
}
