//! A binary from cargo-dist's shell or PowerShell installer, which leaves a receipt.

use std::path::PathBuf;

use serde::Deserialize;

use super::{Binary, leads_to, read_json, shell_word};
use crate::base::shell::Shell;
use crate::base::text::percent_encode;

#[derive(Deserialize)]
struct Receipt {
    /// The binary's folder, or the one that holds its `bin`.
    install_prefix: PathBuf,
    version: String,
    source: Repository,
}

#[derive(Deserialize)]
struct Repository {
    owner: String,
    name: String,
}

pub(super) fn command(binary: &Binary<'_>) -> Option<String> {
    let Receipt { install_prefix, source, .. } = receipt(binary)?;
    let package = binary.package;
    let [owner, name] = [source.owner, source.name].map(|word| percent_encode(&word));
    let url =
        format!("https://github.com/{owner}/{name}/releases/latest/download/{package}-installer");
    let variable = format!("{}_INSTALL_DIR", package.to_ascii_uppercase().replace('-', "_"));
    let folder = shell_word(&install_prefix);
    let download = format!("curl --proto '=https' --tlsv1.2 -LsSf {url}.sh");
    let powershell = format!(r#"powershell -ExecutionPolicy Bypass -c "irm {url}.ps1 | iex""#);
    Some(match (Shell::current(), is_in_usual_folder(binary)) {
        (Shell::Posix, true) => format!("{download} | sh"),
        (Shell::Posix, false) => format!("{download} | {variable}={folder} sh"),
        (_, true) => powershell,
        (Shell::Cmd, false) => {
            format!(r#"set "{variable}={}" && {powershell}"#, install_prefix.display())
        }
        (_, false) => format!("Set-Item Env:{variable} {folder}; {powershell}"),
    })
}

/// A receipt outlives its binary, so it counts only for this version in this place.
fn receipt(binary: &Binary<'_>) -> Option<Receipt> {
    let package = binary.package;
    let folder = binary.path.parent()?;
    let is_for_it = |receipt: &Receipt| {
        let prefix = &receipt.install_prefix;
        receipt.version == binary.cli.version
            && (leads_to(prefix, folder) || leads_to(&prefix.join("bin"), folder))
    };
    let homes = [
        binary.folder_in("XDG_CONFIG_HOME"),
        binary.folder_in("LOCALAPPDATA"),
        binary.host.home().map(|home| home.join(".config")),
    ];
    let read =
        |home: PathBuf| read_json(&home.join(package).join(format!("{package}-receipt.json")));
    homes.into_iter().flatten().filter_map(read).find(is_for_it)
}

/// Any other folder may have been the user's choice, which the installer does not remember.
fn is_in_usual_folder(binary: &Binary<'_>) -> bool {
    let in_home = |name| binary.host.home().map(|home| home.join(name));
    let usual = [binary.folder_in("CARGO_HOME"), in_home(".cargo"), in_home(".local")];
    let is_there =
        |prefix: PathBuf| leads_to(&prefix.join("bin").join(binary.file_name()), &binary.path);
    usual.into_iter().flatten().any(is_there)
}
