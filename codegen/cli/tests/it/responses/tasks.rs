//! A 202, and the task that it starts.

use agent_cli_sdk::serde_json::json;

use super::streams::{line, over_mcp, with_endless};
use super::{JSON, Reply, answering, imported, sent};

const ACCEPTED: &str = "
  /reindex:
    post:
      operationId: act
      responses: {202: {description: started, headers: {Location: {}}}}
";
const STARTED: Reply = (202, &[("location", "/jobs/42")], "");

/// As FastAPI describes two functions without response models.
const UNTYPED: &str = "
  /reindex: {post: {operationId: act, responses: {202: {content: {application/json: {schema: {}}}}}}}
  /jobs/{job_id}:
    get:
      parameters: [{name: job_id, in: path}]
      responses: {200: {content: {application/json: {schema: {}}}}}
";

#[test]
fn await_follows_the_location_without_the_headers_of_one_request() {
    let replies = [
        STARTED,
        (202, &[], ""),
        (200, JSON, r#"{"status":"Running"}"#),
        (200, JSON, r#"{"status":"succeeded"}"#),
    ];
    let cli = answering(ACCEPTED, "", &replies);
    let run = cli.run("act --await --header 'X-Org: a' --header 'If-Match: 1'");
    assert_eq!(run.data(), json!({"status": "succeeded"}));
    let poll = &cli.requests()[3];
    assert_eq!(poll.uri(), "https://api.test/jobs/42");
    assert_eq!(poll.headers()["x-org"], "a");
    assert!(!poll.headers().contains_key("if-match"));
    assert!(imported(ACCEPTED, "").warnings.iter().all(|it| !it.message.contains("202")));
}

#[test]
fn without_await_the_next_command_resumes_it() {
    let cli = answering(ACCEPTED, "", &[STARTED, (200, JSON, r#"{"done":true}"#)]);
    let meta = cli.run("act").envelope()["meta"].take();
    assert_eq!(meta["location"], "https://api.test/jobs/42");
    let next = meta["next"][0].as_str().unwrap().strip_prefix("shop ").unwrap();
    assert_eq!(cli.run(next).data(), json!({"done": true}));
    assert_eq!(cli.run("act --resume-task https://other.test/jobs/42").code, 2);
    assert_eq!(sent(&cli).len(), 2);
}

#[test]
fn a_tool_cannot_have_a_path_of_its_own_choice_polled() {
    let tool = with_endless(ACCEPTED, "", "{}");
    let base = tool.run(&line("config get base_url")).data()["value"].take();
    let refusal =
        over_mcp(&tool, &json!({"resume_task": format!("{}/keys", base.as_str().unwrap())}));
    assert_eq!(refusal["error"]["message"], "resume_task must be an ID that this server gave");
}

#[test]
fn a_poll_has_the_headers_that_are_fixed() {
    let version = "{name: Api-Version, in: header, required: true, schema: {const: v2}}";
    let paths = format!("{ACCEPTED}      parameters: [{version}]");
    let cli = answering(&paths, "", &[STARTED, (200, JSON, r#"{"done":true}"#)]);
    assert_eq!(cli.run("act --await").code, 0);
    assert_eq!(cli.requests()[1].headers()["api-version"], "v2");
}

#[test]
fn operation_location_wins_and_a_303_leads_to_the_result() {
    let replies: [Reply; 3] = [
        (202, &[("location", "/things/1"), ("operation-location", "/operations/9")], ""),
        (303, &[("location", "https://files.test/out")], ""),
        (200, &[("content-type", "application/zip")], "PK"),
    ];
    let cli = answering(ACCEPTED, "", &replies).env("SHOP_TOKEN", "a-secret-token");
    assert_eq!(cli.run("act --await --output-file out.zip").data()["bytes"], 2);
    let [_, poll, result] = cli.requests().try_into().unwrap();
    assert_eq!(poll.uri(), "https://api.test/operations/9");
    assert_eq!(result.uri(), "https://files.test/out");
    assert_eq!([poll, result].map(|it| it.headers().contains_key("authorization")), [true, false]);
}

#[test]
fn only_a_known_end_is_a_success() {
    for (report, subtype) in [
        (r#"{"state":"FAILED","error":"Disk full"}"#, "task_failed"),
        (r#"{"status":"completed_with_errors"}"#, "task_failed"),
        (r#"{"done":true,"error":{"message":"Disk full"}}"#, "task_failed"),
        (r#"{"status":"completed","conclusion":"failure"}"#, "task_failed"),
        (r#"{"status":"success","data":{"status":"cancelled"}}"#, "task_failed"),
        (r#"{"progress":10}"#, "decode_failure"),
        ("", "decode_failure"),
    ] {
        let run = answering(ACCEPTED, "", &[STARTED, (200, JSON, report)]).run("act --await");
        assert_eq!(run.error()["subtype"], subtype, "{report}");
    }
    let unknown =
        [STARTED, (200, JSON, r#"{"status":"baking"}"#), (200, JSON, r#"{"status":"done"}"#)];
    let run = answering(ACCEPTED, "", &unknown).run("act --await");
    assert_eq!(run.data()["status"], "done");
    assert!(run.stderr.contains("unknown_status"), "{}", run.stderr);

    let by_http_alone = [STARTED, (202, &[], ""), (200, JSON, r#"{"rows":3}"#)];
    assert_eq!(answering(ACCEPTED, "", &by_http_alone).run("act --await").data()["rows"], 3);
}

#[test]
fn a_task_that_cannot_be_followed_is_an_error_and_work_that_is_done_is_not() {
    let elsewhere: Reply = (202, &[("location", "https://other.test/jobs/1")], "");
    let cli = answering(ACCEPTED, "", &[elsewhere, (202, JSON, "{}"), (200, JSON, "7")]);
    let message = || cli.run("act --await").error()["message"].to_string();
    assert!(message().contains("another origin, https://other.test"));
    assert!(message().contains("did not say where"));
    assert_eq!(cli.run("act --await").data(), 7);
    assert!(sent(&cli).iter().all(|it| it.starts_with("POST")));
}

#[test]
fn a_report_is_found_in_the_document() {
    for started in [r#"{"id":"j1","status":"queued"}"#, r#"{"id":9,"job_id":"j1"}"#] {
        let cli =
            answering(UNTYPED, "", &[(202, JSON, started), (200, JSON, r#"{"status":"done"}"#)]);
        assert_eq!(cli.run("act --await").data()["status"], "done");
        assert_eq!(sent(&cli)[1], "GET https://api.test/jobs/j1");
    }
    let warnings = imported(UNTYPED, "").warnings;
    let lines = &warnings.iter().find(|it| it.message.contains("a guess")).unwrap().settings;
    let lines = &lines.replace(r#"id = "?""#, "id = '/id'");
    let cli = answering(
        UNTYPED,
        lines,
        &[(202, JSON, r#"{"id":1}"#), (200, JSON, r#"{"status":"done"}"#)],
    );
    assert_eq!(cli.run("act --await").code, 0);
    assert!(imported(UNTYPED, lines).warnings.iter().all(|it| !it.message.contains("202")));
}

#[test]
fn the_id_of_what_was_acted_on_is_not_taken_for_a_tasks() {
    let paths = UNTYPED.replace("/reindex", "/books/{book}/scan");
    let replies = [
        (202, JSON, r#"{"id":7}"#),
        (202, JSON, r#"{"job_id":7}"#),
        (200, JSON, r#"{"done":true}"#),
    ];
    let cli = answering(&paths, "", &replies);
    assert_eq!(cli.run("act 7 --await").error()["subtype"], "decode_failure");
    assert_eq!(cli.run("act 7 --await").code, 0);
}

#[test]
fn the_evidence_decides_which_report_it_is() {
    let body = |status, fields: &str| {
        let fields: Vec<_> = fields.split(' ').map(|name| format!("{name}: {{}}")).collect();
        let schema = format!("{{properties: {{{}}}}}", fields.join(", "));
        format!("responses: {{{status}: {{content: {{application/json: {{schema: {schema}}}}}}}}}")
    };
    for (start, fields, expected) in [
        ("/reindex", "id status", "/id /jobs/{task}"),
        ("/exports", "id", "/id /exports/{task}"),
        ("/exports", "id jobId", "/jobId /jobs/{task}"),
        ("/users", "id", " "),
        ("/users/{id}/sync", "id", " "),
        ("/reindex", "message", " "),
    ] {
        let mut paths =
            format!("  {start}: {{post: {{operationId: act, {}}}}}\n", body(202, fields));
        for (path, fields) in
            [("jobs", "id status n"), ("exports", "id state"), ("users", "id name")]
        {
            paths += &format!("  /{path}/{{id}}: {{get: {{{}}}}}\n", body(200, fields));
        }
        let manifest = imported(&paths, "").manifest;
        let task = manifest.command("act").unwrap().task.as_ref().unwrap();
        assert_eq!(format!("{} {}", task.id, task.poll), expected, "{start} with {fields}");
    }
}

#[test]
fn a_202_that_is_just_one_status_of_many_starts_no_task() {
    let content = "{content: {application/json: {schema: {type: object}}}}";
    let paths = format!(
        "  /it: {{post: {{operationId: act, responses: {{200: {content}, 202: {content}}}}}}}"
    );
    assert_eq!(answering(&paths, "", &[]).run("act --await").code, 2);
}
