//! The SDKs on Windows' own Python and Node.

use std::fs;

use agent_cli_testkit::{Sandbox, data};

/// Runs `source` as the file `script`, among the sources that `codegen` writes for `lang`.
fn drive(lang: &str, program: &str, options: &str, script: &str, source: &str) {
    let binary = std::path::absolute(env!("CARGO_BIN_EXE_acme")).unwrap();
    let tools = std::path::absolute(data("PLATFORM_TOOLS").join("windows")).unwrap();
    let path =
        [binary.parent().unwrap(), &tools.join("Library").join("bin")].map(|it| it.to_owned());
    let acme = Sandbox::new(&binary)
        .env("PATH", std::env::join_paths(path).unwrap().into_string().unwrap())
        .env("ACME_BASE_URL", acme_demo::serve(0).unwrap())
        .env("ACME_TOKEN", acme_demo::TOKEN);
    acme.run(&format!("codegen --lang {lang} --out package")).data();
    fs::write(acme.path("package/src").join(script), source).unwrap();
    let run = acme.with_binary(tools.join(program)).run(&format!("{options} package/src/{script}"));
    assert!(run.code == 0 && !run.stderr.contains("Warning"), "{run}");
}

#[test]
#[ignore = "needs Python for Windows; run .ci/check-platforms"]
fn the_python_package_drives_acme_and_outlives_its_child() {
    drive("python", "python.exe", "-X dev -W error", "drive.py", include_str!("drive.py"));
}

#[test]
#[ignore = "needs Node for Windows; run .ci/check-platforms"]
fn the_typescript_package_drives_acme() {
    let options = "--experimental-transform-types --no-warnings";
    drive("typescript", "node.exe", options, "drive.mjs", include_str!("drive.mjs"));
}
