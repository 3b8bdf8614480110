//! Fields of a response that a document marks as passwords, or the settings name.

use agent_cli_codegen::import::{Import, to_rust};
use agent_cli_sdk::serde_json::json;

use crate::support::{harness, import_with, openapi, warnings};

fn imported(settings: &str) -> Import {
    let paths = "
  /users/me:
    get: {operationId: getUser, responses: {200: {$ref: '#/components/responses/User'}}}
    put: {operationId: updateUser, responses: {200: {$ref: '#/components/responses/User'}}}
components:
  responses:
    User: {content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}}
  schemas:
    Password: {type: string, format: password}
    User:
      properties:
        pass: {$ref: '#/components/schemas/Password'}
        value: {type: string}
        otp: {properties: {value: {type: string}}}";
    import_with(&openapi(paths), settings)
}

/// What the read and the write print.
fn shown(import: &Import) -> Vec<String> {
    let user = json!({"pass": "a", "value": "b", "otp": {"value": "c"}});
    let shop =
        harness(import).on("GET /users/me", 200, user.clone()).on("PUT /users/me", 200, user);
    import.manifest.commands.iter().map(|it| shop.run(&it.name).data().to_string()).collect()
}

fn reports(import: &Import, words: &str) -> bool {
    warnings(import).iter().any(|warning| warning.contains(words))
}

#[test]
fn a_read_masks_a_password_and_a_write_shows_it_with_a_warning() {
    let import = imported("");
    let read = r#"{"pass":"[REDACTED]","value":"b","otp":{"value":"c"}}"#;
    assert_eq!(shown(&import), [read, r#"{"pass":"a","value":"b","otp":{"value":"c"}}"#]);
    assert!(reports(&import, "returns a secret field"));
}

#[test]
fn the_settings_name_more_and_have_a_write_mask_them() {
    let import =
        imported("[[commands]]\nmatch = '*'\nsecrets = 'masked'\nsecret_fields = 'otp.value'");
    let masked = r#"{"pass":"[REDACTED]","value":"b","otp":{"value":"[REDACTED]"}}"#;
    assert_eq!(shown(&import), [masked, masked]);
    assert!(!reports(&import, "secret"));

    let source = to_rust(&import.manifest.commands[1], &import.manifest.types).unwrap().source;
    assert!(source.contains(r#"secret_fields = "otp.value,pass""#), "{source}");
    assert!(source.contains(r#"secrets = "masked""#), "{source}");
}

#[test]
fn a_name_that_the_document_lacks_is_reported() {
    let import = imported("[[commands]]\nmatch = '*'\nsecret_fields = ['vlaue']");
    assert!(reports(&import, "names `vlaue`"));
}
