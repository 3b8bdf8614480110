//! `codegen --against`, as a release meets it.

use std::fs;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::{Close, Hours};

const GATE: &str = "codegen --lang manifest --against old.json";

/// Show the opening hours.
#[command(name = "hours", get = "/hours")]
struct HoursOfDay {
    /// The day of the week.
    day: String,
}

fn shop(version: &str, commands: Commands) -> Cli {
    Cli::new("shop", version).plugin(Auth::bearer()).commands(commands)
}

fn manifest_of(cli: Cli) -> String {
    let cli = Harness::new(cli);
    cli.run("codegen --lang manifest").data();
    fs::read_to_string(cli.path("generated/manifest/manifest.json")).unwrap()
}

/// `new`, in a folder where `old.json` holds `old`.
fn beside(old: impl AsRef<[u8]>, new: Cli) -> Harness {
    let new = Harness::new(new);
    fs::write(new.path("old.json"), old).unwrap();
    new
}

fn first_release() -> String {
    manifest_of(shop("1.0.0", commands![Hours]))
}

#[test]
fn a_compatible_release_passes_and_writes_nothing() {
    let cli = beside(first_release(), shop("1.1.0", commands![Hours, Close]));
    assert_snapshot!(format!("{}{}", cli.run(GATE), cli.run(&format!("{GATE} --no-json"))));
    assert_eq!(fs::read_dir(cli.path("")).unwrap().count(), 1);
}

#[test]
fn a_break_is_exit_3_and_still_has_its_notes() {
    let old = manifest_of(shop("1.0.0", commands![Hours, Close]));
    let cli = beside(old, shop("2.0.0", commands![HoursOfDay]));
    let json = cli.run(&format!("{GATE} --notes out/notes.md"));
    let notes = fs::read_to_string(cli.path("out/notes.md")).unwrap();
    assert_snapshot!(format!("{json}{}{notes}", cli.run(&format!("{GATE} --no-json"))));
    assert_eq!((json.code, &*json.stdout), (3, ""));
}

#[test]
fn semver_lets_a_break_pass_only_if_the_version_announces_it() {
    for (old, new, code) in [
        ("1.4.0", "2.0.0", 0),
        ("0.3.1", "0.4.0", 0),
        ("0.0.1", "0.0.2", 0),
        ("0.9.0", "1.0.0-rc.1", 0),
        ("2.0.0-rc.1", "2.0.0", 0),
        ("1.4.0", "1.5.0", 3),
        ("0.3.1", "0.3.2", 3),
        ("2.0.0", "2.0.0", 3),
        ("2.0.0", "1.0.0", 3),
        ("1.5.0-rc.1", "1.5.0", 3),
        ("2.0.0+build-1", "2.0.0", 3),
        ("nightly", "2.0.0", 3),
    ] {
        let cli = beside(manifest_of(shop(old, commands![Hours])), shop(new, commands![Close]));
        assert_eq!(cli.run(&format!("{GATE} --semver")).code, code, "{old} to {new}");
    }
}

#[test]
fn the_old_manifest_is_read_however_it_was_saved() {
    let old = first_release();
    let windows = format!("\u{feff}{}", old.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let new = || shop("1.1.0", commands![Hours, Close]);
    let expected = beside(&old, new()).run(GATE).data();
    assert_eq!(beside(windows, new()).run(GATE).data(), expected);
    assert_eq!(beside(utf16, new()).run(GATE).data(), expected);

    let cli = Harness::new(new()).stdin(old.clone());
    fs::write(cli.path("manifest.json"), old).unwrap();
    assert_eq!(cli.run("codegen --lang manifest --against .").data(), expected);
    assert_eq!(cli.run("codegen --lang manifest --against -").data(), expected);
}

#[test]
fn what_is_no_manifest_of_this_cli_is_neither_a_pass_nor_a_break() {
    let old = first_release();
    let mut messages = Vec::new();
    for text in [
        "",
        "Not Found",
        "[]",
        r#"{"openapi":"3.1.0"}"#,
        r#"{"format":1}"#,
        r#"{"format":2,"commands":7}"#,
        r#"{"format":1,"name":"shop","version":"1.0.0","env_prefix":"SHOP_"}"#,
        &old[..30],
        &manifest_of(Cli::new("bank", "1.0.0")),
    ] {
        let cli = beside(text, shop("1.0.0", commands![Hours]));
        let refused = cli.run(&format!("{GATE} --notes notes.md --semver"));
        assert_eq!(refused.code, 2, "{refused}");
        assert!(!cli.path("notes.md").exists());
        messages.push(refused.error()["message"].as_str().unwrap().to_owned());
    }
    assert_snapshot!(messages.join("\n"));

    let cli = beside(old, shop("1.0.0", commands![Hours]));
    for flags in [
        "--lang manifest --against absent.json",
        "--lang manifest --against .",
        "--lang manifest --against old.json --check",
        "--lang manifest --against old.json --out here",
        "--lang manifest --semver",
        "--lang manifest --notes notes.md",
        "--lang python --against old.json",
    ] {
        assert_eq!(cli.run(&format!("codegen {flags}")).code, 2, "{flags}");
    }
}

#[test]
fn notes_replace_only_earlier_notes() {
    let cli = beside(first_release(), shop("1.0.0", commands![Hours]));
    let with_notes = |flags: &str| cli.run(&format!("{GATE} --notes {flags}"));
    with_notes("notes.md --dry-run").data();
    assert!(!cli.path("notes.md").exists());
    with_notes("notes.md").data();
    with_notes("notes.md").data();

    fs::write(cli.path("CHANGELOG.md"), "# Mine").unwrap();
    assert_eq!(with_notes("CHANGELOG.md").error()["subtype"], "already_exists");
    assert_eq!(fs::read_to_string(cli.path("CHANGELOG.md")).unwrap(), "# Mine");
    with_notes("CHANGELOG.md --force").data();
}

#[test]
fn a_built_in_counts_by_its_words_alone() {
    let reworked = first_release().replace("\"with_token\"", "\"token_on_stdin\"");
    assert_ne!(reworked, first_release());
    let report = beside(reworked, shop("1.0.0", commands![Hours])).run(GATE).data();
    assert_eq!(report["changes"]["changes"], json!([]));

    let cli = beside(first_release(), shop("1.0.0", commands![Hours]).without("doctor"));
    let gone = json!([{"command": "doctor", "kind": "breaking", "message": "it is gone"}]);
    assert_eq!(cli.run(GATE).error()["details"]["changes"], gone);
}
