//! Redirects and links: credentials stay with the API's origin.

use agent_cli_sdk::serde_json::json;

use super::server::{Script, Server};
use super::{KEY, courier, failure};

/// Sends the caller to the same path and query at `origin`, as a web server's rewrite rule does.
pub fn moving_to(origin: &str, status: u16) -> impl Script + use<> {
    let origin = origin.to_owned();
    move |it| it.answer(status, &format!("location: {origin}{}\r\n", it.target()), "")
}

#[track_caller]
pub fn assert_got_no_secret(server: &Server) {
    let [head] = server.heads().try_into().unwrap();
    assert!(!head.contains(KEY) && !head.contains("x-team") && !head.contains("referer"), "{head}");
}

/// Redirects `/thing` to `/moved`, on itself.
fn moving_within(status: u16) -> Server {
    Server::new(move |it| match it.target().starts_with("/thing") {
        true => it.answer(status, "location: moved\r\n", ""),
        false => it.answer(200, "", "7"),
    })
}

#[test]
fn a_redirect_within_the_origin_keeps_everything() {
    for (line, status, method) in [("get", 301, "GET"), ("post", 307, "POST"), ("post", 303, "GET")]
    {
        let api = moving_within(status);
        assert_eq!(courier(&api.origin).run(line).data(), 7);
        let head = &api.heads()[1];
        assert!(head.starts_with(&format!("{method} /moved?key={KEY} ")), "{head}");
        assert!(head.contains(&format!("x-api-key: {KEY}")) && head.contains("x-team: red"));
        assert_eq!(head.contains("content-length: 7"), method == "POST", "{head}");
    }
}

#[test]
fn a_write_is_never_turned_into_a_read_and_called_a_success() {
    for status in [301, 302] {
        let api = moving_within(status);
        let error = failure(&courier(&api.origin).run("post"), 1, "http_error");
        assert_eq!((&error["code"], api.heads().len()), (&json!(status), 1));
    }
}

#[test]
fn a_redirect_to_another_origin_takes_no_credential_or_custom_header() {
    for (line, status) in [("get", 301), ("get", 302), ("get", 307), ("get", 308), ("post", 303)] {
        let other = Server::saying("7");
        let api = Server::new(moving_to(&other.origin, status));
        assert_eq!(courier(&api.origin).run(line).data(), 7);
        assert_got_no_secret(&other);
    }
}

#[test]
fn a_signed_url_is_followed_as_it_is() {
    let other = Server::saying("7");
    let location = format!("location: {}/f?sig=a%2Bb+c&&x\r\n", other.origin);
    let api = Server::new(move |it| it.answer(302, &location, ""));
    assert_eq!(courier(&api.origin).run("save --output-file out").data()["bytes"], 1);
    assert!(other.heads()[0].starts_with("GET /f?sig=a%2Bb+c&&x "));
}

#[test]
fn a_write_does_not_follow_a_redirect_to_another_origin() {
    let other = Server::saying("7");
    let api = Server::new(moving_to(&other.origin, 307));
    for line in ["post", "delete --yes"] {
        failure(&courier(&api.origin).run(line), 1, "http_error");
    }
    assert_eq!(other.heads(), [""; 0]);
}

#[test]
fn a_link_to_another_origin_takes_no_credential_or_custom_header() {
    let other = Server::saying("[2]");
    let origin = other.origin.clone();
    let api = Server::new(move |it| {
        it.answer(200, &format!("link: <{origin}{}&page=2>; rel=next\r\n", it.target()), "[1]")
    });
    assert_eq!(courier(&api.origin).run("list --all-pages").data(), json!([1, 2]));
    assert_got_no_secret(&other);
}

#[test]
fn a_redirect_loop_ends_at_the_limit() {
    let api = Server::new(moving_to("", 302));
    let error = failure(&courier(&api.origin).run("get"), 1, "http_error");
    assert_eq!(error["message"], "The server redirected more than the limit of 10 times");
    assert_eq!(api.heads().len(), 11);
}

#[test]
fn a_redirect_leads_only_to_http() {
    let api = Server::new(moving_to("file://", 302));
    failure(&courier(&api.origin).run("get"), 1, "http_error");
}
