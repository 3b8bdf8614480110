//! `--no-validate`, which is also a flag that gives way to an author's argument.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::shop::{answering, offline, refusal};

/// Change a parcel.
#[command(put = "/parcels/{id}", confirm)]
struct Change {
    #[arg(positional)]
    id: String,
    #[arg(max = 30)]
    kilos: u32,
    depot: String,
}

/// Send a form.
#[command(post = "/forms")]
struct Send {
    validate: bool,
    #[arg(max = 3)]
    copies: Option<u32>,
}

fn shop() -> Harness {
    let cli = offline().commands(commands![Change, Send]);
    cli.check().unwrap();
    answering(cli, "null")
}

fn body(line: &str) -> Value {
    shop().run(&format!("{line} --dry-run")).data()["request"]["body"].take()
}

#[test]
fn the_server_judges_values_keys_and_what_is_required() {
    let line = r#"change 7 --kilos 99 --input '{"fragile":true}' --no-validate"#;
    assert_eq!(body(line), json!({"kilos": 99, "fragile": true}));
}

#[test]
fn paths_and_confirmation_are_still_checked() {
    let shop = shop();
    assert_eq!(refusal(&shop, "change .. --no-validate --yes")["param"], "ID");
    assert_eq!(refusal(&shop, "change --no-validate --yes")["message"], "ID is required");
    assert_eq!(shop.run("change 7 --no-validate").code, 10);
    assert_eq!(refusal(&shop, "explain send --no-validate")["param"], "--no-validate");
}

#[test]
fn an_argument_keeps_its_spelling_and_the_flag_has_a_longer_one() {
    assert_eq!(body("send --no-validate"), json!({"validate": false}));
    assert_eq!(refusal(&shop(), "send --no-validate --copies 9")["param"], "--copies");
    assert_eq!(body("send --cli-no-validate --copies 9"), json!({"copies": 9}));
    assert_eq!(body("--no-validate send --copies 9"), json!({"copies": 9}));
    assert_eq!(body("change 7 --cli-no-validate --kilos 99"), json!({"kilos": 99}));
}
