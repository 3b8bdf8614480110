//! Errors under a status of success.

use agent_cli_sdk::serde_json::json;

use super::{JSON, answering, imported};

fn returning(properties: &str) -> String {
    let content = format!("{{application/json: {{schema: {{properties: {{{properties}}}}}}}}}");
    format!("  /it: {{post: {{operationId: act, responses: {{200: {{content: {content}}}}}}}}}")
}

#[test]
fn a_broken_constant_is_exit_1_with_the_servers_message() {
    for (properties, bad, good) in [
        (
            "ok: {type: boolean, enum: [true]}",
            r#"{"ok":false,"error":"no_channel"}"#,
            r#"{"ok":true}"#,
        ),
        (
            "success: {const: true}",
            r#"{"success":false,"errors":[{"message":"no_channel"}]}"#,
            "{}",
        ),
        ("stat: {enum: [ok]}", r#"{"stat":"fail","message":"no_channel"}"#, r#"{"stat":"ok"}"#),
    ] {
        let cli = answering(
            &returning(properties),
            "",
            &[(200, JSON, bad), (200, JSON, good), (200, JSON, bad)],
        );
        let run = cli.run("act");
        assert_eq!((run.code, &run.error()["message"]), (1, &json!("no_channel")), "{properties}");
        assert_eq!(cli.run("act").code, 0);
        assert_eq!(cli.run("act --output-file a.json").code, 1);
        assert!(!cli.path("a.json").exists());
    }
}

#[test]
fn other_constants_say_nothing_of_success() {
    let paths = returning("object: {const: list}, livemode: {const: true}, ok: {type: boolean}");
    let body = r#"{"object":"page","livemode":false,"ok":false}"#;
    assert_eq!(answering(&paths, "", &[(200, JSON, body)]).run("act").code, 0);
}

#[test]
fn a_likely_flag_is_reported_with_a_rule_that_works() {
    let paths = returning("ok: {type: boolean}, error: {type: string}");
    let warnings = imported(&paths, "").warnings;
    let lines = &warnings.iter().find(|it| it.message.contains("`ok: false`")).unwrap().settings;
    let cli = answering(&paths, lines, &[(200, JSON, r#"{"ok":false,"error":"No"}"#)]);
    assert_eq!(cli.run("act").error()["message"], "No");
    assert!(imported(&paths, lines).warnings.iter().all(|it| !it.message.contains("`ok: false`")));
}

#[test]
fn settings_state_other_rules() {
    let settings = "
[[errors]]
at = '/code'
is = 'logged_out'
message = '/why/en'
type = 'authentication'
subtype = 'invalid_token'
[[errors]]
status = [450, 459]
type = 'policy'
subtype = 'content_blocked'
[[commands]]
match = 'act'
error = { at = '/errors' }";
    let replies = [
        (200, JSON, r#"{"data":1,"errors":[]}"#),
        (200, JSON, r#"{"errors":[{"message":"No such field"}]}"#),
        (200, JSON, r#"{"code":"logged_out","why":{"en":"Log in"}}"#),
        (451, JSON, "{}"),
    ];
    let cli = answering(&returning(""), settings, &replies);
    assert_eq!(cli.run("act").code, 0);
    assert_eq!(cli.run("act").error()["message"], "No such field");
    let logged_out = cli.run("act");
    assert_eq!((logged_out.code, &logged_out.error()["message"]), (3, &json!("Log in")));
    assert_eq!(cli.run("act").code, 6);
}
