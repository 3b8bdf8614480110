//! cmd, the Credential Manager and the system's proxy.

use std::os::windows::process::CommandExt;
use std::path::Path;

use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::{Sandbox, data, serve};
use axum::Router;
use axum::http::Uri;

use super::{WORDS, hint, parrot};

/// What `line` does when cmd runs it.
fn in_cmd(parrot: &Sandbox, line: &str) -> agent_cli_sdk::testing::Transcript {
    let binary = std::path::absolute(env!("CARGO_BIN_EXE_parrot")).unwrap();
    let folder = binary.parent().and_then(Path::to_str).unwrap();
    let cmd = parrot.with_binary("cmd.exe").env("PATH", folder);
    let output = cmd.command("/d /c").raw_arg(line).output().unwrap();
    assert!(!cmd.path("pwned").exists(), "{line}");
    cmd.transcript(line, &output)
}

#[test]
fn a_hint_gives_the_same_words_again_in_cmd() {
    let parrot = parrot().env("PROMPT", "$P$G");
    for word in WORDS {
        assert_eq!(in_cmd(&parrot, &hint(&parrot, &[word, word])).data(), json!([word, word]));
    }
}

#[test]
fn cmd_runs_nothing_of_a_hint_that_was_meant_for_powershell() {
    for shell in ["pwsh", "powershell"] {
        let parrot = parrot().env("AGENT_CLI_SHELL", shell);
        assert_eq!(in_cmd(&parrot, &hint(&parrot, &WORDS[..12])).data()[0], WORDS[0]);
    }
}

/// These tests change what belongs to the user, so they need a Windows that is thrown away.
fn require_wine() {
    data("WINEPREFIX");
}

#[test]
#[cfg(feature = "keychain")]
#[ignore = "writes to the Credential Manager; run .ci/check-platforms"]
fn a_login_of_any_size_fits_the_credential_manager_and_an_earlier_one_opens() {
    require_wine();
    let echo = async |headers: axum::http::HeaderMap| {
        axum::Json(headers["authorization"].to_str().unwrap().to_owned())
    };
    let origin = serve(Router::new().fallback(echo));
    let porter = Sandbox::new(env!("CARGO_BIN_EXE_porter")).env("FLOW", "keychain");
    let porter = porter.env("PORTER_BASE_URL", &origin);
    let entry = |name| keyring::Entry::new("porter", name).unwrap();

    // As 0.1.0 wrote it.
    let earlier = json!({"format": 1, "login": {"origin": origin, "secrets": {"TOKEN": "old"}}});
    entry("default").set_password(&format!("{earlier:#}\n")).unwrap();
    assert_eq!(porter.run("me").data(), "Bearer old");

    for token in ["a".repeat(9000), "b".repeat(3000), "short".to_owned(), "c".repeat(2000)] {
        porter.run_with_stdin("auth login --with-token", token.clone()).data();
        assert_eq!(porter.run("me").data(), format!("Bearer {token}"));
    }
    assert!(entry("default#b1").get_password().is_ok());
    assert_eq!(porter.run("auth logout").data()["was_logged_in"], true);
    for name in ["default", "default#a0", "default#b0", "default#b1"] {
        assert!(matches!(entry(name).get_password(), Err(keyring::Error::NoEntry)), "{name}");
    }
}

#[test]
#[ignore = "changes the user's proxy; run .ci/check-platforms"]
fn the_systems_proxy_is_used_unless_a_variable_names_one_or_the_server_is_local() {
    const KEY: &str = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings";

    require_wine();
    let server = |name: &'static str| {
        serve(Router::new().fallback(async move |uri: Uri| axum::Json(json!([name, uri.host()]))))
    };
    let settings = windows_registry::CURRENT_USER.create(KEY).unwrap();
    settings.set_string("ProxyServer", server("system").replace("http://", "http=")).unwrap();
    settings.set_u32("ProxyEnable", 1).unwrap();

    let courier = |base_url: &str| {
        Sandbox::new(env!("CARGO_BIN_EXE_courier")).env("COURIER_BASE_URL", base_url)
    };
    // Not loopback, and yet no packet would leave the machine if the proxy were passed by.
    let remote = courier("http://0.0.0.0:1");
    let runs = [
        remote.run("get"),
        remote.clone().env("HTTP_PROXY", server("variable")).run("get"),
        courier(&server("direct")).run("get"),
    ];
    settings.set_u32("ProxyEnable", 0).unwrap();
    let expected =
        [json!(["system", "0.0.0.0"]), json!(["variable", "0.0.0.0"]), json!(["direct", null])];
    assert_eq!(runs.map(|run| run.data()), expected);
}
