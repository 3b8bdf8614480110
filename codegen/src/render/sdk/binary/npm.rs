//! An npm package for each binary, and the code that finds the installed one.

use askama::Template;

use super::header::Needs;
use super::platform::{Platform, System};
use super::{Binaries, Binary, git_ignore, override_variable, prerelease};
use crate::Error;
use crate::manifest::Manifest;
use crate::render::sdk::package_version;
use crate::render::{File, literal};

struct Package<'a> {
    manifest: &'a Manifest,
    name: &'a str,
    platforms: Vec<Platform>,
    variable: String,
}

crate::templates! {
    fn render(package: Package);

    #[derive(Template)]
    Finder "typescript/binary.ts" => "src/binary.ts",
    Locator "typescript/locate.cts" => "src/locate.cts",
    Launcher "typescript/command.cts" => "src/command.cts",
}

#[derive(Template)]
#[template(path = "typescript/platform.json.in", escape = "none")]
struct PlatformPackage<'a> {
    manifest: &'a Manifest,
    main_name: &'a str,
    version: &'a str,
    platform: Platform,
    libc: Option<&'static str>,
    binary_path: &'a str,
}

/// The files that `binaries` add to the package called `name`.
pub(crate) fn files(
    manifest: &Manifest,
    name: &str,
    binaries: Binaries,
) -> Result<Vec<File>, Error> {
    let platforms = platforms(&binaries);
    let version = version(manifest);
    let mut files = vec![git_ignore("platforms")];
    for binary in binaries.0 {
        let folder = format!("platforms/{}", binary.platform);
        let binary_path = format!("bin/{}", binary.file_name(manifest));
        let package = PlatformPackage {
            manifest,
            main_name: name,
            version: &version,
            platform: binary.platform,
            libc: libc(&binary, &platforms),
            binary_path: &binary_path,
        };
        files.push(File::render(format!("{folder}/package.json"), &package)?);
        files.push(binary.into_file(format!("{folder}/{binary_path}")));
    }
    let variable = override_variable(manifest);
    files.extend(render(&Package { manifest, name, platforms, variable })?);
    Ok(files)
}

pub(crate) fn platforms(binaries: &Binaries) -> Vec<Platform> {
    binaries.0.iter().map(|it| it.platform).collect()
}

pub(crate) fn version(manifest: &Manifest) -> String {
    let release = package_version(manifest);
    match prerelease(manifest) {
        Some(prerelease) => {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '.';
            format!("{release}-{}", prerelease.replace(|c| !is_allowed(c), "-"))
        }
        None => release,
    }
}

/// The C library that npm asks of a system. A static binary serves both, unless the other has its own.
fn libc(binary: &Binary, platforms: &[Platform]) -> Option<&'static str> {
    let (name, other) = match binary.platform.system {
        System::LinuxGnu => ("glibc", System::LinuxMusl),
        System::LinuxMusl => ("musl", System::LinuxGnu),
        System::MacOs | System::Windows => return None,
    };
    let other_has_its_own = platforms.contains(&Platform { system: other, ..binary.platform });
    (binary.header.needs != Needs::AnyLinux || other_has_its_own).then_some(name)
}
