//! `Audit`, compiled here from its source to prove that it needs only the public API.

#[path = "../../../src/ext/audit.rs"]
mod source;

use agent_cli_sdk::plugin::NextCommand;
use agent_cli_sdk::{Args, Outcome};
use source::Audit;

use super::*;

fn entries(path: impl AsRef<Path>) -> Vec<Value> {
    read(path).lines().map(|line| line.parse().unwrap()).collect()
}

struct Freeze;

impl Plugin for Freeze {
    async fn command(&self, _: &Context, _: Args, _: NextCommand<'_>) -> Result<Outcome> {
        Err(Error::policy("access_denied", "Frozen"))
    }
}

#[test]
fn a_line_is_appended_in_the_format_of_version_1() {
    let acme = acme(Audit::default()).on("POST /payments", 409, json!({}));
    let log = state(&acme, "audit.jsonl");
    write(&log, include_str!("../../fixtures/stored/audit-v1.jsonl"));
    acme.run("pay --memo rent --pin 1234").error();

    let [mut old, mut new] = entries(log).try_into().unwrap();
    for entry in [&mut old, &mut new] {
        humantime::parse_rfc3339(entry["time"].take().as_str().unwrap()).unwrap();
        assert!(entry["ms"].take().is_u64());
    }
    assert_eq!(new, old);
}

#[test]
fn it_sees_what_a_guard_refuses_though_the_guard_came_first() {
    let acme = served(cli().plugin(Freeze).plugin(Audit::to("log.jsonl")));
    assert_eq!(failure(&acme.run("pay")), "6 access_denied");
    assert_eq!(entries(acme.path("log.jsonl"))[0]["exit"], 6);
    assert!(acme.requests().is_empty());
}

#[test]
fn what_a_policy_refuses_is_logged_once_and_without_its_arguments() {
    for (stdin, line) in [
        ("", r#"pay --input '{"pni":"1234"}'"#),
        ("{}\n{}", "pay --each"),
        (r#"{"command":"pay","args":{"pin":"1234"}}"#, "batch"),
    ] {
        let acme = acme(Audit::to("log.jsonl")).env("ACME_DENY", "pay").stdin(stdin);
        let run = acme.run(line);
        assert!(run.to_string().contains("access_denied"), "{run}");

        let mut logged = entries(acme.path("log.jsonl"));
        logged.retain(|entry| entry["command"] == "pay");
        let [entry] = logged.try_into().unwrap();
        assert_eq!(entry["exit"], 6, "{line}");
        assert_eq!(entry["error"]["type"], "policy", "{line}");
        assert_eq!(entry["args"], json!({}), "{line}");
        assert!(acme.requests().is_empty());
    }
}

/// Tidy up.
#[command]
struct Tidy;

impl Run for Tidy {
    type Output = ();

    async fn run(self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[test]
fn a_handler_that_is_refused_for_its_effect_is_logged() {
    let cli = cli().commands(commands![Tidy]).plugin(Audit::to("log.jsonl"));
    let acme = served(cli).env("ACME_READ_ONLY", "1");
    assert_eq!(failure(&acme.run("tidy")), "6 access_denied");
    let [entry] = entries(acme.path("log.jsonl")).try_into().unwrap();
    assert_eq!(entry["effect"], "write");
    assert_eq!(entry["exit"], 6);
}

#[test]
fn concurrent_calls_each_get_a_whole_line() {
    let acme = acme(Audit::default());
    let line = format!("pay --dry-run --memo {}", "x".repeat(20_000));
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| acme.run(&line).data());
        }
    });
    assert_eq!(entries(state(&acme, "audit.jsonl")).len(), 16);
}

#[test]
fn a_log_that_cannot_be_written_is_a_notice_before_the_error() {
    let acme = acme(Audit::to(".")).on("POST /payments", 409, json!({}));
    let ran = acme.run("me");
    assert!(ran.code == 0 && ran.stderr.contains("audit_failed"), "{ran}");
    assert_eq!(failure(&acme.run("pay")), "1 conflict");
}
