//! `Cli::setting_flag`: a setting for one call.

use agent_cli_sdk::testing::response;

use super::*;

/// List repositories.
#[command(get = "/orgs/{org}/repos")]
struct Repos {
    #[arg(setting = "org")]
    org: String,
}

/// List teams.
#[command(get = "/orgs/{owner}/teams")]
struct Teams {
    #[arg(setting = "org")]
    owner: String,
}

/// Search; its own flag means something else.
#[command(get = "/search", paginate(link))]
struct Search {
    org: Option<String>,
}

/// Read the setting, and list teams.
#[command(effect = "read")]
struct Survey {
    #[arg(setting = "org")]
    org: Option<String>,
}

impl Run for Survey {
    type Output = Option<String>;

    async fn run(self, cx: &Context) -> Result<Option<String>> {
        cx.call::<Value>("teams", json!({})).await?;
        assert_eq!(cx.setting("org")?, self.org);
        Ok(self.org)
    }
}

fn flagged() -> Harness {
    let cli = cli()
        .plugin(Auth::bearer())
        .setting_flag("org", "The organisation to work in")
        .setting_flag("base_url", "The API's address")
        .commands(commands![Repos, Teams, Search, Survey]);
    cli.check().unwrap();
    Harness::new(cli).mock(|_| Ok(response(200, "[]")))
}

#[test]
fn it_beats_every_other_source_before_or_after_the_words() {
    let acme = flagged().env("ACME_ORG", "exported");
    acme.run("config set org stored --profile work").data();
    write(acme.path("env"), "ACME_ORG=filed");
    for line in [
        "--org north teams",
        "--org=north teams --profile work",
        "teams --org north --env-file env",
        "--cli-org north teams --org north",
    ] {
        assert_eq!(sent(&acme, line).uri().path(), "/orgs/north/teams", "{line}");
    }
    assert_eq!(sent(&acme, "teams").uri().path(), "/orgs/exported/teams");
    let entry = acme.run("config --org north get org").data();
    assert_eq!([&entry["value"], &entry["source"]], ["north", "flag"]);
}

#[test]
fn handlers_and_the_calls_that_they_make_see_it() {
    let acme = flagged().env("ACME_ORG", "exported");
    for line in ["--org north survey", "survey --org north"] {
        assert_eq!(acme.run(line).data(), "north");
        assert_eq!(acme.requests()[0].uri().path(), "/orgs/north/teams");
    }
}

#[test]
fn an_own_argument_of_that_name_wins_and_hints_keep_both() {
    let acme = flagged();
    assert_eq!(sent(&acme, "--org north repos --org south").uri().path(), "/orgs/south/repos");
    assert_eq!(sent(&acme, "--org north search").uri().query(), None);
    let broken = acme.clone().mock(|request| {
        if request.uri().query() == Some("page=2") {
            return Ok(response(500, "{}"));
        }
        let mut page = response(200, "[1]");
        page.headers_mut().insert("link", "</search?page=2>; rel=next".parse().unwrap());
        Ok(page)
    });
    let run = broken.run("--org north search --org south --all-pages --output-format ndjson");
    let hint = run.error()["hint"].as_str().unwrap().to_owned();
    assert!(
        hint.starts_with("acme search --org south") && hint.ends_with("--cli-org north"),
        "{run}"
    );

    let refused = acme.on("GET /me", 401, json!({})).run("me --base-url https://eu.test").error();
    assert!(refused["hint"].to_string().contains("auth login --base-url https://eu.test"));
}

#[test]
fn a_bad_value_is_named_by_its_flag() {
    let acme = flagged();
    for (line, message) in [
        ("me --org a --org b", "--org is given twice"),
        ("--org '' me", "--org must not be empty"),
        ("me --org", "--org needs a value"),
        ("me --base-url eu.test", "--base-url is invalid: it must start with http:// or https://"),
    ] {
        let run = acme.run(line);
        assert!(run.code == 2 && run.error()["message"] == message, "{run}");
    }
}

#[test]
fn nothing_that_belongs_to_one_server_follows_the_flag_to_another() {
    let elsewhere = "me --base-url https://other.test";
    let stored = flagged();
    log_in(&stored, "stored-token");
    stored.run("config set headers 'X-Gate-Token: gate-secret'").data();
    let request = sent(&stored, elsewhere);
    assert_eq!([header(&request, "authorization"), header(&request, "x-gate-token")], [None; 2]);
    let request = sent(&stored, "me --base-url https://api.test/");
    assert_eq!(header(&request, "authorization"), Some("Bearer stored-token"));
    assert_eq!(header(&request, "x-gate-token"), Some("gate-secret"));

    // This helper would fail the call if it ran.
    let helped = flagged();
    helped.run("config set token_helper no-such-program").data();
    assert_eq!(token_of(&helped, elsewhere), None);

    let exported = flagged().env("ACME_TOKEN", "exported-token");
    assert_eq!(token_of(&exported, elsewhere).as_deref(), Some("exported-token"));
    assert_eq!(token_of(&exported.env("ACME_BASE_URL", "https://api.test"), elsewhere), None);

    let filed = flagged();
    write(filed.path("env"), "ACME_BASE_URL=https://api.test\nACME_TOKEN=filed-token");
    assert_eq!(token_of(&filed, &format!("{elsewhere} --env-file env")), None);
}

#[test]
fn help_completions_and_mcp_config_show_it() {
    let acme = flagged();
    for line in ["--help", "me --help"] {
        assert!(acme.run(line).stdout.contains("--org <ORG>"), "{line}");
    }
    assert!(acme.run("search --help").stdout.contains("--cli-org <ORG>"));
    assert!(!acme.run("repos --help").stdout.contains("--cli-org"));

    let offers = |line| acme.clone().env("AGENT_CLI_COMPLETE", line).run("completions fish").stdout;
    assert!(offers("acme --or").starts_with("--org\t"));
    assert!(offers("acme me --base").starts_with("--base-url\t"));
    assert!(offers("acme --org north tea").starts_with("teams\t"));

    let entry = acme.run("mcp config --org north").data();
    assert_eq!(entry["config"]["mcpServers"]["acme"]["args"][2], "--cli-org=north");
}

#[test]
fn a_flag_that_cannot_work_is_a_mistake() {
    for key in ["json", "token", "token_helper", "Org", "version"] {
        let mistakes = cli().plugin(Auth::bearer()).setting_flag(key, "").check().unwrap_err();
        assert!(mistakes.to_string().contains("cannot be a flag"), "{key}: {mistakes}");
    }
}

#[test]
fn a_login_or_logout_at_another_server_spares_the_profiles_login() {
    let acme = flagged();
    log_in(&acme, "stored-token");
    for line in ["auth logout", "auth login --with-token"] {
        let run = acme.clone().stdin("other").run(&format!("{line} --base-url https://other.test"));
        assert!(run.error()["message"].to_string().contains("that login is kept"), "{run}");
    }
    assert_eq!(token_of(&acme, "me").as_deref(), Some("stored-token"));

    let apart = "--base-url https://other.test --profile other";
    acme.clone().stdin("other").run(&format!("auth login --with-token {apart}")).data();
    assert_eq!(acme.run(&format!("auth logout {apart}")).data()["was_logged_in"], true);
}

#[test]
fn a_profiles_headers_follow_no_variable_to_another_server() {
    let acme = flagged();
    acme.run("config set base_url https://own.test").data();
    acme.run("config set headers 'X-Gate-Token: gate-secret'").data();
    write(acme.path("env"), "ACME_BASE_URL=https://other.test");
    let exported = acme.clone().env("ACME_BASE_URL", "https://other.test");
    for request in [sent(&exported, "me"), sent(&acme, "me --env-file env")] {
        assert_eq!(request.uri().host(), Some("other.test"));
        assert_eq!(header(&request, "x-gate-token"), None);
    }
    assert_eq!(header(&sent(&acme, "me"), "x-gate-token"), Some("gate-secret"));
}
