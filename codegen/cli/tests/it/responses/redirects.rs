//! A 3xx that the operation declares.

use agent_cli_sdk::serde_json::json;

use super::{JSON, Reply, answering, sent};

const TO_JOB: &[(&str, &str)] = &[("location", "/jobs/1"), ("content-type", "text/html")];
const FILE: Reply = (200, &[("content-type", "application/zip")], "PK");

fn declaring(method: &str, statuses: &[u16]) -> String {
    let responses: Vec<_> = statuses.iter().map(|it| format!("{it}: {{description: x}}")).collect();
    format!("  /it: {{{method}: {{operationId: act, responses: {{{}}}}}}}", responses.join(", "))
}

#[test]
fn it_is_a_success_that_says_where_it_points() {
    for status in [302, 303] {
        let cli = answering(&declaring("post", &[status]), "", &[(status, TO_JOB, "<html>Moved")]);
        let envelope = cli.run("act").envelope();
        assert_eq!(envelope["data"], json!(null));
        assert_eq!(
            envelope["meta"],
            json!({"status": status, "location": "https://api.test/jobs/1"})
        );
    }
    let cli = answering(&declaring("patch", &[200, 304]), "", &[(304, &[], "")]);
    assert_eq!(cli.run("act").envelope()["meta"], json!({"status": 304}));
}

#[test]
fn one_that_is_not_declared_or_asks_for_a_login_is_an_error() {
    let cli = answering(&declaring("patch", &[200]), "", &[(304, &[], "")]);
    assert_eq!(cli.run("act").code, 1);
    let to_login: Reply = (302, &[("location", "/accounts/login/?next=/it")], "");
    assert_eq!(answering(&declaring("post", &[302]), "", &[to_login]).run("act").code, 1);
}

#[test]
fn one_that_only_moves_the_request_is_followed() {
    for (method, status) in [("post", 307), ("put", 308), ("get", 301), ("get", 302)] {
        let replies = [(status, TO_JOB, ""), (200, JSON, "7")];
        let cli = answering(&declaring(method, &[200, status]), "", &replies);
        assert_eq!(cli.run("act").data(), 7, "{method} {status}");
    }
}

#[test]
fn a_download_is_still_downloaded() {
    for method in ["get", "post"] {
        let replies = [(302, TO_JOB, ""), FILE, (302, TO_JOB, "")];
        let cli = answering(&declaring(method, &[302]), "", &replies);
        assert_eq!(cli.run("act --output-file a.zip").data()["bytes"], 2);
        assert_eq!(sent(&cli)[1], "GET https://api.test/jobs/1");
        assert_eq!(cli.run("act").envelope()["meta"]["location"], "https://api.test/jobs/1");
    }
}

#[test]
fn a_304_is_no_empty_list_and_no_empty_file() {
    let paths = declaring("get", &[200, 304]);
    let list = answering(&paths, "[paging]\nact = { by = 'link' }", &[(304, &[], "")]);
    assert_eq!(list.run("act").error()["code"], 304);

    let cli = answering(&paths, "", &[(304, &[], "")]);
    std::fs::write(cli.path("kept.json"), "1").unwrap();
    assert_eq!(cli.run("act --output-file kept.json").error()["code"], 304);
    assert_eq!(std::fs::read_to_string(cli.path("kept.json")).unwrap(), "1");
}
