//! What holds for any command line and any input.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Transcript;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::shop::shop;
use crate::definitions::random::{json_of, seeded};

const COMMANDS: &[&str] = &[
    "orders list",
    "orders get",
    "orders create",
    "orders refund",
    "orders parcels duplicate",
    "build",
    "orders",
];
const WORDS: &[&str] = &[
    "--status",
    "-s",
    "--limit",
    "--tag",
    "--archived",
    "--no-archived",
    "--customer-id",
    "--lines",
    "--extra",
    "--extra.a.b",
    "--extra..",
    "--lines.sku",
    "--no-stars",
    "--unset",
    "--from-file",
    "note",
    "note=-",
    "--stars",
    "--cents",
    "-p",
    "--id",
    "--yes",
    "--dry-run",
    "--json",
    "--pick",
    "--input",
    "--input-example",
    "--max-items",
    "--request-timeout",
    "--profile",
    "--",
    "-",
    "",
    "open",
    "1",
    "-1",
    "1e999",
    "null",
    "{}",
    "[",
    "[1]",
    "a.b",
    "é",
    "--=",
    "-é",
];
const KEYS: &[&str] = &["customer_id", "lines", "sku", "quantity", "stars", "speed", "extra", ""];

#[track_caller]
fn assert_is_an_envelope(run: &Transcript) {
    assert!(run.stderr.lines().all(|line| line.parse::<Value>().is_ok()), "{run}");
    if run.code == 0 {
        assert_eq!((run.stdout.lines().count(), &run.envelope()["ok"]), (1, &json!(true)), "{run}");
        return;
    }
    let expected = if run.code == 10 { (10, "confirmation") } else { (2, "validation") };
    assert_eq!((run.code, run.error()["type"].as_str().unwrap()), expected, "{run}");
    assert_eq!(run.stdout, "", "{run}");
}

#[test]
fn any_command_line_ends_in_an_envelope() {
    let known = || select(WORDS).prop_map(str::to_owned);
    let word = prop_oneof![
        6 => known(),
        2 => (known(), known()).prop_map(|(flag, value)| format!("{flag}={value}")),
        1 => "[^hV]{0,6}",
    ];
    let shop = shop();
    proptest!(seeded(600), |(command in select(COMMANDS), words in vec(word, 0..5))| {
        assert_is_an_envelope(&shop.run_args(command.split(' ').map(str::to_owned).chain(words)));
    });
}

#[test]
fn any_input_ends_in_an_envelope() {
    let text = || json_of(KEYS).prop_map(|json| format!(r#"{{"customer_id":1,"lines":{json}}}"#));
    let input = prop_oneof![
        json_of(KEYS).prop_map(|json| json.to_string().into_bytes()),
        text().prop_map(String::into_bytes),
        (text(), 0..60_usize).prop_map(|(text, end)| text.bytes().take(end).collect()),
        vec(any::<u8>(), 0..20),
    ];
    let shop = shop();
    proptest!(seeded(300), |(input in input)| {
        assert_is_an_envelope(&shop.clone().stdin(input).run("orders create"));
    });
}

#[test]
fn flags_and_input_build_the_same_request() {
    let line = ("\\PC{0,5}", any::<u32>()).prop_map(|(sku, n)| json!({"sku": sku, "quantity": n}));
    let order = (
        any::<u64>(),
        option::of(any::<String>()),
        option::of(0.0..=0.5),
        option::of(any::<bool>()),
        option::of(vec(1..=5, 1..4)),
        option::of(vec(line, 1..3)),
    );
    let shop = shop();
    proptest!(seeded(100), |((id, note, discount, gift, stars, lines) in order)| {
        let mut input = json!({
            "customer_id": id, "note": note, "discount": discount, "gift": gift, "stars": stars,
            "lines": lines,
        });
        let fields = input.as_object_mut().unwrap();
        fields.retain(|_, value| !value.is_null());
        let flags = fields.iter().flat_map(|(name, value)| {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            values.iter().map(move |it| format!("--{name}={}", agent_cli_codegen::text::plain(it)))
        });
        let request = |words: Vec<String>| {
            let command = ["orders", "create", "--dry-run"].map(str::to_owned);
            shop.run_args(command.into_iter().chain(words)).data()["request"].take()
        };
        let by_flags = request(flags.collect());
        prop_assert_eq!(&by_flags["body"], &input);
        prop_assert_eq!(by_flags, request(vec![format!("--input={input}")]));
    });
}
