//! The same SDKs, before each language's checkers and its runtime.

use agent_cli_codegen::manifest::{Command, Manifest, Returns};
use agent_cli_codegen::render::{self, File};
use agent_cli_testkit::{checkers, succeed};
use tempfile::TempDir;

use super::hostile;

/// Each of these needs fewer imports than a full CLI.
fn sparse() -> [Manifest; 2] {
    let empty = Manifest::new("empty", "0.0.0");
    let mut command = Command::new("motd");
    command.returns = Returns::Text;
    let mut text_only = empty.clone();
    text_only.commands.push(command);
    [text_only, empty]
}

fn on_disk(files: Vec<File>) -> TempDir {
    let folder = TempDir::new().unwrap();
    checkers::write(folder.path(), files.into_iter().map(|file| (file.path, file.content)));
    folder
}

#[test]
#[ignore = "needs tsc, oxlint and Node"]
fn typescript_passes_its_checkers_and_loads() {
    for manifest in sparse() {
        checkers::typescript(on_disk(render::typescript(&manifest).unwrap()).path());
    }
    let mut files = render::typescript(&hostile()).unwrap();
    files.push(File::new("src/usage.ts", include_str!("usage.ts")));
    let folder = on_disk(files);
    checkers::typescript(folder.path());
    succeed(checkers::program("node", folder.path()).arg("dist/usage.js"));
}

#[test]
#[ignore = "needs ruff, mypy and Python 3.10"]
fn python_passes_its_checkers_and_loads() {
    let mut files = render::python(&hostile()).unwrap();
    files.push(File::new("src/usage.py", include_str!("usage.py")));
    // One folder, since mypy spends most of its time on the standard library.
    for (number, mut manifest) in sparse().into_iter().enumerate() {
        manifest.name = format!("sparse{number}");
        let package = render::python(&manifest).unwrap();
        files.extend(package.into_iter().filter(|file| file.path.starts_with("src/")));
    }
    let folder = on_disk(files);
    checkers::python(folder.path());
    succeed(checkers::program("python3.10", folder.path()).args(["-Werror", "src/usage.py"]));
}
