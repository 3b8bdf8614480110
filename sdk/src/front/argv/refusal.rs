//! Turns clap's refusal of a command line into our own error.
//!
//! clap's message is never shown, since it quotes the offending word, which may be a secret.

use agent_cli_codegen::text::shorten;
use clap::error::{ContextKind, ErrorKind};

use super::grammar::{Form, Spelling};
use crate::base::Error;
use crate::base::text::nearest;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::place::{Miss, Place};
use crate::host::Caller;
use crate::manifest::{Command, Flag};

/// The error for `words`, which clap refused with `error`.
pub(super) fn refusal(
    app: &App,
    loaded: &Loaded,
    spellings: &[Spelling<'_>],
    words: &[String],
    error: &clap::Error,
    caller: Caller,
) -> Error {
    let argument = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let usage = loaded.usage_hint(app.program(), caller);
    if error.kind() == ErrorKind::UnknownArgument {
        let unexpected = UnexpectedWord::locate(&argument, words);
        let is_surplus = !unexpected.is_flag && caller == Caller::Person;
        let advice = "Quote a value that has spaces, and repeat a flag for each of its values";
        let usage = if is_surplus { format!("{advice}\n{usage}") } else { usage };
        return unexpected.error(loaded, spellings, usage);
    }

    // clap adds a placeholder to a known flag, as in `--limit <N>` or `--wait[=<BOOL>]`.
    let flag = argument.split([' ', '[', '=']).next().unwrap_or_default();
    let complaint = match error.kind() {
        ErrorKind::TooManyValues => "takes no value",
        _ => "needs a value",
    };
    Error::invalid(format!("{flag} {complaint}")).hint(usage).param(flag)
}

/// A word that is neither a known flag nor a value that the command has room for.
struct UnexpectedWord<'a> {
    word: &'a str,
    /// The word before it; empty if it is the first.
    previous: &'a str,
    /// Whether it starts with a dash, and no `--` has ended the flags.
    is_flag: bool,
}

impl<'a> UnexpectedWord<'a> {
    /// Finds `word` among `words`, since clap does not say where it was.
    fn locate(word: &'a str, words: &'a [String]) -> Self {
        // clap reports `--name=value` as `--name`, and `-abc` as `-a`.
        let position = words
            .iter()
            .position(|typed| typed == word || typed.split('=').next() == Some(word))
            .or_else(|| words.iter().position(|typed| typed.starts_with(word)));
        let earlier = &words[..position.unwrap_or(0)];
        Self {
            word,
            previous: earlier.last().map_or("", String::as_str),
            is_flag: word.starts_with('-') && !earlier.iter().any(|typed| typed == "--"),
        }
    }

    fn error<'s>(&self, loaded: &'s Loaded, spellings: &[Spelling<'s>], usage: String) -> Error {
        let command = &loaded.definition.command;
        let name = &command.name;
        let may_be_secret = spellings
            .iter()
            .any(|it| it.place(&loaded.types).is_secret() && self.may_be_value_of(it));
        let about_field = self.field_hint(loaded).filter(|_| !may_be_secret);
        let hint = about_field.unwrap_or_else(|| self.hint(command, spellings, usage));
        if may_be_secret {
            return Error::invalid(format!("`{name}` did not expect an argument")).hint(hint);
        }
        let word = shorten(self.word, 100);
        let error = Error::invalid(format!("`{name}` did not expect {word}")).hint(hint);
        if self.is_flag { error.param(word) } else { error }
    }

    /// Whether the caller may have meant this word as the value of `spelling`, or as part of it.
    fn may_be_value_of(&self, spelling: &Spelling<'_>) -> bool {
        // An unquoted value with spaces falls apart into words, which can be far from their flag.
        if !self.word.starts_with("--") {
            return true;
        }
        // A value that starts with `--` looks like a flag, but stands where the value belongs.
        let follows_long_flag = self.previous == spelling.text;
        let follows_short_flag = !self.previous.starts_with("--")
            && spelling.param.short.is_some_and(|letter| self.previous.ends_with(letter));
        spelling.form == Form::Positional || follows_long_flag || follows_short_flag
    }

    fn hint(&self, command: &Command, spellings: &[Spelling<'_>], usage: String) -> String {
        if let Some(flag) = self.habit().filter(|flag| flag.is_accepted_by(command)) {
            let value = flag.value_name().unwrap_or_default();
            return format!("Did you mean `{flag} {value}`?");
        }
        let similar = self.similar_flag(command);
        if self.word.starts_with("--")
            && let Some(similar) = &similar
        {
            return format!("Did you mean `{similar}`?");
        }
        // These values count as a flag's only when `=` joins them to it.
        let needs_equals = self.is_flag || matches!(self.word, "true" | "false");
        if needs_equals && let Some(flag) = self.previous_flag(spellings) {
            return format!("If it is the value of {flag}, write {flag}=VALUE. {usage}");
        }
        if !self.is_flag
            && let Some(similar) = &similar
        {
            return format!("Did you mean `{similar}`? {usage}");
        }
        usage
    }

    /// The flag that does here what this word does in other CLIs, such as `gh`.
    fn habit(&self) -> Option<Flag> {
        match self.word {
            "-q" if self.is_flag => Some(Flag::Jq),
            "-L" | "--limit" if self.is_flag => Some(Flag::MaxItems),
            _ => (self.previous == "--json" && !self.is_flag).then_some(Flag::Pick),
        }
    }

    /// The hint for a flag that aims inside an argument.
    fn field_hint(&self, loaded: &Loaded) -> Option<String> {
        let long = self.word.strip_prefix("--").filter(|_| self.is_flag)?;
        let (negation, name) = long.strip_prefix("no-").map_or(("", long), |name| ("no-", name));
        let command = &loaded.definition.command;
        let mut hint = match Place::find(loaded, name, false) {
            Ok(place) if !negation.is_empty() && place.can_be_null(command) => format!(
                "--no- is for switches and lists. To send null, pass --{} {}",
                Flag::Unset.name_for(command),
                place.name
            ),
            Err(Miss::Typo(meant)) if meant.contains('.') => {
                format!("Did you mean `--{negation}{meant}`?")
            }
            Err(Miss::Other(advice)) => advice,
            _ => return None,
        };
        let flag = Flag::NoValidate;
        if flag.is_shown_for(command) && Place::find(loaded, long, true).is_ok() {
            let flag = flag.name_for(command);
            hint += &format!("\nIf the API takes this key all the same, pass --{flag}");
        }
        Some(hint)
    }

    /// The flag that this word may be a misspelling of.
    fn similar_flag(&self, command: &Command) -> Option<String> {
        let framework = Flag::ALL.iter().filter(|flag| flag.is_accepted_by(command));
        let own = command.params.iter().map(|param| param.flag.as_str());
        let names = framework.map(|flag| flag.name()).chain(own);
        nearest(self.word.trim_start_matches('-'), names).map(|name| format!("--{name}"))
    }

    /// The previous word, if it is a known long flag. Any other word could be part of a secret.
    fn previous_flag(&self, spellings: &[Spelling<'_>]) -> Option<&'a str> {
        let name = self.previous.strip_prefix("--")?;
        let is_known = spellings.iter().any(|spelling| spelling.text == self.previous)
            || Flag::named(name).and_then(Flag::value_name).is_some();
        is_known.then_some(self.previous)
    }
}
