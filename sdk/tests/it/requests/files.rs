//! `--output-file` gets the whole response, or stays as it was.

use std::fs;

use agent_cli_sdk::http::Content;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use futures_util::stream;

use super::failures::classified;
use super::responses::{Get, GetByHand};
use super::ways::*;

/// Save the archive.
#[command(name = "save", get = "/archive", download)]
struct Save;

/// Save the archive.
#[command(name = "save", effect = "read")]
struct SaveByHand;

impl Run for SaveByHand {
    type Output = Download;

    async fn run(self, cx: &Context) -> Result<Download> {
        cx.get("/archive").download().await
    }
}

/// Runs a line that must fail, and checks that the folder is as it was.
#[track_caller]
fn assert_keeps_the_old_file(cli: &Harness, line: &str, code: u8, subtype: &str) {
    fs::write(cli.path("out"), "earlier").unwrap();
    failure(&cli.run(&format!("{line} --output-file out")), code, subtype);
    assert_eq!(fs::read_to_string(cli.path("out")).unwrap(), "earlier");
    assert_eq!(cli.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_download_is_saved_byte_for_byte_whatever_its_size() {
    let bytes: Vec<u8> = (0..=255).cycle().take(300_000).collect();
    let small = |cli| classified(cli).limits(|it| it.response_bytes = 100);
    for cli in three_ways_with::<Save, SaveByHand>(small) {
        for label in ["application/zip", "application/json"] {
            let cli = cli.clone().mock(serving(label, bytes.clone()));
            let data = cli.run("save --output-file a.zip").data();
            assert_eq!(data, json!({"path": "a.zip", "bytes": 300_000, "content_type": label}));
            assert_eq!(fs::read(cli.path("a.zip")).unwrap(), bytes);
        }
    }
}

/// Measure the archive.
#[command(effect = "read")]
struct Measure;

impl Run for Measure {
    type Output = usize;

    async fn run(self, cx: &Context) -> Result<usize> {
        Ok(cx.get("/archive").download().await?.bytes(cx).await?.len())
    }
}

#[test]
fn a_handler_can_read_a_file_itself() {
    let cli = Harness::new(shop(commands![Measure])).mock(serving("application/zip", [0xff; 3]));
    assert_eq!(cli.run("measure").data(), 3);
}

#[test]
fn a_missing_or_unwritable_path_is_refused_first() {
    for cli in three_ways::<Save, SaveByHand>() {
        assert_eq!(failure(&cli.run("save"), 2, "missing_required")["param"], "--output-file");
        for path in ["absent/a.zip", ".", "new/"] {
            let run = cli.run(&format!("save --output-file {path}"));
            assert_eq!(failure(&run, 2, "invalid_argument")["param"], "--output-file");
        }
        assert_eq!(sent(&cli), [""; 0]);
    }
}

#[test]
fn a_failed_download_leaves_the_earlier_file() {
    for cli in three_ways_with::<Save, SaveByHand>(classified) {
        let missing = cli.clone().on("GET /v1/archive", 404, json!({}));
        assert_keeps_the_old_file(&missing, "save", 1, "not_found");

        let refused = cli.clone().mock(serving("application/json", r#"{"error":"Frozen"}"#));
        assert_keeps_the_old_file(&refused, "save", 6, "access_denied");

        let broken = cli.mock(|_| {
            let chunks = [Ok(vec![1; 100_000]), Err(Error::network("connection_lost", "Gone"))];
            Ok(reply(200, &[], Content::from_stream(stream::iter(chunks))))
        });
        assert_keeps_the_old_file(&broken, "save", 4, "connection_lost");
    }
}

#[test]
fn any_command_can_save_its_response() {
    for cli in three_ways_with::<Get, GetByHand>(classified) {
        let cli = cli.mock(serving("application/json", r#"{"price":19.10}"#));
        assert_eq!(cli.run("get --output-file out").data()["bytes"], 15);
        assert_eq!(fs::read_to_string(cli.path("out")).unwrap(), r#"{"price":19.10}"#);
    }
}

#[test]
fn a_login_page_or_a_reported_error_is_not_saved_as_the_answer() {
    for cli in three_ways_with::<Get, GetByHand>(classified) {
        let login = cli.clone().mock(serving("text/html", "<title>Log in</title>"));
        assert_keeps_the_old_file(&login, "get", 5, "decode_failure");

        let refused = cli.mock(serving("application/json", r#"{"error":"Frozen"}"#));
        assert_keeps_the_old_file(&refused, "get", 6, "access_denied");
    }
}

const LOGIN: &str = "<!DOCTYPE html><form><input name=p type=\"password\"></form>";

#[test]
fn what_is_not_the_file_does_not_replace_it() {
    let json = ("content-type", "application/json");
    let cases = [
        (200, ("content-type", "text/html"), "\n<title>Log in</title>", 5, "decode_failure"),
        (200, ("content-type", "application/pdf"), LOGIN, 5, "decode_failure"),
        (200, json, r#"{"orders": [{"id": "}]}"#, 5, "decode_failure"),
        (200, ("content-type", "application/x-ndjson"), "{}\n{\"a\":", 5, "decode_failure"),
        (202, json, r#"{"state":"queued"}"#, 1, "http_error"),
        (204, json, "", 1, "http_error"),
        (206, ("content-range", "bytes 0-1/9"), "ab", 1, "http_error"),
    ];
    for (status, header, body, code, subtype) in cases {
        let server = move |_: &_| Ok(reply(status, &[header], body));
        for cli in three_ways::<Save, SaveByHand>() {
            assert_keeps_the_old_file(&cli.mock(server), "save", code, subtype);
        }
        let route = Harness::new(shop(commands![Get])).mock(server);
        assert_keeps_the_old_file(&route, "get", code, subtype);
    }
}

#[test]
fn a_page_an_empty_file_or_a_whole_range_can_be_the_file() {
    let html = ("content-type", "text/html");
    let cases: [(_, &[_], _, _); 7] = [
        (200, &[html], "<p>Report", "report.HTML"),
        (200, &[html, ("content-disposition", "attachment")], LOGIN, "out"),
        (200, &[("content-type", "application/octet-stream")], LOGIN, "out"),
        (200, &[html], "a,b\n", "out"),
        (200, &[("content-type", "text/plain")], "[unclosed", "out"),
        (200, &[("content-type", "application/json")], "", "out"),
        (206, &[("content-range", "bytes 0-1/2")], "ab", "out"),
    ];
    for (status, headers, body, name) in cases {
        for cli in three_ways::<Save, SaveByHand>() {
            let headers = headers.to_vec();
            let cli = cli.mock(move |_| Ok(reply(status, &headers, body)));
            cli.run(&format!("save --output-file {name}")).data();
            assert_eq!(fs::read_to_string(cli.path(name)).unwrap(), body);
        }
    }
}

#[test]
fn a_login_form_is_not_the_page_that_was_named() {
    for cli in three_ways::<Save, SaveByHand>() {
        let cli = cli.mock(serving("text/html", LOGIN));
        failure(&cli.run("save --output-file report.html"), 5, "decode_failure");
        assert!(!cli.path("report.html").exists());
    }
}
