//! A binary in a package of npm, pnpm, yarn or bun.

use std::path::Path;

use serde_json::Value;

use super::{Binary, leads_to, name_of, read_json, shell_word};
use crate::base::shell::Shell;

/// The folders in which package managers keep a project's packages.
const STORES: &[&str] = &["node_modules", ".pnpm", ".yarn"];

/// A project's lock file, and what adds a package there.
const LOCK_FILES: &[(&str, &str)] = &[
    ("pnpm-lock.yaml", "pnpm add"),
    ("yarn.lock", "yarn add"),
    ("bun.lock", "bun add"),
    ("bun.lockb", "bun add"),
];

pub(super) fn command(binary: &Binary<'_>) -> Option<String> {
    let stores = binary.path.ancestors().filter(|folder| STORES.contains(&name_of(folder)));
    let root = stores.last()?.parent()?;
    let package = package_of_installer(&binary.path).unwrap_or_else(|| binary.cli.npm_package());
    if is_from_a_file(binary, root, &package) {
        return None;
    }
    if let Some(tool) = outside_projects(binary, root) {
        return Some(format!("{tool} {package}@latest"));
    }
    let locked = LOCK_FILES.iter().find(|(file, _)| root.join(file).exists());
    let add = format!("{} {package}@latest", locked.map_or("npm install", |(_, tool)| tool));
    if leads_to(Path::new("."), root) {
        return Some(add);
    }
    let folder = shell_word(root);
    Some(match Shell::current() {
        Shell::Posix | Shell::Pwsh => format!("cd {folder} && {add}"),
        Shell::Cmd => format!("cd /d {folder} && {add}"),
        Shell::LegacyPwsh => format!("cd {folder}; {add}"),
    })
}

fn is_from_a_file(binary: &Binary<'_>, root: &Path, package: &str) -> bool {
    let Some(project) = read_json::<Value>(&root.join("package.json")) else {
        // npm keeps no list of its global packages. From a registry it puts the platform's package
        // inside the main one, and from tarballs beside it.
        let main = root.join("node_modules").join(package);
        return main.is_dir() && !binary.path.starts_with(main);
    };
    let lists = ["dependencies", "devDependencies", "optionalDependencies"];
    let mut specifiers = lists.into_iter().filter_map(|list| project[list][package].as_str());
    specifiers.any(|specifier| specifier.contains('/') || specifier.starts_with("file:"))
}

/// What takes the package's name, if `root` is a tool's own folder and no project.
fn outside_projects(binary: &Binary<'_>, root: &Path) -> Option<&'static str> {
    let path = root.to_string_lossy().replace('\\', "/").to_ascii_lowercase() + "/";
    let marks = [
        ("/_npx/", "npx"),
        ("/pnpm/dlx/", "pnpm dlx"),
        ("/bunx-", "bunx"),
        ("/pnpm/global/", "pnpm add --global"),
        ("/pnpm/store/", "pnpm add --global"),
        ("/yarn/global/", "yarn global add"),
        ("/yarn/data/global/", "yarn global add"),
        ("/install/global/", "bun add --global"),
    ];
    if let Some((_, tool)) = marks.into_iter().find(|(mark, _)| path.contains(mark)) {
        return Some(tool);
    }
    let pnpm_home = binary.folder_in("PNPM_HOME").and_then(|home| dunce::canonicalize(home).ok());
    if pnpm_home.is_some_and(|home| root.starts_with(home.join("global"))) {
        return Some("pnpm add --global");
    }
    (!root.join("package.json").exists()).then_some("npm install --global")
}

/// cargo-dist's own npm package is not the SDK's. It downloads to `PACKAGE/node_modules/.bin_real`.
fn package_of_installer(binary: &Path) -> Option<String> {
    let folder = binary.parent().filter(|folder| name_of(folder) == ".bin_real")?;
    let package = folder.parent()?.parent()?;
    let scope = name_of(package.parent()?);
    let name = name_of(package);
    Some(if scope.starts_with('@') { format!("{scope}/{name}") } else { name.to_owned() })
}
