//! `new` and `import`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::{Sandbox, copy_program, serve, succeed};

use crate::support::{read, tool, write};

const SHOP: &str = include_str!("../fixtures/shop.yaml");

fn shop() -> Sandbox {
    let tool = tool();
    write(&tool, "shop.yaml", SHOP);
    assert_eq!(tool.run("new shop --from shop.yaml").data()["commands"], 4);
    tool
}

#[test]
fn new_points_to_the_sdk_that_the_tool_was_built_with() {
    let sdk = dunce::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../sdk")).unwrap();
    let manifest: toml_edit::DocumentMut = read(&shop(), "shop/Cargo.toml").parse().unwrap();
    assert_eq!(manifest["dependencies"]["agent-cli-sdk"]["path"].as_str(), sdk.to_str());
    assert_eq!(manifest["package"]["description"].as_str(), Some("The \"Shop\" API"));
}

#[test]
fn an_unpacked_sdk_brings_its_companions() {
    let tool = tool();
    let version = env!("CARGO_PKG_VERSION");
    for name in ["agent-cli-sdk", "agent-cli-codegen", "agent-cli-macros"] {
        write(&tool, &format!("{name}-{version}/Cargo.toml"), &format!("package.name = '{name}'"));
    }
    tool.run(&format!("new shop --sdk-path agent-cli-sdk-{version}")).data();
    let manifest: toml_edit::DocumentMut = read(&tool, "shop/Cargo.toml").parse().unwrap();
    for name in ["agent-cli-codegen", "agent-cli-macros"] {
        let unpacked = dunce::canonicalize(tool.path(format!("{name}-{version}"))).unwrap();
        assert_eq!(manifest["patch"]["crates-io"][name]["path"].as_str(), unpacked.to_str());
    }
}

#[test]
fn new_never_writes_over_a_file() {
    let tool = tool();
    write(&tool, "README.md", "Mine");
    for dir in ["''", ".", "missing/..", "README.md"] {
        assert_ne!(tool.run(&format!("new shop --dir {dir}")).code, 0, "{dir}");
    }
    assert_eq!(read(&tool, "README.md"), "Mine");
}

#[test]
fn new_fills_an_empty_repository() {
    let tool = tool();
    write(&tool, "shop/.git/HEAD", "ref: refs/heads/main");
    assert_eq!(tool.run("new shop").data()["path"], "shop");
}

#[test]
fn import_does_not_stray_into_another_project() {
    let tool = shop();
    write(&tool, "other/README.md", "");
    assert_eq!(tool.run("import --dir shop/typo").error()["param"], "--dir");
    assert_eq!(tool.run("import --dir shop/../other").error()["subtype"], "missing_config");
}

#[test]
#[cfg(unix)]
fn import_keeps_a_linked_settings_file_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let tool = shop();
    let (link, real) = (tool.path("shop/agent-cli.toml"), tool.path("settings.toml"));
    std::fs::rename(&link, &real).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    write(&tool, "next.yaml", SHOP);
    tool.run("import --dir shop --from next.yaml").data();
    assert!(read(&tool, "settings.toml").contains("next.yaml"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_document_at_a_url_is_decoded_as_a_file_is() {
    let utf16: Vec<u8> =
        format!("\u{feff}{SHOP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let origin = serve(axum::Router::new().route("/shop.yaml", axum::routing::get(utf16)));
    assert_eq!(tool().run(&format!("new shop --from {origin}/shop.yaml")).data()["commands"], 4);
}

#[test]
fn a_tool_installed_from_git_points_to_that_revision() {
    let tool = tool();
    write(
        &tool,
        "root/.crates.toml",
        "[v1]\n'cargo-agent-cli 0.1.0 (git+https://token@git.test/sdk?branch=main#abc123)' = ['cargo-agent-cli']",
    );
    write(&tool, "root/bin/.keep", "");
    let built = env!("CARGO_BIN_EXE_cargo-agent-cli");
    let installed = tool.path("root/bin/tool").with_extension(std::env::consts::EXE_EXTENSION);
    copy_program(Path::new(built), &installed);
    tool.with_binary(installed).run("new shop").data();
    assert!(
        read(&tool, "shop/Cargo.toml")
            .contains(r#"agent-cli-sdk = { git = "https://git.test/sdk", rev = "abc123" }"#)
    );
}

#[test]
fn new_leaves_nothing_behind_when_it_refuses_or_previews() {
    let tool = shop();
    assert_eq!(tool.run("new shop").error()["subtype"], "already_exists");
    write(&tool, "bad.yaml", "a: [");
    for line in [
        "new other --from bad.yaml",
        "new other --auth magic",
        "new other --sdk-path .",
        "new ../other",
    ] {
        assert_eq!(tool.run(line).code, 2, "{line}");
    }
    assert!(
        tool.run("new other --dry-run").data()["preview"]["files"]
            .as_array()
            .unwrap()
            .contains(&json!("src/main.rs"))
    );
    assert!(!tool.path("other").exists());
}

#[test]
fn import_reports_what_changed_and_keeps_what_the_author_wrote() {
    let tool = shop();
    assert_eq!(tool.run("import --dir shop --check").data()["written"], json!([]));
    let settings = read(&tool, "shop/agent-cli.toml")
        .replace("# confirm = [\"orders refund\"]", "confirm = [\"files upload\"] # Costly");
    write(&tool, "shop/agent-cli.toml", &settings);
    write(&tool, "shop/src/commands/mod.rs", "// Mine");
    let changed = SHOP
        .replace(
            "    delete:\n      operationId: deleteOrder",
            "    get:\n      operationId: getOrder",
        )
        .replace("2-day", "late");
    write(&tool, "next.yaml", &changed);

    assert_eq!(
        tool.run("import --dir shop/src --from next.yaml --check").error()["subtype"],
        "out_of_date"
    );
    insta::assert_snapshot!(tool.run("import --dir shop --from next.yaml --no-json"), @r"
    $ cargo-agent-cli import --dir shop --from next.yaml --no-json
    written:
      src/api.catalog
      agent-cli.toml
    added:
      orders get
    removed:
      orders delete
    broken:
      files upload: it now needs --yes
      orders list: --status no longer takes `2-day`; data[].status is never `2-day` now
      orders update: --status no longer takes `2-day`; --parent.status no longer takes `2-day`
    commands: 4
    ! Next: cargo run -- skills gen
    ! Next: cargo test
    ");
    assert_eq!(read(&tool, "shop/agent-cli.toml"), settings.replace("shop.yaml", "next.yaml"));
    assert_eq!(read(&tool, "shop/src/commands/mod.rs"), "// Mine");
    assert_eq!(tool.run("import --dir shop --check").code, 0);
}

#[test]
fn a_mistake_in_the_settings_is_named_and_changes_nothing() {
    let tool = shop();
    let catalog = read(&tool, "shop/src/api.catalog");
    for (settings, cause) in [
        ("exclued = []", "unknown field `exclued`"),
        ("format = 2\nnovel = 1", "format 2 needs a newer"),
    ] {
        write(&tool, "shop/agent-cli.toml", settings);
        assert!(tool.run("import --dir shop").error()["message"].as_str().unwrap().contains(cause));
    }
    assert_eq!(read(&tool, "shop/src/api.catalog"), catalog);
}

#[test]
fn a_version_1_catalog_opens_whole() {
    let catalog = agent_cli_codegen::Catalog::new(include_str!("../fixtures/api-1.catalog"));
    assert_eq!(
        agent_cli_codegen::Catalog::from(&catalog.manifest().unwrap()).as_str(),
        catalog.as_str()
    );
}

#[test]
fn a_converted_command_reads_as_if_written_by_hand() {
    let tool = shop();
    tool.run("import --dir shop --rust listOrders").data();
    insta::assert_snapshot!(read(&tool, "shop/src/commands/orders_list.rs"));
    assert_eq!(
        tool.run("import --dir shop --rust 'orders list'").error()["subtype"],
        "already_exists"
    );
    assert_eq!(tool.run("import --dir shop --rust nothing").code, 2);
}

#[test]
fn the_builder_skill_installs_with_its_references() {
    let tool = tool();
    tool.run("skills sync").data();
    assert!(tool.home().join(".agents/skills/agent-cli-builder/references/commands.md").is_file());
}

/// Runs cargo in a new project, with this workspace's lock file and build folder, so that little is
/// built again.
pub fn cargo(project: &Path, args: &[&str]) -> String {
    let lock = project.join("Cargo.lock");
    if !lock.exists() {
        std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../Cargo.lock"), lock)
            .unwrap();
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(project)
        .args(args)
        .env("CARGO_TARGET_DIR", target())
        .env("CARGO_PROFILE_DEV_DEBUG", "false");
    succeed(cargo.env("CARGO_NET_OFFLINE", "true"))
}

pub fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("")
}

/// Projects with one name overwrite each other in [`target`], so tests that build a `shop` take turns.
pub fn turn_to_build_shop() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
#[ignore = "builds projects, which takes minutes"]
fn new_projects_build_and_pass_their_own_tests() {
    let tool = tool();
    for (name, auth) in [
        ("plain", "bearer"),
        ("keyed", "'header:X-Key:key {secret}'"),
        ("login", "device:https://id.test"),
        ("open", "none"),
    ] {
        tool.run(&format!("new {name} --auth {auth}")).data();
        assert!(cargo(&tool.path(name), &["test"]).contains("3 passed"));
    }
    cargo(&tool.path("plain"), &["fmt", "--check"]);
    cargo(&tool.path("plain"), &["clippy", "--all-targets", "--", "-D", "warnings"]);
}

#[test]
#[ignore = "builds a project, which takes minutes"]
fn converted_commands_send_what_the_imported_ones_did() {
    let _turn = turn_to_build_shop();
    let tool = shop();
    let project = tool.path("shop");
    write(&tool, "file", "");
    let lines = [
        "orders list --status 2-day --type a --type b --page-size 5",
        "orders update 7 --body-id 8 --x-reason late --no-gift --parent '{\"id\":\"1\"}'",
        "orders delete 7",
        "files upload --file file",
    ];
    let previews = || {
        cargo(&project, &["build"]);
        let shop = tool.with_binary(target().join("debug/shop"));
        lines.map(|line| {
            let mut request = shop.run(&format!("{line} --dry-run")).data()["request"].take();
            // Without a multipart body's random boundary.
            let content_type = &mut request["headers"]["content-type"];
            *content_type = json!(content_type.as_str().and_then(|it| it.split(';').next()));
            request
        })
    };
    assert!(cargo(&project, &["test"]).contains("2 passed"));
    let imported = previews();

    tool.run("import --dir shop --rust 'orders *'").data();
    tool.run("import --dir shop --rust 'POST /files'").data();
    assert_eq!(previews(), imported);
    cargo(&project, &["run", "--", "skills", "gen"]);
    assert!(cargo(&project, &["test"]).contains("2 passed"));
    cargo(&project, &["clippy", "--", "-D", "warnings"]);
}
