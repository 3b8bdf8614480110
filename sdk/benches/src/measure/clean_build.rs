//! What a subject costs to compile from nothing. CPU time, which the number of cores does not change.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tempfile::TempDir;

use crate::build::cargo;
use crate::build::checkout::Checkout;
use crate::build::subjects::RUST_FILES;
use crate::environment::Environment;
use crate::stopwatch::{self, Sample};
use crate::subject::Subject;
use crate::tools;

const SDK_PATH: &str = r#"path = "../../..""#;

/// Which of the SDK's features our CLI has.
#[derive(Clone, Copy, PartialEq)]
pub enum Features {
    Default,
    None,
}

/// Builds a copy of the subject in an empty folder, and then runs what that made.
pub fn run(
    subject: Subject,
    checkout: &Checkout,
    features: Features,
    args: &[String],
    environment: &Environment,
    stdout: &mut dyn Write,
) -> Result<Sample> {
    let scratch = TempDir::with_prefix("agent-cli-bench-")?;
    let package = scratch.path();
    let target = &package.join("target");
    checkout.copy_sources(subject, package, RUST_FILES)?;
    if subject.uses_sdk() {
        link_to_checkout(package, &checkout.root, features)?;
    }
    cargo::run(Command::new(cargo::program()).current_dir(package).arg("fetch"))?;

    let mut timed = stopwatch::command(cargo::program())?;
    cargo::untuned(cargo::debug_build(&mut timed, package, target)).arg("--release");
    let Sample { cpu, .. } = environment.time(&mut timed, stdout)?;
    let binary = target.join("release").join(subject.binary_name());
    stdout.write_all(&tools::succeed(environment.command(&binary).args(args))?)?;
    Ok(cpu.context("no CPU time was recorded")?.into())
}

/// Gives the copy the SDK and the build settings that the original finds around it.
fn link_to_checkout(package: &Path, checkout: &Path, features: Features) -> Result<()> {
    fs::create_dir(package.join(".cargo"))?;
    fs::copy(checkout.join(".cargo/config.toml"), package.join(".cargo/config.toml"))?;

    let manifest = fs::read_to_string(package.join("Cargo.toml"))?;
    ensure!(manifest.contains(SDK_PATH), "the manifest does not name the SDK by {SDK_PATH}");
    let path = json!(checkout.join("sdk"));
    let defaults = features == Features::Default;
    let dependency = format!("path = {path}, default-features = {defaults}");
    Ok(fs::write(package.join("Cargo.toml"), manifest.replace(SDK_PATH, &dependency))?)
}
