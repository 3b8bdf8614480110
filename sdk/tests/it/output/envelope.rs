//! The envelope and the exit codes.

use agent_cli_sdk::Identity;
use agent_cli_sdk::prelude::*;
use insta::assert_snapshot;

use super::shown;
use crate::arguments::shop::{answering, offline, shop, transcripts};

#[test]
fn success_is_one_line_and_only_a_list_has_a_count() {
    for (body, rest) in [
        ("{ }", r#""data":{}"#),
        ("", r#""data":null"#),
        ("[]", r#""data":[],"meta":{"count":0}"#),
        ("[1,\n[2, 3]]", r#""data":[1,[2,3]],"meta":{"count":2}"#),
    ] {
        assert_eq!(shown(body, ""), format!("{{\"ok\":true,\"source\":\"shop\",{rest}}}\n"));
    }
}

#[test]
fn a_response_keeps_its_digits_and_key_order() {
    let body = r#"{ "z": 19.10, "a": 123456789012345678901234567890, "m": " a  b ", "e": 1E+2 }"#;
    let data = r#"{"z":19.10,"a":123456789012345678901234567890,"m":" a  b ","e":1E+2}"#;
    assert!(shown(body, "").contains(data));
    for flags in ["--output-format ndjson", "--jq .data", "--pick z,a,m,e --jq .data"] {
        assert_eq!(shown(body, flags), format!("{data}\n"), "{flags}");
    }
}

#[test]
fn a_large_id_has_the_same_digits_everywhere() {
    const ID: &str = "9007199254740993";
    for way in [format!("--customer-id {ID}"), format!(r#"--input '{{"customer_id":{ID}}}'"#)] {
        let printed = shop().run(&format!("orders create {way} --dry-run")).stdout;
        assert!(printed.contains(&format!(r#""body":{{"customer_id":{ID}}}"#)), "{printed}");
    }
    for flags in ["", "--pick id", "--jq .data[].id", "--output-format csv", "--no-json"] {
        assert!(shown(super::ORDERS, flags).contains(ID), "{flags}");
    }
}

/// Hold an order.
#[command]
struct Hold;

impl Run for Hold {
    type Output = Reply<String>;

    async fn run(self, cx: &Context) -> Result<Reply<String>> {
        cx.set_identity(Identity::Bot);
        cx.notice("stock", "Stock is low");
        Ok(Reply::new("held".to_owned()).rollback("shop release").next("shop ship"))
    }
}

#[test]
fn a_handler_adds_meta_and_notices() {
    let cli = answering(offline().commands(commands![Hold]), "");
    assert_snapshot!(transcripts(&cli, &["hold", "hold --no-json"]));
}

/// Fail.
#[command(effect = "read")]
struct Fail {
    #[arg(positional)]
    category: String,
}

impl Run for Fail {
    type Output = ();

    async fn run(self, _: &Context) -> Result<()> {
        let errors = [
            Error::api,
            Error::validation,
            Error::authentication,
            Error::authorization,
            Error::config,
            Error::network,
            Error::internal,
            Error::policy,
            Error::confirmation,
        ];
        let mut errors = errors.iter().map(|new| new("own", "No").hint("Try later"));
        Err(errors.find(|error| json!(error)["type"] == self.category).unwrap())
    }
}

#[test]
fn each_category_has_its_exit_code_and_one_line_on_stderr() {
    let cli = answering(offline().commands(commands![Fail]), "");
    for (category, code) in [
        ("api", 1),
        ("validation", 2),
        ("authentication", 3),
        ("authorization", 3),
        ("config", 3),
        ("network", 4),
        ("internal", 5),
        ("policy", 6),
        ("confirmation", 10),
    ] {
        let error =
            json!({"type": category, "subtype": "own", "message": "No", "hint": "Try later"});
        let expected = format!("{}\n", json!({"ok": false, "error": error}));
        for format in ["json", "ndjson", "csv"] {
            let run = cli.run(&format!("fail {category} --output-format {format}"));
            assert_eq!((run.code, &*run.stdout, &run.stderr), (code, "", &expected));
        }
    }
}
