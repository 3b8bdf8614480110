//! Of several media types, the one that fits the value or the file is sent.

use super::{accepting, document, posting, refusal, sent};
use crate::support::import;

const CHANGES: &str = r#"[{"op":"remove","path":"/a"}]"#;

#[test]
fn a_list_is_a_json_patch_and_an_object_a_merge_patch() {
    let shop = accepting(&import(
        "
swagger: '2.0'
host: api.test
paths:
  /things/{name}:
    patch:
      operationId: send
      tags: [things]
      consumes:
        - application/json-patch+json
        - application/strategic-merge-patch+json
        - application/merge-patch+json
        - application/apply-patch+yaml
      parameters: [{name: body, in: body, required: true, schema: {$ref: '#/definitions/Patch'}}]
definitions: {Patch: {type: object}}",
    ));
    let merge = ("application/merge-patch+json".to_owned(), r#"{"a":null}"#.to_owned());
    assert_eq!(sent(&shop, r#"things send x --body '{"a":null}'"#), merge);
    assert_eq!(sent(&shop, r#"things send x --input '{"a":null}'"#), merge);
    assert_eq!(
        sent(&shop, &format!("things send x --body '{CHANGES}'")),
        ("application/json-patch+json".into(), CHANGES.into())
    );
    assert_eq!(refusal(&shop, "things send x"), "--body is required");
    assert_eq!(
        refusal(&shop, r#"things send x --body '[{"path":"/a"}]'"#),
        "--body[0].op is required"
    );
}

#[test]
fn a_json_patch_stands_beside_the_flags_of_a_merge_patch() {
    let shop = accepting(&import(&document(
        "patch",
        "/things",
        "application/json-patch+json: {schema: {type: array, items: {type: object}}}, \
         application/merge-patch+json: {schema: {properties: {a: {type: integer}}}}",
    )));
    assert_eq!(
        sent(&shop, "things send --a 1"),
        ("application/merge-patch+json".into(), r#"{"a":1}"#.into())
    );
    assert_eq!(
        sent(&shop, &format!("things send --body '{CHANGES}'")).0,
        "application/json-patch+json"
    );
    assert_eq!(
        refusal(&shop, &format!("things send --a 1 --body '{CHANGES}'")),
        "--body is all of the body, so no other part of it can be given"
    );
}

#[test]
fn a_list_of_records_is_no_patch_although_that_type_is_listed() {
    let list = "{schema: {type: array, items: {type: object}}}";
    let content = format!("application/json-patch+json: {list}, application/json: {list}");
    let shop = accepting(&import(&document("patch", "/things", &content)));
    assert_eq!(sent(&shop, r#"things send --body '[{"id":1}]'"#).0, "application/json");
    assert_eq!(
        sent(&shop, &format!("things send --body '{CHANGES}'")).0,
        "application/json-patch+json"
    );
}

#[test]
fn a_file_of_records_may_also_be_the_usual_json() {
    let file = "{schema: {type: string, format: binary}}";
    let shop = posting(&format!(
        "application/json: {{schema: {{type: array}}}}, application/x-ndjson: {file}, text/csv: {file}"
    ));
    for (name, expected) in [("docs.json", "application/json"), ("docs.csv", "text/csv")] {
        std::fs::write(shop.path(name), "[]").unwrap();
        assert_eq!(sent(&shop, &format!("things send --file {name}")).0, expected);
    }
}

#[test]
fn a_whole_file_has_the_type_that_fits_it() {
    for (offered, file, expected) in [
        ("image/png image/jpeg", "b.jpg", "image/jpeg"),
        ("image/png image/jpeg", "c.gif", "image/gif"),
        ("image/png image/jpeg", "d.tmp", "image/png"),
        ("image/png image/jpg", "b.jpg", "image/jpg"),
        ("application/pdf image/*", "b.jpg", "image/jpeg"),
        ("image/png application/octet-stream", "b.jpg", "application/octet-stream"),
        ("text/csv application/xml", "e.xml", "application/xml"),
        ("application/octet-stream", "a.png", "application/octet-stream"),
        ("*/*", "a.png", "image/png"),
    ] {
        let offer = |name| format!("'{name}': {{schema: {{type: string, format: binary}}}}");
        let shop = posting(&offered.split(' ').map(offer).collect::<Vec<_>>().join(", "));
        assert_eq!(sent(&shop, &format!("things send --file {file}")).0, expected, "{offered}");
    }
}

#[test]
fn a_whole_file_may_take_the_place_of_json() {
    let shop = posting(
        "application/vnd.thing+json: {schema: {required: [url], properties: {url: {type: string}}}}, \
         application/octet-stream: {schema: {type: string, format: binary}}",
    );
    assert_eq!(
        sent(&shop, "things send --file a.png"),
        ("application/octet-stream".into(), "bytes of a".into())
    );
    assert_eq!(
        sent(&shop, "things send --url u"),
        ("application/vnd.thing+json".into(), r#"{"url":"u"}"#.into())
    );
    assert!(
        refusal(&shop, "things send --url u --file a.png").starts_with("--file is all of the body")
    );
}
