//! Arguments as JSON: `--input`, its family, and stdin.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::shop::{args, cli, refusal, refusals, shop};

const ORDER: &str = "{\n  \"customer_id\": 9007199254740993,\n  \"note\": \"Grüße 😀\"\n}\n";

fn order() -> Value {
    ORDER.parse().unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let marked = format!("\u{feff}{}", ORDER.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 4] =
        [ORDER.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for bytes in files {
        let shop = shop().stdin(bytes.clone());
        std::fs::write(shop.path("order.json"), bytes).unwrap();
        for source in ["--input-file order.json", "--input-file -", ""] {
            assert_eq!(args(&shop, &format!("orders create {source}")), order());
        }
    }
}

#[test]
fn a_file_in_a_legacy_encoding_is_refused_not_misread() {
    let error = refusal(&shop().stdin(*b"{\"note\":\"Gr\xfc\xdfe\"}"), "orders create");
    assert_eq!(error["message"], "Cannot read stdin: it is not valid UTF-8; save it as UTF-8");
}

#[test]
fn flags_and_positionals_combine_with_input() {
    let given = args(&shop(), r#"orders refund 7 --input '{"cents":5.0}'"#);
    assert_eq!(given, json!({"id": "7", "cents": 5}));
}

#[test]
fn stdin_is_left_alone_unless_it_is_asked_for() {
    let shop = shop().stdin(ORDER);
    assert_eq!(args(&shop, "orders create --customer-id 1"), json!({"customer_id": 1}));
    assert_eq!(args(&shop, "orders list"), json!({"limit": 20}));
    let error = refusal(&shop.terminal(80), "orders create --json");
    assert_eq!(error["message"], "--customer-id is required");
}

#[test]
fn bad_input_names_the_key_or_the_place() {
    assert_snapshot!(refusals(
        &shop(),
        &[
            r#"orders list --input '{"limit":1,"limit":2}'"#,
            r#"orders create --input '{"customer_id":1,"extra":{"a":1,"\u0061":2}}'"#,
            r#"orders list --input '{"limti":1}'"#,
            r#"orders list --input '{"limit":1,}'"#,
            r#"orders list --input '{"limit":"1"}'"#,
            r#"orders list --input '{"limit":null}'"#,
            r#"orders list --input '{"offset":123456789012345678901234567890}'"#,
            r#"orders list --input '{"limit":1}' --limit 1"#,
            "orders list --input '{} {}'",
            "orders list --input []",
            "orders list --input {} --input-file -",
            "orders list --input-file -",
            "orders create --input {}",
            "orders create",
        ]
    ));
    assert_eq!(refusal(&shop(), "orders list --input-file absent.json")["param"], "--input-file");
}

#[test]
fn input_past_a_limit_names_the_limit() {
    let nested = |depth: usize| {
        format!(r#"{{"customer_id":1,"extra":{}{}}}"#, "[".repeat(depth), "]".repeat(depth))
    };
    assert_eq!(shop().stdin(nested(63)).run("orders create").code, 0);
    let error = refusal(&shop().stdin(nested(64)), "orders create");
    assert_eq!(error["message"], "stdin is not valid: it nests deeper than the limit of 64 levels");

    let small = Harness::new(cli().limits(|limits| limits.input_bytes = 1024));
    assert_eq!(
        args(
            &small.clone().stdin(format!("{:1024}", r#"{"limit":1}"#)),
            "orders list --input-file -"
        )["limit"],
        1
    );
    let error = refusal(&small.stdin([b' '; 1025]), "orders create");
    assert_eq!(error["message"], "Cannot read stdin: it is larger than the limit of 1 KiB");
}

#[test]
fn each_example_fits_its_schema_and_runs() {
    let shop = shop();
    for command in cli().manifest().unwrap().exported() {
        let data = shop.run(&format!("{} --input-schema --input-example", command.name)).data();
        assert!(jsonschema::is_valid(&data["schema"], &data["example"]), "{data}");
        assert!(
            args(&shop, &format!("{} --input '{}'", command.name, data["example"])).is_object()
        );
    }
    assert!(shop.requests().is_empty());
}

#[test]
fn the_schema_states_every_constraint() {
    assert_snapshot!(format!("{:#}", shop().run("orders list --input-schema").data()));
}
