//! `completions SHELL`: a short script that asks the CLI itself at each press of Tab.
//!
//! So the script never goes stale, is the same size for a thousand commands, and holds no text of
//! an author's or an API's that a shell could run.

use crate::base::{Result, shell};
use crate::call::{Context, Run, Text};
use crate::front::argv::{completions, excludes_files};
use crate::{command, model};

/// Where the scripts put the line so far. A half-typed secret in an argument would be logged.
const LINE_VARIABLE: &str = "AGENT_CLI_COMPLETE";
/// Set by a script that got no offers, to ask whether files would fit. The answer is `yes` or `no`.
const FILES_VARIABLE: &str = "AGENT_CLI_COMPLETE_FILES";

#[model]
#[serde(rename_all = "lowercase")]
enum Shell {
    Bash,
    Zsh,
    Fish,
    Powershell,
}

/// Print a script that completes commands, flags and values.
#[command(effect = "read", local)]
pub(super) struct Completions {
    /// The shell that will load it.
    #[arg(positional)]
    shell: Shell,
}

impl Run for Completions {
    type Output = Text;

    async fn run(self, cx: &Context) -> Result<Text> {
        let Some(line) = cx.env(LINE_VARIABLE) else { return Ok(Text(self.shell.script(cx))) };
        if cx.env(FILES_VARIABLE).is_some() {
            let answer = if excludes_files(cx.app(), &line) { "no\n" } else { "yes\n" };
            return Ok(Text(answer.to_owned()));
        }
        let (typed, mut offers) = completions(cx, &line).await;
        // bash's script escapes the rest of a word as if no quote or backslash were open. Where one
        // is, that would change the text, or even end the quote.
        if matches!(self.shell, Shell::Bash) && shlex::split(&line).is_none() {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:+=@%".contains(c);
            offers.retain(|it| {
                it.word.strip_prefix(&typed).is_some_and(|it| it.chars().all(is_plain))
            });
        }
        let lines = offers.iter().map(|offer| self.shell.line(&typed, &offer.word, &offer.about));
        Ok(Text(lines.collect()))
    }
}

impl Shell {
    fn script(&self, cx: &Context) -> String {
        let quote = |word| shell::Shell::Posix.quote(word);
        let (script, name) = match self {
            Self::Bash => (include_str!("script.bash"), quote(cx.name())),
            Self::Zsh => (include_str!("script.zsh"), quote(cx.name())),
            Self::Fish => (include_str!("script.fish"), quote(cx.name())),
            Self::Powershell => {
                (include_str!("script.ps1"), format!("'{}'", cx.name().replace('\'', "''")))
            }
        };
        let identifier = cx.name().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        script
            // A checkout on Windows may have added them.
            .replace('\r', "")
            .replace("%FUNCTION%", &format!("_{identifier}_complete"))
            .replace("%VARIABLE%", LINE_VARIABLE)
            .replace("%FILES%", FILES_VARIABLE)
            .replace("%COMMAND%", &cx.command().name)
            .replace("%CLI%", &name)
    }

    /// One offer, as this shell's script reads it.
    fn line(&self, typed: &str, word: &str, about: &str) -> String {
        let escaped = |text: &str| text.replace('\\', r"\\").replace(':', r"\:");
        match self {
            // bash starts a new word at `=` and `:`, so it hears only what is left to type.
            Self::Bash => format!("{}\n", word.strip_prefix(typed).unwrap_or_default()),
            Self::Zsh if about.is_empty() => format!("{}\n", escaped(word)),
            Self::Zsh => format!("{}:{}\n", escaped(word), escaped(about)),
            Self::Fish | Self::Powershell => format!("{word}\t{about}\n"),
        }
    }
}
