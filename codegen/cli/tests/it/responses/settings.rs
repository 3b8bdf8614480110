//! The keys of `[[commands]]` that say what a response is.

use agent_cli_codegen::import::{Importer, Settings, to_rust};

use super::{JSON, answering, imported, sent};
use crate::support::{openapi, preview};

const PATHS: &str = "
  /it:
    post:
      operationId: act
      parameters: [{name: live, in: query, schema: {type: boolean}}, {name: q, in: query}]
      responses: {200: {content: {application/json: {}}}}
";

fn rule(keys: &str) -> String {
    format!("[[commands]]\nmatch = 'act'\n{keys}")
}

#[test]
fn returns_and_accept_set_the_kind_of_result() {
    let text = answering(PATHS, &rule("returns = 'text'"), &[(200, &[], "one\ntwo\n")]);
    assert_eq!(text.run("act").stdout, "one\ntwo\n");

    let stream = answering(PATHS, &rule("returns = 'stream'"), &[(200, JSON, "1\n2\n")]);
    assert_eq!(stream.run("act --output-format ndjson").stdout, "1\n2\n");

    let file =
        answering(PATHS, &rule("returns = 'file'\naccept = ['image/png', 'image/jpeg']"), &[]);
    assert_eq!(file.run("act").error()["param"], "--output-file");
    assert_eq!(preview(&file, "act --output-file a")["headers"]["accept"], "image/png");
    assert_eq!(preview(&file, "act --output-file a.jpg")["headers"]["accept"], "image/jpeg");
}

#[test]
fn a_task_can_be_stated() {
    let task = "task = { id = '/ref', poll = '/runs/{task}', status = '/phase', done = 'over', result = '/n' }";
    let replies = [
        (200, JSON, r#"{"ref":7}"#),
        (200, JSON, r#"{"phase":"done"}"#),
        (200, JSON, r#"{"phase":"over","n":3}"#),
    ];
    let cli = answering(PATHS, &rule(task), &replies);
    assert_eq!(cli.run("act --await").data(), 3);
    assert_eq!(sent(&cli)[2], "GET https://api.test/runs/7");
}

#[test]
fn keys_that_cannot_work_are_errors() {
    for (settings, complaint) in [
        (rule("returns = 'pages'"), "set `paging`"),
        (rule("accept = 'csv'"), "media types such as"),
        (rule("stream_when = 'q'"), "none of its boolean arguments"),
        (rule("success = 404"), "from 300 to 399"),
        (rule("returns = 'file'\ntask = {}"), "needs a command that returns JSON"),
        (rule("task = { id = '/id' }"), "needs `poll`"),
        (rule("task = { poll = '/{org}/jobs/{task}' }"), "no argument fills `{org}`"),
        (rule("task = { status = 'job.state' }"), "is a JSON pointer"),
        (rule("task = { pol = '/x' }"), "unknown field `pol`"),
        (rule("error = { is = false }"), "needs `at`"),
        (rule("error = { at = '/a', is = 1, is_not = 2 }"), "not both"),
        (rule("error = { status = 404 }"), "under [[errors]]"),
        ("[[errors]]\nstatus = 200\ntype = 'api'".to_owned(), "from 300 to 599"),
        ("[[errors]]\nstatus = 423".to_owned(), "needs `type`"),
    ] {
        let error = match format!("{settings}\n[rename]\nact = 'act'").parse::<Settings>() {
            Ok(it) => Importer::new("shop", &it).import(&openapi(PATHS)).unwrap_err().to_string(),
            Err(error) => error.to_string(),
        };
        assert!(error.contains(complaint), "{settings}: {error}");
    }
}

#[test]
fn a_struct_says_the_same() {
    let keys = "accept = ['application/json', 'text/csv']\nstream_when = 'live'\nsuccess = 304\n\
                task = { done = 'over' }\nerror = { at = '/ok', is_not = true, type = 'policy' }";
    let manifest = imported(PATHS, &rule(keys)).manifest;
    let source = to_rust(&manifest.commands[0], &manifest.types).unwrap().source;
    for option in [
        r#"also_accept = "text/csv""#,
        r#"stream_when = "live""#,
        "success = 304",
        r#"error(at = "/ok", is_not = true, category = "policy")"#,
        r#"task(location, status = "/status", done = "over")"#,
    ] {
        assert!(source.contains(option), "{option} is not in {source}");
    }
}
