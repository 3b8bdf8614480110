//! Prompts and progress on a pseudo-terminal.

use agent_cli_testkit::{Sandbox, Terminal};
use rustix::process::Signal;

use super::cleanup::{Search, send};

const CLEAR_LINE: &str = "\r\x1b[2K";

fn plain(search: &Search) -> Sandbox {
    search.indexer.clone().env("NO_COLOR", "1")
}

#[test]
fn keys_edit_a_field_and_move_through_a_menu() {
    let search = Search::start();
    search.permit();
    let mut terminal = Terminal::run(&plain(&search), "rebuild", 80);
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
    let mut terminal = Terminal::run(&plain(&search).env("TERM", "dumb"), "rebuild ask", 80);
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
            let indexer = plain(&search).env("TERM", term);
            let mut terminal = Terminal::run(&indexer, "rebuild ask --name ada", 80);
            terminal.expect("? Key:");
            send(terminal.child(), signal);
            assert_eq!(terminal.end(), Some(code));
            search.expect("DELETE /spare");
        }
    }
}

#[test]
fn a_login_is_asked_for_in_the_same_way() {
    let search = Search::start();
    let mut terminal = Terminal::run(&plain(&search), "auth login", 80);
    terminal.answer("? Paste your token:", "ZZZ");
    assert!(!terminal.expect("***").contains('Z'));
    send(terminal.child(), Signal::INT);
    assert_eq!(terminal.end(), Some(130));
}

#[test]
fn progress_fits_and_makes_way() {
    for (columns, halfway) in
        [(80, " Copying 書籍 documents ████████████░░░░░░░░░░░░ 1/2"), (24, " Copying 書籍 d… 1/2")]
    {
        let search = Search::start();
        let mut terminal = Terminal::run(&plain(&search), "rebuild count", columns);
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
