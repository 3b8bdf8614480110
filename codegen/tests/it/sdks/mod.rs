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
    let client = source(&files, "/_client.py");
    let (blocking, _asynchronous) = client.split_once("\n\nclass Async").unwrap();
    assert_snapshot!("client.py", blocking);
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
