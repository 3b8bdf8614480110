//! The headers of executables, with nothing behind them.

pub const ELF_X64: u16 = 62;
pub const ELF_ARM: u16 = 183;
pub const MACH_X64: u32 = 0x0100_0007;
pub const MACH_ARM: u32 = 0x0100_000c;

/// Without a loader it is static. Of `names`, those with `.so` are libraries, and the rest versions.
pub fn elf(machine: u16, loader: Option<&str>, names: &[&str]) -> Vec<u8> {
    const ADDRESS: u64 = 0x40_0000;
    const BODY: u64 = 64 + 3 * 56;
    let mut strings = format!("{}\0", loader.unwrap_or_default());
    let loader_len = strings.len() as u64;
    let mut dynamic = Vec::new();
    for name in names {
        if name.contains(".so") {
            dynamic.extend([1, strings.len() as u64]);
        }
        strings += &format!("{name}\0");
    }
    let strings_len = strings.len() as u64;
    dynamic.extend([5, ADDRESS + BODY, 10, strings_len, 0, 0]);
    let segment = |kind, start, len| [kind, start, ADDRESS + start, 0, len, len, 0];
    let segments = [
        segment(1, 0, BODY + strings_len),
        segment(2, BODY + strings_len, 8 * dynamic.len() as u64),
        segment(if loader.is_some() { 3 } else { 0 }, BODY, loader_len),
    ];

    let mut file = vec![0; 64];
    file[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
    file[18..20].copy_from_slice(&machine.to_le_bytes());
    file[32] = 64;
    file[56] = 3;
    file.extend(segments.concat().into_iter().flat_map(u64::to_le_bytes));
    file.extend(strings.bytes());
    file.extend(dynamic.into_iter().flat_map(u64::to_le_bytes));
    file
}

pub fn glibc(machine: u16, names: &[&str]) -> Vec<u8> {
    elf(machine, Some("/lib64/ld-linux.so.2"), &[&["libc.so.6"], names].concat())
}

/// As linkers do, it states a minimum before 10.14 in the older load command.
pub fn mach_o(cpu: u32, major: u32, minor: u32) -> Vec<u8> {
    let version = major << 16 | minor << 8;
    let minimum = if (major, minor) < (10, 14) {
        [0x24, 24, version, 0, 0, 0]
    } else {
        [0x32, 24, 1, version, 0, 0]
    };
    let uuid = [0x1b, 24, 0, 0, 0, 0];
    let words = [[0xfeed_facf, cpu, 0, 2, 2, 48, 0, 0].as_slice(), &uuid, &minimum].concat();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn windows(machine: u16) -> Vec<u8> {
    [b"MZ".as_slice(), &[0; 58], &[64, 0, 0, 0], b"PE\0\0", &machine.to_le_bytes()].concat()
}
