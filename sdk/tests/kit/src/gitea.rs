//! A real Gitea server, offline, on loopback.

use std::fs;
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Daemon, copy_program, free_address, succeed, tool};

const USER: &str = "alice";
const PASSWORD: &str = "correct-horse-battery";

/// A server with no repositories and one user, who is its admin. Dropping it kills it.
#[derive(Debug)]
pub struct Gitea {
    /// Its address, without a final slash. The API is under `/api/v1`.
    pub origin: String,
    /// The user's name.
    pub user: &'static str,
    /// The user's password.
    pub password: &'static str,
    /// An access token of that user, with every scope.
    pub token: String,
    _daemon: Daemon,
    _folder: TempDir,
}

impl Gitea {
    /// Starts it in a temporary folder, and returns once it listens.
    pub fn start() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let root = folder.path();
        let address = free_address();
        // A copy, since the user that runs it may be unable to enter the folder of the tools.
        copy_program(&tool("gitea"), &root.join("gitea"));
        fs::write(root.join("app.ini"), settings(address)).expect("a settings file");

        succeed(command(root).arg("migrate"));
        let created = succeed(
            command(root)
                .args(["admin", "user", "create", "--admin", "--access-token"])
                .args(["--username", USER, "--password", PASSWORD])
                .args(["--email", "alice@example.test", "--must-change-password=false"]),
        );
        let is_token =
            |word: &&str| word.len() == 40 && word.chars().all(|c| c.is_ascii_hexdigit());
        let token = created.split_whitespace().find(is_token).expect("an access token").to_owned();

        let daemon = Daemon::start(command(root).arg("web"), &root.join("web.log"), address);
        let origin = format!("http://{address}");
        Self { origin, user: USER, password: PASSWORD, token, _daemon: daemon, _folder: folder }
    }
}

fn command(root: &Path) -> Command {
    let mut command = Command::new(root.join("gitea"));
    command.arg("--work-path").arg(root).arg("--config").arg(root.join("app.ini"));
    command.env_clear().env("HOME", root).env("USER", "git");
    command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.current_dir(root).stdin(Stdio::null());
    #[cfg(unix)]
    shed_root(&mut command, root);
    command
}

/// Gitea refuses to run as root, so root hands the folder to `nobody` and runs it as that user.
#[cfg(unix)]
fn shed_root(command: &mut Command, root: &Path) {
    use std::os::unix::fs::{MetadataExt, chown};
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65534;
    // We made the copy, so its owner is whoever runs the tests.
    if root.join("gitea").metadata().expect("the program").uid() == 0 {
        for path in [root, &root.join("app.ini")] {
            chown(path, Some(NOBODY), Some(NOBODY)).expect("a change of owner");
        }
        command.uid(NOBODY).gid(NOBODY);
    }
}

fn settings(address: SocketAddr) -> String {
    let (host, port) = (address.ip(), address.port());
    format!(
        "[server]
HTTP_ADDR = {host}
HTTP_PORT = {port}
ROOT_URL = http://{address}/
OFFLINE_MODE = true
DISABLE_SSH = true

[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL

[security]
INSTALL_LOCK = true

[cron.update_checker]
ENABLED = false

[attachment]
ALLOWED_TYPES = */*

[log]
LEVEL = Warn
"
    )
}
