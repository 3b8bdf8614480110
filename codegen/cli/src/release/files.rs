//! The files that CI and a release need. cargo-dist makes one more from them, `release.yml`.

use std::path::Path;

use agent_cli_codegen::render::File;
use agent_cli_sdk::prelude::{Error, json};
use askama::Template;

use super::{Package, Repository};

pub const ACTIONLINT: &str = ".github/actionlint.yaml";
pub const DIST_CONFIG: &str = "dist-workspace.toml";
pub const DIST_VERSION: &str = "0.34.0";
const CHECK_CATALOG: &str = ".github/scripts/check-catalog.sh";

#[derive(Clone, Copy)]
pub struct Release<'a> {
    pub package: &'a Package,
    pub repository: Option<&'a Repository>,
}

agent_cli_codegen::templates! {
    fn render(release: Release);

    #[derive(Template)]
    DistConfig "project/release/dist-workspace.toml.in" => DIST_CONFIG,
    Checks "project/release/checks.yml.in" => ".github/workflows/checks.yml",
    Packages "project/release/package.yml.in" => ".github/workflows/package.yml",
    Publish "project/release/publish.yml.in" => ".github/workflows/publish.yml",
    Actionlint "project/release/actionlint.yaml.in" => ACTIONLINT,
    CheckCatalog "project/release/check-catalog.sh" => CHECK_CATALOG,
    CheckDist "project/release/check-dist.sh" => ".github/scripts/check-dist.sh",
    Gate "project/release/gate.sh" => ".github/scripts/gate.sh",
    MakePackages "project/release/package.sh" => ".github/scripts/package.sh",
    PublishNpm "project/release/publish-npm.sh" => ".github/scripts/publish-npm.sh",
    ReleaseText "project/release/release-text.sh" => ".github/scripts/release-text.sh",
}

impl Release<'_> {
    pub fn files(&self) -> Result<Vec<File>, Error> {
        let mut files = render(self).map_err(|cause| Error::internal("unknown", cause))?;
        files.retain(|file| file.path != CHECK_CATALOG || self.package.is_imported);
        Ok(files)
    }

    /// The way from the repository's root to `path`, with `/` between names.
    pub fn relative(&self, path: &Path) -> String {
        let way = pathdiff::diff_paths(path, &self.package.root).unwrap_or_else(|| path.to_owned());
        let names: Vec<_> = way.iter().map(|name| name.to_string_lossy()).collect();
        if names.is_empty() { ".".to_owned() } else { names.join("/") }
    }

    fn package_path(&self) -> String {
        self.relative(&self.package.folder)
    }

    fn dist_member(&self) -> String {
        format!("cargo:{}", self.relative(&self.package.workspace))
    }
}

/// A string that YAML and TOML read alike.
fn quoted(text: &str) -> String {
    json!(text).to_string()
}
