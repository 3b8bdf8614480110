//! An outside server as a child process.

use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::ops::{Range, RangeFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(120);

/// Below the ports that the system hands out by itself. One of those could go to another test's
/// socket in the seconds that a server takes to start.
const FIRST_PORTS: Range<u16> = 10_000..30_000;

/// An address on loopback that nothing listens on, and that no other test of this process has.
pub fn free_address() -> SocketAddr {
    // From a random port on, so that test processes that run side by side keep apart.
    static CANDIDATES: LazyLock<Mutex<RangeFrom<u16>>> =
        LazyLock::new(|| Mutex::new(fastrand::u16(FIRST_PORTS)..));

    let mut ports = CANDIDATES.lock().expect("an unpoisoned lock");
    let mut addresses = ports.by_ref().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    addresses.find(|address| TcpStream::connect(address).is_err()).expect("a free port")
}

/// A running server. Dropping it kills it.
#[derive(Debug)]
pub struct Daemon {
    process: Child,
    log: PathBuf,
}

impl Daemon {
    /// Starts `command` with its output in the file `log`, and returns once it listens on `address`.
    pub fn start(command: &mut Command, log: &Path, address: SocketAddr) -> Self {
        let file = File::create(log).expect("a log file");
        command.stdin(Stdio::null()).stdout(file.try_clone().expect("a log file")).stderr(file);
        let process = command.spawn().expect("a program that starts");
        let mut daemon = Self { process, log: log.to_owned() };
        daemon.wait_until(|| TcpStream::connect(address).is_ok());
        daemon
    }

    /// Panics with the server's log if it ends first, or takes too long.
    pub fn wait_until(&mut self, is_ready: impl Fn() -> bool) {
        let started = Instant::now();
        while !is_ready() {
            if started.elapsed() > PATIENCE || !matches!(self.process.try_wait(), Ok(None)) {
                let log = fs::read_to_string(&self.log);
                panic!("the server did not start:\n{}", log.unwrap_or_default());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _already_ended = self.process.kill().and_then(|()| self.process.wait());
    }
}
