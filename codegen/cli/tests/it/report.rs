//! The import report hides nothing, and its lines work when they are pasted.

use agent_cli_codegen::import::Import;
use agent_cli_sdk::serde_json::json;

use crate::support::{import, import_with, openapi, read, tool, write};

/// No server, operations that cannot be expressed, and parameters that are not declared.
const SLOPPY: &str = r#"
openapi: 3.1.0
paths:
  /files/{name}/*: {get: {}}
  /files/{name}/meta: {get: {parameters: [{name: name, in: path}]}}
  /notes/{name}#a: {get: {operationId: getNote}}
  /notes/{name}#b: {get: {operationId: getDraft, parameters: [{name: name, in: path}]}}
  "/odd/{a\n[[general]]\u009b\"}": {get: {}}
  /left/{open: {get: {}, put: {}}
  /tunnel: {additionalOperations: {CONNECT: {}}}
"#;

fn fixes(import: &Import) -> Vec<&str> {
    import.warnings.iter().map(|it| it.settings.as_str()).filter(|it| !it.is_empty()).collect()
}

/// Pastes each fix alone and then all together, after a table that would swallow a top-level key.
fn assert_fixes_settle(document: &str) {
    let first = import(document);
    let pasted = |fixes: &str| {
        let fixes = fixes.replace("poll = \"?\"", "poll = '/jobs/{task}'");
        let fixes = fixes.replace("header = \"?\"", "header = 'X-Next'").replace("\"?\"", "'/it'");
        import_with(document, &format!("[headers]\nX-App = 'a'\n{fixes}\n"))
    };
    let mut settings = fixes(&first).join("\n");
    let mut last = pasted(&settings);
    // An answer may raise a question, as when a POST that reads turns out to be paged.
    settings = format!("{settings}\n{}", fixes(&last).join("\n"));
    last = pasted(&settings);
    assert_eq!(fixes(&last), [""; 0]);
    assert!(
        !last.warnings.iter().any(|it| it.message.contains("matches no")),
        "{:?}",
        last.warnings
    );
    crate::support::cli(&last.manifest).check().unwrap();
    for fix in fixes(&first).into_iter().take(10) {
        assert!(!fixes(&pasted(fix)).contains(&fix), "{fix}");
    }
}

#[test]
fn every_reported_fix_settles_its_warning() {
    assert!(fixes(&import(SLOPPY)).len() >= 3);
    assert_fixes_settle(SLOPPY);
    assert_fixes_settle(include_str!("../fixtures/shop.yaml"));
    assert_fixes_settle(include_str!("../fixtures/upgrade-0.1.0/project/depot.yaml"));
    assert_fixes_settle(&openapi(
        "
  /runs: {get: {parameters: [{name: page, in: query}, {name: cursor, in: query}]}}
  /runs/search: {post: {}}
  /runs/purge: {post: {}}
  /uploads: {post: {servers: [{url: 'https://files.test'}]}}
security: [{key: []}]
components: {securitySchemes: {key: {type: apiKey, in: header, name: Authorization}}}",
    ));
}

#[test]
#[ignore = "needs real documents"]
fn every_fix_for_a_real_document_settles_its_warning() {
    let folder = std::path::PathBuf::from(std::env::var("OPENAPI_DIR").unwrap());
    for name in [
        "discord.json",
        "docker.yaml",
        "etcd.json",
        "kubernetes.json",
        "notion.json",
        "oxide.json",
        "prefect.json",
        "xero.yaml",
    ] {
        assert_fixes_settle(&std::fs::read_to_string(folder.join(name)).unwrap());
    }
}

#[test]
fn a_pasted_rule_selects_only_the_operations_of_its_warning() {
    let first = import(SLOPPY);
    let fix = fixes(&first).into_iter().find(|it| it.contains("match = \"name\"")).unwrap();
    let import = import_with(SLOPPY, &format!("{fix}\nsensitive = true"));
    let selected = import.manifest.commands.iter().filter(|it| it.params[0].sensitive);
    let selected: Vec<_> = selected.map(|it| it.summary.as_str()).collect();
    assert_eq!(selected, ["GET /files/{name}/*", "Get note"]);
}

#[test]
fn an_operation_that_is_answered_or_left_out_is_not_reported() {
    let operations = |settings| {
        let warnings = import_with(SLOPPY, settings).warnings;
        warnings.into_iter().find(|it| it.message.starts_with("`name`")).map(|it| it.operations)
    };
    assert_eq!(operations("").unwrap(), ["GET /files/{name}/*", "getNote"]);
    assert_eq!(operations("exclude = ['* /files/*']").unwrap(), ["getNote"]);
    assert_eq!(operations("[[params]]\nmatch = 'name'\nsensitive = true").unwrap().len(), 2);
    assert_eq!(operations("[[params]]\nmatch = 'name'\ntype = 'integer'"), None);
}

#[test]
fn run_shows_the_report_as_data_and_as_text_to_paste() {
    let tool = tool();
    write(&tool, "api.yaml", SLOPPY);
    let report = tool.run("run api.yaml --report").data();
    assert_eq!(report["skipped"][0]["operations"], json!(["GET /left/{open", "PUT /left/{open"]));
    assert_eq!(tool.run("new shop --from api.yaml").data()["warnings"], report["warnings"]);

    let text = tool.run("run api.yaml --report --no-json").stdout;
    insta::assert_snapshot!(text);
    let (_, warnings) = text.split_once("warnings:\n").unwrap();
    write(&tool, "shop/agent-cli.toml", &(read(&tool, "shop/agent-cli.toml") + warnings));
    let left = tool.run("import --dir shop").data()["warnings"].take();
    assert!(left.as_array().unwrap().iter().all(|it| it.get("settings").is_none()), "{left}");
}

#[test]
fn an_example_that_would_fail_is_an_error() {
    let tool = tool();
    write(
        &tool,
        "api.yaml",
        &openapi("  /orders: {get: {parameters: [{name: limit, in: query}]}}"),
    );
    let run = |example: &str| {
        write(&tool, "fix.toml", &format!("[[commands]]\nmatch = '*'\nexamples = ['{example}']"));
        tool.run("run api.yaml --settings fix.toml -- orders list --help")
    };
    assert!(run("--limit 5").stdout.contains("orders list --limit 5"));
    assert!(run("--limti 5").error()["message"].as_str().unwrap().contains("--limti"));
}
