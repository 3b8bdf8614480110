//! Arguments as YAML.

use insta::assert_snapshot;

use super::parcels::{parcels, sent};
use super::shop::refusal;

const FROM_STDIN: &str = "update 1 --input-file -";

#[test]
fn a_scalar_is_read_by_the_type_of_its_field() {
    for (yaml, expected) in [
        (
            "tags: [no, 1.10, 007, 2027-01-01, true, 1e3]",
            r#"{"tags":["no","1.10","007","2027-01-01","true","1e3"]}"#,
        ),
        ("fragile: no\ngrams: 007", r#"{"grams":7,"fragile":false}"#),
        (
            "to: {geo: {lat: +123456789012345.123450}}",
            r#"{"to":{"geo":{"lat":123456789012345.123450}}}"#,
        ),
        ("labels:\n  1.10: 1.10", r#"{"labels":{"1.10":"1.10"}}"#),
        ("note: ~\nkey: 'null'", r#"{"note":null,"key":"null"}"#),
        ("note: |\n  a\n  b\n", r#"{"note":"a\nb\n"}"#),
        ("extra: [no, 1.10, 007, true, .inf]", r#"{"extra":["no",1.10,"007",true,".inf"]}"#),
        ("payer: {id: 5, kind: voucher}", r#"{"payer":{"id":"5","kind":"voucher"}}"#),
        ("note: &n 5\ngrams: *n", r#"{"note":"5","grams":5}"#),
        (
            "stops:\n  a: &a {lat: 1, lon: 2}\n  b: {<<: *a, lat: 3}",
            r#"{"stops":{"a":{"lat":1,"lon":2},"b":{"lat":3,"lon":2}}}"#,
        ),
    ] {
        assert_eq!(sent(&parcels().stdin(yaml), FROM_STDIN), expected, "{yaml}");
    }
}

#[test]
fn the_extension_decides_and_else_the_first_character() {
    let cli = parcels();
    for (name, text, is_read) in [
        ("a.YML", "{note: a}", true),
        ("a", "# Comment\n---\nnote: a\n", true),
        ("a", " {note: a}", false),
        ("a.json", "note: a", false),
    ] {
        std::fs::write(cli.path(name), text).unwrap();
        let run = cli.run(&format!("update 1 --input-file {name}"));
        assert_eq!(run.code, if is_read { 0 } else { 2 }, "{run}");
    }
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let marked = "\u{feff}note: |\r\n  Grüße\r\n  😀\r\n";
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.into(), utf16] {
        assert_eq!(sent(&parcels().stdin(bytes), FROM_STDIN), r#"{"note":"Grüße\n😀\n"}"#);
    }
}

#[test]
fn one_field_can_come_as_yaml() {
    let body = sent(&parcels().stdin("zipCode: 0150"), "depot --from-file address=-");
    assert_eq!(body, r#"{"zipCode":"0150"}"#);
}

#[test]
fn what_would_be_lost_or_guessed_is_refused_with_its_line() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(9));
    let bomb = format!("l0: &l0 x\n{}", (1..30).map(level).collect::<String>());
    let deep = format!("extra: {}", "[".repeat(100_000));
    let documents = [
        "note: a\nnote: b",
        "note: a\n  key: b",
        "to:\n\tcity: a",
        "note: a\n---\nnote: b",
        "note: a\nkey: !hunter2",
        "grams: 0644",
        "extra: 123456789012345678901234567890",
        "note: {{name}}",
        "note: *absent",
        "# Nothing",
        "- a",
        &bomb,
        &deep,
    ];
    let message = |yaml: &str| {
        format!("{}\n", refusal(&parcels().stdin(yaml), FROM_STDIN)["message"].as_str().unwrap())
    };
    assert_snapshot!(documents.map(message).concat());
}
