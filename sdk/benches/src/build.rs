//! Builds each subject as its own author would: ours with the checkout's settings, peers without.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::outside;
use crate::subjects::Subject;

pub const RUST_FILES: &[&str] = &["Cargo.toml", "Cargo.lock", "src/main.rs"];
const INCUR_FILES: &[&str] = &["package.json", "package-lock.json", "main.js"];

/// Prefixes of variables that describe this package. Build scripts that watch them would rerun.
const PACKAGE_VARIABLES: &[&str] = &["CARGO_MANIFEST_", "CARGO_PKG_"];
/// Prefixes of variables that would take a peer off its default build settings.
const TUNING_VARIABLES: &[&str] = &[
    "AWS_LC_SYS_",
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "RUSTC_WRAPPER",
    "RUSTFLAGS",
];

/// All but incur, whose outside inputs may be missing: see [`install_incur`].
pub fn programs(subjects: BTreeSet<Subject>) -> Result<BTreeMap<Subject, PathBuf>> {
    let build = |subject| match subject {
        Subject::Curl => Ok("curl".into()),
        Subject::Ours => build_ours(),
        peer => build_peer(peer),
    };
    subjects
        .into_iter()
        .filter(|&subject| subject != Subject::Incur)
        .map(|subject| {
            Ok((subject, build(subject).with_context(|| format!("cannot build {subject}"))?))
        })
        .collect()
}

/// Without `--locked`, because its lock file follows the SDK's dependencies.
fn build_ours() -> Result<PathBuf> {
    let target = checkout().join("target");
    run(&mut cargo_build(&sources(Subject::Ours), &target))?;
    Ok(target.join("release").join(Subject::Ours.binary_name()))
}

fn build_peer(peer: Subject) -> Result<PathBuf> {
    let (package, target) = (peers().join(peer.to_string()), peers().join("target"));
    copy_sources(peer, &package, RUST_FILES)?;
    run(untuned(&mut cargo_build(&package, &target)).arg("--locked"))?;
    Ok(target.join("release").join(peer.binary_name()))
}

/// Returns the node that runs [`incur_script`].
pub fn install_incur() -> Result<PathBuf> {
    let (node, npm) = (outside::program("node")?, outside::program("npm")?);
    let package = peers().join(Subject::Incur.to_string());
    copy_sources(Subject::Incur, &package, INCUR_FILES)?;
    let mut npm = Command::new(npm);
    npm.current_dir(package).env("PATH", outside::search_path()?);
    outside::succeed(npm.args(["ci", "--engine-strict", "--ignore-scripts", "--no-audit"]))?;
    Ok(node)
}

pub fn incur_script() -> PathBuf {
    peers().join("incur/main.js")
}

/// Outside the checkout, where cargo does not find our `.cargo/config.toml`.
fn peers() -> PathBuf {
    env::temp_dir().join("agent-cli-bench")
}

pub fn copy_sources(subject: Subject, package: &Path, files: &[&str]) -> Result<()> {
    fs::create_dir_all(package.join("src"))?;
    files
        .iter()
        .try_for_each(|file| copy_if_changed(&sources(subject).join(file), &package.join(file)))
}

pub fn untuned(cargo: &mut Command) -> &mut Command {
    remove_variables(cargo, TUNING_VARIABLES);
    cargo
}

/// The value at run time comes first, because cargo does not rebuild a checkout that was copied.
fn benches() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()).into()
}

pub fn checkout() -> PathBuf {
    let mut folder = benches();
    folder.pop();
    folder.pop();
    folder
}

fn sources(subject: Subject) -> PathBuf {
    benches().join(format!("subjects/{subject}"))
}

/// cargo rebuilds whatever has a new modification time.
fn copy_if_changed(from: &Path, to: &Path) -> Result<()> {
    let contents = fs::read(from).with_context(|| format!("cannot read {}", from.display()))?;
    if !fs::read(to).is_ok_and(|old| old == contents) {
        fs::write(to, contents)?;
    }
    Ok(())
}

fn cargo_build(package: &Path, target: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    debug_build(&mut cargo, package, target).arg("--release");
    cargo
}

/// For what is compared only with its like, or with a limit: fat LTO would add minutes to each.
pub fn without_lto(package: &Path, target: &Path) -> Result<()> {
    let profile =
        [("CARGO_PROFILE_RELEASE_LTO", "false"), ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")];
    run(cargo_build(package, target).envs(profile))
}

/// `cargo` is cargo itself, or a stopwatch around it.
pub fn debug_build<'a>(cargo: &'a mut Command, package: &Path, target: &Path) -> &'a mut Command {
    remove_variables(cargo, PACKAGE_VARIABLES);
    cargo.current_dir(package).args(["build", "--target-dir"]).arg(target)
}

fn remove_variables(command: &mut Command, prefixes: &[&str]) {
    for (name, _) in env::vars_os() {
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
}

pub fn run(cargo: &mut Command) -> Result<()> {
    let status = cargo.status()?;
    ensure!(status.success(), "cargo ended with {status}");
    Ok(())
}
