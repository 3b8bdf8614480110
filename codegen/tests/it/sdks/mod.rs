//! The SDKs of a manifest whose names, docs and types are as awkward as real ones get.

mod checked;

use agent_cli_codegen::manifest::Manifest;
use agent_cli_codegen::render::{self, File};
use insta::assert_snapshot;

pub fn hostile() -> Manifest {
    serde_json::from_str(include_str!("hostile.json")).unwrap()
}

fn source(files: &[File], name: &str) -> String {
    files.iter().find(|file| file.path.ends_with(name)).unwrap().text().into_owned()
}

#[test]
fn typescript_has_precise_types_and_distinct_names() {
    let files = render::typescript(&hostile()).unwrap();
    assert_snapshot!("types.ts", source(&files, "/types.ts"));
    assert_snapshot!("client.ts", source(&files, "/client.ts"));
}

#[test]
fn python_has_precise_types_and_distinct_names() {
    let files = render::python(&hostile()).unwrap();
    assert_snapshot!("types.py", source(&files, "/types.py"));
    let blocking_part =
        |file: &File| file.text().split("\n\nclass Async").next().unwrap().to_owned();
    let has_methods = |it: &&File| it.path.contains("/_group_") || it.path.ends_with("/_client.py");
    let clients: Vec<_> = files.iter().filter(has_methods).map(blocking_part).collect();
    assert_snapshot!("client.py", clients.join("\n"));
}

#[test]
fn packages_get_a_name_and_version_that_their_installers_accept() {
    let npm = source(&render::typescript(&hostile()).unwrap(), "package.json");
    let npm: serde_json::Value = npm.parse().unwrap();
    assert_eq!([&npm["name"], &npm["version"]], ["2fa-tool-sdk", "1.2.0"]);
    assert_eq!(npm.get("dependencies"), None);
    assert_snapshot!(source(&render::python(&hostile()).unwrap(), "pyproject.toml"), @r#"
    [build-system]
    requires = ["flit_core>=3.9"]
    build-backend = "flit_core.buildapi"

    [project]
    name = "2fa-tool-sdk"
    version = "1.2.0"
    description = "Ends */ and \"\"\" a back\\slash second line: t. \""
    readme = "README.md"
    requires-python = ">=3.10"

    [tool.flit.module]
    name = "_2fa_tool_sdk"
    "#);
}

#[test]
fn the_author_names_the_packages() {
    let mut manifest = hostile();
    manifest.packages.npm = Some("@acme/sdk".into());
    manifest.packages.python = Some("Acme.client".into());
    manifest.packages.license = Some("MIT OR Apache-2.0".into());
    manifest.packages.repository = Some("https://example.com/acme".into());

    let npm = source(&render::typescript(&manifest).unwrap(), "package.json");
    let npm: serde_json::Value = npm.parse().unwrap();
    assert_eq!(
        [&npm["name"], &npm["license"], &npm["repository"]["url"]],
        ["@acme/sdk", "MIT OR Apache-2.0", "https://example.com/acme"]
    );
    let project = source(&render::python(&manifest).unwrap(), "pyproject.toml");
    for line in [
        r#"name = "Acme.client""#,
        r#"name = "acme_client""#,
        r#"license = { text = "MIT OR Apache-2.0" }"#,
        r#"urls = { Repository = "https://example.com/acme" }"#,
    ] {
        assert!(project.lines().any(|it| it == line), "{project}");
    }

    manifest.packages.npm = Some("acme/sdk".into());
    let error = render::typescript(&manifest).unwrap_err();
    assert_snapshot!(error, @"`acme/sdk` is no name for npm, such as `acme` or `@acme/sdk`");
}

#[test]
fn a_command_called_close_keeps_its_name() {
    let mut manifest = Manifest::new("door", "1.0.0");
    manifest.commands.push(agent_cli_codegen::manifest::Command::new("close"));
    let client = source(&render::typescript(&manifest).unwrap(), "/client.ts");
    assert!(client.contains("readonly close = ") && !client.contains("close()"), "{client}");
    let client = source(&render::python(&manifest).unwrap(), "/_client.py");
    assert_eq!(client.matches("def close(\n").count(), client.matches("def close").count());
}
