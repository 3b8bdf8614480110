//! ndjson and csv.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::response;
use insta::assert_snapshot;

use super::{ORDERS, showing, shown};
use crate::arguments::shop::transcripts;

const CSV: &str = "--output-format csv";

#[test]
fn a_list_is_a_record_a_line() {
    assert_snapshot!(transcripts(
        &showing(ORDERS),
        &[
            "show --output-format ndjson",
            "show --json --output-format CSV",
            "show --output-format csv --pick customer.name,id",
        ]
    ));
}

#[test]
fn other_data_is_one_record_or_none() {
    for (body, ndjson, csv) in [
        (r#"{"a":1}"#, "{\"a\":1}\n", "a\n1\n"),
        (r#"["x",2]"#, "\"x\"\n2\n", "value\nx\n2\n"),
        (r#"[{"a":null},{"a":1}]"#, "{\"a\":null}\n{\"a\":1}\n", "a\n\"\"\n1\n"),
        ("[]", "", ""),
        ("null", "", ""),
    ] {
        assert_eq!([shown(body, "--output-format ndjson"), shown(body, CSV)], [ndjson, csv]);
    }
}

/// The header and the one cell that a csv reader finds for `{text: text}`.
fn read_back(text: &str) -> [String; 2] {
    let printed = shown(&json!({text: text}).to_string(), CSV);
    let mut reader = csv::Reader::from_reader(printed.as_bytes());
    let header = reader.headers().unwrap()[0].to_owned();
    [header, reader.records().next().unwrap().unwrap()[0].to_owned()]
}

#[test]
fn what_a_spreadsheet_would_run_stays_text() {
    for text in ["=1+1", "@SUM(A1)", "+A1", "-2+3", " =1", "\t1", "\r1", "＝1", "-inf", "=\"a\",\n"]
    {
        assert_eq!(read_back(text), [format!("'{text}"), format!("'{text}")]);
    }
    for text in ["-5", "+15551234", "-1.5e3", "a=b", "007", "a,\"b\"\r\nc", "é"] {
        assert_eq!(read_back(text), [text, text]);
    }
}

#[test]
fn a_stream_has_a_line_for_each_record_in_every_format() {
    let cli = showing("").mock(|_| {
        let mut response = response(200, "{\"id\":1,\"at\":{\"x\":2}}\n{\"id\":3,\"late\":true}\n");
        response.headers_mut().insert("content-type", "application/x-ndjson".parse().unwrap());
        Ok(response)
    });
    assert_snapshot!(transcripts(
        &cli,
        &[
            "watch",
            "watch --jq .data.id",
            "watch --no-json",
            "watch --output-format ndjson --pick id",
            "watch --output-format csv",
            "watch --output-format csv --pick id,late",
        ]
    ));
}

#[test]
fn two_cells_with_one_name_are_refused_and_nothing_is_printed() {
    let run = showing(r#"[{"a.b":1,"a":{"b":2}}]"#).run(&format!("show {CSV}"));
    assert_eq!((run.code, &*run.stdout), (2, ""), "{run}");
}

#[test]
fn a_small_response_cannot_multiply_into_a_huge_table() {
    let sparse: Vec<_> = (0..5000).map(|row| format!(r#"{{"k{}":0}}"#, row % 1999)).collect();
    let refused = showing(&format!("[{}]", sparse.join(","))).run("show --output-format csv");
    assert_eq!(refused.error()["message"], "5000 rows of 1999 columns would be almost all empty");

    let fields: Vec<_> = (0..1000).map(|key| format!(r#""a{key}":1"#)).collect();
    let body = format!(r#"{{"{}":{{{}}}}}"#, "k".repeat(10_000), fields.join(","));
    assert!(showing(&body).run("show --output-format csv").stdout.len() < 2 * body.len());
}
