//! `codegen --with-binary`, on the headers of each platform's executables.

use std::fs;

use agent_cli_codegen::render::{self, Binaries, File, Platform};
use agent_cli_sdk::manifest::{Manifest, Setting};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript};
use insta::assert_snapshot;
use proptest::prelude::{any, proptest};
use proptest::test_runner::{Config, RngSeed};

use super::executables::{ELF_ARM, ELF_X64, MACH_ARM, MACH_X64, elf, glibc, mach_o, windows};
use super::{Hours, shop};

const GNU: &str = "x86_64-unknown-linux-gnu";
const MUSL: &str = "x86_64-unknown-linux-musl";

/// One of these takes the place of the test's own, large binary.
fn release() -> [(&'static str, Vec<u8>); 8] {
    [
        (GNU, glibc(ELF_X64, &["GLIBC_2.34"])),
        (MUSL, elf(ELF_X64, None, &[])),
        ("aarch64-unknown-linux-gnu", glibc(ELF_ARM, &["GLIBC_2.28"])),
        ("aarch64-unknown-linux-musl", elf(ELF_ARM, None, &[])),
        ("x86_64-apple-darwin", mach_o(MACH_X64, 10, 12)),
        ("aarch64-apple-darwin", mach_o(MACH_ARM, 11, 0)),
        ("x86_64-pc-windows-msvc", windows(0x8664)),
        ("aarch64-pc-windows-msvc", windows(0xaa64)),
    ]
}

/// A CLI whose folder has a file named after each target.
fn shop_with_release() -> Harness {
    let cli = shop(commands![Hours]);
    for (target, content) in release() {
        fs::write(cli.path(target), content).unwrap();
    }
    cli
}

fn pack(cli: &Harness, flags: &str) -> Transcript {
    let pairs = release().map(|(target, _)| format!("--binary {target}={target}")).join(" ");
    cli.run(&format!("codegen --out out --with-binary {pairs} {flags}"))
}

fn only(target: &str, content: Vec<u8>) -> Binaries {
    let mut binaries = Binaries::default();
    binaries.add(Platform::of_target(target).unwrap(), content).unwrap();
    binaries
}

fn text(files: &[File], path: &str) -> String {
    files.iter().find(|file| file.path == path).unwrap().text().into_owned()
}

#[test]
fn a_wheel_is_tagged_with_what_its_binary_needs() {
    let musl = Some("/lib/ld-musl-x86_64.so.1");
    let cases = [
        (GNU, glibc(ELF_X64, &["GLIBC_2.9", "GLIBC_2.34", "GCC_4.2.0"]), "manylinux_2_34_x86_64"),
        (GNU, glibc(ELF_X64, &["GLIBC_2.3.4"]), "manylinux_2_17_x86_64"),
        (GNU, glibc(ELF_X64, &["GLIBC_2.34", "GLIBC_ABI_DT_RELR"]), "manylinux_2_36_x86_64"),
        (GNU, glibc(ELF_X64, &["libssl.so.3"]), "linux_x86_64"),
        (GNU, elf(ELF_X64, Some("/opt/glibc/ld-linux.so.2"), &["libc.so.6"]), "linux_x86_64"),
        (GNU, elf(ELF_X64, None, &[]), "manylinux_2_17_x86_64.musllinux_1_1_x86_64"),
        (MUSL, elf(ELF_X64, None, &[]), "manylinux_2_17_x86_64.musllinux_1_1_x86_64"),
        (MUSL, elf(ELF_X64, musl, &["libc.musl-x86_64.so.1"]), "musllinux_1_2_x86_64"),
        ("aarch64-unknown-linux-gnu", glibc(ELF_ARM, &["GLIBC_2.28"]), "manylinux_2_28_aarch64"),
        ("x86_64-apple-darwin", mach_o(MACH_X64, 10, 12), "macosx_10_12_x86_64"),
        ("aarch64-apple-darwin", mach_o(MACH_ARM, 11, 0), "macosx_11_0_arm64"),
        ("aarch64-apple-darwin", mach_o(MACH_ARM, 13, 3), "macosx_14_0_arm64"),
        ("x86_64-pc-windows-gnu", windows(0x8664), "win_amd64"),
        ("aarch64-pc-windows-msvc", windows(0xaa64), "win_arm64"),
    ];
    for (target, content, tag) in cases {
        let files =
            render::python_with_binaries(&Manifest::new("shop", "1.0.0"), only(target, content));
        let backend = text(&files.unwrap(), "build_wheels.py");
        assert!(backend.contains(&format!(": \"{tag}\",\n")), "{tag} is not in {backend}");
    }
}

#[test]
fn a_static_binary_for_both_linux_targets_makes_one_wheel() {
    let mut binaries = only(GNU, elf(ELF_X64, None, &[]));
    binaries.add(Platform::of_target(MUSL).unwrap(), elf(ELF_X64, None, &[])).unwrap();
    let files = render::python_with_binaries(&Manifest::new("shop", "1.0.0"), binaries).unwrap();
    assert_eq!(text(&files, "build_wheels.py").matches("\"binaries/").count(), 1);
}

#[test]
fn a_shared_library_is_told_from_a_static_program_of_the_same_kind() {
    let add = |content| Binaries::default().add(Platform::of_target(MUSL).unwrap(), content);
    let mut file = elf(ELF_X64, None, &[]);
    // The kind `ET_DYN`, and then `DT_FLAGS_1` with `DF_1_PIE` as the last dynamic entry.
    file[16] = 3;
    assert!(add(file.clone()).unwrap_err().to_string().contains("no program"));
    file.truncate(file.len() - 16);
    file.extend([0x6fff_fffb, 0x0800_0000].into_iter().flat_map(u64::to_le_bytes));
    add(file).unwrap();
}

#[test]
fn npm_gets_a_pinned_package_for_each_platform() {
    let mut manifest = Manifest::new("shop", "1.2.0-rc.1+7");
    manifest.packages.npm = Some("@shop/sdk".into());
    let mut binaries = Binaries::default();
    // Without the one for glibc on Arm, the static one serves there too.
    for (target, content) in release().into_iter().filter(|it| it.0 != "aarch64-unknown-linux-gnu")
    {
        binaries.add(Platform::of_target(target).unwrap(), content).unwrap();
    }
    let files = render::typescript_with_binaries(&manifest, binaries).unwrap();
    let package = |path: &str| text(&files, path).parse::<Value>().unwrap();
    let main = package("package.json");
    assert_eq!(main["publishConfig"]["tag"], "next");
    let mut rows = String::new();
    for (name, version) in main["optionalDependencies"].as_object().unwrap() {
        let it = package(&format!("{}/package.json", name.replace("@shop/sdk-", "platforms/")));
        assert_eq!(json!([it["name"], it["version"]]), json!([name, main["version"]]));
        assert_eq!(it["publishConfig"]["tag"], "next");
        rows += &format!("{name} {version} {} {} {}\n", it["os"], it["cpu"], it["libc"]);
    }
    assert_snapshot!(rows, @r#"
    @shop/sdk-linux-x64-gnu "1.2.0-rc.1" ["linux"] ["x64"] ["glibc"]
    @shop/sdk-linux-x64-musl "1.2.0-rc.1" ["linux"] ["x64"] ["musl"]
    @shop/sdk-linux-arm64-musl "1.2.0-rc.1" ["linux"] ["arm64"] null
    @shop/sdk-darwin-x64 "1.2.0-rc.1" ["darwin"] ["x64"] null
    @shop/sdk-darwin-arm64 "1.2.0-rc.1" ["darwin"] ["arm64"] null
    @shop/sdk-win32-x64 "1.2.0-rc.1" ["win32"] ["x64"] null
    @shop/sdk-win32-arm64 "1.2.0-rc.1" ["win32"] ["arm64"] null
    "#);
}

#[test]
fn a_prerelease_has_a_version_of_its_own_on_pypi() {
    for (cargo, pypi) in [
        ("1.2.0+build-5", "1.2.0"),
        ("1.2.0-alpha", "1.2.0a0"),
        ("1.2.0-beta.2", "1.2.0b2"),
        ("1.2.0-RC3+7", "1.2.0rc3"),
        ("1.2.0-nightly.20270102", "1.2.0.dev20270102"),
        ("1.2.0-4", "1.2.0.dev4"),
    ] {
        let binaries = only(MUSL, elf(ELF_X64, None, &[]));
        let files = render::python_with_binaries(&Manifest::new("shop", cargo), binaries).unwrap();
        let project = text(&files, "pyproject.toml");
        assert!(project.contains(&format!("version = \"{pypi}\"\n")), "{project}");
    }
}

#[test]
fn a_setting_called_bin_keeps_its_variable() {
    let mut manifest = Manifest::new("cards", "1.0.0");
    manifest.settings.push(Setting::new("bin", "The issuer's number"));
    let files = render::python_with_binaries(&manifest, only(MUSL, elf(ELF_X64, None, &[])));
    assert!(text(&files.unwrap(), "src/cards_sdk/_binary.py").contains("\"CARDS_CLI_BIN\""));
}

#[test]
fn a_wrong_binary_or_flag_is_refused_with_its_cause() {
    let cli = shop_with_release();
    fs::write(cli.path("shop.tar.gz"), b"\x1f\x8b\x08").unwrap();
    fs::write(cli.path("universal"), b"\xca\xfe\xba\xbe").unwrap();
    fs::write(cli.path("cut"), &glibc(ELF_X64, &[])[..240]).unwrap();
    let refusal = |flags: &str| {
        let run = cli.run(&format!("codegen --out out {flags}"));
        assert_eq!(run.code, 2, "{run}");
        format!("{}\n", run.error()["message"].as_str().unwrap())
    };
    let pairs = [
        "aarch64-unknown-linux-gnu=x86_64-unknown-linux-gnu",
        "x86_64-unknown-linux-musl=x86_64-unknown-linux-gnu",
        "x86_64-apple-darwin=x86_64-pc-windows-msvc",
        "x86_64-apple-darwin=universal",
        "x86_64-apple-darwin=shop.tar.gz",
        "x86_64-apple-darwin=absent",
        "x86_64-unknown-linux-gnu=cut",
        "x86_64-pc-windows-msvc=x86_64-pc-windows-msvc --binary x86_64-pc-windows-gnu=x86_64-pc-windows-msvc",
        "x86_64-unknown-freebsd=cut",
        "cut",
    ];
    let mut messages =
        pairs.map(|it| refusal(&format!("--lang python --with-binary --binary {it}"))).concat();
    messages += &refusal("--lang treg --with-binary");
    messages += &refusal("--lang python --binary x86_64-apple-darwin=x86_64-apple-darwin");
    assert_snapshot!(messages, @r"
    --binary aarch64-unknown-linux-gnu=x86_64-unknown-linux-gnu is invalid. The file is built for linux-x64-gnu, not linux-arm64-gnu
    --binary x86_64-unknown-linux-musl=x86_64-unknown-linux-gnu is invalid. The file is built for linux-x64-gnu, not linux-x64-musl
    --binary x86_64-apple-darwin=x86_64-pc-windows-msvc is invalid. The file is built for win32-x64, not darwin-x64
    --binary x86_64-apple-darwin=universal is invalid. The file is a universal binary. Give each processor's own
    --binary x86_64-apple-darwin=shop.tar.gz is invalid. The file is no executable. If it is an archive, unpack it first
    --binary x86_64-apple-darwin=absent is invalid. It cannot be read: there is no file absent
    --binary x86_64-unknown-linux-gnu=cut is invalid. The file is cut short, or is no program for Linux, macOS or Windows on x86_64 or aarch64
    --binary x86_64-pc-windows-gnu=x86_64-pc-windows-msvc is invalid. There is a binary for win32-x64 already
    --binary x86_64-unknown-freebsd=cut is invalid. `x86_64-unknown-freebsd` is no known target. Join x86_64 or aarch64 to one of unknown-linux-gnu, unknown-linux-musl, apple-darwin, pc-windows-msvc, pc-windows-gnu, pc-windows-gnullvm
    --binary cut is invalid. Write TARGET=PATH, such as aarch64-apple-darwin=mac/cli
    --with-binary goes with --lang typescript or python
    --binary goes with --with-binary
    ");
    assert!(!cli.path("out").exists());
}

/// Run another CLI's `codegen`.
#[command(local)]
struct Inner;

impl Run for Inner {
    type Output = agent_cli_sdk::Exit;

    async fn run(self, cx: &Context) -> Result<Self::Output> {
        let args = ["codegen", "--lang", "python", "--with-binary"];
        Cli::new("shop", "1.0.0").run_within(cx, args).await
    }
}

#[test]
fn the_program_around_a_cli_is_not_packed_as_that_cli() {
    let mounted = Harness::new(Cli::new("shop", "1.0.0").mounted_as("corp shop"));
    let outer = Harness::new(Cli::new("corp", "1.0.0").commands(commands![Inner]));
    for run in [mounted.run("codegen --lang python --with-binary"), outer.run("inner")] {
        assert!(run.code == 2 && run.stderr.contains("of which shop is a part"), "{run}");
    }
}

#[test]
fn a_library_that_customers_may_lack_is_named() {
    let cli = shop_with_release();
    fs::write(cli.path(GNU), glibc(ELF_X64, &["libssl.so.3"])).unwrap();
    let run = pack(&cli, "--lang python");
    assert!(run.code == 0 && run.stderr.contains("linux-x64-gnu needs libssl.so.3"), "{run}");
}

#[test]
fn binaries_are_checked_replaced_and_removed_like_other_files() {
    for (lang, folder, binary) in [
        ("--lang python", "out/binaries", "binaries/darwin-arm64/shop"),
        ("--lang typescript", "out/platforms", "platforms/darwin-arm64/bin/shop"),
    ] {
        let cli = shop_with_release();
        let with = |flag: &str| pack(&cli, &format!("{lang} {flag}"));
        assert!(with("--dry-run").stdout.contains(binary) && !cli.path("out").exists());
        with("").data();
        with("--check").data();
        assert_eq!(fs::read_to_string(cli.path(folder).join(".gitignore")).unwrap(), "*\n");

        // As text, both of these last bytes would be the same replacement character.
        for last_byte in [0xfe, 0xff] {
            let rebuilt = [mach_o(MACH_ARM, 11, 0), vec![last_byte]].concat();
            fs::write(cli.path("aarch64-apple-darwin"), &rebuilt).unwrap();
            assert_eq!(with("--check").error()["subtype"], "out_of_date");
            assert_eq!(with("").data()["written"], json!([binary]));
            assert_eq!(fs::read(cli.path("out").join(binary)).unwrap(), rebuilt);
        }
        fs::write(cli.path("out").join(binary), "signed by hand").unwrap();
        assert_eq!(with("").error()["subtype"], "already_exists");
        with("--force").data();

        cli.run(&format!("codegen --out out {lang}")).data();
        assert!(!cli.path(folder).exists());
    }
}

#[test]
#[cfg(unix)]
fn a_lost_executable_bit_is_put_back() {
    use std::os::unix::fs::PermissionsExt;
    let cli = shop_with_release();
    pack(&cli, "--lang typescript").data();
    let binary = cli.path("out/platforms/linux-x64-gnu/bin/shop");
    fs::set_permissions(&binary, fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(pack(&cli, "--lang typescript --check").code, 3);
    pack(&cli, "--lang typescript").data();
    assert_eq!(binary.metadata().unwrap().permissions().mode() & 0o777, 0o755);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(17), ..Config::with_cases(2000) })]

    #[test]
    fn a_damaged_header_is_packed_or_refused_without_a_panic(
        index in 0..8_usize,
        at in any::<proptest::sample::Index>(),
        byte in any::<u8>(),
    ) {
        let (target, mut content) = release()[index].clone();
        let at = at.index(content.len());
        content[at..].iter_mut().take(8).for_each(|it| *it = byte);
        let platform = Platform::of_target(target).unwrap();
        let mut binaries = Binaries::default();
        let is_added = binaries.add(platform, content).is_ok();
        assert_eq!(binaries.has(platform), is_added);
        render::python_with_binaries(&Manifest::new("shop", "1.0.0"), binaries).unwrap();
    }
}
