//! What a server keeps between calls, and what it notices while it runs.

use std::fs;
use std::process::Command;

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, serve, succeed};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::get;
use axum::{Json, Router};

use super::client::{Client, envelope};

/// An API that answers with its name and the credential, and refuses the token `expired`.
fn api(name: &'static str) -> String {
    let echo = move |headers: HeaderMap| async move {
        let sent = headers.get("authorization").map_or("none", |it| it.to_str().unwrap());
        let status =
            if sent == "Bearer expired" { StatusCode::UNAUTHORIZED } else { StatusCode::OK };
        (status, Json(format!("{name}: {sent}")))
    };
    serve(Router::new().route("/notes/1", get(echo)))
}

fn notes() -> Sandbox {
    let notes = Sandbox::new(env!("CARGO_BIN_EXE_mcp-probe"));
    notes.run(&format!("config set base_url {}", api("first"))).data();
    notes
}

/// Its helper prints the file `token`, and adds a line to `runs`.
fn with_helper(token: &str) -> Sandbox {
    let notes = notes();
    fs::write(notes.path("token"), token).unwrap();
    notes.run(r#"config set token_helper "sh -c 'echo >> runs; cat token'""#).data();
    notes
}

fn helper_runs(notes: &Sandbox) -> usize {
    fs::read_to_string(notes.path("runs")).unwrap().lines().count()
}

fn get_note(client: &mut Client) -> Value {
    client.call("notes_get", json!({"id": "1"}))
}

#[test]
fn twenty_calls_at_once_and_twenty_in_turn_run_the_helper_once() {
    let notes = with_helper("good");
    let mut client = Client::connect(&notes, "");
    for _ in 0..20 {
        client.start("tools/call", json!({"name": "notes_get", "arguments": {"id": "1"}}));
    }
    for _ in 0..20 {
        assert_eq!(envelope(&client.receive())["data"], "first: Bearer good");
    }
    for _ in 0..20 {
        assert_eq!(get_note(&mut client)["data"], "first: Bearer good");
    }
    assert_eq!(helper_runs(&notes), 1);
}

#[test]
fn a_401_runs_the_helper_again_once_a_call_and_its_token_stays_secret() {
    let notes = with_helper("expired");
    let mut client = Client::connect(&notes, "");
    for runs in 1..=2 {
        assert_eq!(get_note(&mut client)["error"]["message"], "first: Bearer [REDACTED]");
        assert_eq!(helper_runs(&notes), runs);
    }
    fs::write(notes.path("token"), "fresh").unwrap();
    for _ in 0..2 {
        assert_eq!(get_note(&mut client)["data"], "first: Bearer fresh");
    }
    assert_eq!(helper_runs(&notes), 3);
}

#[test]
fn a_login_a_logout_and_a_changed_setting_count_from_the_next_call() {
    let notes = notes();
    let mut client = Client::connect(&notes, "");
    assert_eq!(get_note(&mut client)["data"], "first: none");
    for token in ["ada", "bob"] {
        notes.run_with_stdin("auth login --with-token", token).data();
        assert_eq!(get_note(&mut client)["data"], format!("first: Bearer {token}"));
    }
    notes.run(&format!("config set base_url {}", api("second"))).data();
    assert_eq!(get_note(&mut client)["data"], "second: none");
    notes.run_with_stdin("auth login --with-token", "eve").data();
    assert_eq!(get_note(&mut client)["data"], "second: Bearer eve");
    notes.run("auth logout").data();
    assert_eq!(get_note(&mut client)["data"], "second: none");
}

#[test]
fn a_rotated_token_file_counts_from_the_next_call() {
    let notes = notes().env("NOTES_TOKEN_FILE", "token");
    let mut client = Client::connect(&notes, "");
    for token in ["old", "newer"] {
        fs::write(notes.path("token"), token).unwrap();
        assert_eq!(get_note(&mut client)["data"], format!("first: Bearer {token}"));
    }
}

#[test]
fn a_call_that_waits_for_a_file_holds_up_no_other() {
    let notes = notes();
    succeed(Command::new("mkfifo").arg(notes.path("fifo")));
    let mut client = Client::connect(&notes, "");
    client.start("tools/call", json!({"name": "files_peek", "arguments": {"path": "fifo"}}));
    // This returns once the server has opened its end, and so is reading.
    let mut fifo = fs::File::options().write(true).open(notes.path("fifo")).unwrap();

    assert_eq!(get_note(&mut client)["data"], "first: none");
    std::io::Write::write_all(&mut fifo, b"at last").unwrap();
    drop(fifo);
    assert_eq!(envelope(&client.receive())["data"], "at last");
}
