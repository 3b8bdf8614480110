//! Secrets that no `sensitive` names: found by their schemas, or by what they are called.

use agent_cli_sdk::http::HeaderValue;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

use crate::arguments::shop::offline;

#[model]
#[serde(tag = "kind")]
enum Login {
    Password {
        #[schemars(extend("format" = "password"))]
        phrase: String,
    },
    Card {
        #[schemars(extend("writeOnly" = true))]
        pin: u32,
    },
}

#[model]
struct Account {
    name: String,
    logins: Vec<Login>,
}

/// Add an account.
#[command(post = "/accounts")]
struct Add {
    account: Option<Account>,
    #[arg(header = "X-Vault-Token")]
    vault: Option<String>,
    #[arg(query)]
    signature: Option<String>,
    #[arg(query)]
    page_token: Option<String>,
}

/// Add each account.
#[command(post = "/accounts")]
struct AddEach {
    #[arg(piped)]
    accounts: Vec<Account>,
}

fn shop() -> Harness {
    Harness::new(offline().plugin(Audit::to("log")).commands(commands![Add, AddEach]))
}

/// Everything that a preview, a traced failure and the audit log show of `line`.
fn shown(shop: &Harness, line: &str) -> String {
    let runs = ["--dry-run", "--debug"].map(|flag| shop.run(&format!("{line} {flag}")));
    assert_eq!(runs.each_ref().map(|run| run.code), [0, 1], "{runs:?}");
    let log = std::fs::read_to_string(shop.path("log")).unwrap();
    runs.map(|run| run.stdout + &run.stderr).concat() + &log
}

#[test]
fn a_nested_secret_is_hidden_however_the_server_escapes_it() {
    let account = r#"{"name":"ada","logins":[{"kind":"Password","phrase":"öpen/sesame"},{"kind":"Card","pin":987654}]}"#;
    for echo in [
        r#"{"message":"Bad \u00f6pen\/sesame","pin":987654}"#,
        r#"{"message":"Bad {\"phrase\":\"\\u00F6pen\\/sesame\"}"}"#,
        r#"Bad {"phrase":"\u00f6pen\/sesame", cut"#,
        "Bad phrase=%c3%b6pen%2fsesame",
    ] {
        let shown = shown(
            &shop().mock(move |_| Ok(response(409, echo))),
            &format!("add --account '{account}'"),
        );
        assert!(shown.contains("ada") && shown.contains("Bad "), "{shown}");
        assert!(!shown.contains("sesame") && !shown.contains("987654"), "{shown}");
    }
}

#[test]
fn what_is_named_like_a_credential_is_hidden_and_a_page_token_is_not() {
    let shop = shop().mock(|_| {
        let mut response = response(409, "");
        let link = HeaderValue::from_static("https://files.test/a?X-Amz-Signature=MARKER3&part=2");
        response.headers_mut().insert("location", link);
        response.headers_mut().insert("x-session-token", HeaderValue::from_static("MARKER4"));
        Ok(response)
    });
    let shown = shown(&shop, "add --vault MARKER1 --signature MARKER2 --page-token p2");
    assert!(!shown.contains("MARKER"), "{shown}");
    assert!(shown.contains("page_token=p2") && shown.contains("&part=2"), "{shown}");
}

#[test]
fn the_unsent_fields_of_piped_records_are_not_shown() {
    let shop = shop().stdin(r#"{"name":"ada","logins":[],"ssn":"MARKER"}"#).on(
        "POST /accounts",
        409,
        json!({}),
    );
    let shown = shown(&shop, "add-each");
    assert!(shown.contains("ada") && !shown.contains("MARKER"), "{shown}");
}

/// With work that grew with the square of their number, this would not end.
#[test]
fn thirty_thousand_secrets_are_all_hidden() {
    let logins: Vec<_> =
        (0..30_000).map(|n| json!({"kind": "Password", "phrase": format!("MARKER-{n}")})).collect();
    let input = json!({"account": {"name": "ada", "logins": logins}}).to_string();
    let preview = shop().stdin(input).run("add --input-file - --dry-run").stdout;
    assert_eq!(preview.matches("[REDACTED]").count(), 60_000);
}
