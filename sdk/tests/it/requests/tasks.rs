//! `--await` and `--resume-task`.

use std::time::Duration;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

/// Export a project.
#[command(
    name = "export",
    post = "/projects/{project}/exports",
    confirm,
    idempotency = "required",
    task(
        id = "/id",
        poll = "/projects/{project}/jobs/{task}",
        status = "/state",
        done = "done",
        failed = "failed",
        failed = "cancelled",
        result = "/result"
    )
)]
struct Export {
    /// Which.
    #[arg(positional)]
    project: String,
    /// As what.
    format: String,
}

/// Export a project.
#[command(
    name = "export",
    confirm,
    idempotency = "required",
    task(
        id = "/id",
        poll = "/projects/{project}/jobs/{task}",
        status = "/state",
        done = "done",
        failed = "failed",
        failed = "cancelled",
        result = "/result"
    )
)]
struct ExportByHand {
    /// Which.
    #[arg(positional)]
    project: String,
    /// As what.
    format: String,
}

impl Run for ExportByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        let call = cx.post("/projects/{project}/exports").param("project", self.project);
        call.field("format", self.format).await
    }
}

/// The project's name and the task's ID both need quoting in a hint.
const START: &str = "export \"it's\" --format csv --yes --idempotency-key k";
const POST: &str = "POST /projects/it%27s/exports";
const POLL: &str = "GET /projects/it%27s/jobs/-7%3B%20x";

fn clis(wait: Duration) -> [Harness; 3] {
    three_ways_with::<Export, ExportByHand>(|cli| cli.limits(|it| it.task_wait = wait))
}

fn patient_clis() -> [Harness; 3] {
    clis(Duration::from_secs(900))
}

/// A server that starts the task, and then gives this report.
fn reporting(cli: Harness, status: u16, report: Value) -> Harness {
    let under_base = |request: &str| request.replace(" /", " /v1/");
    cli.on(&under_base(POST), 202, json!({"id": "-7; x"})).on(&under_base(POLL), status, report)
}

fn done() -> Value {
    json!({"state": "DONE", "result": {"rows": 3}})
}

#[test]
fn await_polls_to_the_end_and_gives_the_result() {
    for cli in patient_clis() {
        let answers = [json!({"id": "-7; x"}), json!({"state": "running"}), done()];
        let cli = cli.mock(in_turn(move |turn| reply(200, &[], answers[turn].to_string())));
        assert_eq!(cli.run(&format!("{START} --await")).data(), json!({"rows": 3}));
        assert_eq!(sent(&cli), [POST, POLL, POLL]);
    }
}

#[test]
fn without_await_the_next_command_is_the_wait() {
    for cli in patient_clis() {
        let cli = reporting(cli, 200, done());
        let started = cli.run(START).envelope();
        assert_eq!(sent(&cli), [POST]);
        assert_eq!(follow(&cli, &started["meta"]["next"][0]).data(), json!({"rows": 3}));
        assert_eq!(sent(&cli), [POLL]);
    }
}

#[test]
fn a_timeouts_hint_resumes_the_wait_and_starts_nothing() {
    for cli in clis(Duration::from_millis(50)) {
        let cli = reporting(cli, 200, json!({"state": "running"}));
        let error = failure(&cli.run(&format!("{START} --await --pick rows")), 4, "timeout");
        assert_says(&error["message"], "limit of 0.05 s. One write succeeded");
        assert_eq!(error.get("retryable"), None);
        cli.requests();

        let cli = reporting(cli, 200, json!({"state": "done", "result": {"rows": 3, "x": 0}}));
        assert_eq!(follow(&cli, &error["hint"]).data(), json!({"rows": 3}));
        assert_eq!(sent(&cli), [POLL]);
    }
}

#[test]
fn a_poll_that_fails_can_be_resumed_too() {
    for cli in patient_clis() {
        let run = reporting(cli.clone(), 500, json!({})).run(&format!("{START} --await"));
        let hint = &failure(&run, 1, "server_error")["hint"];
        assert_eq!(follow(&reporting(cli, 200, done()), hint).data(), json!({"rows": 3}));
    }
}

#[test]
fn a_failed_task_keeps_its_reason() {
    for cli in patient_clis() {
        let report = json!({"state": "cancelled", "error": {"message": "Too big"}});
        let run = reporting(cli, 200, report.clone()).run(&format!("{START} --await"));
        let error = failure(&run, 1, "task_failed");
        assert_says(&error["message"], "ended as `cancelled`: Too big");
        assert_eq!(error["details"], report);
    }
}

#[test]
fn a_report_that_lacks_what_was_declared_is_an_error_and_no_endless_wait() {
    for cli in patient_clis() {
        let cases =
            [(json!({"status": "done"}), "`/state`"), (json!({"state": "done"}), "`/result`")];
        for (report, pointer) in cases {
            let run = reporting(cli.clone(), 200, report).run(&format!("{START} --await"));
            assert_says(&failure(&run, 5, "decode_failure")["message"], pointer);
        }
        let run = cli.mock(serving("application/json", "{}")).run(&format!("{START} --await"));
        assert_says(&failure(&run, 5, "decode_failure")["message"], "no task ID at `/id`");
    }
}
