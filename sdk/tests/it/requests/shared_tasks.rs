//! One task rule for many commands.

use agent_cli_sdk::TaskRule;
use agent_cli_sdk::manifest::Task;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

fn indexing() -> Task {
    let task = Task::new("/taskUid", "/tasks/{task}", "/status");
    task.done("succeeded").failed("failed").failed("canceled").people_wait()
}

/// Create an index.
#[command(post = "/indexes", task = indexing)]
struct Create;

/// Make a dump.
#[command(post = "/indexes", task(from = indexing, result = "/details", error = "/why", people_wait = false))]
struct Dump;

fn ending_with(report: Value) -> Harness {
    let cli = shop(commands![Create, Dump]);
    cli.check().unwrap();
    let cli = Harness::new(cli).on("POST /v1/indexes", 202, json!({"taskUid": 1}));
    cli.on("GET /v1/tasks/1", 200, report)
}

#[test]
fn the_manifest_holds_the_rule_with_a_commands_own_keys() {
    let manifest = shop(commands![Create, Dump]).manifest().unwrap();
    let task = |name| manifest.command(name).unwrap().task.clone().unwrap();
    let mut changed = indexing().result("/details").error("/why");
    changed.people_wait = false;
    assert_eq!((task("create"), task("dump")), (indexing(), changed));

    let cli = ending_with(json!({"status": "succeeded", "details": {"uid": "d1"}}));
    assert_eq!(cli.run("dump --await").data(), json!({"uid": "d1"}));
}

#[test]
fn a_failed_task_has_the_apis_message_and_code() {
    let cli = ending_with(json!({
        "status": "failed",
        "message": "Indexing books",
        "code": "JOB-7",
        "error": {"message": "Index `books` already exists.", "code": "index_already_exists"},
        "why": {"message": "The disk is full", "code": "no_space"},
    }));
    for (command, message, code) in [
        ("create", "Index `books` already exists.", "index_already_exists"),
        ("dump", "The disk is full", "no_space"),
    ] {
        let error = failure(&cli.run(&format!("{command} --await")), 1, "task_failed");
        assert_eq!(error["message"], format!("Task 1 ended as `failed`: {message}"));
        assert_eq!(error["api_code"], code);
    }
}

#[test]
fn people_wait_unasked_and_programs_do_not() {
    let cli = ending_with(json!({"status": "succeeded"}));
    for (line, requests) in [
        ("create --no-json", 2),
        ("create --no-json --no-await", 1),
        ("create --no-json --dry-run", 0),
        ("create", 1),
        ("create --no-await", 1),
        ("dump --no-json", 1),
    ] {
        assert_eq!((cli.run(line).code, sent(&cli).len()), (0, requests), "{line}");
    }
    let hint = cli.run("create --no-await").envelope()["meta"]["next"][0].take();
    assert_eq!(follow(&cli, &hint).data()["status"], "succeeded");
    failure(&cli.run("create --await --no-await"), 2, "invalid_argument");
    assert!(cli.run("create --help").stdout.contains("--no-await"));
    assert!(!cli.run("dump --help").stdout.contains("--no-await"));
}

fn without_id() -> Task {
    Task::new("/id", "/tasks", "/status")
}

/// Poll the wrong place.
#[command(post = "/", task = without_id)]
struct Lost;

fn without_pointer() -> Task {
    Task::new("taskUid", "/tasks/{task}", "/status")
}

/// Look for the ID in the wrong way.
#[command(post = "/", task = without_pointer)]
struct Blind;

fn without_status() -> Task {
    Task::at_location().done("over")
}

/// Follow a response that no route has fetched.
#[command(task = without_status)]
struct Adrift;

impl Run for Adrift {
    type Output = ();

    async fn run(self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[test]
fn a_mistake_in_a_shared_rule_is_found() {
    assert_eq!(
        shop(commands![Lost, Blind, Adrift]).check().unwrap_err().to_string(),
        "`lost`: its task's path needs `{task}` where the ID goes\n\
         `blind`: its task has `taskUid` where a JSON pointer goes\n\
         `adrift`: its task has `done`, and so needs `status`\n\
         `adrift`: a task that follows a 202 needs a route"
    );
}

#[test]
fn a_rules_formatter_serves_the_commands_that_keep_its_result() {
    fn told() -> TaskRule {
        TaskRule::from(indexing()).text(|report: &Value| format!("It {}", report["status"]))
    }
    /// Share it.
    #[command(post = "/indexes", task = told)]
    struct Shared;
    /// Have one's own.
    #[command(post = "/indexes", task(from = told, text = Value::to_string))]
    struct Own;
    /// Take a part.
    #[command(post = "/indexes", task(from = told, result = "/status"))]
    struct Part;

    let cli = Harness::new(shop(commands![Shared, Own, Part]))
        .on("POST /v1/indexes", 202, json!({"taskUid": 1}))
        .on("GET /v1/tasks/1", 200, json!({"status": "succeeded"}));
    let shown = ["shared", "own", "part"].map(|name| cli.run(&format!("{name} --no-json")).stdout);
    assert_eq!(shown, ["It \"succeeded\"\n", "{\"status\":\"succeeded\"}\n", "succeeded\n"]);
}
