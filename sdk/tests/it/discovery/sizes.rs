//! However large a command or a CLI is, what describes it is small and leads to the rest.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use crate::skills::from_data;

/// One command with 500 options, 400 zones, 60 variants, and a required argument last.
fn huge() -> Harness {
    let prose = "Say \"more\" of 山.\n".repeat(900);
    let param = |name: &str, schema: Value| json!({"name": name, "in": "body", "schema": schema});
    let text = json!({"type": "string", "description": "Some words. ".repeat(30)});
    let mut params: Vec<_> =
        (0..500).map(|n| param(&format!("option_{n}"), text.clone())).collect();
    let zones: Vec<_> = (0..400).map(|n| format!("continent/a-long-city-name-{n}")).collect();
    let fields: Value = (0..30).map(|n| (format!("field_{n}"), text.clone())).collect();
    let variant = |n: usize| {
        let mut fields = fields.clone();
        fields["type"] = json!({"const": format!("shape-{n}")});
        json!({"type": "object", "properties": fields, "required": ["type"]})
    };
    let shapes =
        json!({"type": "array", "items": {"oneOf": Value::from_iter((0..60).map(variant))}});
    params.push(param("spec", json!({"type": "object", "properties": {"allShapes": shapes}})));
    params.push(json!({"name": "zone", "in": "body", "required": true, "schema": {"enum": zones}}));
    let route = json!({"method": "POST", "path": "/things"});
    let command = json!({"name": "make", "description": prose, "route": route, "params": params});
    Harness::new(from_data(json!([]), json!([command])))
}

#[track_caller]
fn explained(shop: &Harness, flags: &str) -> Value {
    let run = shop.run(&format!("explain make {flags}"));
    assert!(run.stdout.len() <= 6000, "{flags}: {} bytes", run.stdout.len());
    run.data()
}

/// Every page of the part at `path`.
fn pages(shop: &Harness, path: &str) -> Vec<Value> {
    let first = explained(shop, &format!("--open {path}"));
    let next = |page: &Value| Some(explained(shop, page["next"].as_str()?));
    std::iter::successors(Some(first), next).collect()
}

#[test]
fn a_folded_explanation_starts_with_what_a_first_call_needs() {
    let shop = huge();
    let brief = explained(&shop, "");
    let usage = brief["usage"].as_str().unwrap();
    assert!(usage.starts_with("shop make --zone continent/") && usage.ends_with("[OPTIONS]"));
    assert_eq!(brief["input_schema"]["required"], json!(["zone"]));
    assert_eq!(brief["input_schema"]["properties"]["zone"]["folded"], 394);
    assert_eq!(brief["folded"]["parts"], json!(["description", "usage", "input"]));
    shop.run(&format!("make --input '{}' --dry-run", brief["input_example"])).data();
}

#[test]
fn the_pages_of_an_opened_part_hold_all_of_it() {
    let shop = huge();
    let count = |path: &str, pointer: &str| -> usize {
        let entries = |page: &Value| match page.pointer(pointer).unwrap() {
            Value::Object(fields) => fields.len(),
            list => list.as_array().unwrap().len(),
        };
        pages(&shop, path).iter().map(entries).sum()
    };
    assert_eq!(count("input", "/schema/properties"), 502);
    assert_eq!(count("input.zone", "/schema/examples"), 400);
    assert_eq!(count("spec.all-shapes", "/schema/items/anyOf"), 60);
    let text = pages(&shop, "description");
    let text = text.iter().map(|page| page["value"].as_str().unwrap().trim_end_matches('…'));
    assert_eq!(text.collect::<String>(), "Say \"more\" of 山.\n".repeat(900));
}

#[test]
fn a_variant_is_opened_by_its_number_and_a_typo_is_named() {
    let shop = huge();
    let variant = explained(&shop, "--open input.spec.allShapes.59");
    assert_eq!(variant["schema"]["properties"]["type"]["enum"], json!(["shape-59"]));
    let typo = shop.run("explain make --open input.spec.alShapes");
    assert_eq!((typo.code, typo.error()["hint"].take()), (2, json!("Did you mean `allShapes`?")));
}

#[test]
fn help_is_shortened_around_the_required_arguments() {
    let shop = huge();
    let help = shop.run("make --help").stdout;
    assert!(help.len() <= 20_000, "{}", help.len());
    assert!(help.contains("--zone <CHOICE>") && help.contains("This help is shortened"), "{help}");
    assert!(shop.run("help make --all").stdout.contains("--option-499"));
}

#[test]
fn a_long_list_of_commands_has_groups_and_then_pages() {
    let command = |n| json!({"name": format!("tasks run-{n}"), "summary": "Run one of very many"});
    let commands = (0..900).map(command).chain([json!({"name": "status"})]).collect();
    let shop = Harness::new(from_data(json!([{"name": "tasks", "summary": "Work"}]), commands));
    let group = json!({"command": "tasks", "summary": "Work", "commands": 900});
    assert!(shop.run("commands").data().as_array().unwrap().contains(&group));
    assert_eq!(shop.run("commands --all").envelope()["meta"]["count"], 901);

    let mut next = Some("commands tasks".to_owned());
    let mut names = std::collections::BTreeSet::new();
    while let Some(line) = next {
        let page = shop.run(&line);
        assert!(page.stdout.len() <= 12_000);
        names.extend(page.data().as_array().unwrap().iter().map(|it| it["command"].to_string()));
        next = page.envelope()["meta"]["next"][0].as_str().map(|it| it.replacen("shop ", "", 1));
    }
    assert_eq!(names.len(), 900);

    let mut next = Some("references/tasks.md".to_owned());
    let mut rows = 0;
    while let Some(file) = next {
        let text = shop.run_args(["skills", "read", &file]).stdout;
        assert!(text.len() <= 12_000);
        rows += text.matches("| `tasks run-").count();
        next = text.split_once("The next is `").map(|(_, it)| it.split('`').next().unwrap().into());
    }
    assert_eq!(rows, 900);
}
