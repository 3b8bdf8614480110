//! Prompts and progress on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use agent_cli_testkit::Sandbox;
use rustix::fs::{Mode, OFlags};
use rustix::process::Signal;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use super::cleanup::{Search, send};

const CLEAR_LINE: &str = "\r\x1b[2K";

struct Terminal {
    child: Child,
    keyboard: File,
    device: File,
    output: mpsc::Receiver<Vec<u8>>,
    written: Vec<u8>,
}

impl Terminal {
    fn run(cli: &Sandbox, line: &str, columns: u16) -> Self {
        let keyboard = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        let path = ptsname(&keyboard, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = File::from(rustix::fs::open(path, flags, Mode::empty()).unwrap());
        let size = Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        tcsetwinsize(&device, size).unwrap();

        let stream = || device.try_clone().unwrap();
        let mut command = cli.clone().env("NO_COLOR", "1").command(line);
        let child = command.stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let mut screen = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut chunk) {
                sender.send(chunk[..length].to_vec()).ok();
            }
        });
        Self { child, keyboard, device, output, written: Vec::new() }
    }

    /// All that has been written, once `text` is in it.
    fn expect(&mut self, text: &str) -> String {
        loop {
            let written = String::from_utf8_lossy(&self.written).into_owned();
            if written.contains(text) {
                return written;
            }
            let chunk = self.output.recv_timeout(Duration::from_secs(30));
            self.written.extend(chunk.unwrap_or_else(|_| panic!("no {text:?} in {written:?}")));
        }
    }

    fn answer(&mut self, question: &str, keys: &str) {
        self.expect(question);
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// The exit code. The terminal must be as it was found.
    fn end(&mut self) -> Option<i32> {
        let code = self.child.wait().unwrap().code();
        let modes = tcgetattr(&self.device).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG));
        code
    }
}

#[test]
fn keys_edit_a_field_and_move_through_a_menu() {
    let search = Search::start();
    search.permit();
    let mut terminal = Terminal::run(&search.indexer, "rebuild", 80);
    terminal.answer("> wait", "\x1b[A\x1b[A\x1b[A\r");
    terminal.answer("? Name:", "junk\x15書x\x7f籍 word\x17\x7f\x1b[D\x1b[Da\r");
    // Longer than a terminal's own line may be.
    terminal.answer("? Key:", &format!("{}\r", "Z".repeat(5000)));
    terminal.answer("1 of 22", "books\r");
    let written = terminal.expect("a書籍 5000 books\r\n");
    assert!(!written.contains('Z'));
    assert_eq!(terminal.end(), Some(0));
}

#[test]
fn a_dumb_terminal_is_asked_by_lines() {
    let search = Search::start();
    search.permit();
    let mut terminal =
        Terminal::run(&search.indexer.clone().env("TERM", "dumb"), "rebuild ask", 80);
    terminal.answer("? Name:", "ada\r");
    terminal.answer("? Key:", "ZZZ\r");
    terminal.answer("Choice:", "2\r");
    let written = terminal.expect("ada 3 books\r\n");
    assert!(!written.contains(['Z', '\x1b']), "{written:?}");
    assert_eq!(terminal.end(), Some(0));
}

#[test]
fn a_signal_at_a_prompt_restores_the_terminal_and_cleans_up() {
    for term in ["xterm", "dumb"] {
        for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
            let search = Search::start();
            search.permit();
            let indexer = search.indexer.clone().env("TERM", term);
            let mut terminal = Terminal::run(&indexer, "rebuild ask --name ada", 80);
            terminal.expect("? Key:");
            send(&terminal.child, signal);
            assert_eq!(terminal.end(), Some(code));
            search.expect("DELETE /spare");
        }
    }
}

#[test]
fn a_login_is_asked_for_in_the_same_way() {
    let search = Search::start();
    let mut terminal = Terminal::run(&search.indexer, "auth login", 80);
    terminal.answer("? INDEXER_TOKEN:", "ZZZ");
    assert!(!terminal.expect("***").contains('Z'));
    send(&terminal.child, Signal::INT);
    assert_eq!(terminal.end(), Some(130));
}

#[test]
fn progress_fits_and_makes_way() {
    for (columns, halfway) in
        [(80, " Copying 書籍 documents ████████████░░░░░░░░░░░░ 1/2"), (24, " Copying 書籍 d… 1/2")]
    {
        let search = Search::start();
        let mut terminal = Terminal::run(&search.indexer, "rebuild count", columns);
        terminal.expect(halfway);
        search.permit();
        terminal.expect(&format!("{CLEAR_LINE}Halfway\r\n"));
        search.permit();
        terminal.expect("Cleaning up");
        search.permit();
        terminal.expect(&format!("{CLEAR_LINE}No results.\r\n"));
        assert_eq!(terminal.end(), Some(0));
    }
}

#[test]
fn without_a_terminal_progress_is_silent() {
    let search = Search::start();
    (0..3).for_each(|_| search.permit());
    assert_eq!(search.indexer.run("rebuild count --no-json").stderr, "Halfway\nThrough\n");
}
