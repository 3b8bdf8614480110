//! Reads from an executable's header where it can run. Only 64-bit, little-endian ones are read.

use super::platform::{Cpu, Platform, System};

/// The libraries that every manylinux system has, and whose age follows from glibc's.
const MANYLINUX_LIBRARIES: [&str; 11] = [
    "ld-linux-aarch64.so.1",
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libutil.so.1",
    "libz.so.1",
];
const MUSLLINUX_LIBRARIES: [&str; 4] =
    ["libc.musl-aarch64.so.1", "libc.musl-x86_64.so.1", "libc.so", "libz.so.1"];

#[derive(Debug)]
pub(super) struct Header {
    pub(super) cpu: Cpu,
    pub(super) needs: Needs,
    /// A library or a loader that not every such system has.
    pub(super) unusual_dependency: Option<String>,
}

/// The system that an executable needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Needs {
    /// It is linked statically.
    AnyLinux,
    /// glibc 2, from this minor version on.
    Glibc(u32),
    Musl,
    MacOs {
        major: u32,
        minor: u32,
    },
    Windows,
}

impl Header {
    /// The error completes the sentence "The file …".
    pub(super) fn read(file: &[u8]) -> Result<Self, &'static str> {
        let header = match file {
            [0x7f, b'E', b'L', b'F', ..] => elf(file),
            [0xcf, 0xfa, 0xed, 0xfe, ..] => mach_o(file),
            [b'M', b'Z', ..] => portable_executable(file),
            [0xca, 0xfe, 0xba, 0xbe, ..] => {
                return Err("is a universal binary. Give each processor's own");
            }
            _ => return Err("is no executable. If it is an archive, unpack it first"),
        };
        header.ok_or(
            "is cut short, or is no program for Linux, macOS or Windows on x86_64 or aarch64",
        )
    }

    pub(super) fn platform(&self) -> Platform {
        let system = match self.needs {
            Needs::Glibc(_) => System::LinuxGnu,
            Needs::AnyLinux | Needs::Musl => System::LinuxMusl,
            Needs::MacOs { .. } => System::MacOs,
            Needs::Windows => System::Windows,
        };
        Platform { system, cpu: self.cpu }
    }

    pub(super) fn runs_on(&self, platform: Platform) -> bool {
        let gnu = Platform { system: System::LinuxGnu, cpu: self.cpu };
        platform == self.platform() || (platform == gnu && self.needs == Needs::AnyLinux)
    }
}

fn slice(bytes: &[u8], start: u64, len: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(len).ok()?)
}

/// The little-endian number of `len` bytes at `start`.
fn number(bytes: &[u8], start: u64, len: u64) -> Option<u64> {
    Some(slice(bytes, start, len)?.iter().rfold(0, |number, byte| number << 8 | u64::from(*byte)))
}

fn c_string(bytes: &[u8]) -> Option<&str> {
    std::ffi::CStr::from_bytes_until_nul(bytes).ok()?.to_str().ok()
}

struct Segment<'a> {
    kind: u64,
    address: u64,
    content: &'a [u8],
}

fn elf(file: &[u8]) -> Option<Header> {
    const ET_DYN: u64 = 3;
    const DT_FLAGS_1: u64 = 0x6fff_fffb;
    const DF_1_PIE: u64 = 0x0800_0000;
    const PT_DYNAMIC: u64 = 2;
    const PT_INTERP: u64 = 3;
    // 64 bits, little-endian, version 1, and the ABI of System V or of Linux.
    if !matches!(file.get(4..8)?, [2, 1, 1, 0 | 3]) {
        return None;
    }
    let cpu = match number(file, 18, 2)? {
        62 => Cpu::X64,
        183 => Cpu::Arm64,
        _ => return None,
    };
    let segments = segments(file)?;
    let segment = |kind| segments.iter().find(|it| it.kind == kind).map(|it| it.content);
    let dynamic = segment(PT_DYNAMIC).unwrap_or_default();
    let imports = imports(dynamic, &segments)?;
    let Some(loader) = segment(PT_INTERP) else {
        // Only this flag tells a position-independent program from a shared library.
        let is_library = number(file, 16, 2)? == ET_DYN
            && !dynamic_values(dynamic, DT_FLAGS_1).any(|flags| flags & DF_1_PIE != 0);
        let is_static = !is_library && !segments.is_empty() && imports.libraries.is_empty();
        return is_static.then_some(Header {
            cpu,
            needs: Needs::AnyLinux,
            unusual_dependency: None,
        });
    };

    let loader = c_string(loader)?;
    let (loader_folder, loader_name) = loader.rsplit_once('/')?;
    let (needs, usual_libraries) = if loader_name.starts_with("ld-linux") {
        (Needs::Glibc(imports.glibc), MANYLINUX_LIBRARIES.as_slice())
    } else if loader_name.starts_with("ld-musl") {
        (Needs::Musl, MUSLLINUX_LIBRARIES.as_slice())
    } else {
        return None;
    };
    let unusual = match loader_folder {
        "/lib" | "/lib64" => imports.libraries.into_iter().find(|it| !usual_libraries.contains(it)),
        _ => Some(loader),
    };
    Some(Header { cpu, needs, unusual_dependency: unusual.map(str::to_owned) })
}

fn segments(file: &[u8]) -> Option<Vec<Segment<'_>>> {
    const ENTRY_BYTES: u8 = 56;
    let table = slice(file, number(file, 32, 8)?, number(file, 56, 2)? * u64::from(ENTRY_BYTES))?;
    let mut segments = Vec::new();
    for entry in table.chunks(ENTRY_BYTES.into()) {
        segments.push(Segment {
            kind: number(entry, 0, 4)?,
            address: number(entry, 16, 8)?,
            content: slice(file, number(entry, 8, 8)?, number(entry, 32, 8)?)?,
        });
    }
    Some(segments)
}

/// What an ELF file asks of the dynamic loader.
#[derive(Default)]
struct Imports<'a> {
    libraries: Vec<&'a str>,
    /// The minor version of the latest glibc whose symbols it names.
    glibc: u32,
}

fn imports<'a>(dynamic: &[u8], segments: &[Segment<'a>]) -> Option<Imports<'a>> {
    const PT_LOAD: u64 = 1;
    const DT_NEEDED: u64 = 1;
    const DT_STRTAB: u64 = 5;
    const DT_STRSZ: u64 = 10;
    let values = |tag| dynamic_values(dynamic, tag);
    let mut imports = Imports::default();
    if values(DT_NEEDED).next().is_none() {
        return Some(imports);
    }
    let address = values(DT_STRTAB).next()?;
    let len = values(DT_STRSZ).next()?;
    let mut loaded = segments.iter().filter(|it| it.kind == PT_LOAD);
    let strings = loaded.find_map(|it| slice(it.content, address.checked_sub(it.address)?, len))?;
    for start in values(DT_NEEDED) {
        imports.libraries.push(c_string(strings.get(usize::try_from(start).ok()?..)?)?);
    }
    imports.glibc = strings.split(|byte| *byte == 0).filter_map(glibc_minor).max().unwrap_or(0);
    Some(imports)
}

fn dynamic_values(dynamic: &[u8], tag: u64) -> impl Iterator<Item = u64> {
    let entries = dynamic.chunks(16).filter(move |entry| number(entry, 0, 8) == Some(tag));
    entries.filter_map(|entry| number(entry, 8, 8))
}

/// The glibc that brought a symbol version, such as 3 for `GLIBC_2.3.4`.
fn glibc_minor(name: &[u8]) -> Option<u32> {
    match std::str::from_utf8(name.strip_prefix(b"GLIBC_")?).ok()? {
        "ABI_DT_RELR" => Some(36),
        version => version.strip_prefix("2.")?.split('.').next()?.parse().ok(),
    }
}

fn mach_o(file: &[u8]) -> Option<Header> {
    const MH_EXECUTE: u64 = 2;
    const LC_VERSION_MIN_MACOSX: u64 = 0x24;
    const LC_BUILD_VERSION: u64 = 0x32;
    const PLATFORM_MACOS: u64 = 1;
    let cpu = match number(file, 4, 4)? {
        0x0100_0007 => Cpu::X64,
        0x0100_000c => Cpu::Arm64,
        _ => return None,
    };
    if number(file, 12, 4)? != MH_EXECUTE {
        return None;
    }
    let mut commands = slice(file, 32, number(file, 20, 4)?)?;
    let version_at = loop {
        match number(commands, 0, 4)? {
            LC_VERSION_MIN_MACOSX => break 8,
            LC_BUILD_VERSION if number(commands, 8, 4)? == PLATFORM_MACOS => break 12,
            _ => {
                let len = number(commands, 4, 4).filter(|len| *len > 0)?;
                commands = commands.get(usize::try_from(len).ok()?..)?;
            }
        }
    };
    let version = u32::try_from(number(commands, version_at, 4)?).ok()?;
    let needs = Needs::MacOs { major: version >> 16, minor: version >> 8 & 0xff };
    Some(Header { cpu, needs, unusual_dependency: None })
}

fn portable_executable(file: &[u8]) -> Option<Header> {
    let cpu = match slice(file, number(file, 0x3c, 4)?, 6)? {
        b"PE\0\0\x64\x86" => Cpu::X64,
        b"PE\0\0\x64\xaa" => Cpu::Arm64,
        _ => return None,
    };
    Some(Header { cpu, needs: Needs::Windows, unusual_dependency: None })
}
