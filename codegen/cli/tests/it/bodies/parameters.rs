//! Parameters that need not be typed, and those that are not escaped as usual.

use agent_cli_sdk::testing::Harness;

use super::{accepting, body, document, posting, refusal};
use crate::support::{harness, import, import_with, openapi, preview};

fn getting(path: &str, parameters: &str, settings: &str) -> Harness {
    let paths = format!(
        "  '{path}': {{get: {{operationId: send, tags: [things], parameters: [{parameters}]}}}}"
    );
    accepting(&import_with(&openapi(&paths), settings))
}

#[track_caller]
fn url(shop: &Harness, arguments: &str) -> String {
    let request = preview(shop, &format!("things send {arguments}"));
    request["url"].as_str().unwrap().replace("https://api.test", "")
}

#[track_caller]
fn header(shop: &Harness, arguments: &str, name: &str) -> String {
    shop.run(&format!("things send {arguments}")).data();
    shop.requests().pop().unwrap().headers()[name].to_str().unwrap().to_owned()
}

#[test]
fn a_resource_name_keeps_its_slashes_and_its_form() {
    let shop = getting(
        "/v1/{name=shelves/*/books/*}:read",
        "{name: name, in: path, schema: {type: string}}",
        "",
    );
    assert_eq!(url(&shop, "--name 'shelves/1/books/a b'"), "/v1/shelves/1/books/a%20b:read");
    assert!(refusal(&shop, "things send shelves/1").starts_with("NAME must match"));
    assert!(refusal(&shop, "things send shelves/../books/2 --no-validate").contains("`..`"));
}

#[test]
fn slashes_are_kept_only_where_a_pattern_demands_them() {
    for (pattern, expected) in
        [("a/[^/]+", "/a/b"), (r"^a\/b$", "/a/b"), ("^[a-z/]+$", "/a%2Fb"), ("/^.+$/i", "/a%2Fb")]
    {
        let parameter =
            format!("{{name: v, in: path, schema: {{type: string, pattern: '{pattern}'}}}}");
        assert_eq!(url(&getting("/{v}", &parameter, ""), "a/b"), expected, "{pattern}");
    }
}

#[test]
fn reserved_characters_are_allowed_unless_they_would_end_the_value() {
    let shop = getting(
        "/{p}",
        "{name: p, in: path, allowReserved: true}, {name: q, in: query, allowReserved: true}",
        "",
    );
    assert_eq!(url(&shop, "'a:b/c?d#e%2e'"), "/a:b/c%3Fd%23e%252e");
    assert_eq!(
        url(&shop, "a --q 'x:/y?@,%2F%z&b=+# é'"),
        "/a?q=x:/y?@,%2F%25z%26b%3D%2B%23%20%C3%A9"
    );
}

#[test]
fn the_cookie_style_escapes_nothing_and_cannot_be_broken_out_of() {
    let list =
        "{name: id, in: cookie, style: cookie, schema: {type: array, items: {type: string}}}";
    let shop = getting("/things", list, "");
    assert_eq!(header(&shop, "--id a/b= --id %20", "cookie"), "id=a/b=; id=%20");
    assert!(refusal(&shop, "things send --id 'a; admin=1'").contains("another cookie"));
}

#[test]
fn a_required_parameter_with_a_default_or_one_value_need_not_be_typed() {
    let shop = getting(
        "/things",
        "{name: Version, in: header, required: true, schema: {type: string, default: 1.10}}, \
         {name: alt, in: query, required: true, schema: {enum: [json]}}, \
         {name: size, in: query, required: true, schema: {type: integer, default: '5'}}, \
         {name: state, in: query, schema: {type: string, default: open}}",
        "",
    );
    assert_eq!(url(&shop, ""), "/things?alt=json&size=5");
    assert_eq!(header(&shop, "", "version"), "1.10");
    assert_eq!(header(&shop, "--version 1", "version"), "1");
}

#[test]
fn a_confirmation_or_a_default_that_does_not_fit_must_be_typed() {
    for schema in ["{enum: [true]}", "{enum: [a, b], default: c}", "{type: string, default: ''}"] {
        let shop = getting(
            "/things",
            &format!("{{name: v, in: query, required: true, schema: {schema}}}"),
            "",
        );
        assert_eq!(refusal(&shop, "things send"), "--v is required");
    }
}

#[test]
fn a_header_that_the_settings_give_need_not_be_typed() {
    let required = "{name: X-Tenant, in: header, required: true, schema: {type: string, default: demo}}, \
                    {name: X-Org, in: header, required: true}";
    for table in ["", "[[commands]]\nmatch = '*'\n"] {
        let settings = format!("{table}headers = {{x-org = 'acme', X-Tenant = 'ours'}}");
        let shop = getting("/things", required, &settings);
        assert_eq!(header(&shop, "", "x-org"), "acme");
        assert_eq!(header(&shop, "", "x-tenant"), "ours");
        assert_eq!(header(&shop, "--x-org other", "x-org"), "other");
    }
}

#[test]
fn a_fixed_value_is_always_sent_and_is_no_argument() {
    let shop = getting(
        "/{org}/things/{id}",
        "{name: v, in: query, required: true, schema: {type: integer}}",
        "params = [{match = 'org', fixed = 'a b'}, {match = 'v', fixed = 2}]",
    );
    assert_eq!(url(&shop, "7"), "/a%20b/things/7?v=2");
    assert!(refusal(&shop, "things send 7 --v 3").contains("did not expect --v"));
}

#[test]
fn a_delete_never_loses_its_filter() {
    let shop = harness(&import(&openapi(
        "
  /items:
    delete:
      parameters:
        - {name: age, in: query, schema: {anyOf: [{type: integer}, {type: 'null'}]}}
        - {name: owner, in: query, schema: {type: [string, 'null']}}
        - {name: where, in: query, schema: {type: object, properties: {state: {type: string}}}}",
    )));
    for arguments in ["--age null", r#"--input '{"owner":null}'"#, r#"--where '{"stat":"old"}'"#] {
        assert_eq!(shop.run(&format!("items delete {arguments} --yes")).code, 2, "{arguments}");
    }
    assert!(shop.requests().is_empty());
    let request = preview(&shop, r#"items delete --where '{"state":"old"}'"#);
    assert_eq!(request["url"], "https://api.test/items?state=old");
}

#[test]
fn a_required_field_with_a_default_need_be_typed_only_in_an_update() {
    let content = "application/json: {schema: {required: [limit], properties: {limit: {type: integer, default: 20}}}}";
    assert_eq!(body(&posting(content), "things send")["limit"], 20);
    let update = import(&document("put", "/things", content));
    assert!(update.manifest.commands[0].params[0].required);
}
