//! `codegen --with-binary`: reads the executables that a package is to carry.

use std::fs;

use agent_cli_codegen::render::{Binaries, Platform};

use crate::base::files::why_unreadable;
use crate::base::{Error, Result};
use crate::call::Context;

/// The binaries that `pairs` name as `TARGET=PATH`, and this one unless its platform is among them.
pub(super) fn read(cx: &Context, pairs: &[String]) -> Result<Binaries> {
    let mut binaries = Binaries::default();
    for pair in pairs {
        add_pair(cx, &mut binaries, pair).map_err(|cause| {
            Error::invalid(format!("--binary {pair} is invalid. {cause}")).param("--binary")
        })?;
    }
    let own_platform = Platform::current().filter(|platform| !binaries.has(*platform));
    if own_platform.is_some() || pairs.is_empty() {
        add_own(cx, &mut binaries, own_platform).map_err(|cause| {
            Error::invalid(format!("This binary cannot be packed. {cause}"))
                .param("--with-binary")
                .hint("Name the CLI's own binary with --binary TARGET=PATH")
        })?;
    }
    for (platform, dependency) in binaries.unusual_dependencies() {
        let message = format!(
            "The binary for {platform} needs {dependency}, which not every Linux has. \
             PyPI refuses a wheel of it; link that statically"
        );
        cx.notice("not_portable", message);
    }
    Ok(binaries)
}

fn add_pair(cx: &Context, binaries: &mut Binaries, pair: &str) -> Result<(), String> {
    let (target, path) =
        pair.split_once('=').ok_or("Write TARGET=PATH, such as aarch64-apple-darwin=mac/cli")?;
    let platform = Platform::of_target(target).map_err(|cause| cause.to_string())?;
    let content = fs::read(cx.path(path))
        .map_err(|cause| format!("It cannot be read: {}", why_unreadable(path, &cause)))?;
    binaries.add(platform, content).map_err(|cause| cause.to_string())
}

fn add_own(
    cx: &Context,
    binaries: &mut Binaries,
    platform: Option<Platform>,
) -> Result<(), String> {
    if cx.app().runs_within_another || cx.app().about.mounted_as.is_some() {
        return Err(format!("It is another program, of which {} is a part", cx.name()));
    }
    let platform = platform.ok_or("Packages do not support its platform")?;
    let content = std::env::current_exe()
        .and_then(fs::read)
        .map_err(|cause| format!("It cannot be read: {cause}"))?;
    binaries.add(platform, content).map_err(|cause| cause.to_string())
}
