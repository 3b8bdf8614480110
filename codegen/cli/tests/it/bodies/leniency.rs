//! What the server takes is not refused, and keeps its spelling.

use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::Harness;

use super::{body, posting_json, refusal, sent};
use crate::support::{harness, import, openapi};

fn taking(schema: &str) -> Harness {
    posting_json(
        &format!("{{properties: {{v: {schema}, in: {{properties: {{v: {schema}}}}}}}}}"),
        "",
    )
}

#[test]
fn a_number_or_its_text_stays_as_it_was_given() {
    for schema in [
        "{type: string, format: int-or-string}",
        "{type: string, format: int64}",
        "{type: integer, format: int64}",
    ] {
        for input in [r#"{"v":80}"#, r#"{"v":"80"}"#, r#"{"in":{"v":9007199254740993}}"#] {
            assert_eq!(sent(&taking(schema), &format!("things send --input '{input}'")).1, input);
        }
    }
    let port = taking("{type: string, format: int-or-string}");
    assert_eq!(body(&port, "things send --v 80"), json!({"v": 80}));
    assert_eq!(body(&port, "things send --v http"), json!({"v": "http"}));
    assert_eq!(
        body(&taking("{type: string, format: int64}"), "things send --v 80"),
        json!({"v": "80"})
    );
    assert_eq!(
        refusal(&taking("{type: string}"), r#"things send --input '{"v":80}'"#),
        "v must be a string, not `80`"
    );
}

#[test]
fn a_named_type_of_plain_text_may_be_a_number() {
    let schema = "{properties: {limits: {additionalProperties: @Quantity}}}";
    let shop = posting_json(schema, "    Quantity: {type: string}");
    let limits = r#"{"cpu":0.50,"memory":"1Gi"}"#;
    assert_eq!(
        sent(&shop, &format!("things send --limits '{limits}'")).1,
        format!(r#"{{"limits":{limits}}}"#)
    );
}

#[test]
fn an_inner_object_without_keys_may_be_anything() {
    assert_eq!(
        body(&taking("{type: object}"), r#"things send --in '{"v":1}'"#),
        json!({"in": {"v": 1}})
    );
}

#[test]
fn an_open_enum_takes_other_text_and_still_shows_its_values() {
    for mark in ["x-ms-enum: {modelAsString: true}", "x-speakeasy-unknown-values: allow"] {
        let shop = taking(&format!("{{type: string, enum: [eu, us], {mark}}}"));
        assert_eq!(body(&shop, "things send --v ap"), json!({"v": "ap"}));
        assert!(shop.run("things send --help").stdout.contains("eu|us|TEXT"));
    }
}

#[test]
fn a_string_enum_without_quotes_is_sent_as_it_is_written() {
    let shop = taking("{enum: [1.9, 1.10, 2, TRUE, 0x1F, NO], type: string}");
    for text in ["1.10", "2", "TRUE", "0x1F", "NO"] {
        assert_eq!(body(&shop, &format!("things send --v {text}")), json!({"v": text}));
    }
    assert_eq!(
        body(&taking("{type: number, enum: [1.10]}"), "things send --v 1.1"),
        json!({"v": 1.1})
    );
}

#[test]
fn a_pattern_of_another_dialect_refuses_only_what_it_surely_would() {
    for (pattern, good, bad) in [
        (r"^[\w.+-]+$", "Müller", "a!"),
        ("/^[a-z]+$/i", "Abc", "a1"),
        ("/^[a-z]+$/", "abc", "Abc"),
        ("^[a-z]+$", "abc", "ü"),
    ] {
        let shop = taking(&format!("{{type: string, pattern: '{pattern}'}}"));
        assert_eq!(body(&shop, &format!("things send --v {good}")), json!({"v": good}));
        assert_eq!(
            refusal(&shop, &format!("things send --v {bad}")),
            format!("--v must match {pattern}")
        );
    }
    assert_eq!(
        body(&taking(r"{type: string, pattern: '^\p{L}+$'}"), "things send --v Müller")["v"],
        "Müller"
    );
}

#[test]
fn a_refusal_names_the_way_round_it() {
    let shop = taking("{type: string, enum: [m1]}");
    insta::assert_snapshot!(shop.run("things send --v m3").error()["hint"].as_str().unwrap(), @r"
    Usage: shop things send [--v m1] [--in JSON]
    If the API takes this although its description does not, pass --no-validate
    ");
    assert!(shop.run("things send --help").stdout.contains("--no-validate"));
    let stdin = shop.clone().stdin(r#"{"v":"m3"}"#);
    for arguments in ["--v m3", r#"--input '{"v":"m3"}'"#, "--input-file -"] {
        assert_eq!(
            body(&stdin, &format!("things send {arguments} --no-validate")),
            json!({"v": "m3"})
        );
    }
    let hint = shop.run("things send --in {").error()["hint"].to_string();
    assert!(!hint.contains("no-validate"), "it would not help: {hint}");

    let nameless =
        openapi("  /things: {get: {parameters: [{name: v, in: query, required: true}]}}");
    let hint = harness(&import(&nameless)).run("things list").error()["hint"].to_string();
    assert!(hint.contains("--no-validate"), "{hint}");

    let shop = posting_json("{required: [a], properties: {a: {}, validate: {type: boolean}}}", "");
    assert!(
        shop.run("things send").error()["hint"]
            .as_str()
            .unwrap()
            .ends_with("pass --cli-no-validate")
    );
}
