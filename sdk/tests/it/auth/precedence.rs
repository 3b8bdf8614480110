//! A profile or an env file, beside an exported address or credential.

use insta::assert_snapshot;

use super::*;

/// Show the caller, by another command.
#[command(effect = "read")]
struct Twice;

impl Run for Twice {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.call::<Value>("me", ()).await?;
        cx.call("me", ()).await
    }
}

/// With a profile `staging` that has its own address and no login.
fn with_staging(plugin: impl Plugin) -> Harness {
    let acme = served(cli().plugin(plugin).setting("tenant", "Whose").commands(commands![Twice]));
    acme.run("config set base_url https://staging.test --profile staging").data();
    acme
}

fn in_production(acme: &Harness) -> Harness {
    acme.clone().env("ACME_BASE_URL", "https://prod.test").env("ACME_TOKEN", "prod-token")
}

fn log_in_to(acme: &Harness, profile: &str, token: &str) {
    acme.clone().stdin(token).run(&format!("auth login --with-token --profile {profile}")).data();
}

/// The host that a command line reaches, and the token that it sends there.
fn route(acme: &Harness, line: &str) -> String {
    let request = sent(acme, line);
    let token = header(&request, "authorization").unwrap_or("none").replace("Bearer ", "");
    format!("{} {token}", request.uri().host().unwrap())
}

#[test]
fn a_named_profile_sets_aside_the_exported_address_and_all_that_goes_with_it() {
    let acme = with_staging(Auth::bearer());
    write(acme.path("token"), "prod-token");
    for variable in ["ACME_TOKEN", "ACME_API_KEY", "ACME_BEARER_TOKEN", "ACME_TOKEN_FILE"] {
        let shell = acme.clone().env("ACME_BASE_URL", "https://prod.test").env(variable, "token");
        assert_eq!(route(&shell, "me --profile staging"), "staging.test none", "{variable}");
    }
    let shell = in_production(&acme).env("ACME_TENANT", "prod");
    log_in_to(&shell, "staging", "staging-token");
    assert_eq!(route(&shell, "twice --profile staging"), "staging.test staging-token");
    assert_snapshot!(shell.run("twice --profile staging").stderr, @r#"{"notice":{"type":"ignored","message":"The exported ACME_BASE_URL is ignored, as are the credentials and settings that are exported with it: the profile or env file names another address"}}"#);
    assert_eq!(route(&shell, "me"), "prod.test prod-token");

    let listed = shell.run("config list --profile staging").data();
    assert_eq!([&listed[0]["value"], &listed[0]["source"]], ["https://staging.test", "profile"]);
    assert_eq!(listed[1]["source"], "unset");
    let report = shell.run("doctor --profile staging").data();
    assert_eq!(report["findings"][1]["detail"], "https://staging.test, from the profile");
}

#[test]
fn an_exported_token_serves_a_profile_only_until_that_has_a_login() {
    let acme = with_staging(Auth::bearer()).env("ACME_TOKEN", "ci-token");
    let same_address = acme.clone().env("ACME_BASE_URL", "https://STAGING.test:443/");
    let by_variable = acme.clone().env("ACME_PROFILE", "staging");
    for token in ["ci-token", "own-token"] {
        assert_eq!(route(&acme, "me --profile staging"), format!("staging.test {token}"));
        assert_eq!(route(&same_address, "me --profile staging"), format!("staging.test {token}"));
        assert_eq!(route(&by_variable, "me"), format!("staging.test {token}"));
        log_in_to(&acme, "staging", "own-token");
    }
    assert!(by_variable.run("me").stderr.contains("The exported ACME_TOKEN is ignored"));
}

#[test]
fn an_env_file_wins_whichever_variable_it_uses() {
    let shell = in_production(&with_staging(Auth::bearer()));
    write(shell.path("token"), "filed");
    for (content, expected) in [
        ("ACME_BASE_URL=https://file.test", "file.test none"),
        ("ACME_BASE_URL=https://file.test\nACME_API_KEY=key", "file.test key"),
        ("ACME_BASE_URL=", "api.test none"),
        ("ACME_PROFILE=staging", "staging.test none"),
        ("ACME_PROFILE=new\nACME_BASE_URL=https://file.test", "file.test none"),
        ("ACME_API_KEY=key", "prod.test key"),
        ("ACME_TOKEN_FILE=token", "prod.test filed"),
        ("OTHER=1", "prod.test prod-token"),
    ] {
        write(shell.path("ci.env"), content);
        assert_eq!(route(&shell, "twice --env-file ci.env"), expected, "{content}");
    }
}

#[test]
fn nothing_is_sent_where_it_is_unclear_which_server_is_meant() {
    let acme = with_staging(Auth::bearer());
    log_in_to(&acme, "bot", "bot-token");
    write(acme.path("ci.env"), "ACME_BASE_URL=https://file.test");
    let shell = in_production(&acme);
    let messages = [
        shell.run("pay --profile stagign"),
        shell.clone().env("ACME_PROFILE", "staging").run("pay"),
        shell.run("pay --profile staging --env-file ci.env"),
        shell.run("pay --profile bot"),
    ]
    .map(|refused| {
        let last_line = refused.stderr.lines().last().unwrap().parse::<Value>().unwrap();
        last_line["error"]["message"].as_str().unwrap().to_owned()
    });
    assert_snapshot!(messages.join("\n"), @r"
    There is no profile `stagign`
    The profile `staging` and ACME_BASE_URL name different addresses
    The profile `staging` and ACME_BASE_URL name different addresses
    The profile `bot` is logged in at https://api.test, but ACME_BASE_URL leads to https://prod.test
    ");
    assert!(acme.requests().is_empty());
}

#[test]
#[cfg(unix)] // Its helper is /bin/sh.
fn a_helper_serves_only_its_profiles_address() {
    let acme = acme(Auth::bearer());
    acme.run("config set base_url https://prod.test").data();
    acme.run("config set token_helper '/bin/echo helped'").data();
    write(acme.path("ci.env"), "ACME_BASE_URL=https://file.test");
    assert_eq!(route(&acme, "me"), "prod.test helped");
    assert_eq!(route(&acme, "me --env-file ci.env"), "file.test none");
}

#[test]
fn an_exported_client_secret_stays_with_its_address_and_its_client() {
    let acme = with_staging(OAuth::client_credentials("https://auth.test"));
    acme.run("config set client_id other --profile other").data();
    let shell = acme
        .env("ACME_BASE_URL", "https://prod.test")
        .env("ACME_CLIENT_ID", "prod")
        .env("ACME_CLIENT_SECRET", "prod-secret")
        .on("POST /token", 200, json!({"access_token": "bots"}));
    assert_eq!(route(&shell, "me --profile staging"), "staging.test none");
    assert_eq!(route(&shell, "me --profile other"), "prod.test none");
    assert_eq!(route(&shell, "me"), "prod.test bots");
}

#[test]
#[cfg(feature = "mcp")]
fn mcp_config_reaches_the_same_server_from_any_folder() {
    let acme = with_staging(Auth::bearer());
    let entry = |acme: &Harness, flags: &str| {
        acme.run(&format!("mcp config {flags}")).data()["config"]["mcpServers"]["acme"].take()
    };
    let by_variable = entry(&acme.clone().env("ACME_PROFILE", "staging"), "");
    assert_eq!(by_variable["args"], json!(["mcp", "serve", "--profile", "staging"]));

    let shell = in_production(&acme);
    assert_eq!(entry(&shell, "--profile staging"), by_variable);
    assert_eq!(
        entry(&shell.clone().env("ACME_HOME", "state"), "")["env"],
        json!({"ACME_BASE_URL": "https://prod.test", "ACME_HOME": acme.path("state")})
    );

    write(acme.path("ci.env"), "ACME_BASE_URL=https://file.test");
    let args = json!(["mcp", "serve", "--env-file", acme.path("ci.env")]);
    assert_eq!(entry(&shell, "--env-file ci.env"), json!({"command": "acme", "args": args}));
    write(acme.path("ci.env"), "ACME_TOKEN_FILE=token");
    assert_eq!(failure(&shell.run("mcp config --env-file ci.env")), "3 invalid_config");
}
