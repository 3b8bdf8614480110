//! The real binary with only its files and streams, which is what differs from system to system.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::Sandbox;

/// The binary, logged in to a fresh shop. The token comes as a Windows shell pipes it.
fn acme() -> Sandbox {
    let acme = Sandbox::new(env!("CARGO_BIN_EXE_acme"));
    acme.run(&format!("config set base_url {}", acme_demo::serve(0).unwrap())).data();
    acme.run_with_stdin("auth login --with-token", format!("{}\r\n", acme_demo::TOKEN)).data();
    acme
}

#[test]
fn a_login_serves_every_page_until_the_logout() {
    let acme = acme();
    let folder = match std::env::consts::OS {
        "windows" => "AppData/Roaming",
        "macos" => "Library/Application Support",
        _ => ".config",
    };
    assert!(acme.home().join(folder).join("acme/credentials/default.json").exists());
    assert_eq!(acme.run("orders list --all-pages --limit 7").envelope()["meta"]["count"], 45);
    acme.run("auth logout").data();
    assert_eq!(acme.run("orders list").code, 3);
}

#[test]
fn files_go_down_and_up_by_their_whole_paths() {
    let acme = acme();
    let with_path = |line: &str, last: String| {
        acme.transcript(line, &acme.command(line).arg(last).output().unwrap()).data()
    };
    let pdf = acme.path("Zoë's invoice.pdf").display().to_string();
    fs::write(&pdf, "earlier").unwrap();
    assert_eq!(with_path("invoices download inv_1 --output-file", pdf.clone())["bytes"], 53);
    assert!(fs::read_to_string(&pdf).unwrap().contains("Invoice inv_1"));

    let uploaded = json!({"file_name": "Zoë's invoice.pdf", "bytes": 53});
    assert_eq!(with_path("products add-photo mug --photo", pdf.clone()), uploaded);
    assert_eq!(with_path("products add-photo mug --from-file", format!("photo={pdf}")), uploaded);

    let null_device = if cfg!(windows) { "NUL" } else { "/dev/null" };
    assert_eq!(with_path("invoices download inv_1 --output-file", null_device.into())["bytes"], 53);
}

#[test]
fn a_batch_takes_lines_with_either_ending() {
    let line = |id| json!({"command": "orders get", "args": {"id": id}});
    let lines = format!("\u{feff}{}\r\n{}\n", line("ord_1"), line("ord_2"));
    let run = acme().run_with_stdin("batch", lines);
    let results =
        run.stdout.lines().map(|line| line.parse::<Value>().unwrap()["data"]["id"].take());
    assert_eq!(results.collect::<Vec<_>>(), ["ord_1", "ord_2"], "{run}");
}

#[test]
fn skills_and_sdks_are_written_and_then_found_current() {
    let acme = acme();
    let installed = acme.run("skills sync").data()[0].take();
    assert_eq!(installed["status"], "installed");
    assert!(acme.home().join(".agents/skills/acme/SKILL.md").exists());
    assert_eq!(acme.run("skills sync").data()[0]["status"], "unchanged");

    for lang in ["python", "typescript"] {
        acme.run(&format!("codegen --lang {lang} --out {lang}")).data();
        acme.run(&format!("codegen --lang {lang} --out {lang} --check")).data();
    }
}

#[test]
fn a_client_starts_the_server_that_was_installed_and_calls_a_tool() {
    let acme = acme();
    acme.run("mcp install cursor").data();
    let config = fs::read_to_string(acme.home().join(".cursor/mcp.json")).unwrap();
    let entry = config.parse::<Value>().unwrap()["mcpServers"]["acme"].take();
    let args = entry["args"].as_array().unwrap().iter().filter_map(Value::as_str);
    let program = acme.with_binary(entry["command"].as_str().unwrap());
    let mut server = program.command("").args(args).spawn().unwrap();

    let mut requests = server.stdin.take().unwrap();
    let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut ask = |method: &str, params: Value| {
        let request = json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params});
        write!(requests, "{request}\r\n").unwrap();
        answers.next().unwrap().unwrap().parse::<Value>().unwrap()["result"].take()
    };
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    assert_eq!(ask("initialize", hello)["serverInfo"]["name"], "acme");
    let result = ask("tools/call", json!({"name": "orders_get", "arguments": {"id": "ord_1"}}));
    assert_eq!(result["structuredContent"]["data"]["id"], "ord_1", "{result}");

    drop(requests);
    assert!(server.wait().unwrap().success());
}
