//! A CLI made from Gitea's own document, with no Rust written, against that same server.

use agent_cli_sdk::builtin::Api;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::gitea::Gitea;

use crate::project::{cargo, target};
use crate::support::{import, tool, write};

#[test]
#[ignore = "needs Gitea, and builds a project"]
fn an_imported_cli_creates_pages_uploads_and_deletes() {
    let gitea = Gitea::start();
    let tool = tool();
    let document = format!("{}/swagger.v1.json", gitea.origin);
    assert_eq!(
        tool.run(&format!("new teapot --from {document}")).data()["skipped"],
        Value::Array(Vec::new())
    );
    assert!(cargo(&tool.path("teapot"), &["test"]).contains("2 passed"));
    cargo(&tool.path("teapot"), &["build"]);
    let teapot = tool.with_binary(target().join("debug/teapot")).env("TEAPOT_TOKEN", &gitea.token);
    let repo = format!("{} notes", gitea.user);

    assert_eq!(
        teapot.run("repository create-current-user-repo --name notes").data()["name"],
        "notes"
    );
    for number in 1..=12 {
        assert_eq!(
            teapot.run(&format!("issue create {repo} --title 'Issue {number}'")).data()["number"],
            number
        );
    }
    let listed =
        teapot.run(&format!("issue list {repo} --limit 5 --all-pages --pick number")).envelope();
    let numbers: Vec<_> = listed["data"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["number"].as_u64().unwrap())
        .collect();
    assert_eq!(numbers, (1..=12).rev().collect::<Vec<_>>());
    assert_eq!(listed["meta"]["pagination"]["complete"], true);

    write(&teapot, "notes.txt", "attached");
    assert_eq!(
        teapot.run(&format!("issue create-attachment {repo} 1 --attachment notes.txt")).data()["size"],
        8
    );
    assert_eq!(teapot.run(&format!("repository delete {repo}")).code, 10);
    assert_eq!(teapot.run(&format!("repository delete {repo} --yes")).data(), Value::Null);
    assert_eq!(teapot.run(&format!("repository get {repo}")).error()["subtype"], "not_found");
}

#[test]
#[ignore = "needs Gitea and the checkers"]
fn gitea_imports() {
    let gitea = Gitea::start();
    let fetcher =
        Harness::new(Cli::new("fetch", "1").base_url(&gitea.origin).commands(commands![Api]))
            .network();
    super::yields_a_whole_cli(
        &import(&fetcher.run("api GET /swagger.v1.json").data().to_string()),
        467,
    );
}
