//! A real Gitea server, offline, on loopback.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::{succeed, tool};

const USER: &str = "alice";
const PASSWORD: &str = "correct-horse-battery";
const PATIENCE: Duration = Duration::from_secs(120);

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
    process: Child,
    folder: TempDir,
}

impl Gitea {
    /// Starts it in a temporary folder, and returns once it listens.
    pub fn start() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let root = folder.path();
        let address = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr());
        let address = address.expect("a free port");
        // A copy, since the user that runs it may be unable to enter the folder of the tools.
        fs::copy(tool("gitea"), root.join("gitea")).expect("a copy of the program");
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

        let log = File::create(root.join("web.log")).expect("a log file");
        let mut web = command(root);
        web.arg("web").stdout(log.try_clone().expect("a log file")).stderr(log);
        let process = web.spawn().expect("a program that starts");
        let origin = format!("http://{address}");
        let mut gitea = Self { origin, user: USER, password: PASSWORD, token, process, folder };
        gitea.wait_until_listening(address);
        gitea
    }

    fn wait_until_listening(&mut self, address: SocketAddr) {
        let started = Instant::now();
        while TcpStream::connect(address).is_err() {
            if started.elapsed() > PATIENCE || !matches!(self.process.try_wait(), Ok(None)) {
                let log = fs::read_to_string(self.folder.path().join("web.log"));
                panic!("Gitea did not start:\n{}", log.unwrap_or_default());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        let _already_ended = self.process.kill().and_then(|()| self.process.wait());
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
