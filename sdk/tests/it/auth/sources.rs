//! Where a credential comes from.

use insta::assert_snapshot;

use super::*;

#[test]
#[cfg(unix)] // Its helper is /bin/sh.
fn each_source_wins_over_those_after_it() {
    let vault = |cx: &Context, name: &str| Ok(cx.env(&format!("VAULT_{name}")));
    let mut acme = acme(Auth::bearer().source("the vault", vault));
    let uses = |acme: &Harness, token: &str, source: &str| {
        assert_eq!(token_of(acme, "me").as_deref(), Some(token));
        assert_eq!(acme.run("auth status").data()["source"], source);
    };
    log_in(&acme, "stored");
    uses(&acme, "stored", credentials(&acme).to_str().unwrap());
    acme = acme.env("VAULT_TOKEN", "vaulted");
    uses(&acme, "vaulted", "the vault");
    acme.run("config set token_helper \"/bin/sh -c 'echo helped; echo notes'\"").data();
    uses(&acme, "helped", "token_helper");
    write(acme.path("token"), "filed");
    acme = acme.env("ACME_TOKEN_FILE", "token");
    uses(&acme, "filed", "ACME_TOKEN_FILE");
    for variable in ["ACME_BEARER_TOKEN", "ACME_API_KEY", "ACME_TOKEN"] {
        acme = acme.env(variable, variable.to_lowercase());
        uses(&acme, &variable.to_lowercase(), variable);
    }
    uses(&acme.env("ACME_TOKEN", ""), "acme_api_key", "ACME_API_KEY");
}

#[test]
fn a_token_file_is_trimmed_however_it_was_saved() {
    let acme = acme(Auth::bearer()).env("ACME_TOKEN_FILE", "token");
    for content in [&b"abc\n"[..], b"abc\r\n", b"\xef\xbb\xbf abc ", b"\xff\xfea\0b\0c\0\r\0\n\0"] {
        write(acme.path("token"), content);
        assert_eq!(token_of(&acme, "me").as_deref(), Some("abc"));
    }
}

#[test]
fn an_empty_or_missing_token_file_does_not_fall_back_to_the_store() {
    let acme = acme(Auth::bearer()).env("ACME_TOKEN_FILE", "token");
    log_in(&acme, "stored");
    assert_eq!(failure(&acme.run("me")), "3 invalid_config");
    write(acme.path("token"), "\n");
    assert_eq!(
        acme.run("me").error()["message"],
        "Cannot use token, which ACME_TOKEN_FILE names: it is empty"
    );
    assert!(acme.requests().is_empty());
}

#[test]
#[cfg(unix)] // Its helper is /bin/sh.
fn a_helper_runs_without_a_shell_and_once_per_call() {
    let acme = acme(Auth::bearer().whoami("/me", "/name"));
    write(acme.path("helper"), "echo ran >> runs; echo \"$1\"");
    acme.run("config set token_helper '/bin/sh helper $HOME;*'").data();
    assert_eq!(acme.run("auth status").data()["user"], "Ada");
    assert_eq!(read(acme.path("runs")), "ran\n");
    assert_eq!(token_of(&acme, "me").as_deref(), Some("$HOME;*"));
}

#[test]
#[cfg(unix)] // Its helper is /bin/sh.
fn what_a_failing_helper_prints_is_not_shown() {
    let acme = acme(Auth::bearer());
    write(acme.path("helper"), "echo secret; echo secret >&2; exit 7");
    acme.run("config set token_helper '/bin/sh helper'").data();
    assert_snapshot!(acme.run("me"), @r#"
    $ acme me
    ! {"ok":false,"error":{"type":"config","subtype":"invalid_config","message":"The profile's token_helper failed: /bin/sh ended with exit status: 7","hint":"Run that command in a terminal to see why"}}
    exit 3
    "#);
}

#[test]
fn a_variable_cannot_name_a_helper() {
    let acme = acme(Auth::bearer()).env("ACME_TOKEN_HELPER", "/bin/echo abc");
    assert_eq!(token_of(&acme, "me"), None);
}

#[test]
fn login_status_and_logout() {
    let acme = acme(Auth::bearer().whoami("/me", "/name")).stdin("abc\n");
    let lines =
        ["auth login", "auth login --with-token", "auth status", "auth logout", "auth status"];
    assert_snapshot!(lines.map(|line| shown(&acme, line)).concat(), @r#"
    $ acme auth login
    ! {"ok":false,"error":{"type":"validation","subtype":"missing_required","message":"Without a terminal, --with-token is required","hint":"Set ACME_TOKEN, or pipe the credential to `acme auth login --with-token`","param":"--with-token"}}
    exit 2
    $ acme auth login --with-token
    {"ok":true,"source":"acme","data":{"logged_in":true,"profile":"default","user":"Ada","source":"~/.acme/credentials/default.json"}}
    $ acme auth status
    {"ok":true,"source":"acme","data":{"logged_in":true,"profile":"default","user":"Ada","source":"~/.acme/credentials/default.json"}}
    $ acme auth logout
    {"ok":true,"source":"acme","data":{"was_logged_in":true,"revoked":false}}
    $ acme auth status
    {"ok":true,"source":"acme","data":{"logged_in":false,"profile":"default","note":"To log in: Set ACME_TOKEN, or pipe the credential to `acme auth login --with-token`"}}
    "#);
    assert!(!credentials(&acme).exists());
}

#[test]
fn status_believes_a_refusal_but_not_an_outage() {
    let acme = acme(Auth::bearer().whoami("/me", "/name")).env("ACME_TOKEN", "abc");
    for (status, is_logged_in) in [(401, false), (403, false), (500, true)] {
        let session = acme.clone().on("GET /me", status, json!("No")).run("auth status").data();
        assert_eq!(session["logged_in"], is_logged_in);
    }
}

#[test]
fn logout_warns_that_a_variable_still_applies() {
    let stderr = acme(Auth::bearer()).env("ACME_TOKEN", "abc").run("auth logout").stderr;
    assert!(stderr.contains("ACME_TOKEN is set"), "{stderr}");
}

#[test]
fn a_key_that_whoami_refuses_is_not_stored_and_doctor_agrees() {
    for status in [401, 403] {
        let acme = acme(Auth::bearer().whoami("/who", "/name")).mock(move |request| {
            let is_refused = request.uri().path() == "/who"
                && header(request, "authorization") != Some("Bearer right");
            let status = if is_refused { status } else { 200 };
            Ok(agent_cli_sdk::testing::response(status, r#"{"name":"Ada"}"#))
        });
        log_in(&acme, "right");
        let beside_a_good_variable = acme.clone().env("ACME_TOKEN", "right").stdin("wrong");
        let refused = beside_a_good_variable.run("auth login --with-token");
        assert_eq!((refused.code, &refused.error()["code"]), (3, &json!(status)));
        assert_eq!(token_of(&acme, "me").as_deref(), Some("right"));

        let wrong = acme.env("ACME_TOKEN", "wrong");
        assert_eq!(wrong.run("auth status").data()["logged_in"], false);
        assert_eq!(wrong.run("doctor").data()["healthy"], false);
    }
}

#[test]
fn a_key_is_stored_while_whoami_is_down() {
    let acme = acme(Auth::bearer().whoami("/who", "/name")).on("GET /who", 500, json!("Down"));
    assert_eq!(acme.clone().stdin("abc").run("auth login --with-token").data()["note"], "Down");
    assert_eq!(token_of(&acme, "me").as_deref(), Some("abc"));
}
