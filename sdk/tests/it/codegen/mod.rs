//! `codegen` writes the same bytes each time, and touches only what it wrote.

mod against;
mod binaries;
mod executables;
mod markdown;

use std::fs;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

/// Show the opening hours.
#[command(get = "/hours")]
struct Hours;

/// Close the shop.
#[command(post = "/closings")]
struct Close;

const GENERATORS: [&str; 9] = [
    "--lang typescript",
    "--lang python",
    "--lang clictl",
    "--lang clictl --url https://mcp.shop.test/mcp",
    "--lang clictl --protocol http",
    "--lang clictl --protocol skill --repo shop/cli",
    "--lang treg",
    "--lang manifest",
    "--lang markdown",
];

fn shop(commands: Commands) -> Harness {
    let cli = Cli::new("shop", "1.0.0").description("Run a shop").base_url("https://api.shop.test");
    Harness::new(cli.plugin(Auth::bearer()).commands(commands))
}

/// Runs `codegen` with `flags`, into the folder `out` of `owner`.
fn generate(cli: &Harness, owner: &Harness, flags: &str) -> agent_cli_sdk::testing::Transcript {
    let out = agent_cli_sdk::quote(owner.path("out").to_str().unwrap());
    cli.run(&format!("codegen {flags} --out {out}"))
}

#[test]
fn every_generator_is_deterministic_and_can_be_checked() {
    for flags in GENERATORS {
        let (first, second) = (shop(commands![Hours]), shop(commands![Hours]));
        let check = format!("{flags} --check");
        assert_eq!(generate(&first, &first, &check).error()["subtype"], "out_of_date");
        assert!(!first.path("out").exists());

        let written = generate(&first, &first, flags).data()["written"].as_array().unwrap().len();
        let checked = generate(&second, &first, &check).data();
        assert_eq!((&checked["written"], &checked["unchanged"]), (&json!([]), &json!(written)));
    }
}

#[test]
fn a_new_command_is_found_by_check_and_written_by_the_next_run() {
    let (old, new) = (shop(commands![Hours]), shop(commands![Hours, Close]));
    generate(&old, &old, "--lang typescript").data();
    let stale = generate(&new, &old, "--lang typescript --check");
    assert_eq!(stale.code, 3);
    assert!(stale.stderr.contains("is out of date: src/client.ts\""), "{stale}");
    assert_eq!(
        generate(&new, &old, "--lang typescript").data()["written"],
        json!(["src/client.ts"])
    );
}

#[test]
fn a_file_of_another_is_never_overwritten_unasked() {
    let cli = shop(commands![Hours]);
    fs::write(cli.path("README.md"), "Mine").unwrap();
    assert_snapshot!(cli.run("codegen --lang python --out ."), @r#"
    $ shop codegen --lang python --out .
    ! {"ok":false,"error":{"type":"api","subtype":"already_exists","message":"In ., something else wrote or edited README.md; nothing was changed","hint":"Choose another --out, or pass --force"}}
    exit 1
    "#);
    assert_eq!(fs::read_dir(cli.path("")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(cli.path("README.md")).unwrap(), "Mine");
    cli.run("codegen --lang python --out . --force").data();
    assert!(fs::read_to_string(cli.path("README.md")).unwrap().starts_with("# shop_sdk"));
}

#[test]
fn an_edit_is_kept_but_gits_line_endings_are_no_edit() {
    let cli = shop(commands![Hours]);
    cli.run("codegen --lang manifest").data();
    let path = cli.path("generated/manifest/manifest.json");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace('\n', "\r\n")).unwrap();
    assert_eq!(cli.run("codegen --lang manifest --check").data()["unchanged"], 1);
    fs::write(&path, text.replace("hours", "days")).unwrap();
    assert_eq!(cli.run("codegen --lang manifest").error()["subtype"], "already_exists");
}

#[test]
fn only_its_own_unedited_files_are_removed() {
    let cli = shop(commands![Hours]);
    cli.run("codegen --lang treg --out .").data();
    let record_path = cli.path(".agent-cli-shop-treg.json");
    let mut record: Value = fs::read_to_string(&record_path).unwrap().parse().unwrap();
    // As an earlier release would have left them.
    for name in ["stale.json", "edited.json", "unlisted.json"] {
        fs::copy(cli.path("treg.json"), cli.path(name)).unwrap();
    }
    for name in ["stale.json", "edited.json"] {
        record["files"][name] = record["files"]["treg.json"].clone();
    }
    fs::write(record_path, record.to_string()).unwrap();
    fs::write(cli.path("edited.json"), "Mine").unwrap();

    assert_eq!(cli.run("codegen --lang treg --out . --check").code, 3);
    assert_eq!(cli.run("codegen --lang treg --out .").data()["removed"], json!(["stale.json"]));
    let left = ["stale.json", "edited.json", "unlisted.json"].map(|name| cli.path(name).exists());
    assert_eq!(left, [false, true, true]);
}

#[test]
fn a_dry_run_lists_the_files_and_writes_none() {
    let cli = shop(commands![Hours]);
    let preview = cli.run("codegen --lang clictl --dry-run").data();
    assert_eq!(preview["preview"]["written"], json!(["s/shop/shop.yaml"]));
    assert!(!cli.path("generated").exists());
}

#[test]
fn an_http_spec_names_what_it_leaves_out() {
    let report = shop(commands![Hours, Close]).run("codegen --lang clictl --protocol http").data();
    let close = json!({"command": "close", "reason": "it would bypass the write policy"});
    assert_eq!(report["left_out"], json!([close]));
}

#[test]
fn a_flag_that_would_be_ignored_is_refused() {
    let cli = shop(commands![Hours]);
    let mistakes = [
        ("--lang python --protocol http", "--protocol"),
        ("--lang clictl --protocol http --url https://shop.test", "--url"),
        ("--lang clictl --url shop", "--url"),
        ("--lang clictl --repo shop/cli", "--repo"),
        ("--lang clictl --protocol skill", "--repo"),
    ];
    for (flags, param) in mistakes {
        assert_eq!(cli.run(&format!("codegen {flags}")).error()["param"], param, "{flags}");
    }
}
