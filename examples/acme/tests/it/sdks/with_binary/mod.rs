//! One install gives the command and the SDK, on a machine with no Rust and no other `acme`.

use std::io::{BufRead, BufReader};
use std::process::Command;
use std::{env, fs};

use agent_cli_testkit::{Sandbox, checkers, succeed, tool, tools};

use super::run;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A customer's machine, with the package in `package`. That has a binary for Windows too, which
/// installers must pass over.
fn generated(lang: &str) -> Sandbox {
    let path = env::join_paths([tools().join("conda/bin"), "/usr/bin".into(), "/bin".into()]);
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_acme"))
        .env("ACME_BASE_URL", acme_demo::serve(0).unwrap())
        .env("ACME_TOKEN", acme_demo::TOKEN)
        .env("PATH", path.unwrap().into_string().unwrap());
    // Without its symbols it is packed in half the time.
    let stripped = sandbox.path("stripped");
    succeed(Command::new("strip").arg("-o").arg(&stripped).arg(env!("CARGO_BIN_EXE_acme")));
    let windows = [b"MZ".as_slice(), &[0; 58], &[64, 0, 0, 0], b"PE\0\0\x64\x86"].concat();
    fs::write(sandbox.path("acme.exe"), windows).unwrap();
    let flags = "--with-binary --binary x86_64-pc-windows-msvc=acme.exe --out package";
    sandbox.with_binary(stripped).run(&format!("codegen --lang {lang} {flags}")).data();
    sandbox
}

fn assert_command_works(sandbox: &Sandbox, path: &str) {
    let acme = sandbox.with_binary(sandbox.path(path));
    let order = acme.run_with_stdin("orders get --input-file -", r#"{"id": "ord_1"}"#);
    assert_eq!(order.data()["id"], "ord_1");
    assert_eq!(acme.run("orders get --no-such-flag").code, 2);
}

#[test]
#[ignore = "needs ruff, mypy, build, pip and Python 3.10"]
fn a_wheel_installs_the_command_and_the_sdk() {
    let sandbox = generated("python");
    let package = sandbox.path("package");
    succeed(checkers::program("ruff", &package).args(["check", "--no-cache"]));
    succeed(checkers::mypy(&package).args(["src", "build_wheels.py"]));
    fs::write(package.join("src/acme_sdk/.env"), "ACME_TOKEN=s3cret").unwrap();
    let printed = run(&sandbox, "python3.10", "package/build_wheels.py wheels");
    assert!(printed.contains(&format!("acme_sdk-{VERSION}-py3-none-win_amd64.whl")), "{printed}");

    // This builds an sdist, and from that the same wheel as for this machine.
    run(&sandbox, "pyproject-build", "--no-isolation --outdir built package");
    let wheel = printed.lines().find(|it| it.contains("-manylinux_2_")).unwrap();
    let built = fs::read(sandbox.path(wheel.replace("wheels/", "built/"))).unwrap();
    assert!(built == fs::read(sandbox.path(wheel)).unwrap());

    let recipe = include_str!("../../../../../../docs/how-to/deploy-an-sdk.md");
    let backend = recipe.split("```").find_map(|block| block.strip_prefix("python")).unwrap();
    fs::write(sandbox.path("backend.py"), backend.replace("shop_sdk", "acme_sdk")).unwrap();
    fs::write(sandbox.path("drive.py"), include_str!("drive.py")).unwrap();
    let install = "install --no-index --no-compile --find-links wheels acme-sdk";
    run(&sandbox, "python3.10", "-m venv --without-pip venv");
    run(&sandbox, "pip", &format!("--python venv/bin/python {install}"));
    assert_command_works(&sandbox, "venv/bin/acme");
    succeed(&mut sandbox.with_binary(sandbox.path("venv/bin/python")).command("drive.py"));

    run(&sandbox, "pip", &format!("{install} --target target"));
    assert_command_works(&sandbox, "target/bin/acme");
    assert!(!sandbox.path("target/acme_sdk/.env").exists());

    fs::remove_dir_all(package.join("binaries")).unwrap();
    let clone = sandbox.with_binary(tool("python3.10")).run("package/build_wheels.py wheels");
    assert!(clone.code == 1 && clone.stderr.contains("kept out of git"), "{clone}");
    run(&sandbox.env("PYTHONPATH", "target"), "python3.10", "drive.py");
}

#[test]
#[ignore = "needs tsc, oxlint, npm, Node 20 and a recent Node"]
fn npm_installs_the_command_and_the_sdk() {
    let sandbox = generated("typescript");
    let modules = tools().join("npm/node_modules");
    succeed(Command::new("ln").arg("-s").arg(modules).arg(sandbox.path("package/node_modules")));
    checkers::typescript(&sandbox.path("package"));
    let platforms = fs::read_dir(sandbox.path("package/platforms")).unwrap();
    let platforms = platforms.map(|it| it.unwrap().path()).filter(|it| it.is_dir());
    let mut pack = sandbox.with_binary(tool("npm")).command("pack --offline ./package");
    succeed(pack.args(platforms));
    fs::remove_dir_all(sandbox.path("package")).unwrap();

    // The registry ends when its stdin is closed.
    fs::write(sandbox.path("registry.mjs"), include_str!("registry.mjs")).unwrap();
    let mut registry = sandbox.with_binary(tool("node")).command("registry.mjs").spawn().unwrap();
    let url = BufReader::new(registry.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    fs::write(sandbox.path("package.json"), "{}").unwrap();
    let flags = "--ignore-scripts --no-audit --no-update-notifier";
    run(&sandbox, "npm", &format!("install {flags} --registry {url} acme-sdk"));
    registry.wait().unwrap();
    assert!(!sandbox.path("node_modules/acme-sdk-win32-x64").exists());

    assert_command_works(&sandbox, "node_modules/.bin/acme");
    fs::write(sandbox.path("drive.mjs"), include_str!("drive.mjs")).unwrap();
    // Only a recent Node can become the binary.
    for node in [tool("node"), tools().join("recent-node/bin/node")] {
        succeed(&mut sandbox.with_binary(node).command("drive.mjs"));
    }
}
