//! `Json`, which drops white space without building a tree, against serde_json.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_sdk::{Json, serde_json};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::definitions::random::{json_of, seeded};

/// Escapes and spaces at every offset within a block.
const WORDS: &[&str] =
    &["", " ", "\"", "\\", "a \\\" b", "\\\\\" \n", "é 😀", "  long text,  spaced  "];
const TOKENS: &[&str] = &[
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "\\",
    " ",
    "\n",
    "\t",
    "\r",
    "\x0c",
    "\0",
    "1",
    "-",
    ".",
    "e",
    "tr",
    "ue",
    "null",
    "\"key\"",
    "\"a b c d e f\"",
    "\u{a0}",
];

#[track_caller]
fn assert_agrees(text: &str) {
    let ours = Json::parse(text).ok().map(|json| json.as_str().parse::<Value>().ok());
    let is_valid = serde_json::from_str::<agent_cli_sdk::serde::de::IgnoredAny>(text).is_ok();
    assert_eq!(ours, is_valid.then(|| text.parse().ok()), "{text:?}");
}

#[test]
fn pretty_text_becomes_exactly_the_compact_text() {
    proptest!(seeded(1000), |(value in json_of(WORDS), indent in 0..8_usize)| {
        let json = Json::parse(format!("{:indent$}{value:#}\r\n", "")).unwrap();
        prop_assert_eq!(json.as_str(), value.to_string());
    });
}

#[test]
fn any_run_of_tokens_is_judged_as_serde_json_does() {
    proptest!(seeded(5000), |(tokens in vec(select(TOKENS), 0..7))| {
        assert_agrees(&tokens.concat());
        assert_agrees(&format!("[0,\"pad\",{}]", tokens.concat()));
    });
}

#[test]
fn damaged_text_is_judged_as_serde_json_does() {
    proptest!(seeded(3000), |(value in json_of(WORDS), at: Index, token in select(TOKENS))| {
        let mut text = value.to_string();
        text.insert_str(text.floor_char_boundary(at.index(text.len())), token);
        assert_agrees(&text);
    });
}

#[test]
fn pointers_reach_what_serde_json_reaches() {
    let value = json!({"a/b": [1, {"~": true}], "": {"": 2}});
    for pointer in ["", "/a~1b/1/~0", "//", "/a~1b/2", "/a~1b/x", "/absent", "a"] {
        assert_eq!(
            Json::from(value.clone()).get::<Value>(pointer).as_ref(),
            value.pointer(pointer)
        );
    }
}

#[model]
struct Numbered {
    id: usize,
}

/// List things.
#[command(get = "/things", output = Vec<Numbered>)]
struct List;

#[test]
fn a_typed_list_that_threads_share_keeps_every_item_in_order() {
    const COUNT: usize = 4_201;
    let list = |last: Value| {
        let item = |id| json!({ "id": id, "dropped": "x".repeat(1_000) });
        let items = (0..COUNT - 1).map(Value::from).chain([last]).map(item).collect();
        let cli = cli!().base_url("https://api.test").commands(commands![List]);
        Harness::new(cli).on("GET /things", 200, items).run("list")
    };
    let expected: Value = (0..COUNT).map(|id| json!({ "id": id })).collect();
    assert!(list(json!(COUNT - 1)).data() == expected);
    assert!(list(json!("last")).stderr.contains("`[4200].id`"));
}
