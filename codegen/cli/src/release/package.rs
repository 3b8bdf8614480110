//! The package to release, and how cargo is asked for it in an existing project.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::serde_json::from_slice;

use crate::project::SETTINGS;
use crate::sdk_source::{SDK, SdkSource};
use crate::{git, project};

/// Its folders are absolute, and each is inside the next or the same.
pub struct Package {
    pub name: String,
    pub binary: String,
    pub folder: PathBuf,
    pub workspace: PathBuf,
    /// The top folder of its repository, where GitHub looks for workflows.
    pub root: PathBuf,
    /// What its `Cargo.toml` gives as `repository`.
    pub repository: Option<String>,
    pub has_skills: bool,
    pub is_imported: bool,
    /// What to do, if only this machine can find its SDK.
    pub sdk_advice: Option<String>,
}

/// The parts of `cargo metadata` that are used.
#[model]
struct Metadata {
    packages: Vec<Member>,
    workspace_root: PathBuf,
}

#[model]
struct Member {
    name: String,
    manifest_path: PathBuf,
    repository: Option<String>,
    default_run: Option<String>,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[model]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[model]
struct Dependency {
    name: String,
    source: Option<String>,
    path: Option<PathBuf>,
}

impl Package {
    /// The CLI around `start`, or else the only one in that workspace.
    pub fn find(cx: &Context, start: &Path) -> Result<Self> {
        let start = project::resolve(start)?;
        let metadata = Metadata::of(cx, &start)?;
        let Some(sdk) = metadata.packages.iter().find_map(Member::sdk) else {
            let message = format!("Nothing in {} uses {SDK}", metadata.workspace_root.display());
            return Err(Error::config("missing_config", message));
        };
        let member = metadata.cli(&start)?;
        let folder = member.folder();
        let workspace = metadata.workspace_root.as_path();
        let root = git::root(workspace).unwrap_or(workspace);
        Ok(Self {
            name: member.name.clone(),
            binary: member.binary()?.to_owned(),
            folder: folder.to_owned(),
            workspace: workspace.to_owned(),
            root: root.to_owned(),
            repository: member.repository.clone(),
            has_skills: folder.join("skills").is_dir(),
            is_imported: folder.join(SETTINGS).is_file(),
            sdk_advice: member.sdk().unwrap_or(sdk).advice(root),
        })
    }
}

impl Metadata {
    fn of(cx: &Context, folder: &Path) -> Result<Self> {
        let cargo = cx.env("CARGO").unwrap_or_else(|| "cargo".to_owned());
        let output = Command::new(&cargo)
            .args(["metadata", "--no-deps", "--offline", "--format-version=1", "--color=never"])
            .current_dir(folder)
            .stdin(Stdio::null())
            .output()
            .map_err(|cause| Error::io("run", &cargo, cause))?;
        if !output.status.success() {
            let cause = String::from_utf8_lossy(&output.stderr);
            let message = format!("cargo cannot read the project: {}", cause.trim());
            return Err(Error::config("invalid_config", message));
        }
        from_slice(&output.stdout).map_err(|cause| Error::internal("unknown", cause))
    }

    fn cli(&self, start: &Path) -> Result<&Member> {
        let mut clis: Vec<_> =
            self.packages.iter().filter(|it| !it.binaries().is_empty()).collect();
        // If none names the SDK itself, one has it through a library.
        if clis.iter().any(|it| it.sdk().is_some()) {
            clis.retain(|it| it.sdk().is_some());
        }
        let around = start.ancestors().find_map(|it| clis.iter().find(|cli| cli.folder() == it));
        match (around, clis.as_slice()) {
            (Some(cli), _) | (None, [cli]) => Ok(cli),
            (None, []) => Err(Error::config("missing_config", "The project has no binary")),
            (None, _) => {
                let names: Vec<_> = clis.iter().map(|it| it.name.as_str()).collect();
                let message = format!("The workspace has several CLIs: {}", names.join(", "));
                Err(Error::validation("missing_required", message)
                    .param("--dir")
                    .hint("Pass the folder of one as --dir"))
            }
        }
    }
}

impl Member {
    fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    fn sdk(&self) -> Option<&Dependency> {
        self.dependencies.iter().find(|it| it.name == SDK)
    }

    fn binaries(&self) -> Vec<&str> {
        let binaries = self.targets.iter().filter(|it| it.kind.iter().any(|kind| kind == "bin"));
        binaries.map(|it| it.name.as_str()).collect()
    }

    fn binary(&self) -> Result<&str> {
        let binaries = self.binaries();
        let preferred = self.default_run.as_deref().unwrap_or(&self.name);
        if binaries.contains(&preferred) {
            return Ok(preferred);
        }
        if let [only] = binaries.as_slice() {
            return Ok(only);
        }
        let message = format!("{} has several binaries: {}", self.name, binaries.join(", "));
        Err(Error::config("missing_config", message)
            .hint("Name the CLI as `default-run` under [package] in Cargo.toml"))
    }
}

impl Dependency {
    /// A folder inside the repository at `root` goes wherever the project does.
    fn advice(&self, root: &Path) -> Option<String> {
        if let Some(path) = &self.path {
            return (!path.starts_with(root)).then(|| SdkSource::advice_for_folder(path));
        }
        SdkSource::from_git(self.source.as_deref()?.strip_prefix("git+")?).ok()?.advice
    }
}
