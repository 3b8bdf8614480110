//! Questions that are redrawn at each key: a field to edit, and a menu that typing narrows.

use console::{Key, Term, measure_text_width, truncate_str};

use super::field::Field;
use super::keyboard::{Keyboard, Mode};
use super::{Choice, Echo, MASK, printable};
use crate::base::Result;
use crate::host::Host;

const CTRL_D: Key = Key::Char('\x04');
const CLEAR_BELOW: &str = "\r\x1b[J";
/// A question that leaves less room than this gets a line of its own.
const NARROWEST_FIELD: usize = 20;
const MOST_ROWS: usize = 10;

pub(super) fn text(host: &Host, question: &str, echo: Echo) -> Result<Option<String>> {
    let mut screen = Screen::open(host, question, echo)?;
    while let Some(key) = screen.next_key(&[])? {
        if key == Key::Enter {
            let text = screen.field.text();
            screen.answer = if echo == Echo::Hidden { MASK.to_owned() } else { printable(&text) };
            return Ok(Some(text));
        }
        screen.field.press(&key);
    }
    Ok(None)
}

pub(super) fn choice(
    host: &Host,
    question: &str,
    choices: &[Choice],
    default: usize,
) -> Result<Option<usize>> {
    let mut screen = Screen::open(host, question, Echo::Shown)?;
    let mut menu = Menu { choices, matches: (0..choices.len()).collect(), selected: default };
    while let Some(key) = screen.next_key(&menu.rows(host))? {
        let count = menu.matches.len().max(1);
        match key {
            Key::ArrowDown | Key::Tab => menu.selected = (menu.selected + 1) % count,
            Key::ArrowUp | Key::BackTab => menu.selected = (menu.selected + count - 1) % count,
            Key::Enter => {
                if let Some(&index) = menu.matches.get(menu.selected) {
                    screen.answer.clone_from(&choices[index].label);
                    return Ok(Some(index));
                }
            }
            key => {
                let filter = screen.field.text();
                screen.field.press(&key);
                if screen.field.text() != filter {
                    menu.narrow(&screen.field.text());
                }
            }
        }
    }
    Ok(None)
}

struct Menu<'a> {
    choices: &'a [Choice],
    /// Indexes into `choices`.
    matches: Vec<usize>,
    /// An index into `matches`.
    selected: usize,
}

impl Menu<'_> {
    fn narrow(&mut self, filter: &str) {
        let label = |index: usize| &self.choices[index].label;
        let lower = filter.to_lowercase();
        let all = 0..self.choices.len();
        self.matches = all.filter(|&it| label(it).to_lowercase().contains(&lower)).collect();
        // Whoever types `books` means that, although `books_old` may come first.
        self.selected = self.matches.iter().position(|&it| label(it) == filter).unwrap_or(0);
    }

    /// The choices around the selected one, and a line of help.
    fn rows(&self, host: &Host) -> Vec<String> {
        let (lines, columns) = size();
        let fit = |row: &str| truncate_str(row, columns, "…").into_owned();
        let height = lines.saturating_sub(2).clamp(1, MOST_ROWS);
        let count = self.matches.len();
        let first = self.selected.saturating_sub(height / 2).min(count.saturating_sub(height));
        let mut rows = Vec::new();
        for (place, &index) in self.matches.iter().enumerate().skip(first).take(height) {
            let row = self.choices[index].row();
            if place == self.selected {
                let row = fit(&format!("> {row}"));
                rows.push(host.prompt_style().cyan().bold().apply_to(row).to_string());
            } else {
                rows.push(fit(&format!("  {row}")));
            }
        }
        let help = if count == 0 {
            "  Nothing matches".to_owned()
        } else if count > height {
            format!("  {} of {count}. Use the arrows, or type to filter", self.selected + 1)
        } else {
            "  Use the arrows, or type to filter".to_owned()
        };
        rows.push(host.prompt_style().dim().apply_to(fit(&help)).to_string());
        rows
    }
}

/// A question on the terminal. However it ends, only it and its answer stay there.
struct Screen<'a> {
    host: &'a Host,
    keyboard: Keyboard<'a>,
    /// What comes before the field on its line, and how many columns that takes.
    lead: String,
    lead_width: usize,
    field: Field,
    echo: Echo,
    answer: String,
}

impl<'a> Screen<'a> {
    fn open(host: &'a Host, question: &str, echo: Echo) -> Result<Self> {
        let keyboard = Keyboard::open(host, Mode::Keys)?;
        let bold = host.prompt_style().bold();
        let mut lead =
            format!("{} {} ", bold.clone().green().apply_to('?'), bold.apply_to(question));
        let mut lead_width = measure_text_width(question) + "?  ".len();
        if lead_width + NARROWEST_FIELD > size().1 {
            host.write_stderr(&format!("{lead}\n"));
            lead = "  ".to_owned();
            lead_width = lead.len();
        }
        let field = Field::default();
        Ok(Self { host, keyboard, lead, lead_width, field, echo, answer: String::new() })
    }

    /// Draws the field with `rows` below it, and waits. No line may wrap, since the cursor finds
    /// its way back to the field by counting them.
    fn next_key(&self, rows: &[String]) -> Result<Option<Key>> {
        let room = size().1.saturating_sub(self.lead_width);
        let (before, after) = self.field.window(room, self.echo);
        let mut frame = format!("{CLEAR_BELOW}{}{before}{after}", self.lead);
        if !rows.is_empty() {
            frame += &format!("\n{}\x1b[{}A", rows.join("\n"), rows.len());
        }
        frame += &format!("\r\x1b[{}C", self.lead_width + measure_text_width(&before));
        self.host.write_stderr(&frame);
        Ok(self.keyboard.key()?.filter(|key| *key != CTRL_D || !self.field.is_empty()))
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        let answer = self.host.prompt_style().cyan().apply_to(&self.answer);
        self.host.write_stderr(&format!("{CLEAR_BELOW}{}{answer}\n", self.lead));
    }
}

/// The terminal's lines, and the columns that can be written without wrapping.
fn size() -> (usize, usize) {
    let (lines, columns) = Term::stderr().size();
    (lines.into(), usize::from(columns).saturating_sub(1))
}
