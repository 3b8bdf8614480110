//! The CI and the release that `new` and `add-release` write. `.ci/check-release` runs them.

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, succeed};
use toml_edit::DocumentMut;

use crate::support::{self, read, write};

const CHECKS: &str = ".github/workflows/checks.yml";
const WORKFLOW: &str = ".github/workflows/release.yml";
const SDK: &str = "[dependencies]\nagent-cli-sdk = \"0.1\"\n";

/// With cargo, but neither git nor cargo-dist.
fn tool() -> Sandbox {
    support::tool().env("PATH", "").env("CARGO", env!("CARGO"))
}

fn package(tool: &Sandbox, folder: &str, name: &str, rest: &str) {
    let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}");
    write(tool, &format!("{folder}/Cargo.toml"), &manifest);
    write(tool, &format!("{folder}/src/main.rs"), "fn main() {}");
}

fn toml(tool: &Sandbox, path: &str) -> DocumentMut {
    read(tool, path).parse().unwrap()
}

fn yaml(tool: &Sandbox, path: &str) -> Value {
    yaml_serde::from_str(&read(tool, path)).unwrap()
}

fn notes(report: &Value) -> String {
    let notes = report["notes"].as_array().unwrap().iter().map(|note| note.as_str().unwrap());
    notes.collect::<Vec<_>>().join("\n")
}

#[test]
fn new_says_what_is_left_to_do_and_add_release_finishes_it() {
    let tool = tool();
    let said = notes(&tool.run("new shop").data());
    assert!(said.contains("add-release --repository OWNER/NAME"), "{said}");
    assert!(said.contains(r#"`agent-cli-sdk = { git = "URL", rev = "COMMIT" }`"#), "{said}");

    let added = tool.run("add-release --dir shop --repository acme/shop");
    assert_eq!(added.data()["written"], json!(["Cargo.toml", "dist-workspace.toml"]));
    assert!(notes(&added.data()).contains("other machines cannot build this"), "{added}");
    let next = added.envelope()["meta"]["next"].to_string();
    assert!(next.contains("dist generate") && next.contains("skills gen"), "{added}");

    tool.run("new shop --dir twin --repository git@github.com:acme/shop.git").data();
    for path in ["Cargo.toml", "dist-workspace.toml", ".cargo/config.toml", CHECKS] {
        assert_eq!(read(&tool, &format!("shop/{path}")), read(&tool, &format!("twin/{path}")));
    }
    let again = tool.run("add-release --dir shop").data();
    assert_eq!([&again["written"], &again["kept"]], [&json!([]), &json!([])]);
}

#[test]
fn no_workflow_puts_text_in_a_script_or_publishes_unasked() {
    let tool = tool();
    write(&tool, "shop.yaml", include_str!("../fixtures/shop.yaml"));
    tool.run("new shop --from shop.yaml --repository acme/shop").data();
    let workflow = |name| yaml(&tool, &format!("shop/.github/workflows/{name}.yml"));
    for name in ["checks", "package", "publish"] {
        let workflow = workflow(name);
        assert!(!workflow["permissions"].as_object().unwrap().values().any(|it| it == "write"));
        for job in workflow["jobs"].as_object().unwrap().values() {
            for step in job["steps"].as_array().unwrap() {
                assert!(!step["run"].to_string().contains("${{"), "{step}");
            }
        }
    }
    assert!(workflow("checks")["jobs"]["catalog"].is_object());
    assert_eq!(workflow("publish")["jobs"]["npm"]["if"], "${{ vars.PUBLISH_NPM == 'true' }}");
    assert_eq!(workflow("publish")["jobs"]["pypi"]["if"], "${{ vars.PUBLISH_PYPI == 'true' }}");
    let dist = toml(&tool, "shop/dist-workspace.toml");
    assert_eq!(dist["dist"]["publish-jobs"].to_string().trim(), r#"["./publish"]"#);
    // The builds have them, and the SDK may be one.
    let checkout = &workflow("checks")["jobs"]["test"]["steps"][0];
    assert_eq!(checkout["with"]["submodules"], "recursive");
}

#[test]
fn a_credential_reaches_no_file_and_no_message() {
    let tool = tool();
    for (index, (given, written)) in [
        ("https://me:s3cret@git.test/sdk.git", "https://git.test/sdk.git"),
        ("https://s3cret@git.test/sdk?token=s3cret", "https://git.test/sdk"),
        ("ssh://git:s3cret@git.test:2222/sdk", "ssh://git@git.test:2222/sdk"),
        ("git@git.test:team/sdk.git", "ssh://git@git.test/team/sdk.git"),
    ]
    .into_iter()
    .enumerate()
    {
        let repository = "https://me:s3cret@github.com/acme/shop.git";
        let run = tool.run(&format!("new shop{index} --sdk-git {given} --repository {repository}"));
        let manifest = toml(&tool, &format!("shop{index}/Cargo.toml"));
        assert_eq!(manifest["dependencies"]["agent-cli-sdk"]["git"].as_str(), Some(written));
        assert_eq!(
            manifest["package"]["repository"].as_str(),
            Some("https://github.com/acme/shop")
        );
        assert!(!run.stdout.contains("s3cret") && !notes(&run.data()).contains("other machines"));
    }
    for flag in [
        "--sdk-git me:s3cret@git.test:sdk",
        "--repository https://s3cret@git.test/acme/shop",
        "--repository 'acme/s3cret\"'",
    ] {
        let run = tool.run(&format!("new shop {flag}"));
        assert!(run.code == 2 && !run.stderr.contains("s3cret"), "{run}");
    }
    assert!(!tool.path("shop").exists());
}

#[test]
fn cargo_toml_keeps_its_comments_line_ends_and_byte_order_mark() {
    let tool = tool();
    package(&tool, "shop", "shop", "");
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let head = "# Mine\n[package]\nname   = 'shop' # Short\n";
    let tail = format!("\n# What it needs\n{SDK}");
    write(&tool, "shop/Cargo.toml", &saved(&format!("{head}{tail}")));

    tool.run("add-release --dir shop --repository acme/shop --dry-run").data();
    assert_eq!(read(&tool, "shop/Cargo.toml"), saved(&format!("{head}{tail}")));
    assert!(!tool.path("shop/.github").exists());

    tool.run("add-release --dir shop --repository acme/shop").data();
    let url = "\"https://github.com/acme/shop\"";
    let profile = "[profile.dist]\ninherits = \"release\"\n";
    let expected = format!("{head}repository = {url}\nhomepage = {url}\n{tail}\n{profile}");
    assert_eq!(read(&tool, "shop/Cargo.toml"), saved(&expected));

    write(&tool, &format!("shop/{CHECKS}"), &saved(&read(&tool, &format!("shop/{CHECKS}"))));
    let again = tool.run("add-release --dir shop").data();
    assert_eq!([&again["written"], &again["kept"]], [&json!([]), &json!([])]);
}

#[test]
fn a_project_from_the_first_release_gains_the_same_checks() {
    let tool = tool();
    let manifest = include_str!("../fixtures/upgrade-0.1.0/project/Cargo.toml")
        .replace(r#"{ path = "../../../../../../sdk" }"#, r#"{ git = "https://git.test/sdk" }"#);
    package(&tool, "depot", "depot", "");
    write(&tool, "depot/Cargo.toml", &manifest);
    write(&tool, "depot/agent-cli.toml", "");
    write(&tool, "depot/skills/depot/SKILL.md", "");
    tool.run("add-release --dir depot/src").data();
    write(&tool, "api.yaml", include_str!("../fixtures/shop.yaml"));
    tool.run("new depot --from api.yaml --dir today").data();
    assert_eq!(read(&tool, &format!("depot/{CHECKS}")), read(&tool, &format!("today/{CHECKS}")));
    assert!(read(&tool, "depot/Cargo.toml").starts_with(&manifest));
}

#[test]
fn a_member_of_a_workspace_is_released_from_the_root_of_its_repository() {
    let tool = tool();
    write(&tool, ".git/HEAD", "");
    let workspace = "[workspace]\nmembers = ['crates/*']\n\
                     package.repository = 'https://github.com/acme/all'\n";
    write(&tool, "rust/Cargo.toml", workspace);
    write(&tool, "rust/.cargo/config.toml", "env = { MINE = '1' }\n");
    package(&tool, "rust/crates/server", "server", "");
    let rest =
        format!("repository.workspace = true\n[[bin]]\nname = 'shop'\npath = 'src/main.rs'\n{SDK}");
    package(&tool, "rust/crates/cli", "shop-cli", &rest);

    assert_eq!(tool.run("add-release --dir rust").data()["package"], "shop-cli");
    let dist = toml(&tool, "dist-workspace.toml");
    assert_eq!(dist["workspace"]["members"][0].as_str(), Some("cargo:rust"));
    assert_eq!(dist["dist"]["tap"].as_str(), Some("acme/homebrew-tap"));
    let checks = yaml(&tool, CHECKS);
    assert_eq!(checks["env"]["BINARY"], "shop");
    assert_eq!(checks["defaults"]["run"]["working-directory"], "rust/crates/cli");
    assert_eq!(
        toml(&tool, "rust/Cargo.toml")["profile"]["dist"]["inherits"].as_str(),
        Some("release")
    );
    let config = toml(&tool, "rust/.cargo/config.toml");
    assert_eq!(config["env"]["AWS_LC_SYS_NO_JITTER_ENTROPY"].as_str(), Some("1"));
    assert_eq!(config["env"]["MINE"].as_str(), Some("1"));

    package(&tool, "rust/crates/admin", "admin", SDK);
    assert_eq!(tool.run("add-release --dir rust").error()["param"], "--dir");
    let second = tool.run("add-release --dir rust/crates/admin").data();
    assert!(notes(&second).contains("does not release admin"), "{second}");
}

#[test]
fn what_the_author_wrote_is_kept_or_nothing_is_changed() {
    let tool = tool();
    package(&tool, "shop", "shop", &format!("repository = 'https://github.com/acme/shop'\n{SDK}"));
    let manifest = read(&tool, "shop/Cargo.toml");
    assert_eq!(
        tool.run("add-release --dir shop --repository a/b").error()["param"],
        "--repository"
    );
    write(&tool, "shop/Cargo.toml", &format!("{manifest}[workspace.metadata.dist]\n"));
    assert_eq!(tool.run("add-release --dir shop").error()["subtype"], "already_exists");
    write(&tool, "shop/Cargo.toml", &manifest);
    write(&tool, &format!("shop/{WORKFLOW}"), "name: Mine");
    assert_eq!(tool.run("add-release --dir shop").error()["subtype"], "already_exists");
    assert_eq!(read(&tool, "shop/Cargo.toml"), manifest);

    write(&tool, "shop/dist-workspace.toml", "[dist]");
    write(&tool, &format!("shop/{CHECKS}"), "on: push");
    assert_eq!(tool.run("add-release --dir shop").error()["subtype"], "already_exists");

    let actionlint = ".github/actionlint.yml";
    write(&tool, &format!("shop/{actionlint}"), "paths: {}");
    write(&tool, &format!("shop/{CHECKS}"), "on: workflow_call");
    let report = tool.run("add-release --dir shop").data();
    assert_eq!(report["kept"], json!(["dist-workspace.toml", CHECKS, actionlint]));
    assert!(notes(&report).contains("does not call the new workflows"), "{report}");
    assert_eq!(read(&tool, &format!("shop/{CHECKS}")), "on: workflow_call");
    assert_eq!(read(&tool, &format!("shop/{WORKFLOW}")), "name: Mine");
    assert!(!tool.path("shop/.github/actionlint.yaml").exists());
}

#[test]
fn a_repository_may_be_given_as_a_browser_or_git_shows_it() {
    let tool = tool();
    let addresses = [
        "github.com/acme/shop",
        "https://www.github.com/acme/shop/tree/main/cli",
        "ssh://git@ssh.github.com:443/acme/shop.git",
    ];
    for (index, address) in addresses.iter().enumerate() {
        package(&tool, &format!("shop{index}"), "shop", SDK);
        tool.run(&format!("add-release --dir shop{index} --repository {address}")).data();
        let manifest = toml(&tool, &format!("shop{index}/Cargo.toml"));
        assert_eq!(
            manifest["package"]["repository"].as_str(),
            Some("https://github.com/acme/shop")
        );
    }
    assert_eq!(tool.run("new shop --repository acme/..").error()["param"], "--repository");
}

#[test]
fn a_folder_without_a_cli_is_refused() {
    let tool = tool();
    assert_eq!(tool.run("add-release").error()["subtype"], "invalid_config");
    package(&tool, "other", "other", "");
    assert_eq!(tool.run("add-release --dir other").error()["subtype"], "missing_config");
}

#[test]
fn new_inside_another_repository_leaves_that_one_alone() {
    let tool = tool();
    write(&tool, ".git/HEAD", "");
    let preview = tool.run("new shop --repository acme/shop --dry-run").data()["preview"].take();
    assert_eq!(preview["runs_dist_generate"], false);
    assert!(notes(&preview["project"]).contains("inside the repository"), "{preview}");
}

#[test]
#[ignore = "needs git"]
fn remotes_give_the_repository_and_a_revision_of_the_sdk() {
    let tool = support::tool_with_git().env("CARGO", env!("CARGO"));
    let git = |line: &str| {
        let mut git = tool
            .with_binary("git")
            .command(&format!("-c user.name=Test -c user.email=test@example.com -C {line}"));
        succeed(&mut git).trim().to_owned()
    };
    git(". init shop");
    git("shop remote add origin https://s3cret@github.com/acme/shop.git");
    package(&tool, "checkout/sdk", "agent-cli-sdk", "");
    git("checkout init");
    git("checkout add .");
    git("checkout commit --message first");
    git("checkout remote add origin https://me:s3cret@git.test/sdk.git");
    let preview = || tool.run("new shop --sdk-path checkout --dry-run").data()["preview"].take();
    let offers_revision = || {
        let revision = git("checkout rev-parse HEAD");
        let line = format!(r#"{{ git = "https://git.test/sdk.git", rev = "{revision}" }}"#);
        notes(&preview()["project"]).contains(&line)
    };
    // Only with a repository.
    assert_eq!(preview()["runs_dist_generate"], true);

    assert!(!offers_revision(), "never pushed");
    git("checkout update-ref refs/remotes/origin/main HEAD");
    assert!(offers_revision());
    write(&tool, "checkout/macros/new.rs", "");
    assert!(!offers_revision(), "not clean");
    git("checkout add .");
    git("checkout commit --message second");
    assert!(!offers_revision(), "ahead of the remote");
    git("checkout update-ref refs/remotes/origin/main HEAD");
    assert!(offers_revision());
    git("checkout remote set-url origin /srv/sdk.git");
    assert!(notes(&preview()["project"]).contains(r#"git = "URL""#));
}
