//! Uploads and downloads.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, serve};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Multipart};
use axum::routing::{post, put};
use axum::{Json, Router};

use super::server::Server;
use super::{courier, failure};

/// More than the courier would hold in memory.
fn noise() -> Vec<u8> {
    let mut bytes = vec![0; 3 << 19];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

#[test]
fn a_file_goes_up_and_comes_down_byte_for_byte() {
    let check = async |body: Bytes| Json(body == noise());
    let router = Router::new().route("/file", put(check).get(async || noise()));
    let courier = courier(&serve(router));

    // In text mode too, a bar is only for a terminal.
    let saved = courier.run("save --output-file copy --no-json");
    assert!(fs::read(courier.path("copy")).unwrap() == noise());
    let sent = courier.run("put --file copy");
    assert_eq!(sent.data(), true);
    assert_eq!([saved.stderr, sent.stderr], ["", ""]);
}

async fn describe_parts(mut form: Multipart) -> Json<Vec<Value>> {
    let mut parts = Vec::new();
    while let Some(part) = form.next_field().await.unwrap() {
        let about = json!([part.name(), part.file_name(), part.content_type()]);
        let bytes = part.bytes().await.unwrap();
        let content =
            if bytes == noise() { "noise".into() } else { String::from_utf8_lossy(&bytes) };
        parts.push(json!([about, content]));
    }
    Json(parts)
}

#[test]
fn another_parser_reads_our_multipart() {
    let router = Router::new().route("/form", post(describe_parts));
    let courier = courier(&serve(router.layer(DefaultBodyLimit::disable())));
    fs::write(courier.path("café 1.png"), noise()).unwrap();
    fs::write(courier.path("empty"), "").unwrap();

    let parts = courier.run("attach --title '\r\n--é' --file 'café 1.png' --file empty").data();
    let expected = json!([
        [["title", null, null], "\r\n--é"],
        [["file", "café 1.png", "image/png"], "noise"],
        [["file", "empty", "application/octet-stream"], ""],
    ]);
    assert_eq!(parts, expected);
}

#[test]
fn a_download_may_outlast_the_timeout_while_it_moves() {
    let server = Server::new(|it| {
        it.begin(200, "content-length: 60\r\n")?;
        (0..60).inspect(|_| sleep(Duration::from_millis(50))).try_for_each(|_| it.send("x"))
    });
    let run = courier(&server.origin).run("save --output-file out --request-timeout 2");
    assert_eq!(run.data()["bytes"], 60);
}

#[test]
fn an_upload_that_is_never_answered_times_out() {
    let courier = courier(&Server::new(|it| it.hang()).origin);
    fs::write(courier.path("big"), noise()).unwrap();
    failure(&courier.run("put --file big --request-timeout 0.3"), 4, "timeout");
}

/// A courier with an earlier file at `out`, whose server sends half of the new one.
fn halfway(stalls: bool) -> Sandbox {
    let server = Server::new(move |it| {
        it.begin(200, "content-length: 200000\r\n")?;
        it.send(vec![1; 100_000])?;
        if stalls { it.hang() } else { Ok(()) }
    });
    let courier = courier(&server.origin);
    fs::write(courier.path("out"), "earlier").unwrap();
    courier
}

fn file_sizes(courier: &Sandbox) -> Vec<u64> {
    courier.path("").read_dir().unwrap().map(|it| it.unwrap().metadata().unwrap().len()).collect()
}

#[track_caller]
fn assert_untouched(courier: &Sandbox) {
    assert_eq!(fs::read_to_string(courier.path("out")).unwrap(), "earlier");
    assert_eq!(file_sizes(courier).len(), 1);
}

#[test]
fn a_download_that_breaks_or_stalls_leaves_the_earlier_file() {
    for (stalls, seconds, subtype) in [(false, 30.0, "connection_lost"), (true, 0.5, "timeout")] {
        let courier = halfway(stalls);
        failure(
            &courier.run(&format!("save --output-file out --request-timeout {seconds}")),
            4,
            subtype,
        );
        assert_untouched(&courier);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_in_mid_download_leaves_no_partial_file() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let courier = halfway(true);
        let mut child = courier.command("save --output-file out").spawn().unwrap();
        while !file_sizes(&courier).iter().any(|size| *size > 50_000) {
            assert_eq!(child.try_wait().unwrap(), None, "it ended before it wrote");
            sleep(Duration::from_millis(5));
        }
        let kill = format!("-c 'kill -{signal} {}'", child.id());
        assert_eq!(courier.with_binary("/bin/sh").run(&kill).code, 0);
        assert_eq!(child.wait().unwrap().code(), Some(code));
        assert_untouched(&courier);
    }
}
