//! The keychain store against a real GNOME Keyring, on a private bus and in a private home.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::time::Duration;

use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::{Sandbox, serve};
use axum::http::HeaderMap;
use axum::routing::get;
use axum::{Json, Router};

use super::porter;

/// A keyring without a password, as a desktop with automatic login has.
const KEYRING: &str = "[keyring]\ndisplay-name=login\nlock-on-idle=false\nlock-after=false\n";

/// It has no service folders, so it starts nothing by itself.
const BUS: &str = r#"<busconfig><type>session</type><listen>unix:dir=FOLDER</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"#;

struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _may_have_ended = self.0.kill();
        let _reaped = self.0.wait();
    }
}

/// A bus, and its address.
fn start_bus(sandbox: &Sandbox) -> (Daemon, String) {
    let config = BUS.replace("FOLDER", sandbox.home().to_str().unwrap());
    fs::write(sandbox.path("bus.conf"), config).unwrap();
    let line = "--config-file bus.conf --nofork --print-address";
    let mut bus = Daemon(sandbox.with_binary("dbus-daemon").command(line).spawn().unwrap());
    let address = BufReader::new(bus.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (bus, address)
}

fn start_keyring(sandbox: &Sandbox) -> Daemon {
    let program = sandbox.with_binary("gnome-keyring-daemon");
    let daemon = Daemon(program.command("--foreground --components=secrets").spawn().unwrap());
    let ping = "--session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets \
                org.freedesktop.DBus.Peer.Ping";
    for _ in 0..600 {
        if sandbox.with_binary("dbus-send").run(ping).code == 0 {
            return daemon;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("the keyring did not start");
}

#[test]
#[ignore = "needs GNOME Keyring; run .ci/check-keychain"]
fn a_login_and_another_programs_secret_outlast_a_restart_of_the_keyring() {
    let echo =
        async |headers: HeaderMap| Json(headers["authorization"].to_str().unwrap().to_owned());
    let origin = serve(Router::new().route("/api/me", get(echo)));
    let porter = porter("keychain", &origin);
    let keyrings = porter.home().join(".local/share/keyrings");
    fs::create_dir_all(&keyrings).unwrap();
    fs::write(keyrings.join("login.keyring"), KEYRING).unwrap();
    fs::write(keyrings.join("default"), "login").unwrap();
    let (_bus, address) = start_bus(&porter);
    let home = porter.home().display().to_string();
    let porter = porter.env("DBUS_SESSION_BUS_ADDRESS", address).env("XDG_RUNTIME_DIR", home);
    let secret_tool = porter.with_binary("secret-tool");

    let keyring = start_keyring(&porter);
    let stored = secret_tool.run_with_stdin("store --label=mail program mail", "hunter2");
    assert_eq!(stored.code, 0, "{stored}");
    let token = r#"a\n"b%20 c"#;
    porter.run_with_stdin("auth login --with-token", token).data();
    assert!(!super::credentials(&porter).exists());
    drop(keyring);

    let _keyring = start_keyring(&porter);
    assert_eq!(secret_tool.run("lookup program mail").stdout, "hunter2");
    assert_eq!(porter.run("me").data(), format!("Bearer {token}"));
    assert_eq!(porter.run("auth logout").data()["was_logged_in"], true);
    assert_eq!(porter.run("auth status").data()["logged_in"], false);

    // As 0.1.0 wrote it.
    let earlier =
        json!({"format": 1, "login": {"origin": origin, "secrets": {"TOKEN": "earlier"}}});
    let line = "store --label=porter service porter username default";
    assert_eq!(secret_tool.run_with_stdin(line, format!("{earlier:#}\n")).code, 0);
    assert_eq!(porter.run("me").data(), "Bearer earlier");
}
