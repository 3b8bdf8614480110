//! `api METHOD PATH`.

use agent_cli_sdk::builtin::Api;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

fn cli() -> Harness {
    let cli = Harness::new(shop(commands![Api]).plugin(Auth::bearer()));
    cli.env("SHOP_TOKEN", "sesame").mock(serving("application/json", r#"{"price": 19.10}"#))
}

#[test]
fn it_is_absent_unless_the_author_adds_it() {
    assert_eq!(Harness::new(shop(commands![])).run("api GET /things").code, 2);
}

#[test]
fn a_read_has_the_login_and_the_envelope() {
    let cli = cli();
    let run = cli.run("api get '/things?a=1' --query 'b=x&y=z' --query b=");
    assert_eq!(run.stdout, "{\"ok\":true,\"source\":\"shop\",\"data\":{\"price\":19.10}}\n");
    let request = only_request(&cli);
    assert_eq!(request.uri(), "https://api.test/v1/things?a=1&b=x%26y%3Dz&b=");
    assert_eq!(header(&request, "authorization"), Some("Bearer sesame"));
}

#[test]
fn every_write_needs_yes_and_has_a_preview() {
    let cli = cli();
    for method in ["POST", "PUT", "PATCH", "DELETE"] {
        let line = format!(r#"api {method} /things --body '{{"a":null}}'"#);
        failure(&cli.run(&line), 10, "high_risk_write");
        let preview = cli.run(&format!("{line} --dry-run")).data();
        assert_eq!(preview["request"]["body"], json!({"a": null}));

        cli.run(&format!("{line} --yes")).data();
        let request = only_request(&cli);
        assert_eq!((request.method().as_str(), &*body(&request)), (method, r#"{"a":null}"#));
    }
}

#[test]
fn it_stays_under_the_base_url() {
    let cli = cli();
    let paths = [
        "https://other.test/",
        "//other.test/",
        "@other.test",
        "/../x",
        "/%2e%2E/x",
        r"/a\..\..\x",
    ];
    for path in paths {
        failure(&cli.run_args(["api", "GET", path]), 2, "invalid_argument");
    }
    assert_eq!(sent(&cli), [""; 0]);
}

#[test]
fn it_saves_any_body() {
    let cli = cli().mock(serving("text/html", "<p>Hi"));
    cli.run("api GET /page --output-file page.html").data();
    assert_eq!(std::fs::read_to_string(cli.path("page.html")).unwrap(), "<p>Hi");
}

#[test]
fn a_path_alone_is_a_get() {
    let cli = cli();
    cli.run("api --query a=1 /things").data();
    let request = only_request(&cli);
    assert_eq!(request.method(), "GET");
    assert_eq!(request.uri(), "https://api.test/v1/things?a=1");

    for rest in ["--body {}", "--method DELETE", r#"--input '{"method":"DELETE"}'"#] {
        assert_eq!(cli.run(&format!("api /things {rest} --yes")).code, 2, "{rest}");
    }
    assert_eq!(sent(&cli), [""; 0]);
}
