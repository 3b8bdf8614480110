//! Each SDK is built, installed offline into a clean place, and made to drive the real binary.

#[cfg(windows)]
mod windows;
mod with_binary;

use std::fs;

use agent_cli_testkit::{Sandbox, checkers, succeed, tool, tools};

/// `acme` with a shop of its own, and with Node 20 and Python 3.10 on `PATH`.
pub fn shop() -> Sandbox {
    let acme = env!("CARGO_BIN_EXE_acme");
    Sandbox::new(acme)
        .env("ACME_BIN", acme)
        .env("ACME_BASE_URL", acme_demo::serve(0).unwrap())
        .env("ACME_TOKEN", acme_demo::TOKEN)
        .env("PATH", checkers::path().into_string().unwrap())
}

/// Runs an installed program in the sandbox.
pub fn run(sandbox: &Sandbox, program: &str, line: &str) -> String {
    succeed(&mut sandbox.with_binary(tool(program)).command(line))
}

#[test]
#[ignore = "needs tsc, oxlint, npm and Node 20"]
fn the_typescript_package_drives_acme() {
    let sandbox = shop();
    sandbox.run("codegen --lang typescript --out package").data();
    // `npm pack` runs the package's own build, with what `npm install` would have brought.
    let modules = tools().join("npm/node_modules");
    let link =
        format!("-s {} package/node_modules", agent_cli_sdk::quote(modules.to_str().unwrap()));
    succeed(&mut sandbox.with_binary("ln").command(&link));
    run(&sandbox, "npm", "pack --offline ./package");
    checkers::typescript(&sandbox.path("package"));
    fs::remove_dir_all(sandbox.path("package")).unwrap();

    fs::write(sandbox.path("package.json"), r#"{"type": "module"}"#).unwrap();
    let tarball = format!("acme-sdk-{}.tgz", env!("CARGO_PKG_VERSION"));
    run(&sandbox, "npm", &format!("install --offline --no-audit ./{tarball}"));
    fs::write(sandbox.path("drive.ts"), include_str!("drive.ts")).unwrap();
    let options = ["--module", "nodenext", "--target", "es2022", "--types", "node", "drive.ts"];
    succeed(checkers::tsc(&sandbox.path("")).args(options));
    assert!(run(&sandbox, "node", "--version").starts_with("v20."));
    run(&sandbox, "node", "drive.js");
}

#[test]
#[ignore = "needs ruff, mypy, build and Python 3.10"]
fn the_python_package_drives_acme() {
    let sandbox = shop();
    sandbox.run("codegen --lang python --out package").data();
    checkers::python(&sandbox.path("package"));
    run(&sandbox, "pyproject-build", "--wheel --no-isolation --outdir . package");
    fs::remove_dir_all(sandbox.path("package")).unwrap();

    run(&sandbox, "python3.10", "-m venv --without-pip clean");
    let wheel = format!("acme_sdk-{}-py3-none-any.whl", env!("CARGO_PKG_VERSION"));
    run(&sandbox, "pip", &format!("--python clean/bin/python install --no-index {wheel}"));
    fs::write(sandbox.path("drive.py"), include_str!("drive.py")).unwrap();
    succeed(
        checkers::mypy(&sandbox.path(""))
            .args(["--python-executable=clean/bin/python", "drive.py"]),
    );
    let python = sandbox.with_binary(sandbox.path("clean/bin/python"));
    let transcript = python.run("-X dev -W error drive.py");
    // A leaked process or pipe is only a warning.
    assert!(transcript.code == 0 && !transcript.stderr.contains("Warning"), "{transcript}");
}
