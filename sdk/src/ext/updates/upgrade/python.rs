//! A binary in a wheel, which pip, pipx or uv has put in an environment's folder of scripts.

use std::path::{Path, PathBuf};

use super::{Binary, leads_to, name_of, read_text, shell_word};
use crate::base::shell::Shell;

const SCRIPTS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

pub(super) fn command(binary: &Binary<'_>) -> Option<String> {
    let package = binary.cli.python_package();
    let prefix = binary.prefix()?;
    if let Some(command) = tool_command(prefix, &package) {
        return Some(command);
    }
    let found = package_folders(prefix).find_map(|folder| dist_info(&folder, &package, binary));
    let Some(dist_info) = found else {
        return tool_command(&copied_from(binary, &package)?, &package);
    };
    // An installer leaves this when it was given a file or a URL, and no name.
    if dist_info.join("direct_url.json").exists() {
        return None;
    }
    if dist_info.parent() == Some(prefix) {
        return Some(format!("pip install --upgrade --target {} {package}", shell_word(prefix)));
    }
    Some(environment_command(binary, prefix, &package))
}

/// For an environment that pipx or uv keeps for this one tool.
fn tool_command(environment: &Path, package: &str) -> Option<String> {
    let tools = [("pipx_metadata.json", "pipx upgrade"), ("uv-receipt.toml", "uv tool upgrade")];
    let (_, tool) = tools.into_iter().find(|(file, _)| environment.join(file).exists())?;
    Some(format!("{tool} {package}"))
}

fn environment_command(binary: &Binary<'_>, prefix: &Path, package: &str) -> String {
    let Some(config) = read_text(&prefix.join("pyvenv.cfg")) else {
        return format!("pip install --upgrade {package}");
    };
    if prefix.parent().is_some_and(|cache| name_of(cache).starts_with("archive-v")) {
        return format!("uvx --from {package}@latest {}", binary.cli.name);
    }
    let is_active = binary.folder_in("VIRTUAL_ENV").is_some_and(|it| leads_to(&it, prefix));
    // An environment that uv has made has no pip.
    let is_from_uv = config.lines().any(|line| line.starts_with("uv ="));
    match (is_from_uv, is_active) {
        (true, true) => format!("uv pip install --upgrade {package}"),
        (true, false) => {
            format!("uv pip install --upgrade {package} --python {}", shell_word(prefix))
        }
        (false, true) => format!("pip install --upgrade {package}"),
        (false, false) => {
            // PowerShell runs a quoted path only after `&`.
            let is_powershell = matches!(Shell::current(), Shell::Pwsh | Shell::LegacyPwsh);
            let call = if is_powershell { "& " } else { "" };
            let pip = shell_word(&prefix.join(SCRIPTS).join("pip"));
            format!("{call}{pip} install --upgrade {package}")
        }
    }
}

/// Where the packages may be whose scripts are in `prefix`.
fn package_folders(prefix: &Path) -> impl Iterator<Item = PathBuf> {
    let pythons = children(&prefix.join("lib")).filter(|it| name_of(it).starts_with("python"));
    let parents = pythons.chain([prefix.join("Lib"), prefix.to_owned()]);
    let folders = parents.flat_map(|it| [it.join("site-packages"), it.join("dist-packages")]);
    folders.chain([prefix.to_owned()])
}

/// The package's metadata in `folder`. Its record must list the binary, since the SDK alone may be
/// beside one that came another way.
fn dist_info(folder: &Path, package: &str, binary: &Binary<'_>) -> Option<PathBuf> {
    let start = package.to_ascii_lowercase().replace(['-', '.'], "_") + "-";
    let entry = format!("/{},", binary.file_name());
    let lists_binary = |record: String| record.replace('\\', "/").contains(&entry);
    children(folder)
        .filter(|it| name_of(it).to_ascii_lowercase().starts_with(&start))
        .find(|it| read_text(&it.join("RECORD")).is_some_and(lists_binary))
}

/// The tool's environment, where links are not to be had and so the binary is a copy.
fn copied_from(binary: &Binary<'_>, package: &str) -> Option<PathBuf> {
    let places = [
        ("UV_TOOL_DIR", ""),
        ("APPDATA", "uv/tools"),
        ("APPDATA", "uv/data/tools"),
        ("PIPX_HOME", "venvs"),
        ("USERPROFILE", "pipx/venvs"),
        ("LOCALAPPDATA", "pipx/pipx/venvs"),
    ];
    let name = package.to_ascii_lowercase().replace(['_', '.'], "-");
    let size = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
    let own_size = size(&binary.path)?;
    places
        .into_iter()
        .filter_map(|(variable, below)| Some(binary.folder_in(variable)?.join(below).join(&name)))
        .find(|it| size(&it.join(SCRIPTS).join(binary.file_name())) == Some(own_size))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
