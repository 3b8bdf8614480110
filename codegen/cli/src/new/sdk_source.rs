//! Where a new project gets the SDK from.

use std::path::Path;

use agent_cli_sdk::prelude::*;
use toml_edit::{DocumentMut, InlineTable};

const SDK: &str = "agent-cli-sdk";
/// The SDK's own dependencies from its workspace.
const COMPANIONS: [&str; 2] = ["agent-cli-codegen", "agent-cli-macros"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a project's `Cargo.toml` must say to find the SDK.
pub struct SdkSource {
    pub dependency: InlineTable,
    /// `[patch]` entries. An unpacked SDK package names its companions by version alone, and the
    /// registry may not have them.
    pub patches: Vec<(&'static str, InlineTable)>,
}

impl SdkSource {
    fn new<const N: usize>(keys: [(&str, &str); N]) -> Self {
        Self { dependency: InlineTable::from_iter(keys), patches: Vec::new() }
    }

    pub fn from_git(url: &str) -> Self {
        Self::new([("git", url)])
    }

    /// `folder` is the SDK's package, or the workspace around it.
    pub fn from_path(folder: &Path) -> Result<Self> {
        let is_sdk = |folder: &Path| package_name(folder).is_some_and(|name| name == SDK);
        let found = [folder.to_owned(), folder.join("sdk")].into_iter().find(|it| is_sdk(it));
        let sdk = found.and_then(|it| it.canonicalize().ok()).ok_or_else(|| {
            let message = format!("{} does not hold {SDK}", folder.display());
            Error::validation("invalid_argument", message).param("--sdk-path")
        })?;
        let at = |folder: &Path| InlineTable::from_iter([("path", &*folder.to_string_lossy())]);
        let patches = COMPANIONS.into_iter().filter_map(|name| {
            let unpacked = sdk.with_file_name(format!("{name}-{VERSION}"));
            unpacked.is_dir().then(|| (name, at(&unpacked)))
        });
        Ok(Self { dependency: at(&sdk), patches: patches.collect() })
    }

    /// Where this tool came from: its git revision, the registry, or the folder it was built in.
    pub fn same_as_tool() -> Result<Self> {
        let source = installed_source().unwrap_or_default();
        if let Some((url, revision)) =
            source.strip_prefix("git+").and_then(|source| source.rsplit_once('#'))
        {
            return Ok(Self::new([
                ("git", url.split('?').next().unwrap_or(url)),
                ("rev", revision),
            ]));
        }
        if source.starts_with("registry+") || source.starts_with("sparse+") {
            return Ok(Self::new([("version", VERSION)]));
        }
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR"));
        Self::from_path(&built_in.join("../../sdk"))
            .or_else(|_| Self::from_path(&built_in.with_file_name(format!("{SDK}-{VERSION}"))))
            .map_err(|_| {
                Error::config("missing_config", "The SDK is no longer where this tool was built")
                    .hint("Pass --sdk-path DIR or --sdk-git URL")
            })
    }
}

fn package_name(folder: &Path) -> Option<String> {
    let manifest = read_toml(&folder.join("Cargo.toml"))?;
    Some(manifest.get("package")?.get("name")?.as_str()?.to_owned())
}

/// From the list that `cargo install` keeps beside its `bin` folder.
fn installed_source() -> Option<String> {
    let list = read_toml(&std::env::current_exe().ok()?.parent()?.with_file_name(".crates.toml"))?;
    let mut packages = list.get("v1")?.as_table()?.iter().map(|(package, _)| package);
    let own =
        packages.find_map(|package| package.strip_prefix(concat!(env!("CARGO_PKG_NAME"), " ")))?;
    Some(own.split_once('(')?.1.strip_suffix(')')?.to_owned())
}

fn read_toml(path: &Path) -> Option<DocumentMut> {
    std::fs::read_to_string(path).ok()?.parse().ok()
}
