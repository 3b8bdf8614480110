//! The report, as release notes and summed up by command.

use agent_cli_codegen::changes::{Changes, Report};
use serde_json::json;

use super::manifest;

#[test]
fn notes_have_a_section_for_each_kind_of_change() {
    let status = |values| json!({"name": "status", "flag": "status", "schema": {"enum": values}});
    let old = manifest(&json!({"commands": [
        {"name": "orders list", "params": [status(["open", "late"])]},
        {"name": "orders get", "confirm": true},
        {"name": "orders drop"},
    ]}));
    let new = manifest(&json!({"commands": [
        {"name": "orders list", "params": [status(["open", "paid"])]},
        {"name": "orders get", "deprecated": "Use orders show"},
        {"name": "orders show"},
    ]}));
    insta::assert_snapshot!(Report::between(&old, &new).markdown(), @r"
    ## Breaking

    - `orders list`: `--status` no longer takes `late`
    - `orders drop`: it is gone

    ## Added

    - `orders list`: `--status` now takes `paid`
    - `orders show`: it is new

    ## Changed

    - `orders get`: it no longer needs --yes

    ## Deprecated

    - `orders get`: it is deprecated: `Use orders show`
    ");
    assert_eq!(
        json!(Changes::between(&old, &new)),
        json!({
            "added": ["orders show"],
            "removed": ["orders drop"],
            "broken": [{"name": "orders list", "reason": "--status no longer takes `late`"}],
            "changed": ["orders get"],
        })
    );
    assert_eq!(Changes::between(&old, &old), Changes::default());
    assert_eq!(
        Report::between(&old, &old).markdown(),
        "Nothing has changed for callers since `1.0.0`.\n"
    );
}

#[test]
fn an_author_s_text_stays_in_its_code_span() {
    let output = json!({"properties": {"<img> @all": {}}});
    let old = manifest(&json!({"commands": [{"name": "get", "output": output}]}));
    let advice = "`` [x](y)\n\n# Title\u{202e}";
    let new = json!({"name": "get", "output": {"type": "object"}, "deprecated": advice});
    insta::assert_snapshot!(Report::between(&old, &manifest(&json!({"commands": [new]}))).markdown(), @r"
    ## Breaking

    - `get`: `data.<img> @all` is gone

    ## Deprecated

    - `get`: it is deprecated: ``` `` [x](y)\n\n# Title\u{202e} ```
    ");
}

#[test]
fn every_one_of_many_changes_is_listed() {
    let returning = |count: usize| {
        let fields: serde_json::Map<_, _> =
            (0..count).map(|at| (format!("f{at}"), json!({}))).collect();
        manifest(&json!({"commands": [{"name": "get", "output": {"properties": fields}}]}))
    };
    let notes = Report::between(&returning(5000), &returning(0)).markdown();
    assert_eq!(notes.matches("is gone").count(), 5000);
}
