//! `profile list` and `profile use`.

use insta::assert_snapshot;

use super::*;

/// Call the API before and after another process chooses a profile.
#[command(effect = "read")]
struct Twice;

impl Run for Twice {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.call::<Value>("me", json!({})).await?;
        let path = cx.state_dir()?.join("config.json");
        write(
            &path,
            read(&path).replace(r#""default_profile": "staging""#, r#""default_profile": "vault""#),
        );
        cx.call("me", json!({})).await
    }
}

fn with_profiles() -> Harness {
    let acme = served(cli().plugin(Auth::bearer()).commands(commands![Twice]));
    acme.run("config set base_url https://staging.test --profile staging").data();
    acme.run("config set token_helper no-such-program --profile vault").data();
    for profile in ["staging", "moved", "only-login"] {
        let login = format!("auth login --with-token --profile {profile}");
        acme.clone().stdin(format!("{profile}-token")).run(&login).data();
    }
    acme.run("config set base_url https://eu.test --profile moved").data();
    acme
}

fn in_use(acme: &Harness, line: &str) -> Value {
    let list = acme.run(line).data();
    let entry = list.as_array().unwrap().iter().find(|entry| entry["in_use"] == true).unwrap();
    json!([entry["name"], entry["chosen_by"]])
}

#[test]
fn a_list_shows_each_server_and_login() {
    let acme = with_profiles();
    acme.run("profile use staging").data();
    assert_snapshot!(shown(&acme, "profile list --no-json"));
}

#[test]
fn the_chosen_one_is_used_unless_the_flag_or_the_variable_names_another() {
    let acme = with_profiles();
    assert_eq!(in_use(&acme, "profile list"), json!(["default", "default"]));
    acme.run("profile use staging").data();
    assert_eq!(token_of(&acme, "me").as_deref(), Some("staging-token"));
    assert_eq!(in_use(&acme, "profile list"), json!(["staging", "profile use"]));

    let exported = acme.env("ACME_PROFILE", "only-login");
    assert_eq!(token_of(&exported, "me").as_deref(), Some("only-login-token"));
    assert_eq!(in_use(&exported, "profile list"), json!(["only-login", "ACME_PROFILE"]));
    assert_eq!(
        in_use(&exported, "profile list --profile default"),
        json!(["default", "--profile"])
    );
    assert!(exported.run("profile use moved").stderr.contains("ACME_PROFILE is set"));
}

#[test]
fn an_unknown_name_says_how_to_create_it_and_changes_nothing() {
    let acme = with_profiles();
    assert_snapshot!(shown(&acme, "profile use stagin --no-json"));
    for name in ["../x", "''"] {
        assert_eq!(failure(&acme.run(&format!("profile use {name}"))), "2 invalid_argument");
    }
    assert_eq!(in_use(&acme, "profile list")[0], "default");
}

#[test]
fn a_running_session_stays_with_its_profile() {
    let acme = with_profiles();
    acme.run("profile use staging").data();
    assert_eq!(sent(&acme, "twice").uri(), "https://staging.test/me");
}

#[test]
fn a_default_that_is_gone_or_invalid_reaches_no_server_and_can_be_replaced() {
    for (name, expected) in [("gone", "3 missing_config"), ("../x", "3 invalid_config")] {
        let acme = acme(Auth::bearer());
        write(
            state(&acme, "config.json"),
            json!({"format": 1, "default_profile": name}).to_string(),
        );
        assert_eq!(failure(&acme.run("me")), expected);
        acme.run("profile use default").data();
        acme.run("me").data();
    }
}

#[test]
fn an_authors_profile_keeps_its_name() {
    struct Own;

    impl Plugin for Own {
        fn commands(&self) -> Commands {
            Commands::default().group("profile", "Your account", commands![Me])
        }
    }

    for (cli, own) in [
        (cli().group("profile", "Your account", commands![Me]), "profile me"),
        (cli().plugin(Own), "profile me"),
        (cli().rename("config", "profile"), "profile get base_url"),
    ] {
        cli.check().unwrap();
        let acme = served(cli);
        acme.run(own).data();
        assert_eq!(in_use(&acme, "cli-profile list")[0], "default");
    }
}

#[test]
fn names_that_differ_only_in_case_never_share_a_login() {
    let acme = with_profiles();
    let hint = acme.run("me --profile Staging").error()["hint"].take();
    assert_eq!(hint, "Did you mean `staging`?");

    acme.run("config set base_url https://staging.test --profile Staging").data();
    assert_eq!(acme.run("auth status --profile Staging").data()["logged_in"], false);
    let login = acme.clone().stdin("another").run("auth login --with-token --profile Staging");
    assert!(login.error()["message"].to_string().contains("only in case"), "{login}");
    acme.run("auth logout --profile Staging");
    assert_eq!(token_of(&acme, "me --profile staging").as_deref(), Some("staging-token"));
}

#[test]
#[cfg(target_os = "linux")] // Elsewhere the two files are one.
fn logins_that_were_stored_under_both_such_names_stay_apart() {
    let acme = with_profiles();
    let stored = read(state(&acme, "credentials/only-login.json"));
    write(state(&acme, "credentials/Only-Login.json"), stored.replace("only-login-", "upper-"));
    assert_eq!(token_of(&acme, "me --profile Only-Login").as_deref(), Some("upper-token"));
    assert_eq!(token_of(&acme, "me --profile only-login").as_deref(), Some("only-login-token"));
}
