//! Files that version 1 wrote must work in every later release. Never edit a fixture; add one.

use insta::assert_snapshot;

use super::*;

fn fixture(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stored").join(name);
    read(path).replace("\r\n", "\n")
}

#[test]
fn an_oauth_login_is_used_and_its_pending_login_can_be_resumed() {
    let acme = acme(device_flow()).on("POST /token", 200, json!({"access_token": "resumed"}));
    write(credentials(&acme), fixture("credentials-v1.json"));
    assert_eq!(token_of(&acme, "me").as_deref(), Some("access-from-v1"));
    assert_snapshot!(shown(&acme, "auth status"), @r#"
    $ acme auth status
    {"ok":true,"source":"acme","identity":"user","data":{"logged_in":true,"profile":"default","user":"ada","source":"~/.acme/credentials/default.json","scopes":["orders"],"expires_at":"2100-01-01T00:00:00Z","renewable":true}}
    "#);
    let poll = form(&sent(&acme, "auth login --resume"));
    assert_eq!(
        [&poll["device_code"], &poll["client_id"], &poll["client_secret"]],
        ["device-code-from-v1", "registered-in-v1", "client-secret-from-v1"]
    );
}

#[test]
fn a_static_login_is_used_and_is_still_written_the_same() {
    let acme = acme(Auth::bearer());
    log_in(&acme, "key-from-v1");
    assert_eq!(read(credentials(&acme)), fixture("credentials-static-v1.json"));
    assert_eq!(token_of(&acme, "me").as_deref(), Some("key-from-v1"));
}

#[test]
fn a_config_is_used_and_is_still_written_the_same() {
    let acme = served(cli());
    acme.run("config set base_url https://staging.test --profile staging").data();
    assert_eq!(read(state(&acme, "config.json")), fixture("config-v1.json"));
    assert_eq!(sent(&acme, "me --profile staging").uri(), "https://staging.test/me");
}

#[test]
fn a_default_profile_is_added_to_an_earlier_config_and_is_used() {
    let acme = served(cli());
    write(state(&acme, "config.json"), fixture("config-v1.json"));
    acme.run("profile use staging").data();
    assert_eq!(read(state(&acme, "config.json")), fixture("config-default-profile-v1.json"));
    assert_eq!(sent(&acme, "me").uri(), "https://staging.test/me");
    acme.run("profile use default").data();
    assert_eq!(read(state(&acme, "config.json")), fixture("config-v1.json"));
}

#[test]
fn the_summary_of_a_login_is_read_and_is_still_written_the_same() {
    let acme = acme(Auth::bearer().store(agent_cli_sdk::auth::FileStore));
    log_in(&acme, "key-from-v1");
    assert_eq!(read(state(&acme, "credentials/default.summary")), fixture("login-summary-v1.json"));
    assert_eq!(acme.run("profile list").data()[0]["login"], "stored");
}

#[test]
fn an_install_record_lets_a_sync_replace_the_skill() {
    let acme = served(cli());
    let skill = acme.home().join(".agents/skills/acme");
    write(skill.join("SKILL.md"), "An earlier skill.\n");
    write(skill.join(".agent-cli.json"), fixture("install-record-v1.json"));
    acme.run("skills sync").data();
    assert!(read(skill.join("SKILL.md")).contains("name: "));
}
