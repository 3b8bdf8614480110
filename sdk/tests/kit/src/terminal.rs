//! A real process on a pseudo-terminal, and what a person would see there.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::Sandbox;

const ROWS: u16 = 24;
/// More than any test writes, so that nothing scrolls away.
const ROWS_KEPT: u16 = 200;
/// Written after the process has ended. No terminal shows it.
const END_MARK: &str = "\0";

/// A running command line whose three streams are one terminal.
#[derive(Debug)]
pub struct Terminal {
    child: Child,
    keyboard: File,
    device: File,
    columns: u16,
    output: mpsc::Receiver<Vec<u8>>,
    written: Vec<u8>,
}

impl Terminal {
    /// Starts `line` on a terminal of this width.
    pub fn run(cli: &Sandbox, line: &str, columns: u16) -> Self {
        Self::start(cli, line, columns).expect("a pseudo-terminal")
    }

    fn start(cli: &Sandbox, line: &str, columns: u16) -> std::io::Result<Self> {
        let keyboard = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?);
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard))?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let path = ptsname(&keyboard, Vec::new())?;
        let device = File::from(rustix::fs::open(path, flags, Mode::empty())?);
        tcsetwinsize(
            &device,
            Winsize { ws_row: ROWS, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 },
        )?;

        let mut command = cli.command(line);
        command.stdin(device.try_clone()?).stdout(device.try_clone()?).stderr(device.try_clone()?);
        let child = command.spawn()?;
        let (sender, output) = mpsc::channel();
        let mut screen = keyboard.try_clone()?;
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut chunk) {
                sender.send(chunk[..length].to_vec()).ok();
            }
        });
        Ok(Self { child, keyboard, device, columns, output, written: Vec::new() })
    }

    /// The process, to send it a signal.
    pub fn child(&self) -> &Child {
        &self.child
    }

    /// Sends the signal that Ctrl-C does.
    pub fn interrupt(&self) {
        kill_process(Pid::from_child(&self.child), Signal::INT).expect("a running process");
    }

    /// All that has been written, escapes too, once `text` is in it.
    pub fn expect(&mut self, text: &str) -> String {
        loop {
            let written = String::from_utf8_lossy(&self.written).into_owned();
            if written.contains(text) {
                return written;
            }
            let chunk = self.output.recv_timeout(Duration::from_secs(30));
            self.written.extend(chunk.unwrap_or_else(|_| panic!("no {text:?} in {written:?}")));
        }
    }

    /// Types `keys` once `question` has been written.
    pub fn answer(&mut self, question: &str, keys: &str) {
        self.expect(question);
        self.keyboard.write_all(keys.as_bytes()).expect("an open terminal");
    }

    /// The rows of the screen as they stood when `text` had just been written.
    pub fn screen_at(&mut self, text: &str) -> String {
        let written = self.expect(text);
        let end = written.find(text).map_or(written.len(), |start| start + text.len());
        let mut emulator = vt100::Parser::new(ROWS_KEPT, self.columns, 0);
        emulator.process(&written.as_bytes()[..end]);
        let rows = emulator.screen().rows(0, self.columns).map(|row| row.trim_end().to_owned());
        rows.collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    /// Waits for the exit code. The terminal must be as it was found.
    pub fn end(&mut self) -> Option<i32> {
        let code = self.child.wait().expect("a program that ends").code();
        let modes = tcgetattr(&self.device).expect("an open terminal").local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG));
        self.device.write_all(END_MARK.as_bytes()).expect("an open terminal");
        code
    }

    /// The rows of the screen after [`Terminal::end`].
    pub fn last_screen(&mut self) -> String {
        self.screen_at(END_MARK)
    }
}
