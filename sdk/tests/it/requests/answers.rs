//! The options of `#[command]` that say how else a route may answer.

use agent_cli_sdk::manifest::ErrorRule;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

/// Build a report.
#[command(
    post = "/reports",
    also_accept = "text/csv",
    stream_when = "live",
    success = 304,
    error(at = "/state", is = "locked", message = "/why", category = "policy", subtype = "locked"),
    task(location)
)]
struct Build {
    /// Print each step.
    live: bool,
}

type Headers = &'static [(&'static str, &'static str)];

fn reports(replies: Vec<(u16, Headers, &'static str)>) -> Harness {
    let cli = shop(commands![Build]).error_rule(ErrorRule::at("/errors"));
    cli.check().unwrap();
    let replies = std::sync::Mutex::new(replies.into_iter());
    Harness::new(cli).mock(move |_| {
        let (status, headers, body) = replies.lock().unwrap().next().unwrap();
        Ok(reply(status, headers, body))
    })
}

#[test]
fn each_option_takes_effect() {
    let cli = reports(vec![
        (200, &[("content-type", "text/csv")], "n\n"),
        (200, &[], "{}\n{}\n"),
        (304, &[], ""),
        (200, &[], r#"{"state":"locked","why":"Audit"}"#),
        (200, &[], r#"{"errors":["Too wide"]}"#),
        (202, &[("location", "/jobs/1")], ""),
        (200, &[], r#"{"state":"done"}"#),
    ]);
    assert_eq!(cli.run("build --output-file r.csv").code, 0);
    assert_eq!(header(&cli.requests()[0], "accept"), Some("text/csv"));
    assert_eq!(cli.run("build --live").stdout.lines().count(), 2);
    assert_eq!(cli.run("build").envelope()["meta"]["status"], 304);
    assert_eq!(failure(&cli.run("build"), 6, "locked")["message"], "Audit");
    assert_eq!(failure(&cli.run("build"), 1, "http_error")["message"], "Too wide");
    assert_eq!(cli.run("build --await").data(), json!({"state": "done"}));
}
