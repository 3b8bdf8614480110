//! The settings that correct a body.

use agent_cli_codegen::import::{Importer, Settings};
use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::Harness;

use super::uploads::in_every_encoding;
use super::{accepting, body, document, parts, refusal, sent};
use crate::support::{import, import_with, openapi};

const JSON: &str = "application/json: {schema: {required: [a], properties: {a: {type: string}, b: {type: string}}}}";

fn with_command_keys(document: &str, keys: &str) -> Harness {
    accepting(&import_with(document, &format!("[[commands]]\nmatch = 'send'\n{keys}")))
}

fn with_param_keys(content: &str, keys: &str) -> Harness {
    accepting(&import_with(&document("put", "/things", content), &format!("[[params]]\n{keys}")))
}

#[test]
fn a_media_type_and_an_encoding_imply_each_other() {
    const FORM: &str = "application/x-www-form-urlencoded";
    for (keys, media_type, text) in [
        ("body = 'form'".to_owned(), FORM, "a=1"),
        (format!("content_type = '{FORM}'"), FORM, "a=1"),
        (
            "content_type = 'application/vnd.thing'".to_owned(),
            "application/vnd.thing",
            r#"{"a":"1"}"#,
        ),
    ] {
        let shop = with_command_keys(&document("post", "/things", JSON), &keys);
        assert_eq!(sent(&shop, "things send --a 1"), (media_type.into(), text.into()));
    }
    let shop = with_command_keys(&document("post", "/things", JSON), "body = 'multipart'");
    assert_eq!(parts(&shop, "things send --a 1"), ["a = 1"]);
}

#[test]
fn another_kind_of_merge_patch_leaves_the_json_patch_as_it_is() {
    let content =
        "application/json-patch+json: {}, application/merge-patch+json: {schema: {type: object}}";
    let strategic = "application/strategic-merge-patch+json";
    let shop = with_command_keys(
        &document("patch", "/things", content),
        &format!("content_type = '{strategic}'"),
    );
    assert_eq!(sent(&shop, "things send --body {}").0, strategic);
    assert_eq!(
        sent(&shop, r#"things send --body '[{"op":"remove","path":"/a"}]'"#).0,
        "application/json-patch+json"
    );
}

#[test]
fn a_body_that_the_document_lacks_or_mistakes_gets_an_argument() {
    let bodiless = openapi("  /things: {post: {operationId: send, tags: [things]}}");
    assert_eq!(
        sent(&with_command_keys(&bodiless, "body = 'json'"), "things send --body [1]").1,
        "[1]"
    );
    let shop = with_command_keys(
        &document("post", "/things", JSON),
        "body = 'raw'\ncontent_type = 'text/csv'",
    );
    assert_eq!(sent(&shop, "things send --file a.png"), ("text/csv".into(), "bytes of a".into()));
    let shop = with_command_keys(
        &document("post", "/things", "image/png: {}, image/gif: {}"),
        "content_type = 'image/webp'",
    );
    assert_eq!(sent(&shop, "things send --file a.png").0, "image/webp");
}

#[test]
fn a_field_can_be_made_a_file_or_text() {
    let shop = with_param_keys(JSON, "match = 'a'\nfile = true\ncontent_type = 'text/csv'");
    assert_eq!(
        parts(&shop, "things send --a a.png --b 1"),
        ["b = 1", r#"a "a.png" text/csv = bytes of a"#]
    );

    let shop =
        with_param_keys("text/plain: {schema: {type: string}}", "match = 'body'\nfile = true");
    assert_eq!(sent(&shop, "things send --body a.png"), ("text/plain".into(), "bytes of a".into()));

    let either = in_every_encoding("{properties: {a: {type: string, format: uri}}}");
    let shop = with_param_keys(&either, "match = 'a'\nfile = false");
    assert_eq!(sent(&shop, "things send --a a.png").1, r#"{"a":"a.png"}"#);
}

#[test]
fn the_lines_that_a_warning_proposes_settle_it() {
    let document = document(
        "put",
        "/things",
        &in_every_encoding("{properties: {a: {type: string, format: uri}}}"),
    );
    let corrected = import_with(&document, &import(&document).warnings[0].settings);
    assert_eq!(corrected.warnings, []);
    let line = r#"things send --input '{"a":"https://cdn.test/a.png"}'"#;
    assert_eq!(body(&accepting(&corrected), line), json!({}));
}

#[test]
fn a_record_overrides_no_fixed_field_and_sends_no_hidden_one() {
    let shop = with_param_keys(JSON, "match = 'a'\nfixed = 'ours'");
    for flag in ["", "--no-validate"] {
        assert_eq!(
            body(&shop, &format!(r#"things send --input '{{"a":"theirs"}}' {flag}"#)),
            json!({"a": "ours"})
        );
    }
    let shop = with_param_keys(JSON, "match = 'b'\nhidden = true");
    assert_eq!(refusal(&shop, r#"things send --a 1 --input '{"b":"2"}'"#), "b is not a known key");
}

#[test]
fn a_key_that_cannot_work_is_an_error() {
    for (keys, cause) in [
        ("match = 'id'\nfile = true", "`file` is for the body"),
        ("match = 'a'\nfixed = 1", "`fixed`"),
        ("match = 'a'\nfile = true\nfixed = 'a.png'", "a file cannot be `fixed`"),
        ("match = 'a'\ncontent_type = 'text/csv'", "for a part of a multipart body"),
    ] {
        let settings: Settings = toml_edit::de::from_str(&format!("[[params]]\n{keys}")).unwrap();
        let error =
            Importer::new("shop", &settings).import(&document("put", "/{id}", JSON)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
