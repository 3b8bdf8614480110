//! Builds each subject as its own author would: ours with the checkout's settings, peers without.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::cargo;
use super::checkout::{Checkout, Checkouts, cache_folder};
use crate::subject::Subject;
use crate::tools;

pub const RUST_FILES: &[&str] = &["Cargo.toml", "Cargo.lock", "src/main.rs"];
const INCUR_FILES: &[&str] = &["package.json", "package-lock.json", "main.js"];

/// All but incur, whose outside inputs may be missing: see [`install_incur`].
pub fn programs(
    subjects: BTreeSet<Subject>,
    checkouts: &Checkouts,
) -> Result<BTreeMap<Subject, PathBuf>> {
    let mut programs = BTreeMap::new();
    for subject in subjects {
        let checkout = checkouts.of(subject);
        let program = match subject {
            Subject::Incur => continue,
            Subject::Curl => Ok("curl".into()),
            Subject::Baseline | Subject::Ours => build_ours(checkout),
            Subject::Unconfigured => build_unconfigured(checkout),
            Subject::Floor | Subject::Clap | Subject::Incurs => build_peer(subject, checkout),
        };
        programs.insert(subject, program.with_context(|| format!("cannot build {subject}"))?);
    }
    Ok(programs)
}

/// Without `--locked`, because its lock file follows the SDK's dependencies.
fn build_ours(checkout: &Checkout) -> Result<PathBuf> {
    let target = checkout.target();
    cargo::run(&mut cargo::release_build(&checkout.sources(Subject::Ours), &target))?;
    Ok(target.join("release").join(Subject::Ours.binary_name()))
}

/// cargo reads settings from the working folder, so it is started outside the checkout.
fn build_unconfigured(checkout: &Checkout) -> Result<PathBuf> {
    let target = cache_folder().join("target-unconfigured");
    fs::create_dir_all(&target)?;
    let mut build = cargo::release_build(&cache_folder(), &target);
    build.arg("--manifest-path").arg(checkout.sources(Subject::Ours).join("Cargo.toml"));
    cargo::run(cargo::untuned(&mut build))?;
    Ok(target.join("release").join(Subject::Unconfigured.binary_name()))
}

fn build_peer(peer: Subject, checkout: &Checkout) -> Result<PathBuf> {
    let package = cache_folder().join(peer.folder_name());
    let target = cache_folder().join("target");
    checkout.copy_sources(peer, &package, RUST_FILES)?;
    cargo::run(cargo::untuned(&mut cargo::release_build(&package, &target)).arg("--locked"))?;
    Ok(target.join("release").join(peer.binary_name()))
}

/// Returns the node that runs [`incur_script`].
pub fn install_incur(checkout: &Checkout) -> Result<PathBuf> {
    let node = tools::program("node")?;
    let mut npm = Command::new(tools::program("npm")?);
    let package = cache_folder().join(Subject::Incur.folder_name());
    checkout.copy_sources(Subject::Incur, &package, INCUR_FILES)?;
    npm.current_dir(package).env("PATH", tools::search_path()?);
    tools::succeed(npm.args(["ci", "--engine-strict", "--ignore-scripts", "--no-audit"]))?;
    Ok(node)
}

pub fn incur_script() -> PathBuf {
    cache_folder().join("incur/main.js")
}
