//! The notice names the command that fits where the binary lies.

use std::fs;
use std::path::{Path, PathBuf};

use agent_cli_sdk::prelude::json;
use agent_cli_testkit::Sandbox;
use tempfile::TempDir;

use super::{BINARY, Releases, screen, state_path};

const NPM_BINARY: &str = "node_modules/@town/herald-linux-x64-gnu/bin/herald";

/// A disk with the binary installed somewhere on it.
struct Disk {
    root: PathBuf,
    herald: Sandbox,
    _kept: (TempDir, Releases),
}

impl Disk {
    /// A hard link needs the build's file system.
    fn with_binary_at(path: &str) -> Self {
        let folder = TempDir::new_in(Path::new(BINARY).parent().unwrap()).unwrap();
        let root = folder.path().canonicalize().unwrap();
        let releases = Releases::start();
        let herald = releases.herald().with_binary(root.join(path));
        let herald = herald.env("HOME", root.to_str().unwrap());
        Self { root, herald, _kept: (folder, releases) }.link(path)
    }

    fn link(self, path: &str) -> Self {
        fs::hard_link(BINARY, self.place_for(path)).unwrap();
        self
    }

    fn file(self, path: &str, text: &str) -> Self {
        fs::write(self.place_for(path), text.replace("ROOT", self.root.to_str().unwrap())).unwrap();
        self
    }

    fn place_for(&self, path: &str) -> PathBuf {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn variable(self, name: &str, path: &str) -> Self {
        Self { herald: self.herald.env(name, self.root.join(path).to_str().unwrap()), ..self }
    }

    fn advice(&self) -> String {
        let state = json!({"format": 1, "checked_at": u64::MAX, "latest": "2.0.0"});
        fs::create_dir_all(self.herald.path("state")).unwrap();
        fs::write(state_path(&self.herald), state.to_string()).unwrap();
        let screen = screen(&self.herald, "hello");
        screen.lines().last().unwrap().replace(self.root.to_str().unwrap(), "ROOT")
    }
}

fn advice(disks: impl IntoIterator<Item = Disk>) -> String {
    disks.into_iter().map(|disk| disk.advice() + "\n").collect()
}

#[test]
fn homebrew_through_its_link() {
    let mut disk = Disk::with_binary_at("brew/Cellar/town-herald/1.0.0/bin/herald");
    let link = disk.place_for("brew/bin/herald");
    std::os::unix::fs::symlink("../Cellar/town-herald/1.0.0/bin/herald", &link).unwrap();
    disk.herald = disk.herald.with_binary(link);
    assert_eq!(disk.advice(), "To upgrade, run: brew upgrade town-herald");
}

#[test]
fn node() {
    let below = |folder: &str| Disk::with_binary_at(&format!("{folder}/{NPM_BINARY}"));
    let project = |folder: &str, lock: &str| {
        below(folder).file("app/package.json", "{}").file(&format!("app/{lock}"), "")
    };
    let disks = [
        below("lib/node_modules/@town/herald"),
        below("Cellar/node/24.0.0/lib/node_modules/@town/herald"),
        Disk::with_binary_at("lib/node_modules/@town/cli/node_modules/.bin_real/herald"),
        below(".local/share/pnpm/global/5/.pnpm/x@1.0.0"),
        below("tools/global/5/node_modules/.pnpm/x@1.0.0").variable("PNPM_HOME", "tools"),
        below(".config/yarn/global").file(".config/yarn/global/package.json", "{}"),
        below(".bun/install/global").file(".bun/install/global/package.json", "{}"),
        below(".npm/_npx/5f3a").file(".npm/_npx/5f3a/package.json", "{}"),
        project("app", "package-lock.json"),
        project("app/node_modules/.pnpm/x@1.0.0", "pnpm-lock.yaml"),
        project("app/.yarn/unplugged/x", "yarn.lock"),
        project("app", "bun.lock"),
    ];
    insta::assert_snapshot!(advice(disks), @r"
    To upgrade, run: npm install --global @town/herald@latest
    To upgrade, run: npm install --global @town/herald@latest
    To upgrade, run: npm install --global @town/cli@latest
    To upgrade, run: pnpm add --global @town/herald@latest
    To upgrade, run: pnpm add --global @town/herald@latest
    To upgrade, run: yarn global add @town/herald@latest
    To upgrade, run: bun add --global @town/herald@latest
    To upgrade, run: npx @town/herald@latest
    To upgrade, run: cd ROOT/app && npm install @town/herald@latest
    To upgrade, run: cd ROOT/app && pnpm add @town/herald@latest
    To upgrade, run: cd ROOT/app && yarn add @town/herald@latest
    To upgrade, run: cd ROOT/app && bun add @town/herald@latest
    ");
}

#[test]
fn python() {
    const RECORD: &str = "env/lib/python3.13/site-packages/herald_sdk-1.0.0.dist-info/RECORD";
    const ENTRY: &str = "../../../bin/herald,sha256=x,1\n";
    let bare = || Disk::with_binary_at("env/bin/herald");
    let wheel = || bare().file(RECORD, ENTRY);
    let venv = || wheel().file("env/pyvenv.cfg", "home = /usr/bin\n");
    let disks = [
        wheel(),
        venv().variable("VIRTUAL_ENV", "env"),
        venv(),
        wheel().file("env/pyvenv.cfg", "home = /usr/bin\nuv = 0.9.0\n"),
        bare().file("env/herald_sdk-1.0.0.dist-info/RECORD", ENTRY),
        venv().file("env/pipx_metadata.json", "{}"),
        venv().file("env/uv-receipt.toml", ""),
        bare()
            .link("tools/herald-sdk/bin/herald")
            .file("tools/herald-sdk/uv-receipt.toml", "")
            .variable("UV_TOOL_DIR", "tools"),
        bare().file(RECORD, "herald_sdk/__init__.py,sha256=x,1\n"),
    ];
    insta::assert_snapshot!(advice(disks), @r"
    To upgrade, run: pip install --upgrade herald-sdk
    To upgrade, run: pip install --upgrade herald-sdk
    To upgrade, run: ROOT/env/bin/pip install --upgrade herald-sdk
    To upgrade, run: uv pip install --upgrade herald-sdk --python ROOT/env
    To upgrade, run: pip install --upgrade --target ROOT/env herald-sdk
    To upgrade, run: pipx upgrade herald-sdk
    To upgrade, run: uv tool upgrade herald-sdk
    To upgrade, run: uv tool upgrade herald-sdk
    To upgrade: https://github.com/town/herald/releases/latest
    ");
}

#[test]
fn a_package_from_a_file_is_not_sought_in_a_registry() {
    let in_project = |specifier: &str| {
        let project = json!({"devDependencies": {"@town/herald": specifier}});
        Disk::with_binary_at(&format!("app/{NPM_BINARY}"))
            .file("app/package.json", &project.to_string())
    };
    let dist_info = "env/lib/python3.13/site-packages/herald_sdk-1.0.0.dist-info";
    let disks = [
        in_project("^1.0.0"),
        in_project("file:town-herald-1.0.0.tgz"),
        in_project("https://town.test/town-herald-1.0.0.tgz"),
        Disk::with_binary_at(&format!("lib/{NPM_BINARY}"))
            .file("lib/node_modules/@town/herald/package.json", "{}"),
        Disk::with_binary_at("env/bin/herald")
            .file(&format!("{dist_info}/RECORD"), "../../../bin/herald,sha256=x,1\n")
            .file(&format!("{dist_info}/direct_url.json"), "{}"),
    ];
    insta::assert_snapshot!(advice(disks), @r"
    To upgrade, run: cd ROOT/app && npm install @town/herald@latest
    To upgrade: https://github.com/town/herald/releases/latest
    To upgrade: https://github.com/town/herald/releases/latest
    To upgrade: https://github.com/town/herald/releases/latest
    To upgrade: https://github.com/town/herald/releases/latest
    ");
}

#[test]
fn cargo_install() {
    let installed = |id: &str| {
        let list = json!({"installs": {format!("herald-cli {id}"): {"bins": ["herald"]}}});
        Disk::with_binary_at(".cargo/bin/herald").file(".cargo/.crates2.json", &list.to_string())
    };
    let ids = [
        "1.0.0 (registry+https://github.com/rust-lang/crates.io-index)",
        "1.0.0 (sparse+https://crates.town.test/index/)",
        "1.0.0 (git+https://me:token@git.town.test/herald?tag=v1.0.0#5f3a)",
        "1.0.0 (git+ssh://git@git.town.test/herald?branch=stable#5f3a)",
        "1.0.0 (path+file:///src/herald)",
        "0.9.0 (git+https://git.town.test/herald#5f3a)",
    ];
    insta::assert_snapshot!(advice(ids.map(installed)), @r"
    To upgrade, run: cargo install --locked herald-cli
    To upgrade, run: cargo install --locked --index sparse+https://crates.town.test/index/ herald-cli
    To upgrade, run: cargo install --locked --git https://git.town.test/herald herald-cli
    To upgrade, run: cargo install --locked --git ssh://git@git.town.test/herald --branch stable herald-cli
    To upgrade: https://github.com/town/herald/releases/latest
    To upgrade: https://github.com/town/herald/releases/latest
    ");
}

#[test]
fn the_shell_installer() {
    let installed = |binary: &str, prefix: &str, version: &str| {
        let source = json!({"release_type": "github", "owner": "town", "name": "herald"});
        let receipt = json!({"install_prefix": prefix, "version": version, "source": source});
        Disk::with_binary_at(binary)
            .file(".config/herald-cli/herald-cli-receipt.json", &receipt.to_string())
    };
    let disks = [
        installed(".cargo/bin/herald", "ROOT/.cargo", "1.0.0"),
        installed("my tools/herald", "ROOT/my tools", "1.0.0"),
        installed(".cargo/bin/herald", "ROOT/.cargo", "0.9.0"),
        installed("elsewhere/herald", "ROOT/.cargo", "1.0.0"),
    ];
    insta::assert_snapshot!(advice(disks), @r"
    To upgrade, run: curl --proto '=https' --tlsv1.2 -LsSf https://github.com/town/herald/releases/latest/download/herald-cli-installer.sh | sh
    To upgrade, run: curl --proto '=https' --tlsv1.2 -LsSf https://github.com/town/herald/releases/latest/download/herald-cli-installer.sh | HERALD_CLI_INSTALL_DIR='ROOT/my tools' sh
    To upgrade: https://github.com/town/herald/releases/latest
    To upgrade: https://github.com/town/herald/releases/latest
    ");
}

#[test]
fn the_powershell_installer() {
    let installed = |folder: &str, shell: &str| {
        let source = json!({"owner": "town", "name": "herald"});
        let receipt = json!({"install_prefix": format!("ROOT/{folder}"), "version": "1.0.0", "source": source});
        let disk = Disk::with_binary_at(&format!("{folder}/bin/herald"))
            .file("local/herald-cli/herald-cli-receipt.json", &receipt.to_string())
            .variable("LOCALAPPDATA", "local");
        Disk { herald: disk.herald.env("AGENT_CLI_SHELL", shell), ..disk }
    };
    let disks =
        [installed(".cargo", "pwsh"), installed("my tools", "pwsh"), installed("my tools", "cmd")];
    insta::assert_snapshot!(advice(disks), @r#"
    To upgrade, run: powershell -ExecutionPolicy Bypass -c "irm https://github.com/town/herald/releases/latest/download/herald-cli-installer.ps1 | iex"
    To upgrade, run: Set-Item Env:HERALD_CLI_INSTALL_DIR "ROOT/my tools"; powershell -ExecutionPolicy Bypass -c "irm https://github.com/town/herald/releases/latest/download/herald-cli-installer.ps1 | iex"
    To upgrade, run: set "HERALD_CLI_INSTALL_DIR=ROOT/my tools" && powershell -ExecutionPolicy Bypass -c "irm https://github.com/town/herald/releases/latest/download/herald-cli-installer.ps1 | iex"
    "#);
}
