//! `doctor`.

use insta::assert_snapshot;

use super::*;

/// What `doctor` finds wrong with a CLI that has no skill to install.
fn faults(prepare: impl FnOnce(Harness) -> Harness) -> String {
    let acme = prepare(served(cli().plugin(Auth::bearer()).without("skills")));
    let report = acme.run("doctor").data();
    let findings = report["findings"].as_array().unwrap().iter().filter(|it| it["status"] != "ok");
    let line =
        |it: &Value| ["status", "check", "fix"].map(|key| it[key].as_str().unwrap()).join(" | ");
    let faults = findings.map(line).collect::<Vec<_>>().join("\n");
    assert_eq!(report["healthy"], !faults.contains("fail"));
    faults
}

#[test]
fn a_healthy_set_up_lists_each_setting_with_its_source() {
    let acme = acme(device_flow()).env("ACME_CLIENT_ID", "mine").env("ACME_TOKEN", "abc");
    acme.run("config set issuer https://auth.test").data();
    acme.run("skills sync").data();
    assert_snapshot!(acme.run("doctor --no-json"), @r"
    $ acme doctor --no-json
    ok    profile: default
    ok    base_url: https://api.test, from the default
    ok    client_id: mine, from ACME_CLIENT_ID
    ok    issuer: https://auth.test, from the profile
    ok    reachable: The server answers
    ok    tls: The certificate is trusted
    ok    credentials: GET /me succeeds
    ok    skills: The installed skills are current
    ");
}

#[test]
fn each_fault_has_its_fix() {
    let failing = |subtype: &'static str| {
        move |acme: Harness| acme.mock(move |_| Err(Error::network(subtype, "No")))
    };
    let found = [
        faults(|acme| acme.on("GET /me", 401, json!({}))),
        faults(|acme| acme.env("ACME_TOKEN_FILE", "missing")),
        faults(|acme| acme.env("ACME_BASE_URL", "api.test")),
        faults(|acme| acme.env("ACME_BASE_URL", "http://api.test")),
        faults(|acme| acme.env("ACME_PROFILE", "typo")),
        faults(failing("dns_failure")),
        faults(failing("ssl_error")),
        faults(|acme| {
            write(state(&acme, "config.json"), "{");
            acme
        }),
    ];
    assert_snapshot!(found.join("\n"), @r"
    fail | credentials | Set ACME_TOKEN, or pipe the credential to `acme auth login --with-token`
    fail | credentials | Put the credential in that file, or unset ACME_TOKEN_FILE
    fail | base_url | Set ACME_BASE_URL to an address such as https://api.example.com
    warn | tls | Use https://
    fail | profile | Create it with `acme config set base_url URL --profile typo` or `acme auth login --profile typo`
    fail | reachable | Check the base URL, your network, and HTTPS_PROXY
    fail | tls | Name your certificate authority's file in SSL_CERT_FILE
    fail | settings | Repair or delete that file
    ");
}

#[test]
fn a_missing_or_edited_skill_is_a_warning() {
    let acme = served(cli());
    let fix = || {
        let report = acme.run("doctor").data();
        assert_eq!(report["healthy"], true);
        report["findings"].as_array().unwrap().last().unwrap()["fix"].clone()
    };
    assert_eq!(fix(), "acme skills sync");
    acme.run("skills sync").data();
    write(acme.home().join(".agents/skills/acme/SKILL.md"), "Mine");
    assert_eq!(fix(), "acme skills sync --force");
}
