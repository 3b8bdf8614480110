//! What differs on Windows and in its shells. `.ci/check-platforms` runs the ignored tests.

#[cfg(unix)]
mod powershell;
#[cfg(windows)]
mod windows;

use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::{Sandbox, serve};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;

/// Text that some shell would change, split or run.
const WORDS: [&str; 20] = [
    "plain",
    "two words",
    "",
    "it's",
    r#"{"a": "b c", "d": 1}"#,
    r#"a" --yes "b"#,
    r#"" & echo x > pwned & ""#,
    "a|b>pwned<c^d",
    "$(New-Item pwned); $HOME",
    "`n`",
    "“; New-Item pwned; ” „ ‘a’",
    r#"%PATH% %PATH:a=b% "& 100%"#,
    r"C:\My files\",
    r"\\nas\share\",
    r#"a\"b"#,
    "-x.y",
    "@a,b # c",
    "~/*",
    "1e3",
    "Zoë 日本",
];

fn parrot() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_parrot"))
}

/// The hint with which `parrot` would say `words` again.
fn hint(parrot: &Sandbox, words: &[&str]) -> String {
    std::fs::write(parrot.path("words.json"), json!({"word": words}).to_string()).unwrap();
    let envelope = parrot.run("say --input-file words.json").envelope();
    envelope["meta"]["next"][0].as_str().unwrap().to_owned()
}

#[test]
fn a_hint_for_cmd_keeps_a_line_break_and_has_a_comment_that_cmd_skips() {
    let first_page = async || ([("link", r#"</more>; rel="next""#)], axum::Json([1]));
    let api = Router::new().route("/words", get(first_page)).fallback(StatusCode::CONFLICT);
    let parrot = parrot().env("PARROT_BASE_URL", serve(api)).env("AGENT_CLI_SHELL", "cmd");
    let line = "search --text 'a\nb' --place 'c & d' --pin 1234 --all-pages --output-format ndjson";
    let error = parrot.run(line).error();
    let hint = error["hint"].as_str().unwrap();
    assert!(hint.contains(r#"--place "c & d" "#), "{hint}");
    assert!(hint.contains(r#"--input "{""text"":""a\nb""}" "#), "{hint}");
    assert!(hint.ends_with(" & rem add --pin as before"), "{hint}");
}

#[test]
fn a_handler_has_the_same_stack_on_every_system() {
    assert_eq!(parrot().run("dig").data(), 3 << 20);
}
