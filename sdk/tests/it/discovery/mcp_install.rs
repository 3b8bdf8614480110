//! `mcp install` and `mcp uninstall` change one entry of a client's file, and no other byte.

use std::fs;
use std::path::PathBuf;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

const JSON: &str = "// Mine\n{\n\t\"inputs\": [],\n\t\"servers\": { // All\n\t\t/* é */ \"other\": {\"n\": 1.50},\n\t}\n}\n";
const TOML: &str =
    "# Mine\nmodel = 'x'\n\n[mcp_servers.other] # é\ncommand = \"a\"\n\n[tui]\nn = 1.50\n";

fn shop() -> Harness {
    Harness::new(Cli::new("shop", "1.0.0").base_url("https://shop.test"))
}

fn with_file(client: &str, content: impl AsRef<[u8]>) -> (Harness, PathBuf) {
    let cli = shop();
    let path = match client {
        "codex" => cli.home().join(".codex/config.toml"),
        _ => cli.path(".vscode/mcp.json"),
    };
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    (cli, path)
}

fn change(cli: &Harness, line: &str) -> Value {
    cli.run(&format!("mcp {line}")).data()["change"].take()
}

#[test]
fn each_client_gets_a_file_with_what_config_prints() {
    for client in ["claude", "claude-desktop", "cursor", "vscode", "codex"] {
        let cli = shop();
        let preview = cli.run(&format!("mcp install --client {client} --dry-run")).data();
        let path = PathBuf::from(preview["preview"]["file"].as_str().unwrap());
        assert_eq!(change(&cli, &format!("uninstall {client}")), "unchanged");
        assert!(!path.exists());
        assert_eq!(change(&cli, &format!("install {client}")), "added");
        let config = cli.run(&format!("mcp config {client}")).data()["config"].take();
        let expected = config.as_str().map_or_else(|| format!("{config:#}"), str::to_owned);
        assert_eq!(fs::read_to_string(path).unwrap(), expected + "\n");
    }
}

#[test]
fn the_entry_follows_the_style_of_its_file() {
    let installed = [("vscode", JSON), ("codex", TOML)].map(|(client, text)| {
        let (cli, path) = with_file(client, text);
        change(&cli, &format!("install {client}"));
        fs::read_to_string(path).unwrap()
    });
    assert_snapshot!(installed.join("\n"));
}

#[test]
fn installing_twice_and_removing_restores_every_byte() {
    let one_line = r#"{"servers":{"other":{}}}"#;
    for (client, text) in [("vscode", JSON), ("vscode", one_line), ("codex", TOML)] {
        let crlf = text.replace('\n', "\r\n");
        for text in [text, text.trim_end(), &crlf, crlf.trim_end(), &format!("\u{feff}{crlf}")] {
            let (cli, path) = with_file(client, text);
            assert_eq!(change(&cli, &format!("install {client}")), "added");
            let installed = fs::read_to_string(&path).unwrap();
            assert!(!text.contains('\r') || !installed.replace("\r\n", "").contains('\n'));
            assert_eq!(change(&cli, &format!("install {client}")), "unchanged");
            assert_eq!(change(&cli, &format!("uninstall {client}")), "removed");
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}

#[test]
fn an_entry_that_was_written_by_hand_is_replaced_only_on_request() {
    let cases = [
        (
            "vscode",
            "{\"servers\": {\"a\": 1, // A\n \"shop\": {\"args\": []}}}",
            "{\"servers\": {\"a\": 1 // A\n }}",
        ),
        (
            "codex",
            "[mcp_servers.shop]\nargs = [\n 'a',\n]\n# B\n[b]\n[mcp_servers.shop.env]\nA = 'a'\n",
            "# B\n[b]\n",
        ),
        ("codex", "[mcp_servers]\nshop.command = 'a'\nb = {}\n", "[mcp_servers]\nb = {}\n"),
    ];
    for (client, text, without) in cases {
        let (cli, path) = with_file(client, text);
        assert_eq!(cli.run(&format!("mcp install {client}")).error()["subtype"], "invalid_config");
        assert_eq!(change(&cli, &format!("uninstall {client}")), "removed");
        assert_eq!(fs::read_to_string(&path).unwrap(), without);
        fs::write(&path, text).unwrap();
        assert_eq!(change(&cli, &format!("install {client} --replace")), "replaced");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_left_alone() {
    let cases: [(&str, &[u8]); 7] = [
        ("vscode", b"{\"servers\": {"),
        ("vscode", b"[]"),
        ("vscode", b"{\"servers\": []}"),
        ("vscode", b"{\"servers\": {}, \"servers\": {}}"),
        ("vscode", b"\xff\xfe{\0}\0"),
        ("codex", b"token = private"),
        ("codex", b"mcp_servers = {}"),
    ];
    for (client, bytes) in cases {
        let (cli, path) = with_file(client, bytes);
        let run = cli.run(&format!("mcp install {client}"));
        assert!(run.code != 0 && !run.stderr.contains("private"), "{run}");
        assert_eq!(fs::read(path).unwrap(), bytes);
    }
}

#[cfg(unix)] // It needs links and modes.
#[test]
fn a_link_stays_a_link_and_a_private_file_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (cli, target) = with_file("vscode", "{}");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&target, cli.path(".mcp.json")).unwrap();
    assert_eq!(change(&cli, "install claude"), "added");
    assert!(cli.path(".mcp.json").is_symlink());
    assert!(fs::read_to_string(&target).unwrap().contains("mcpServers"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_secret_header_is_left_out_and_never_written_as_its_mask() {
    let shown = shop().env("SHOP_HEADERS", "X-Api-Key: sekrit12345").run("mcp config cursor");
    assert!(!shown.stdout.contains("SHOP_HEADERS"), "{shown}");
    assert!(shown.stderr.contains("SHOP_HEADERS holds a secret"), "{shown}");
}

#[test]
fn replacing_drops_a_variable_that_is_no_longer_set() {
    let cli = shop().env("SHOP_BASE_URL", "https://staging.test");
    assert_eq!(change(&cli, "install vscode"), "added");
    let cli = cli.env("SHOP_BASE_URL", "");
    assert_eq!(change(&cli, "install vscode --replace"), "replaced");
    assert!(!fs::read_to_string(cli.path(".vscode/mcp.json")).unwrap().contains("staging"));
    assert_eq!(change(&cli, "install vscode --replace"), "unchanged");
}
