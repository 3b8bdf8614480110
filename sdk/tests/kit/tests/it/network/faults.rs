//! Servers that are absent, silent, slow, cut off or too generous.

use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use super::server::{Server, closed_port};
use super::{courier, failure};

#[test]
fn a_refused_connection_is_retryable_even_for_a_write() {
    let (_kept, origin) = closed_port();
    let error = failure(&courier(&origin).run("post"), 4, "connection_refused");
    assert_eq!(error["retryable"], true);
}

#[test]
fn a_silent_server_is_a_timeout() {
    let server = Server::new(|it| it.hang());
    let courier = courier(&server.origin);
    for command in ["get", "watch", "save --output-file out"] {
        let error =
            failure(&courier.run(&format!("{command} --request-timeout 0.2")), 4, "timeout");
        assert_eq!(error["message"], "The server did not finish answering within 0.2 s");
        assert_eq!(error["retryable"], true);
    }
    let error = failure(&courier.run("post --request-timeout 0.2"), 4, "timeout");
    assert_eq!(error.get("retryable"), None);
    assert!(error["message"].to_string().contains("The write may have happened"), "{error}");
}

#[test]
fn a_trickle_does_not_put_off_the_timeout() {
    for opening in [
        "HTTP/1.1 200 OK\r\nx-slow: ",
        "HTTP/1.1 200 OK\r\n\r\n[",
        "HTTP/1.1 200 OK\r\ncontent-length: 99999\r\n\r\n",
    ] {
        let server = Server::new(move |it| {
            it.send(opening)?;
            loop {
                it.send(" ")?;
                sleep(Duration::from_millis(10));
            }
        });
        failure(&courier(&server.origin).run("get --request-timeout 0.3"), 4, "timeout");
    }
}

#[test]
fn the_status_of_an_error_survives_a_body_that_never_ends() {
    let server = Server::new(|it| it.begin(404, "").and_then(|()| it.hang()));
    failure(&courier(&server.origin).run("get --request-timeout 2"), 1, "not_found");
}

/// Hangs up before it answers, then in mid-answer, and then works.
fn recovering() -> Server {
    Server::new(|it| match it.turn {
        0 => Ok(()),
        1 => it.begin(200, "content-length: 9\r\n").and_then(|()| it.send("12")),
        _ => it.answer(200, "", "123"),
    })
}

#[test]
fn a_lost_connection_is_retried_where_that_is_safe() {
    for line in ["get", "post --idempotency-key k"] {
        assert_eq!(courier(&recovering().origin).run(line).data(), 123);
    }
}

#[test]
fn a_lost_connection_on_a_plain_write_is_final() {
    let server = recovering();
    for requests in [1, 2] {
        let error = failure(&courier(&server.origin).run("post"), 4, "connection_lost");
        assert_eq!(error.get("retryable"), None);
        assert!(error["message"].to_string().contains("The write may have happened"), "{error}");
        assert_eq!(server.heads().len(), requests);
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

const GZIP: &str = "content-encoding: gzip\r\n";

#[test]
fn gzip_is_asked_for_and_undone() {
    let server = Server::new(|it| it.answer(200, GZIP, gzip(b"\"small\"")));
    assert_eq!(courier(&server.origin).run("get").data(), "small");
    let head = &server.heads()[0];
    assert!(head.contains("accept-encoding: gzip") && head.contains("user-agent: courier/1.0.0"));
}

#[test]
fn every_member_of_a_gzip_stream_arrives_under_any_of_its_names() {
    for name in ["gzip", "GZIP", "x-gzip"] {
        let members = [gzip(b"one\n"), gzip(b"two\n")].concat();
        let header = format!("content-encoding: {name}\r\n");
        let server = Server::new(move |it| it.answer(200, &header, &members));
        let courier = courier(&server.origin);
        courier.run("save --output-file out").data();
        assert_eq!(std::fs::read_to_string(courier.path("out")).unwrap(), "one\ntwo\n");
    }
}

#[test]
fn an_empty_body_may_be_labelled_gzip() {
    let server = Server::new(|it| it.answer(200, GZIP, ""));
    assert!(courier(&server.origin).run("get").data().is_null());
}

/// Neither server ever finishes, so only a refusal at the limit ends the run before its timeout.
#[test]
fn a_body_past_the_limit_is_refused_without_reading_on() {
    let bomb = Server::new(|it| {
        it.begin(200, GZIP)?;
        let whole = gzip(&vec![b' '; 3 << 20]);
        it.send(&whole[..whole.len() - 8])?;
        it.hang()
    });
    let boast = Server::new(|it| it.begin(200, "content-length: 99999999999\r\n").and(it.hang()));
    for server in [bomb, boast] {
        let error = failure(&courier(&server.origin).run("get"), 5, "decode_failure");
        assert_eq!(error["message"], "The response is larger than the limit of 1 MiB");
    }
}

#[test]
fn gzip_that_is_cut_short_is_not_saved() {
    let server = Server::new(|it| it.answer(200, GZIP, &gzip(&[7; 100_000])[..60]));
    let courier = courier(&server.origin);
    failure(&courier.run("save --output-file out"), 4, "connection_lost");
    assert!(!courier.path("out").exists());
}

#[test]
fn an_archive_keeps_its_stored_bytes() {
    let archive = gzip(b"a tar file");
    let cases = [
        ("content-type: application/gzip\r\n", "out"),
        ("content-type: application/x-tar\r\n", "out"),
        ("content-disposition: attachment; filename=\"a.tgz\"\r\n", "out"),
        ("content-type: application/octet-stream\r\n", "a.tar.gz"),
    ];
    for (header, name) in cases {
        for body in [archive.clone(), gzip(&archive)] {
            let server = Server::new(move |it| it.answer(200, &format!("{GZIP}{header}"), &body));
            let courier = courier(&server.origin);
            courier.run(&format!("save --output-file {name}")).data();
            assert_eq!(std::fs::read(courier.path(name)).unwrap(), archive, "{header}");
            assert!(server.heads()[0].contains("accept-encoding: identity"));
        }
    }
}

#[test]
fn deflate_and_a_list_of_codings_are_undone() {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(b"7").unwrap();
    let deflated = encoder.finish().unwrap();
    let cases =
        [("deflate, gzip", gzip(&deflated)), ("deflate", deflated), ("identity", "7".into())];
    for (coding, body) in cases {
        let header = format!("content-encoding: {coding}\r\n");
        let server = Server::new(move |it| it.answer(200, &header, &body));
        assert_eq!(courier(&server.origin).run("get").data(), 7);
    }
}

#[test]
fn any_other_coding_is_named_and_does_not_hide_the_status() {
    for coding in ["br", "zstd"] {
        let header = format!("content-encoding: {coding}\r\n");
        let server = Server::new(move |it| it.answer([200, 200, 404][it.turn], &header, "7"));
        let courier = courier(&server.origin);
        for line in ["get", "save --output-file out"] {
            let error = failure(&courier.run(line), 5, "decode_failure");
            assert!(error["message"].to_string().contains(&format!("with {coding},")), "{error}");
        }
        failure(&courier.run("get"), 1, "not_found");
    }
}
