//! Where a login is kept, and where it may go.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use agent_cli_sdk::auth::Store;
use insta::assert_snapshot;

use super::*;

#[derive(Clone, Default)]
struct Memory {
    text: Arc<Mutex<Option<String>>>,
    fails_to_load: Arc<AtomicBool>,
    fails_to_save: Arc<AtomicBool>,
}

impl Store for Memory {
    fn location(&self, _: &Context) -> String {
        "memory".to_owned()
    }

    fn load(&self, _: &Context) -> Result<Option<String>> {
        if self.fails_to_load.load(SeqCst) {
            return Err(Error::config("invalid_config", "It is locked"));
        }
        Ok(self.text.lock().unwrap().clone())
    }

    fn save(&self, _: &Context, text: Option<&str>) -> Result<()> {
        if self.fails_to_save.load(SeqCst) {
            return Err(Error::config("invalid_config", "It is full"));
        }
        *self.text.lock().unwrap() = text.map(str::to_owned);
        Ok(())
    }
}

#[test]
fn an_authors_store_takes_the_place_of_the_file() {
    let memory = Memory::default();
    let acme = acme(Auth::bearer().store(memory.clone()));
    log_in(&acme, "abc");
    assert_eq!(token_of(&acme, "me").as_deref(), Some("abc"));
    assert!(!credentials(&acme).exists());
    acme.run("auth logout").data();
    assert_eq!(*memory.text.lock().unwrap(), None);
}

#[test]
fn a_store_that_cannot_be_read_is_not_overwritten() {
    let memory = Memory::default();
    let acme = acme(Auth::bearer().store(memory.clone()));
    log_in(&acme, "first");
    memory.fails_to_load.store(true, SeqCst);
    let second = acme.clone().stdin("second").run("auth login --with-token");
    assert_eq!(second.error()["message"], "It is locked");
    memory.fails_to_load.store(false, SeqCst);
    assert_eq!(token_of(&acme, "me").as_deref(), Some("first"));
}

#[test]
fn siblings_in_one_namespace_share_a_login_but_no_settings() {
    let sibling =
        |name| served(cli_named(name).credential_namespace("corp").plugin(Auth::bearer()));
    let orders = sibling("orders");
    let home = orders.home().display().to_string();
    log_in(&orders, "shared");
    orders.run("config set base_url https://api.test/orders").data();

    let request = sent(&sibling("billing").env("HOME", &home), "me");
    assert_eq!(request.uri(), "https://api.test/me");
    assert_eq!(header(&request, "authorization"), Some("Bearer shared"));
    let stranger = served(cli_named("other").plugin(Auth::bearer())).env("HOME", &home);
    assert_eq!(token_of(&stranger, "me"), None);
}

#[test]
fn a_corrupt_file_is_named_and_a_login_repairs_it() {
    let acme = acme(Auth::bearer());
    write(credentials(&acme), r#"{"format":1,"login":{"origin":"sec"#);
    assert_snapshot!(shown(&acme, "me"), @r#"
    $ acme me
    ! {"ok":false,"error":{"type":"config","subtype":"invalid_config","message":"Cannot use ~/.acme/credentials/default.json: it is not JSON: EOF while parsing a string at line 1 column 34","hint":"`acme auth login` replaces it"}}
    exit 3
    "#);
    for damage in [&b""[..], b"\x80\x81", b"[]", br#"{"format":1,"login":"a-secret"}"#] {
        write(credentials(&acme), damage);
        let broken = acme.run("me");
        assert_eq!(failure(&broken), "3 invalid_config");
        assert!(broken.stderr.contains("default.json") && !broken.stderr.contains("a-secret"));
        log_in(&acme, "abc");
        assert_eq!(token_of(&acme, "me").as_deref(), Some("abc"));
    }
}

#[test]
fn a_stored_login_goes_only_to_the_origin_that_it_was_stored_for() {
    let acme = acme(Auth::bearer());
    log_in(&acme, "abc");
    for elsewhere in ["https://other.test", "http://api.test", "https://api.test:8443"] {
        let acme = acme.clone().env("ACME_BASE_URL", elsewhere);
        assert_eq!(token_of(&acme, "me"), None);
        for status in [401, 403, 404] {
            assert_eq!(
                acme.clone().on("GET /me", status, json!("No")).run("me").error()["message"],
                "No. The stored login is for https://api.test, so it is not sent to this address"
            );
        }
    }
}

#[test]
#[cfg(unix)] // Windows has no modes.
fn stored_files_are_private() {
    use std::os::unix::fs::PermissionsExt;

    let acme = served(cli().plugin(Auth::bearer()).plugin(Audit::default()));
    log_in(&acme, "abc");
    acme.run("config set base_url https://api.test").data();
    for file in ["", "credentials", "credentials/default.json", "config.json", "audit.jsonl"] {
        let mode = state(&acme, file).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{file}");
    }
}

#[test]
fn without_a_home_folder_only_storing_fails() {
    let acme = acme(Auth::bearer()).env("HOME", "").stdin("abc");
    assert_eq!(token_of(&acme, "me"), None);
    assert_eq!(acme.run("auth logout").data()["was_logged_in"], false);
    assert_eq!(acme.run("auth login --with-token").error()["hint"], "Set ACME_HOME to a folder");
    let acme = acme.env("ACME_HOME", "state");
    log_in(&acme, "abc");
    assert!(acme.path("state/credentials/default.json").exists());
}

#[test]
fn a_store_counts_on_either_side_of_and() {
    let memory = Memory::default();
    let second = Auth::header("X-Key", "{secret}").store(memory.clone());
    let acme = acme(Auth::bearer().and(second));
    log_in(&acme, "abc");
    assert!(memory.text.lock().unwrap().is_some() && !credentials(&acme).exists());
}

/// A CLI with an expired login in `memory`, whose server rotates the refresh token.
fn rotating(memory: &Memory, during_refresh: impl Fn() + Send + Sync + 'static) -> Harness {
    let acme = acme(device_flow().store(memory.clone())).mock(move |request| {
        if request.uri().path() == "/token" {
            during_refresh();
        }
        let tokens = json!({"access_token": "new-access", "refresh_token": "new-refresh"});
        Ok(agent_cli_sdk::testing::response(200, tokens.to_string()))
    });
    store_grant(&acme, -1);
    *memory.text.lock().unwrap() = Some(read(credentials(&acme)));
    std::fs::remove_file(credentials(&acme)).unwrap();
    acme
}

#[test]
fn a_refresh_token_is_not_spent_while_the_store_cannot_be_written() {
    let memory = Memory::default();
    let acme = rotating(&memory, || ());
    memory.fails_to_save.store(true, SeqCst);
    assert_eq!(acme.run("me").error()["message"], "It is full");
    assert!(acme.requests().is_empty());
    memory.fails_to_save.store(false, SeqCst);
    assert_eq!(token_of(&acme, "me").as_deref(), Some("new-access"));
}

#[test]
fn a_login_survives_a_store_that_fails_during_its_refresh() {
    let memory = Memory::default();
    let fails = Arc::clone(&memory.fails_to_save);
    let acme = rotating(&memory, move || fails.store(true, SeqCst));
    let first = acme.run("me");
    assert!(first.code == 0 && first.stderr.contains("default.rescued"), "{first}");
    acme.run("me").data();

    memory.fails_to_save.store(false, SeqCst);
    acme.run("me").data();
    assert_eq!(requests_to(&acme, "/token").len(), 1);
    assert!(memory.text.lock().unwrap().as_ref().unwrap().contains("new-refresh"));
    assert!(!state(&acme, "credentials/default.rescued").exists());
}

#[test]
#[cfg(feature = "keychain")]
fn under_a_harness_the_keychain_is_a_file_with_one_line_of_ascii() {
    let acme = acme(Auth::basic().store(agent_cli_sdk::auth::Keychain));
    log_in(&acme, "Zoë:a");
    let entry = state(&acme, "credentials/default.keychain");
    assert!(read(&entry).bytes().all(|byte| byte.is_ascii_graphic()));
    assert_eq!(header(&sent(&acme, "me"), "authorization"), Some("Basic Wm/Dqzph"));

    write(&entry, include_str!("../../fixtures/stored/credentials-static-v1.json"));
    assert_eq!(acme.run("auth status").data()["logged_in"], true);
}

#[test]
fn a_list_of_profiles_never_opens_the_store() {
    let memory = Memory::default();
    let acme = acme(Auth::bearer().store(memory.clone()));
    let login = || {
        memory.fails_to_load.store(true, SeqCst);
        let login = acme.run("profile list").data()[0]["login"].take();
        memory.fails_to_load.store(false, SeqCst);
        login
    };
    assert_eq!(login(), "none");
    log_in(&acme, "abc");
    assert_eq!(login(), "stored");
    // As an earlier release left it.
    std::fs::remove_file(state(&acme, "credentials/default.summary")).unwrap();
    assert_eq!(login(), "unknown");
    acme.run("auth logout").data();
    assert_eq!(login(), "none");
}
