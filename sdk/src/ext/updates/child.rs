//! Starts this program again for the check, so that nothing waits for it.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::call::app::App;
use crate::front::argv::UPDATE_CHECK_FLAG;
use crate::host::Host;

/// For the whole check.
pub(super) const TIME_LIMIT: Duration = Duration::from_secs(10);

/// `words` is the command line that has just run, and `folder` the state folder.
pub(super) fn start(app: &App, host: &Host, words: &[String], folder: &Path) -> io::Result<()> {
    let mount: Vec<_> = app.program().split_whitespace().skip(1).collect();
    // A program that made up the CLI's arguments might do so again, and repeat the command.
    let expected = mount.iter().copied().chain(words.iter().map(String::as_str));
    if !std::env::args_os().skip(1).eq(expected) {
        return Ok(());
    }
    let mut command = Command::new(std::env::current_exe()?);
    command.args(mount).arg(UPDATE_CHECK_FLAG);
    command.env(app.about.env_name("home"), std::path::absolute(folder)?);
    pass_on_network_variables(host, &mut command);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    detach(&mut command);
    let mut child = command.spawn()?;
    // If this program lives on, the child must not stay a zombie. If it ends, so does the thread.
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}

/// The child inherits what is exported, but would not see the proxies and trust roots of
/// `--env-file`.
fn pass_on_network_variables(host: &Host, command: &mut Command) {
    let variables = host.env_file.iter().filter(|(name, _)| {
        name.to_ascii_uppercase().ends_with("_PROXY") || name.starts_with("SSL_CERT_")
    });
    for (name, _) in variables.clone() {
        // An exported one in lower case would win.
        command.env_remove(name.to_ascii_lowercase());
    }
    command.envs(variables);
}

#[cfg(unix)]
fn detach(command: &mut Command) {
    // Outside the terminal's foreground group, neither Ctrl-C nor a hang-up reaches it.
    std::os::unix::process::CommandExt::process_group(command, 0);
    // The caller may have left a pipe or a lock open, as `3>&1` and `flock` do, and wait for it.
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
}

#[cfg(windows)]
fn detach(command: &mut Command) {
    /// No console, and so no window.
    const DETACHED_PROCESS: u32 = 0x8;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    let flags = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
    std::os::windows::process::CommandExt::creation_flags(command, flags);
}
