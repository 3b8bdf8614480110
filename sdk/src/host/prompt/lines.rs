//! Questions that are answered by whole lines: in a test, and on a terminal without escapes.

use super::keyboard::{Keyboard, Mode, unreadable};
use super::{Choice, Echo, MASK, printable};
use crate::base::Result;
use crate::host::Host;

pub(super) fn text(host: &Host, question: &str, echo: Echo) -> Result<Option<String>> {
    read(host, &format!("? {question} "), echo)
}

/// A choice is answered with its label, or else with its number.
pub(super) fn choice(
    host: &Host,
    question: &str,
    choices: &[Choice],
    default: Option<usize>,
) -> Result<Option<usize>> {
    let mut menu = format!("? {question}\n");
    for (index, choice) in choices.iter().enumerate() {
        menu += &format!("  {}) {}\n", index + 1, choice.row());
    }
    host.write_stderr(&menu);
    let lead = match default.and_then(|index| choices.get(index)) {
        Some(choice) => format!("  Choice ({}): ", choice.label),
        None => "  Choice: ".to_owned(),
    };
    while let Some(answer) = read(host, &lead, Echo::Shown)? {
        let answer = answer.trim();
        let by_label = choices.iter().position(|choice| choice.label == answer);
        let by_number = (0..choices.len()).find(|index| answer.parse() == Ok(index + 1));
        match by_label.or(by_number).or(default.filter(|_| answer.is_empty())) {
            Some(index) => return Ok(Some(index)),
            None => host.refuse_answer("Type one of the choices, or its number"),
        }
    }
    Ok(None)
}

fn read(host: &Host, lead: &str, echo: Echo) -> Result<Option<String>> {
    let mode = if echo == Echo::Hidden { Mode::HiddenLines } else { Mode::Lines };
    let keyboard = host.is_process.then(|| Keyboard::open(host, mode)).transpose()?;
    host.write_stderr(lead);
    if cfg!(windows) && host.is_process && host.terminal.stderr && echo == Echo::Hidden {
        return console::Term::stderr().read_secure_line().map(Some).map_err(unreadable);
    }
    let waited = keyboard.as_ref().map_or(Ok(()), Keyboard::wait);
    let line = waited.and_then(|()| host.read_line().map_err(unreadable));
    // What the terminal has not shown by itself. A test has none, so its transcript gets it all.
    match &line {
        Ok(Some(_)) if echo == Echo::Hidden => host.write_stderr(&format!("{MASK}\n")),
        Ok(Some(_)) if host.is_process => {}
        Ok(Some(text)) => host.write_stderr(&format!("{}\n", printable(text))),
        Ok(None) | Err(_) => host.write_stderr("\n"),
    }
    line
}
