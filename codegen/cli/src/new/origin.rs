//! Where a new project gets the SDK from.

use std::path::Path;

use agent_cli_sdk::prelude::*;
use toml_edit::InlineTable;

pub fn from_path(folder: &Path) -> Result<InlineTable> {
    let is_sdk = |folder: &Path| {
        let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        manifest.lines().any(|line| line.trim() == r#"name = "agent-cli-sdk""#)
    };
    let found = [folder.to_owned(), folder.join("sdk")]
        .into_iter()
        .find(|it| is_sdk(it))
        .and_then(|it| it.canonicalize().ok());
    let found = found.ok_or_else(|| {
        Error::validation(
            "invalid_argument",
            format!("{} does not hold agent-cli-sdk", folder.display()),
        )
        .param("--sdk-path")
    })?;
    Ok(InlineTable::from_iter([("path", &*found.to_string_lossy())]))
}

pub fn from_git(url: &str) -> InlineTable {
    InlineTable::from_iter([("git", url)])
}

/// Where this tool came from: its git revision, the checkout that it was built in, or the registry.
pub fn same_as_tool() -> Result<InlineTable> {
    let source = installed_source().unwrap_or_default();
    if let Some((url, revision)) =
        source.strip_prefix("git+").and_then(|source| source.rsplit_once('#'))
    {
        return Ok(InlineTable::from_iter([
            ("git", url.split('?').next().unwrap_or(url)),
            ("rev", revision),
        ]));
    }
    if source.starts_with("registry+") || source.starts_with("sparse+") {
        return Ok(InlineTable::from_iter([("version", env!("CARGO_PKG_VERSION"))]));
    }
    let built_in = Path::new(env!("CARGO_MANIFEST_DIR"));
    let unpacked = concat!("../agent-cli-sdk-", env!("CARGO_PKG_VERSION"));
    from_path(&built_in.join("../../sdk")).or_else(|_| from_path(&built_in.join(unpacked))).map_err(
        |_| {
            Error::config("missing_config", "The SDK is no longer where this tool was built")
                .hint("Pass --sdk-path DIR or --sdk-git URL")
        },
    )
}

/// From the list that `cargo install` keeps beside its `bin` folder.
fn installed_source() -> Option<String> {
    let list = std::env::current_exe().ok()?.parent()?.with_file_name(".crates.toml");
    let list: toml_edit::DocumentMut = std::fs::read_to_string(list).ok()?.parse().ok()?;
    let mut packages = list.get("v1")?.as_table()?.iter().map(|(package, _)| package);
    let own =
        packages.find_map(|package| package.strip_prefix(concat!(env!("CARGO_PKG_NAME"), " ")))?;
    Some(own.split_once('(')?.1.trim_end_matches(')').to_owned())
}
