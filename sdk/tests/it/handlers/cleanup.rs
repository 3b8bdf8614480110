//! Clean-up after every ending that needs no signal.

use std::future::pending;
use std::time::Duration;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

use super::{cli, harness, sent};

/// Leave two things to clean up, and end in the given way.
#[command]
struct Work {
    #[arg(positional)]
    ending: String,
}

impl Run for Work {
    type Output = String;

    async fn run(self, cx: &Context) -> Result<String> {
        cx.clean_up("unlock", cx.post("/unlock").send());
        let discard = cx.clean_up("discard the draft", cx.post("/discard").send());
        match self.ending.as_str() {
            "error" => return Err(Error::policy("frozen", "Frozen")),
            "panic" => panic!("Oops"),
            "never" => pending().await,
            "disarm" => discard.disarm(),
            "hanging" => drop(cx.clean_up("hang", pending::<Result<()>>())),
            "crashing" => drop(cx.clean_up::<()>("crash", async { panic!("Oops") })),
            _ => {}
        }
        Ok(self.ending)
    }
}

/// Call `work`, give up on it if it takes long, and go on.
#[command]
struct Outer {
    #[arg(positional)]
    ending: String,
}

impl Run for Outer {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        let work = cx.call::<String>("work", json!({"ending": self.ending}));
        let patience = Duration::from_millis(if self.ending == "never" { 1 } else { 60_000 });
        let _any_ending = tokio::time::timeout(patience, work).await;
        cx.post("/next").send().await
    }
}

fn meili() -> Harness {
    let cli = cli(commands![Work, Outer]).limits(|it| it.cleanup_wait = Duration::from_millis(20));
    harness(cli).mock(|_| Ok(response(200, "{}")))
}

#[test]
fn it_runs_newest_first_however_the_call_ends() {
    let meili = meili();
    for (ending, code) in [("well", 0), ("error", 6), ("panic", 5)] {
        assert_eq!(meili.run(&format!("work {ending}")).code, code);
        assert_eq!(sent(&meili), ["POST /discard", "POST /unlock"]);
    }
    meili.run("work disarm").data();
    assert_eq!(sent(&meili), ["POST /unlock"]);
}

#[test]
fn its_failure_follows_the_first_error() {
    let meili = meili().on("POST /discard", 409, json!({"message": "In use"}));
    let error = meili.run("work error").error();
    assert_eq!(error["subtype"], "frozen");
    let expected = "Frozen. One write succeeded before this. Could not discard the draft: In use";
    assert_eq!(error["message"], expected);
}

#[test]
fn one_that_hangs_or_crashes_costs_neither_the_result_nor_the_others() {
    let meili = meili();
    for (ending, message) in [
        ("hanging", "Could not hang: It took over the limit of 0.02 s"),
        ("crashing", "Could not crash: The command crashed: Oops"),
    ] {
        let run = meili.run(&format!("work {ending}"));
        assert_eq!(run.data(), ending);
        let notice = json!({"notice": {"type": "cleanup_failed", "message": message}});
        assert_eq!(run.stderr, format!("{notice}\n"));
        assert_eq!(sent(&meili), ["POST /discard", "POST /unlock"]);
    }
}

#[test]
fn a_called_command_cleans_up_at_its_end_or_leaves_that_to_its_caller() {
    let meili = meili();
    meili.run("outer error").data();
    assert_eq!(sent(&meili), ["POST /discard", "POST /unlock", "POST /next"]);
    meili.run("outer never").data();
    assert_eq!(sent(&meili), ["POST /next", "POST /discard", "POST /unlock"]);
}
