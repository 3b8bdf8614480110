//! What a subject costs to compile from nothing. CPU time, which the number of cores does not change.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tempfile::TempDir;

use crate::stopwatch::{self, Sample};
use crate::subjects::Subject;
use crate::world::World;
use crate::{build, outside};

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
    features: Features,
    args: &[String],
    world: &World,
    stdout: &mut dyn Write,
) -> Result<Sample> {
    let scratch = TempDir::with_prefix("agent-cli-bench-")?;
    let (package, target) = (scratch.path(), &scratch.path().join("target"));
    build::copy_sources(subject, package, build::RUST_FILES)?;
    if subject == Subject::Ours {
        link_to_checkout(package, features)?;
    }
    let cargo = Path::new(env!("CARGO"));
    build::run(Command::new(cargo).current_dir(package).arg("fetch"))?;

    let mut timed = stopwatch::command(cargo)?;
    build::untuned(build::debug_build(&mut timed, package, target)).arg("--release");
    let Sample { cpu, .. } = world.time(&mut timed, stdout)?;
    let binary = target.join("release").join(subject.binary_name());
    stdout.write_all(&outside::succeed(world.command(&binary).args(args))?)?;
    Ok(cpu.context("no CPU time was recorded")?.into())
}

/// Gives the copy the SDK and the build settings that the original finds around it.
fn link_to_checkout(package: &Path, features: Features) -> Result<()> {
    let checkout = build::checkout();
    fs::create_dir(package.join(".cargo"))?;
    fs::copy(checkout.join(".cargo/config.toml"), package.join(".cargo/config.toml"))?;

    let manifest = fs::read_to_string(package.join("Cargo.toml"))?;
    ensure!(manifest.contains(SDK_PATH), "the manifest does not name the SDK by {SDK_PATH}");
    let (path, defaults) = (json!(checkout.join("sdk")), features == Features::Default);
    let dependency = format!("path = {path}, default-features = {defaults}");
    Ok(fs::write(package.join("Cargo.toml"), manifest.replace(SDK_PATH, &dependency))?)
}
