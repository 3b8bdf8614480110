//! Named types, which may be cyclic and may clash.

use agent_cli_codegen::schema::{Kind, Schema, Types};
use serde_json::{Value, json};

fn types(json: Value) -> Types {
    serde_json::from_value(json).unwrap()
}

fn named(name: &str) -> Schema {
    Kind::Ref(name.to_owned()).into()
}

#[test]
fn a_document_holds_only_the_types_that_it_needs() {
    let types = types(json!({"Tree": {"items": named("Tree")}, "Other": {"type": "string"}}));
    let document = types.document(&named("Tree"));
    assert_eq!(Vec::from_iter(document["$defs"].as_object().unwrap().keys()), ["Tree"]);
    assert!(jsonschema::is_valid(&document, &json!([[], [[]]])));
    assert!(!jsonschema::is_valid(&document, &json!([[1]])));
}

#[test]
fn a_reference_survives_any_name() {
    for name in ["a/b~c", "Page«Order»", "two words", "100%", "%20", "a#b"] {
        assert_eq!(Schema::from_json(&named(name).to_json()), named(name));
        let document = types(json!({name: {"type": "string"}})).document(&named(name));
        assert!(!jsonschema::is_valid(&document, &json!(1)), "{document}");
    }
}

#[test]
fn circular_references_end() {
    let types =
        types(json!({"A": named("B"), "B": named("A"), "C": {"allOf": [named("C"), named("A")]}}));
    assert!(matches!(types.resolve(&named("A")).kind, Kind::Ref(_)));
    assert!(types.fields(&named("C")).is_empty());
}

#[test]
fn a_clash_renames_the_type_and_those_that_depend_on_it() {
    let with =
        |id: &str| types(json!({"Id": {"type": id}, "Ids": {"items": named("Id")}, "Same": {}}));
    let (mut ours, mut user) = (with("string"), named("Ids"));
    ours.merge(with("integer"), "Input", [&mut user]);
    assert_eq!(Vec::from_iter(ours.0.keys()), ["Id", "IdInput", "Ids", "IdsInput", "Same"]);
    assert!(jsonschema::is_valid(&ours.document(&user), &json!([1])));
    assert!(jsonschema::is_valid(&ours.document(&named("Ids")), &json!(["a"])));
}
