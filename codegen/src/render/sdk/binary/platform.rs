//! The platforms that a package can carry a binary for, and their names.

use std::fmt;

use crate::Error;

/// What a Rust target has after its processor.
const SYSTEMS: [(&str, System); 6] = [
    ("unknown-linux-gnu", System::LinuxGnu),
    ("unknown-linux-musl", System::LinuxMusl),
    ("apple-darwin", System::MacOs),
    ("pc-windows-msvc", System::Windows),
    ("pc-windows-gnu", System::Windows),
    ("pc-windows-gnullvm", System::Windows),
];

/// A system and a processor. It is shown as in the name of its npm package.
///
/// ```
/// use agent_cli_codegen::render::Platform;
///
/// assert_eq!(Platform::of_target("aarch64-apple-darwin")?.to_string(), "darwin-arm64");
/// # Ok::<(), agent_cli_codegen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    pub(super) system: System,
    pub(super) cpu: Cpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum System {
    LinuxGnu,
    LinuxMusl,
    MacOs,
    Windows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cpu {
    X64,
    Arm64,
}

impl Platform {
    /// The platform of a Rust target, such as `x86_64-unknown-linux-gnu`.
    pub fn of_target(target: &str) -> Result<Self, Error> {
        let known = || {
            let (cpu, rest) = target.split_once('-')?;
            let (_, system) = SYSTEMS.into_iter().find(|(name, _)| *name == rest)?;
            Some(Self { system, cpu: Cpu::from_rust_name(cpu)? })
        };
        known().ok_or_else(|| {
            let systems = SYSTEMS.map(|(name, _)| name).join(", ");
            Error::new(format!(
                "`{target}` is no known target. Join x86_64 or aarch64 to one of {systems}"
            ))
        })
    }

    /// The platform that this program was built for, if packages support it.
    pub fn current() -> Option<Self> {
        let system = match std::env::consts::OS {
            "linux" if cfg!(target_env = "musl") => System::LinuxMusl,
            "linux" => System::LinuxGnu,
            "macos" => System::MacOs,
            "windows" => System::Windows,
            _ => return None,
        };
        Some(Self { system, cpu: Cpu::from_rust_name(std::env::consts::ARCH)? })
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let libc = match self.system {
            System::LinuxGnu => "-gnu",
            System::LinuxMusl => "-musl",
            System::MacOs | System::Windows => "",
        };
        write!(f, "{}-{}{libc}", self.system.node_name(), self.cpu.node_name())
    }
}

impl System {
    /// As `process.platform`.
    pub(super) fn node_name(self) -> &'static str {
        match self {
            Self::LinuxGnu | Self::LinuxMusl => "linux",
            Self::MacOs => "darwin",
            Self::Windows => "win32",
        }
    }
}

impl Cpu {
    fn from_rust_name(name: &str) -> Option<Self> {
        [Self::X64, Self::Arm64].into_iter().find(|cpu| cpu.rust_name() == name)
    }

    pub(super) fn rust_name(self) -> &'static str {
        match self {
            Self::X64 => "x86_64",
            Self::Arm64 => "aarch64",
        }
    }

    /// As `process.arch`.
    pub(super) fn node_name(self) -> &'static str {
        match self {
            Self::X64 => "x64",
            Self::Arm64 => "arm64",
        }
    }
}
