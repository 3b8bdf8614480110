//! What a Python package needs to become a wheel for each of its binaries.

use askama::Template;

use super::header::Needs;
use super::platform::Cpu;
use super::{Binaries, Binary, git_ignore, override_variable, prerelease};
use crate::Error;
use crate::manifest::Manifest;
use crate::render::sdk::package_version;
use crate::render::{File, literal};
use crate::text::one_line;

/// The oldest glibc that Rust supports, and the oldest that manylinux has for Arm.
const OLDEST_GLIBC: u32 = 17;

struct Package<'a> {
    manifest: &'a Manifest,
    module: &'a str,
    distribution: &'a str,
    version: String,
    /// What the names of its archives start with.
    stem: String,
    variable: String,
    wheels: Vec<Wheel>,
}

struct Wheel {
    binary_path: String,
    tag: String,
}

crate::templates! {
    fn render(package: Package);

    #[derive(Template)]
    Backend "python/build_wheels.py" => "build_wheels.py",
    Finder "python/binary.py" => format!("src/{}/_binary.py", package.module),
}

/// The files that `binaries` add to the package.
pub(crate) fn files(
    manifest: &Manifest,
    module: &str,
    distribution: &str,
    binaries: Binaries,
) -> Result<Vec<File>, Error> {
    let mut files = vec![git_ignore("binaries")];
    let mut wheels = Vec::<Wheel>::new();
    for binary in binaries.0 {
        let tag = platform_tag(&binary);
        // A static binary may be given for both glibc and musl, and its one wheel serves both.
        if wheels.iter().any(|it| it.tag == tag) {
            continue;
        }
        let path = format!("binaries/{}/{}", binary.platform, binary.file_name(manifest));
        wheels.push(Wheel { binary_path: path.clone(), tag });
        files.push(binary.into_file(path));
    }
    let version = version(manifest);
    let words: Vec<_> = distribution.split(['-', '_', '.']).filter(|it| !it.is_empty()).collect();
    files.extend(render(&Package {
        manifest,
        module,
        distribution,
        stem: format!("{}-{version}", words.join("_").to_ascii_lowercase()),
        version,
        variable: override_variable(manifest),
        wheels,
    })?);
    Ok(files)
}

/// The CLI's version in the form of PEP 440. A prerelease that has no word there counts as `dev`.
pub(crate) fn version(manifest: &Manifest) -> String {
    let release = package_version(manifest);
    let Some(prerelease) = prerelease(manifest) else { return release };
    let word = prerelease.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let phase = match word.to_ascii_lowercase().as_str() {
        "a" | "alpha" => "a",
        "b" | "beta" => "b",
        "c" | "pre" | "preview" | "rc" => "rc",
        _ => ".dev",
    };
    let mut numbers = prerelease.split(|c: char| !c.is_ascii_digit());
    let number: u64 = numbers.find_map(|digits| digits.parse().ok()).unwrap_or(0);
    format!("{release}{phase}{number}")
}

/// Several tags are joined by dots, as in a wheel's name.
fn platform_tag(binary: &Binary) -> String {
    let cpu = binary.platform.cpu;
    let name = cpu.rust_name();
    if binary.header.unusual_dependency.is_some() {
        return format!("linux_{name}");
    }
    match (binary.header.needs, cpu) {
        (Needs::AnyLinux, _) => format!("manylinux_2_{OLDEST_GLIBC}_{name}.musllinux_1_1_{name}"),
        (Needs::Glibc(minor), _) => format!("manylinux_2_{}_{name}", minor.max(OLDEST_GLIBC)),
        (Needs::Musl, _) => format!("musllinux_1_2_{name}"),
        (Needs::MacOs { major, minor }, Cpu::X64) => macos_tag(major, minor, "x86_64"),
        (Needs::MacOs { major, minor }, Cpu::Arm64) => macos_tag(major, minor, "arm64"),
        (Needs::Windows, Cpu::X64) => "win_amd64".to_owned(),
        (Needs::Windows, Cpu::Arm64) => "win_arm64".to_owned(),
    }
}

/// From macOS 11 on, installers know only whole versions, so 13.3 must count as 14.
fn macos_tag(major: u32, minor: u32, cpu: &str) -> String {
    if major >= 11 && minor > 0 {
        format!("macosx_{}_0_{cpu}", major + 1)
    } else {
        format!("macosx_{major}_{minor}_{cpu}")
    }
}
