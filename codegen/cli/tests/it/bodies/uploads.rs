//! A file is sent as its bytes, however the document describes it.

use agent_cli_codegen::import::to_rust;
use agent_cli_sdk::serde_json::json;

use super::{accepting, body, document, parts, posting, refusal, sent};
use crate::support::{harness, import, names, openapi, preview, warnings};

const PHOTO: &str = r#"photo "a.png" image/png = bytes of a"#;

/// One schema for JSON, a form and multipart.
pub(super) fn in_every_encoding(schema: &str) -> String {
    let types = ["application/json", "application/x-www-form-urlencoded", "multipart/form-data"];
    types.map(|name| format!("{name}: {{schema: {schema}}}")).join(", ")
}

fn multipart(properties: &str) -> String {
    format!("multipart/form-data: {{schema: {{properties: {{{properties}}}}}}}")
}

#[test]
fn json_gives_way_to_multipart_when_there_is_a_file() {
    let shop = posting(&in_every_encoding(
        "{required: [title], properties: {title: {type: string}, note: {}, photo: {type: string, format: binary}}}",
    ));
    assert_eq!(parts(&shop, "things send --photo a.png --title cat"), ["title = cat", PHOTO]);
    assert_eq!(
        sent(&shop, "things send --title cat --note 1"),
        ("application/json".into(), r#"{"title":"cat","note":1}"#.into())
    );
    let line = r#"things send --photo a.png --title cat --input '{"note":null}'"#;
    assert_eq!(parts(&shop, line), ["title = cat", "note = ", PHOTO]);
    assert_eq!(refusal(&shop, "things send --photo a.png"), "--title is required");
    assert!(refusal(&shop, "things send --title cat --photo gone.png").contains("cannot be read"));
}

#[test]
fn multipart_may_have_other_fields_than_json() {
    let json =
        "application/json: {schema: {required: [source], properties: {source: {type: string}}}}";
    let shop = posting(&format!("{json}, {}", multipart("photo: {type: string, format: binary}")));
    assert_eq!(parts(&shop, "things send --photo a.png"), [PHOTO]);
    assert_eq!(body(&shop, "things send --source s"), json!({"source": "s"}));
}

#[test]
fn a_file_that_is_described_as_its_url_takes_a_path_or_a_url() {
    let import = import(&document(
        "post",
        "/things",
        &in_every_encoding(
            "{properties: {photo: {type: string, format: uri}, source_url: {type: string, format: uri}, \
         blog: {type: string, format: uri, maxLength: 200}}}",
        ),
    ));
    let shop = accepting(&import);
    assert_eq!(
        parts(&shop, "things send --photo a.png --source-url b.jpg --blog b.jpg"),
        ["source_url = b.jpg", "blog = b.jpg", PHOTO]
    );
    assert_eq!(
        sent(&shop, "things send --photo https://a.test/1/").1,
        r#"{"photo":"https://a.test/1/"}"#
    );
    assert!(refusal(&shop, "things send --photo gone.png").contains("cannot be read"));
    let piped = shop.clone().stdin(r#"{"photo":"a.png"}"#);
    assert_eq!(
        refusal(&piped, "things send --input-file -"),
        "photo is no URL, and a pipe cannot name a file for it"
    );
    assert_eq!(parts(&shop, r#"things send --input '{"photo":"a.png"}'"#), [PHOTO]);
    assert!(
        matches!(&warnings(&import)[..], [only] if only.contains("`photo` may be a file or text"))
    );
}

#[test]
fn a_url_is_only_a_url_where_no_file_can_be_sent_or_files_are_declared() {
    let shop =
        posting("application/json: {schema: {properties: {photo: {type: string, format: uri}}}}");
    assert_eq!(sent(&shop, "things send --photo a.png").1, r#"{"photo":"a.png"}"#);
    let shop = posting(&multipart(
        "photo: {type: string, format: uri}, scan: {type: string, format: binary}",
    ));
    assert_eq!(parts(&shop, "things send --photo a.png"), ["photo = a.png"]);
}

#[test]
fn a_file_is_found_among_the_choices_of_a_field() {
    for file in [
        "{type: string, format: binary}",
        "{type: string, contentMediaType: application/octet-stream}",
    ] {
        let list = format!("{{type: array, items: {file}}}");
        for one in [
            format!("{{anyOf: [{file}, {{type: 'null'}}]}}"),
            format!("{{oneOf: [{{type: string}}, {file}]}}"),
        ] {
            assert_eq!(
                parts(&posting(&multipart(&format!("photo: {one}"))), "things send --photo a.png"),
                [PHOTO]
            );
        }
        for many in [
            format!("{{anyOf: [{list}, {{type: 'null'}}]}}"),
            format!("{{anyOf: [{file}, {list}]}}"),
        ] {
            assert_eq!(
                parts(
                    &posting(&multipart(&format!("photo: {many}"))),
                    "things send --photo a.png --photo b.jpg"
                ),
                [PHOTO, r#"photo "b.jpg" image/jpeg = bytes of b"#]
            );
        }
    }
}

#[test]
fn a_file_is_found_among_the_variants_of_a_body() {
    let shop = posting(
        "multipart/form-data: {schema: {oneOf: [{required: [link], properties: {link: {type: string}}}, \
         {required: [photo], properties: {photo: {type: string, format: binary}}}]}}",
    );
    assert_eq!(parts(&shop, "things send --photo a.png"), [PHOTO]);
    assert_eq!(parts(&shop, r#"things send --body '{"photo":"a.png"}'"#), [PHOTO]);
    assert_eq!(parts(&shop, "things send --link l"), ["link = l"]);
}

#[test]
fn each_part_has_its_declared_type_and_files_go_last() {
    let shop = posting(
        "multipart/form-data: {schema: {properties: {scan: {type: string, format: binary}, \
         photo: {type: string, format: binary}, meta: {type: string}, ids: {type: array, items: {type: integer}}}}, \
         encoding: {scan: {contentType: application/pdf}, photo: {contentType: 'image/png, image/jpeg'}, \
         meta: {contentType: application/json}, ids: {contentType: application/json}}}",
    );
    assert_eq!(
        parts(&shop, r#"things send --scan d.tmp --photo b.jpg --meta '{"a":1}' --ids 1 --ids 2"#),
        [
            r#"meta application/json = {"a":1}"#,
            "ids application/json = [1,2]",
            r#"scan "d.tmp" application/pdf = bytes of d"#,
            r#"photo "b.jpg" image/jpeg = bytes of b"#,
        ]
    );
}

#[test]
fn a_declared_type_cannot_add_a_header_to_its_part() {
    let shop = posting(
        r#"multipart/form-data: {schema: {properties: {a: {type: string}}}, encoding: {a: {contentType: "text/x\r\nB: c"}}}"#,
    );
    assert_eq!(parts(&shop, "things send --a 1"), ["a text/xB: c = 1"]);
}

#[test]
fn a_struct_keeps_the_media_types_of_an_upload() {
    let paths = "
  /rows:
    post:
      operationId: addRows
      requestBody:
        content:
          text/csv: {schema: {type: string, format: binary}}
          application/x-ndjson: {schema: {type: string, format: binary}}";
    let manifest = import(&openapi(paths)).manifest;
    let source = to_rust(&manifest.commands[0], &manifest.types).unwrap().source;
    for option in [r#"body = "raw""#, r#"= "text/csv""#, r#"= "application/x-ndjson""#] {
        assert!(source.contains(option), "{source}");
    }
}

#[test]
fn a_file_is_encoded_as_its_field_says() {
    let paths = "
  /photos:
    post:
      operationId: addPhoto
      requestBody:
        content:
          application/json:
            schema:
              properties:
                plain: {type: string, contentEncoding: base64, contentMediaType: image/png}
                safe: {type: string, contentEncoding: base64url}";
    let import = import(&openapi(paths));
    let shop = harness(&import);
    std::fs::write(shop.path("cat.png"), b"\x89PNG\0\xff").unwrap();
    let line = format!("{} --from-file plain=cat.png --from-file safe=cat.png", names(&import)[0]);
    assert_eq!(preview(&shop, &line)["body"], json!({"plain": "iVBORwD/", "safe": "iVBORwD_"}));
}
