//! Waiting for a task from a handler.

use agent_cli_sdk::Json;
use agent_cli_sdk::manifest::Task;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

use super::{cli, harness, sent};

/// Build, and wait with `--await`.
#[command(post = "/builds", task(id = "/taskUid", poll = "/tasks/{task}", status = "/status"))]
struct Route;

/// Build, and wait in one of the ways that a handler has.
#[command]
struct Build {
    #[arg(positional)]
    way: String,
}

impl Run for Build {
    type Output = Json;

    async fn run(self, cx: &Context) -> Result<Json> {
        let task = Task::new("/taskUid", "/tasks/{task}", "/status");
        match self.way.as_str() {
            "call" => cx.post("/builds").wait_for(task).await,
            "response" => cx.wait_for(task, cx.post::<Json>("/builds").await?).await,
            "id" => cx.wait_for(task, 7).await,
            "location" => cx.post("/builds").wait_for(Task::at_location()).await,
            _ => {
                let task = Task::new("/taskUid", "/{org}/tasks/{task}", "/status");
                let start = cx.post("/{org}/builds").param("org", "a b").header("x-version", 2);
                start.wait_for(task).await
            }
        }
    }
}

fn meili(report: &Value) -> Harness {
    let report = report.to_string();
    let cli = cli(commands![Route, Build]).limits(|it| it.task_wait = std::time::Duration::ZERO);
    harness(cli).mock(move |request| {
        if request.method() == "GET" {
            return Ok(response(200, report.clone()));
        }
        let mut accepted = response(202, r#"{"taskUid":7}"#);
        accepted.headers_mut().insert("location", "/tasks/7".parse().unwrap());
        Ok(accepted)
    })
}

#[test]
fn each_way_gives_the_result() {
    let report = json!({"status": "succeeded", "documents": 3});
    let meili = meili(&report);
    for way in ["call", "response", "id", "location"] {
        assert_eq!(meili.run(&format!("build {way}")).data(), report);
        assert_eq!(sent(&meili).last().unwrap(), "GET /tasks/7");
    }
}

#[test]
fn a_failure_is_that_of_await() {
    let meili = meili(&json!({"status": "failed", "error": {"message": "No primary key"}}));
    let expected = meili.run("route --await").error();
    assert_eq!(expected["message"], "Task 7 ended as `failed`: No primary key");
    for way in ["call", "response", "id"] {
        assert_eq!(meili.run(&format!("build {way}")).error(), expected);
    }
}

#[test]
fn a_wait_that_fails_names_the_task() {
    let error = meili(&json!({"status": "processing"})).run("build call").error();
    assert_eq!([&error["subtype"], &error["task_id"]], ["timeout", "7"]);
}

#[test]
fn a_poll_has_the_headers_and_path_values_of_its_start() {
    let meili = meili(&json!({"status": "succeeded"}));
    meili.run("build scoped").data();
    let poll = meili.requests().remove(1);
    assert_eq!(poll.uri().path(), "/a%20b/tasks/7");
    assert_eq!(poll.headers()["x-version"], "2");
}
