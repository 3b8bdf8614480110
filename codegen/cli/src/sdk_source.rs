//! Where a project gets the SDK from, and whether another machine can too.

use std::path::Path;

use agent_cli_sdk::prelude::*;
use toml_edit::{DocumentMut, InlineTable};

use crate::git;

pub const SDK: &str = "agent-cli-sdk";
/// The SDK's own dependencies from its workspace.
const COMPANIONS: [&str; 2] = ["agent-cli-codegen", "agent-cli-macros"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a project's `Cargo.toml` must say to find the SDK.
pub struct SdkSource {
    pub dependency: InlineTable,
    /// `[patch]` entries. An unpacked SDK package names its companions by version alone, and the
    /// registry may not have them.
    pub patches: Vec<(&'static str, InlineTable)>,
    /// What to do, if only this machine can find the SDK.
    pub advice: Option<String>,
}

impl SdkSource {
    fn new<const N: usize>(keys: [(&str, &str); N]) -> Self {
        Self { dependency: InlineTable::from_iter(keys), patches: Vec::new(), advice: None }
    }

    pub fn from_git(address: &str) -> Result<Self> {
        let url = git::parse_url(address).ok_or_else(|| {
            Error::validation("invalid_argument", "--sdk-git takes the URL of a git repository")
                .param("--sdk-git")
        })?;
        let advice = git::is_local(&url).then(|| advice(url.as_str(), None));
        Ok(Self { advice, ..Self::new([("git", url.as_str())]) })
    }

    /// The revision of the checkout around the SDK's `folder`, if a remote holds it as it is.
    fn published(folder: &Path) -> Option<Self> {
        let (url, revision) = git::published(folder)?;
        Some(Self::new([("git", url.as_str()), ("rev", &revision)]))
    }

    pub fn advice_for_folder(folder: &Path) -> String {
        advice(&folder.to_string_lossy(), Self::published(folder))
    }

    /// `folder` is the SDK's package, or the workspace around it.
    pub fn from_path(folder: &Path) -> Result<Self> {
        let is_sdk = |folder: &Path| package_name(folder).is_some_and(|name| name == SDK);
        let found = [folder.to_owned(), folder.join("sdk")].into_iter().find(|it| is_sdk(it));
        let sdk = found.and_then(|it| dunce::canonicalize(it).ok()).ok_or_else(|| {
            let message = format!("{} does not hold {SDK}", folder.display());
            Error::validation("invalid_argument", message).param("--sdk-path")
        })?;
        let at = |folder: &Path| InlineTable::from_iter([("path", &*folder.to_string_lossy())]);
        let patches = COMPANIONS.into_iter().filter_map(|name| {
            let unpacked = sdk.with_file_name(format!("{name}-{VERSION}"));
            unpacked.is_dir().then(|| (name, at(&unpacked)))
        });
        let patches: Vec<_> = patches.collect();
        let mut advice = Self::advice_for_folder(&sdk);
        if !patches.is_empty() {
            advice.push_str(" and remove [patch.crates-io]");
        }
        Ok(Self { dependency: at(&sdk), patches, advice: Some(advice) })
    }

    /// Where this tool came from: its git revision, the registry, or the checkout it was built in.
    pub fn same_as_tool() -> Result<Self> {
        let source = installed_source().unwrap_or_default();
        if let Some((url, revision)) =
            source.strip_prefix("git+").and_then(|source| source.rsplit_once('#'))
        {
            let mut source = Self::from_git(url)?;
            source.dependency.insert("rev", revision.into());
            return Ok(source);
        }
        if source.starts_with("registry+") || source.starts_with("sparse+") {
            return Ok(Self::new([("version", VERSION)]));
        }
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR"));
        let checkout = built_in.join("../../sdk");
        Self::from_path(&checkout)
            .map(|local| Self::published(&checkout).unwrap_or(local))
            .or_else(|_| Self::from_path(&built_in.with_file_name(format!("{SDK}-{VERSION}"))))
            .map_err(|_| {
                Error::config("missing_config", "The SDK is no longer where this tool was built")
                    .hint("Pass --sdk-path DIR or --sdk-git URL")
            })
    }
}

/// How to replace the SDK at `place` with one that CI can fetch.
fn advice(place: &str, replacement: Option<SdkSource>) -> String {
    let problem = format!("{SDK} comes from {place}, so CI and other machines cannot build this");
    match replacement {
        Some(source) => format!("{problem}. In Cargo.toml, write `{SDK} = {}`", source.dependency),
        None => format!(
            "{problem}. Commit and push the SDK to a git server. Then, in Cargo.toml, write \
             `{SDK} = {{ git = \"URL\", rev = \"COMMIT\" }}`"
        ),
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
