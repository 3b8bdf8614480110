//! Each test has a server of its own.

#[path = "../../../../../sdk/tests/kit/tests/it/auth/browser.rs"]
mod browser;

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::Sandbox;
use agent_cli_testkit::gitea::Gitea;
use browser::{Browser, expire, log_in_with, stored_login};
use insta::assert_snapshot;

fn stranger(gitea: &Gitea) -> Sandbox {
    let forge = Sandbox::new(env!("CARGO_BIN_EXE_forge")).env("FORGE_HOME", "state");
    forge.env("FORGE_BASE_URL", format!("{}/api/v1", gitea.origin))
}

/// The user, who has just created the private repository `alice/notes`.
fn owner(gitea: &Gitea) -> Sandbox {
    let forge = stranger(gitea).env("FORGE_TOKEN", &gitea.token);
    assert_eq!(forge.run("repos create notes --private").data()["full_name"], "alice/notes");
    forge
}

fn column(rows: &Value, name: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
#[ignore = "needs Gitea"]
fn a_days_work_and_its_failures() {
    let gitea = Gitea::start();
    let forge = owner(&gitea);
    let work = [
        "repos list --pick full_name,private",
        "issues create alice notes --title 'Crème & <b>' --body 007",
        "comments create alice notes 1 --body Agreed --pick body",
        "comments list alice notes 1 --pick user,body",
        "issues edit alice notes 1 --state closed --pick state",
        "issues list alice notes --state closed",
    ];
    assert_snapshot!(work.map(|line| forge.run(line).to_string()).concat(), @r#"
    $ forge repos list --pick full_name,private
    {"ok":true,"source":"forge","data":[{"full_name":"alice/notes","private":true}],"meta":{"count":1,"pagination":{"complete":true,"pages":1,"items":1},"total":1}}
    $ forge issues create alice notes --title 'Crème & <b>' --body 007
    {"ok":true,"source":"forge","data":{"number":1,"title":"Crème & <b>","state":"open","user":{"login":"alice"},"comments":0,"body":"007"}}
    $ forge comments create alice notes 1 --body Agreed --pick body
    {"ok":true,"source":"forge","data":{"body":"Agreed"}}
    $ forge comments list alice notes 1 --pick user,body
    {"ok":true,"source":"forge","data":[{"user":{"login":"alice"},"body":"Agreed"}],"meta":{"count":1}}
    $ forge issues edit alice notes 1 --state closed --pick state
    {"ok":true,"source":"forge","data":{"state":"closed"}}
    $ forge issues list alice notes --state closed
    {"ok":true,"source":"forge","data":[{"number":1,"title":"Crème & <b>","state":"closed","user":{"login":"alice"},"comments":1,"body":"007"}],"meta":{"count":1,"pagination":{"complete":true,"pages":1,"items":1},"total":1}}
    "#);

    let impostor = forge.clone().env("FORGE_TOKEN", "0123456789abcdef");
    for (forge, line, exit, subtype, status) in [
        (&forge, "repos get alice absent", 1, "not_found", Some(404)),
        (&forge, "repos create notes", 1, "conflict", Some(409)),
        (&forge, "repos create 'no spaces'", 2, "invalid_argument", None),
        (&forge, "repos create reserved.git", 2, "invalid_argument", Some(422)),
        (&stranger(&gitea), "repos list", 3, "no_credentials", Some(401)),
        (&impostor, "repos list", 3, "invalid_token", Some(401)),
        (&forge, "repos delete alice notes", 10, "high_risk_write", None),
    ] {
        let run = forge.run(line);
        let error = run.error();
        assert_eq!(
            json!([run.code, error["subtype"], error["code"]]),
            json!([exit, subtype, status]),
            "{run}"
        );
    }
    assert_eq!(forge.run("repos delete alice notes --yes").data(), Value::Null);
    assert_eq!(forge.run("repos list").data(), json!([]));
}

#[test]
#[ignore = "needs Gitea"]
fn each_of_130_issues_is_listed_exactly_once() {
    let gitea = Gitea::start();
    let forge = owner(&gitea);
    for number in 1..=130 {
        forge.run(&format!("issues create alice notes --title 'Issue {number}'")).data();
    }
    let newest_first: Vec<_> = (1..=130).rev().collect();
    // Gitea gives at most 50 a page, whatever is asked.
    for (limit, pages) in [(30, 5), (100, 3)] {
        let all =
            forge.run(&format!("issues list alice notes --all-pages --limit {limit}")).envelope();
        assert_eq!(column(&all["data"], "number"), newest_first);
        assert_eq!(
            all["meta"]["pagination"],
            json!({"complete": true, "pages": pages, "items": 130})
        );
    }
    let first = forge.run("issues list alice notes --max-items 45").envelope();
    let token = first["meta"]["pagination"]["next_token"].as_str().unwrap();
    let rest = forge.run(&format!("issues list alice notes --all-pages --next-token {token}"));
    assert_eq!(
        [column(&first["data"], "number"), column(&rest.data(), "number")].concat(),
        newest_first
    );
}

#[test]
#[ignore = "needs Gitea"]
fn an_attachment_comes_back_byte_for_byte() {
    let gitea = Gitea::start();
    let forge = owner(&gitea);
    forge.run("issues create alice notes --title Crash").data();
    let mut bytes = vec![0; 1_500_001];
    fastrand::Rng::with_seed(7).fill(&mut bytes);
    std::fs::write(forge.path("core dümp.bin"), &bytes).unwrap();

    let attached = forge.run("attachments upload alice notes 1 --file 'core dümp.bin'").data();
    assert_eq!(attached["name"], "core dümp.bin");
    forge
        .run(&format!("attachments download alice notes 1 {} --output-file copy", attached["id"]))
        .data();
    assert!(std::fs::read(forge.path("copy")).unwrap() == bytes);
}

#[test]
#[ignore = "needs Gitea"]
fn a_login_with_pkce_is_used_and_refreshed() {
    let gitea = Gitea::start();
    let forge = stranger(&gitea);
    let login = log_in_with(&forge, |url| {
        assert!(url.contains("code_challenge_method=S256"), "{url}");
        let end = Browser::open(url)
            .submit("user_name", &[("user_name", gitea.user), ("password", gitea.password)])
            .submit("granted", &[("granted", "true")]);
        assert_eq!(end.status, 200, "{}", end.page);
    });
    assert_eq!(login.data()["renewable"], true);
    assert_eq!(forge.run("auth status").data()["user"], gitea.user);

    let path = forge.path("state/credentials/default.json");
    expire(&path);
    assert_eq!(forge.run("repos create notes").envelope()["identity"], "user");
    assert!(stored_login(&path)["grant"]["expires_at"].as_u64() > Some(1));
    assert_eq!(forge.run("doctor").data()["healthy"], true);

    forge.run("auth logout").data();
    assert_eq!(forge.run("repos list").error()["hint"], "forge auth login");
}
