//! The binaries that a package carries, so that one install gives the command and the SDK.

mod header;
pub(super) mod npm;
mod platform;
pub(super) mod wheel;

use self::header::Header;
pub use self::platform::Platform;
use self::platform::System;
use crate::Error;
use crate::manifest::Manifest;
use crate::render::File;

/// The CLI's executables, at most one for each platform.
///
/// ```no_run
/// use agent_cli_codegen::manifest::Manifest;
/// use agent_cli_codegen::render::{self, Binaries, Platform};
///
/// let mut binaries = Binaries::default();
/// binaries.add(Platform::of_target("aarch64-apple-darwin")?, std::fs::read("mac/acme")?)?;
/// let files = render::python_with_binaries(&Manifest::new("acme", "1.0.0"), binaries)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Binaries(Vec<Binary>);

#[derive(Debug)]
struct Binary {
    platform: Platform,
    header: Header,
    content: Vec<u8>,
}

impl Binaries {
    /// Adds an executable, unless its header names another platform or `platform` has one already.
    pub fn add(&mut self, platform: Platform, content: Vec<u8>) -> Result<(), Error> {
        let header = Header::read(&content).map_err(|it| Error::new(format!("The file {it}")))?;
        if !header.runs_on(platform) {
            let actual = header.platform();
            return Err(Error::new(format!("The file is built for {actual}, not {platform}")));
        }
        if self.has(platform) {
            return Err(Error::new(format!("There is a binary for {platform} already")));
        }
        // In order, so that the same binaries always give the same package.
        let index = self.0.partition_point(|it| it.platform < platform);
        self.0.insert(index, Binary { platform, header, content });
        Ok(())
    }

    /// Whether there is one for `platform`.
    pub fn has(&self, platform: Platform) -> bool {
        self.0.iter().any(|it| it.platform == platform)
    }

    /// Each Linux binary that needs a library or a loader which not every Linux has, with its name.
    pub fn unusual_dependencies(&self) -> impl Iterator<Item = (Platform, &str)> {
        self.0.iter().filter_map(|it| Some((it.platform, it.header.unusual_dependency.as_deref()?)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Binary {
    fn file_name(&self, manifest: &Manifest) -> String {
        let extension = if self.platform.system == System::Windows { ".exe" } else { "" };
        format!("{}{extension}", manifest.name)
    }

    fn into_file(self, path: String) -> File {
        File { path, content: self.content.into(), executable: true }
    }
}

/// Keeps all of `folder` out of git. A `.gitignore` at the package's root may be the author's own.
fn git_ignore(folder: &str) -> File {
    File::new(format!("{folder}/.gitignore"), "*\n")
}

/// The variable that names a binary to run in place of the carried one. A setting keeps its name.
fn override_variable(manifest: &Manifest) -> String {
    let mut settings = manifest.settings.iter().chain(&manifest.setting_flags);
    manifest.env_name(if settings.any(|it| it.key == "bin") { "cli_bin" } else { "bin" })
}

/// The `rc.1` of `1.2.0-rc.1+build`. A package with a binary keeps it, or a trial would be published
/// under the number of the release to come.
fn prerelease(manifest: &Manifest) -> Option<&str> {
    let (_, prerelease) = manifest.version.split('+').next()?.split_once('-')?;
    Some(prerelease)
}
