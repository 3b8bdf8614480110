//! Says in our words why clap refused a command line, without echoing a secret.

use agent_cli_codegen::text::shorten;
use clap::error::{ContextKind, ErrorKind};

use super::grammar::{Form, Spelling};
use crate::base::Error;
use crate::base::error::nearest;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::manifest::Flag;

pub(super) fn refusal(
    app: &App,
    loaded: &Loaded,
    spellings: &[Spelling<'_>],
    words: &[String],
    error: &clap::Error,
) -> Error {
    let culprit = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let usage = loaded.usage_hint(&app.about.name);
    let complaint = match error.kind() {
        ErrorKind::UnknownArgument => {
            return Stray::find(&culprit, words).error(loaded, spellings, usage);
        }
        ErrorKind::TooManyValues => "takes no value",
        _ => "needs a value",
    };
    let flag = culprit.split([' ', '[', '=']).next().unwrap_or_default();
    Error::invalid(format!("{flag} {complaint}")).hint(usage).param(flag)
}

/// A word that is neither a known flag nor a value that was expected.
struct Stray<'a> {
    word: &'a str,
    /// The word before it, or an empty one.
    before: &'a str,
    is_flag: bool,
}

impl<'a> Stray<'a> {
    fn find(word: &'a str, words: &'a [String]) -> Self {
        let whole = words.iter().position(|it| it == word || it.split('=').next() == Some(word));
        // Of a word such as `-abc`, clap names only `-a`.
        let at = whole.or_else(|| words.iter().position(|it| it.starts_with(word))).unwrap_or(0);
        let earlier = &words[..at];
        let is_flag = word.starts_with('-') && !earlier.iter().any(|it| it == "--");
        Self { word, before: earlier.last().map_or("", String::as_str), is_flag }
    }

    fn error(&self, loaded: &Loaded, spellings: &[Spelling<'_>], usage: String) -> Error {
        let name = &loaded.definition.command.name;
        let may_be_secret = spellings.iter().any(|it| it.param.sensitive && self.may_belong_to(it));
        let shown = if may_be_secret { "an argument".into() } else { shorten(self.word, 100) };
        let error = Error::invalid(format!("`{name}` did not expect {shown}"))
            .hint(self.hint(loaded, spellings, usage));
        if self.is_flag && !may_be_secret { error.param(shown) } else { error }
    }

    /// A value with a space or a leading dash in it goes astray unless it is quoted or follows `=`.
    fn may_belong_to(&self, spelling: &Spelling<'_>) -> bool {
        let follows_short = spelling.param.short.is_some_and(|it| self.before.ends_with(it))
            && !self.before.starts_with("--");
        spelling.form == Form::Positional
            || !self.word.starts_with("--")
            || self.before == spelling.text
            || follows_short
    }

    fn hint(&self, loaded: &Loaded, spellings: &[Spelling<'_>], usage: String) -> String {
        let Self { word, before, is_flag } = *self;
        let command = &loaded.definition.command;
        let framework = Flag::ALL.iter().filter(|flag| flag.is_accepted_by(command));
        let own = command.params.iter().map(|param| param.flag.as_str());
        let near = nearest(word.trim_start_matches('-'), framework.map(|it| it.name()).chain(own));
        // The word before may be part of a secret too, so it is named only if it is a known flag.
        let follows_flag = before.strip_prefix("--").is_some_and(|name| {
            spellings.iter().any(|it| it.text == before)
                || Flag::named(name).and_then(Flag::value_name).is_some()
        });
        match near {
            Some(name) if word.starts_with("--") => format!("Did you mean `--{name}`?"),
            _ if follows_flag && (is_flag || word == "true" || word == "false") => {
                format!("If it is the value of {before}, write {before}=VALUE. {usage}")
            }
            Some(name) if !is_flag => format!("Did you mean `--{name}`? {usage}"),
            _ => usage,
        }
    }
}
