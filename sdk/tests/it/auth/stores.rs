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
#[cfg(unix)]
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
