//! `--pick` and `--jq`.

use agent_cli_sdk::prelude::*;
use insta::assert_snapshot;

use super::{ORDERS, Show, showing, shown};
use crate::arguments::shop::{answering, offline, refusal, refusals, transcripts};

#[test]
fn pick_keeps_fields_of_the_data_or_of_each_item() {
    let lines =
        ["show --pick id,customer.name", "show --pick ' price , tags'", "show --pick id,nope"];
    assert_snapshot!(transcripts(&showing(ORDERS), &lines));
    let nested = r#"{"a.b":1,"lines":[{"sku":"x","n":1}],"ab":2,"a":{"b":3,"c":4}}"#;
    assert_eq!(
        shown(nested, "--pick lines.sku,a.b --output-format ndjson"),
        "{\"a.b\":1,\"lines\":[{\"sku\":\"x\"}],\"a\":{\"b\":3}}\n"
    );
}

#[test]
fn pick_invents_no_null() {
    for (data, expected) in [
        (r#"{"a":"x"}"#, "{}\n"),
        (r#"{"a":null}"#, "{\"a\":null}\n"),
        (r#"{"c":1,"a":[1,{"b":2},"x"]}"#, "{\"a\":[{\"b\":2}]}\n"),
        (r#"[1.50,{"a":{"b":2,"c":3}},{"a":7}]"#, "1.50\n{\"a\":{\"b\":2}}\n{}\n"),
    ] {
        assert_eq!(showing(data).run("show --pick a.b --output-format ndjson").stdout, expected);
    }
}

#[test]
fn pick_has_nothing_to_warn_of_without_records() {
    assert_eq!(shown("[]", "--pick id --output-format ndjson"), "");
    let run = showing("").run("watch --pick id");
    assert_eq!((run.code, &*run.stderr), (0, ""));
}

#[model]
struct Customer {
    name: String,
}

#[model]
struct Order {
    id: u64,
    customer: Option<Customer>,
}

/// Place orders.
#[command(post = "/", output = Vec<Order>)]
struct Place;

#[test]
fn a_bad_pick_or_filter_is_refused_before_the_write() {
    let cli = answering(offline().commands(commands![Place]), ORDERS);
    assert_snapshot!(refusals(
        &cli,
        &[
            "place --pick customer.nmae",
            "place --pick total",
            "place --pick id,",
            "place --jq '.data['",
            "place --jq 'nope(1)'",
            "place --jq ''",
        ]
    ));
    let error = cli.run("place --jq .data.id").error();
    assert!(error["message"].as_str().unwrap().contains("write succeeded"), "{error}");
}

#[test]
fn jq_prints_strings_bare_and_the_rest_compact() {
    for (filter, expected) in [
        (".data[0].customer.name", "Ada\n"),
        (".data[] | {id}", "{\"id\":9007199254740993}\n{\"id\":2}\n"),
        (".meta.count, .ok, .absent", "2\ntrue\nnull\n"),
        (".data[1].tags | join(\"+\") | ascii_upcase", "NEW+GIFT\n"),
        (".data | map(select(.price < 10).id)", "[2]\n"),
        ("{mean: [6 / 2, 1 / 2, nan]}", "{\"mean\":[3,0.5,null]}\n"),
        (r#"[1, null, "a"], [] | join("-")"#, "1--a\n\n"),
        (r#"[1, null, true, "", "a\"b,"] | @csv"#, "1,,true,\"\",\"a\"\"b,\"\n"),
        (r#"[1, null, "a\tb\\\n"] | @tsv"#, "1\t\ta\\tb\\\\\\n\n"),
        ("(.data[].id | IN(1, 2)), IN(.data[].id; 2)", "false\ntrue\ntrue\n"),
        (r#".data | INDEX(.id)["2"].price"#, "5\n"),
        ("empty", ""),
        ("1, halt, 2", "1\n"),
    ] {
        assert_eq!(shown(ORDERS, &format!("--jq '{filter}'")), expected, "{filter}");
    }
}

#[test]
fn a_filter_that_fails_halfway_prints_nothing() {
    let run = showing(ORDERS).run("show --jq '.data[].id, error(\"no\")'");
    assert_eq!((run.code, &*run.stdout), (2, ""));
}

#[test]
fn a_filter_cannot_outgrow_the_limits() {
    let cli = offline().commands(commands![Show]).limits(|limits| limits.response_bytes = 1024);
    let cli = answering(cli, "1");
    let deep = format!("show --jq '{}'", "(".repeat(5000));
    assert_eq!(refusal(&cli, &deep)["message"], "--jq nests deeper than 256 levels");
    let error = cli.run("show --jq 'repeat(1)'").error();
    assert_eq!(error["message"], "The output of --jq is larger than the limit of 1 KiB");
}

#[test]
fn a_filter_cannot_read_variables() {
    for filter in ["env.PATH", "$ENV.PATH"] {
        let error = showing("1").run_args(["show", "--jq", filter]).error();
        assert!(error["message"].as_str().unwrap().ends_with("is not defined"), "{error}");
    }
}

#[test]
fn endless_recursion_is_an_error() {
    let cli = offline().commands(commands![Show]).limits(|limits| limits.response_bytes = 1 << 20);
    let cli = answering(cli, "1");
    for filter in [
        "def f: 1 + f; f",
        "def f: f; f",
        "def f: try f catch f; try f catch 1",
        "def f: def g: f; g; f",
        "def f($x): f([$x]); f(1)",
        "def f(g): f(g | .); f(.)",
        r#""\(def f: "\(f)"; f)""#,
        "def f: f; f |= 1",
        "def f: .a | f; path(f)",
        "[repeat(1)]",
        "last(recurse([.]))",
        "[recurse(.; true)]?",
        "until(false; {a: .})",
        "[while(true; .)]",
        r#""a" | until(false; . + .)"#,
    ] {
        let run = cli.run_args(["show", "--jq", filter]);
        assert_eq!((run.code, &*run.stdout), (2, ""), "{filter}");
        assert!(run.error()["message"].as_str().unwrap().ends_with("may never end"), "{run}");
    }
}

#[test]
fn recursion_that_ends_gives_its_result() {
    for (filter, expected) in [
        ("def sum: if . == 0 then 0 else . + (. - 1 | sum) end; 500 | sum", "125250\n"),
        ("0 | until(. == 200000; . + 1)", "200000\n"),
        ("[limit(2; repeat(1))], [1 | while(. < 3; . + 1)]", "[1,1]\n[1,2]\n"),
        ("{a: {a: 1}} | [path(recurse(.a?; . != null))] | length", "3\n"),
        ("def leaf: if isarray then .[] | leaf end; [1, [2]] | leaf |= . + 1", "[2,[3]]\n"),
        (r#"{def: "def f: f;"} | .def"#, "def f: f;\n"),
    ] {
        assert_eq!(shown("1", &format!("--jq '{filter}'")), expected, "{filter}");
    }
}
