//! Bodies whose schema is made of several: unions, subtypes and intersections.

use agent_cli_sdk::serde_json::json;

use super::{accepting, body, document, posting_json, refusal, sent};
use crate::support::import;

const MACHINES: &str = "{oneOf: [
        {required: [name, size], properties: {name: {type: string}, size: {type: string}}},
        {required: [names, size], properties: {names: {type: array, items: {type: string}}, size: {type: string}}}]}";

#[test]
fn the_fields_of_every_variant_are_flags() {
    let shop = posting_json(MACHINES, "");
    assert_eq!(body(&shop, "things send --name a --size s"), json!({"name": "a", "size": "s"}));
    assert_eq!(body(&shop, "things send --names a --size s"), json!({"names": ["a"], "size": "s"}));
    assert_eq!(
        body(&shop, r#"things send --body '{"name":"a"}' --size s"#),
        json!({"name": "a", "size": "s"})
    );
    assert_eq!(refusal(&shop, "things send --names a"), "--size is required");
    assert_eq!(refusal(&shop, "things send"), "--name is required");
    assert_eq!(
        refusal(&shop, r#"things send --body '{"name":1}'"#),
        "--body.name must be a string, not `1`"
    );
}

#[test]
fn the_example_of_a_union_is_one_variant() {
    let shop = posting_json(MACHINES, "");
    let example = shop.run("things send --input-example").data()["example"].to_string();
    assert_eq!(
        body(&shop, &format!("things send --input '{example}'")),
        json!({"name": "text", "size": "text"})
    );
}

#[test]
fn a_tag_takes_the_value_of_any_variant_and_chooses_it() {
    let shop = posting_json(
        "{oneOf: [@Card, @Bank]}",
        "
    Card: {required: [by, number], properties: {by: {const: card, title: Method}, number: {type: string, writeOnly: true}}}
    Bank: {required: [by, iban], properties: {by: {const: bank, title: Method}, iban: {type: string}}}",
    );
    assert_eq!(
        refusal(&shop, "things send --by cash"),
        "--by must be one of card, bank, not `cash`"
    );
    assert_eq!(refusal(&shop, "things send --by bank"), "--iban is required");
    assert!(shop.run("things send --help").stdout.contains("Method (values: card, bank)"));
    let shown = shop.run(r#"things send --body '{"by":"card","number":"4242424242"}' --dry-run"#);
    assert_eq!(shown.data()["request"]["body"], json!({"by": "card", "number": "[REDACTED]"}));
    assert!(!shown.stdout.contains("4242"));
}

#[test]
fn a_parent_with_a_discriminator_has_the_flags_of_its_subtypes() {
    let shop = posting_json(
        "@Pet",
        "
    Pet:
      required: [kind]
      properties: {kind: {type: string}}
      discriminator: {propertyName: kind, mapping: {fish: Fish}}
    Cat: {allOf: [@Pet, {properties: {lives: {type: integer}}}]}
    Lion: {allOf: [@Cat, {properties: {mane: {type: boolean}}}]}
    Fish: {properties: {fins: {type: integer}}}",
    );
    let cat = json!({"kind": "Cat", "lives": 9});
    for arguments in
        ["--kind Cat --lives 9".to_owned(), format!("--input '{cat}'"), format!("--body '{cat}'")]
    {
        assert_eq!(body(&shop, &format!("things send {arguments}")), cat);
    }
    assert_eq!(body(&shop, "things send --kind Lion --mane")["mane"], true);
    assert_eq!(body(&shop, "things send --kind fish --fins 2")["fins"], 2);
    assert_eq!(refusal(&shop, "things send --lives 9"), "--kind is required");
}

#[test]
fn variants_and_subtypes_may_go_round_in_a_circle() {
    let shop = posting_json(
        "@Shape",
        "
    Shape: {oneOf: [@Ring, @Shape], discriminator: {propertyName: kind, mapping: {a: Shape, b: Gone}}}
    Ring: {allOf: [@Shape, @Ring, {properties: {radius: {type: integer}}}]}",
    );
    assert_eq!(body(&shop, "things send --radius 1"), json!({"radius": 1}));
}

#[test]
fn a_required_body_with_nothing_required_in_it_is_sent_unasked() {
    for schema in ["{type: object}", "{type: object, additionalProperties: false}"] {
        assert_eq!(sent(&posting_json(schema, ""), "things send").1, "{}");
    }
    let content = "application/json: {schema: {properties: {why: {type: string}}}}";
    let shop = accepting(&import(&document("delete", "/things", content)));
    assert_eq!(sent(&shop, "things send --yes").1, "{}");

    let shop = accepting(&import(&document(
        "put",
        "/things",
        "application/json: {schema: {type: object}}",
    )));
    assert_eq!(refusal(&shop, "things send"), "--body is required", "it would wipe the record");
}

#[test]
fn required_read_only_and_nullable_hold_through_references_and_all_of() {
    let named = "
    Id: {type: string, readOnly: true}
    Place: {required: [city], properties: {city: {type: string}}}
    Base:
      required: [id, made, code, home]
      properties:
        id: @Id
        made: {allOf: [{type: string}, {readOnly: true}]}
        code: {type: string}
        home: {allOf: [@Place, {nullable: true}]}
        size: {type: integer}
    Whole: {allOf: [@Base, {required: [size]}, {properties: {code: {readOnly: true}}}]}";
    let record = json!({"id": "1", "made": "m", "code": "c", "home": null, "size": 1});

    let shop = posting_json("@Whole", named);
    assert_eq!(refusal(&shop, "things send"), "--home is required; --size is required");
    assert_eq!(
        body(&shop, &format!("things send --input '{record}'")),
        json!({"home": null, "size": 1})
    );

    let shop = posting_json("{required: [inner], properties: {inner: @Whole}}", named);
    assert_eq!(
        refusal(&shop, "things send --inner {}"),
        "--inner.home is required; --inner.size is required"
    );
    assert_eq!(
        body(&shop, &format!("things send --inner '{record}'"))["inner"],
        json!({"home": null, "size": 1})
    );
    let example = shop.run("things send --input-example").data()["example"].to_string();
    assert_eq!(body(&shop, &format!("things send --input '{example}'"))["inner"]["size"], 1);
}

#[test]
fn a_later_part_narrows_a_key_that_an_earlier_one_requires() {
    let shop = posting_json(
        "{allOf: [@Base, {properties: {size: {enum: [s, l]}}}]}",
        "    Base: {required: [size], properties: {size: {type: string}}}",
    );
    assert_eq!(refusal(&shop, "things send"), "--size is required");
    assert_eq!(refusal(&shop, "things send --size m"), "--size must be one of s, l, not `m`");
}

#[test]
fn a_field_of_the_whole_body_keeps_its_digits() {
    let shop = posting_json(
        "{oneOf: [{properties: {amount: {type: number}}}, {properties: {share: {type: number}}}]}",
        "",
    );
    let shown = shop.run(r#"things send --body '{"amount":0.123456789012345678901}' --dry-run"#);
    assert!(shown.stdout.contains(r#""body":{"amount":0.123456789012345678901}}"#), "{shown}");
}
