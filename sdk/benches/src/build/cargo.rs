//! Runs cargo, without the variables that `cargo speed` itself was given.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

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

pub fn program() -> &'static Path {
    Path::new(env!("CARGO"))
}

/// `cargo` is cargo itself, or a stopwatch around it.
pub fn debug_build<'a>(cargo: &'a mut Command, package: &Path, target: &Path) -> &'a mut Command {
    remove_variables(cargo, PACKAGE_VARIABLES);
    cargo.current_dir(package).args(["build", "--target-dir"]).arg(target)
}

pub fn release_build(package: &Path, target: &Path) -> Command {
    let mut cargo = Command::new(program());
    debug_build(&mut cargo, package, target).arg("--release");
    cargo
}

/// For what is compared only with its like, or with a limit: fat LTO would add minutes to each.
pub fn build_without_lto(package: &Path, target: &Path) -> Result<()> {
    let profile =
        [("CARGO_PROFILE_RELEASE_LTO", "false"), ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")];
    run(release_build(package, target).envs(profile))
}

pub fn untuned(cargo: &mut Command) -> &mut Command {
    remove_variables(cargo, TUNING_VARIABLES);
    cargo
}

pub fn run(cargo: &mut Command) -> Result<()> {
    let status = cargo.status()?;
    ensure!(status.success(), "cargo ended with {status}");
    Ok(())
}

fn remove_variables(command: &mut Command, prefixes: &[&str]) {
    for (name, _) in env::vars_os() {
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
}
