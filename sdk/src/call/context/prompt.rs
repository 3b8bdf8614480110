//! Asks a person for an argument that was left out.

use std::fmt::Display;

use agent_cli_codegen::text::{shorten, split_summary};
use agent_cli_codegen::usage::{element, variants};
use serde_json::Value;

use super::Context;
use crate::base::files::why_unreadable;
use crate::base::text::harmless;
use crate::base::{Error, Result};
use crate::call::convert::convert;
use crate::call::sensitive::each_secret;
use crate::call::validate::{Strictness, check_answer};
use crate::host::{Choice, Echo};
use crate::manifest::Param;
use crate::schema::Kind;
use crate::transport::Body;

/// A question that has not been asked, from [`Context::prompt`].
///
/// Asking blocks until the answer comes. Ctrl-C ends it with an error, which the handler should
/// return.
#[derive(Debug)]
#[must_use = "nothing is asked until a kind of answer is chosen"]
pub struct Prompt<'a> {
    cx: &'a Context,
    argument: &'a str,
    question: String,
    default: Option<String>,
}

/// An answer that fits its argument.
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) value: Value,
}

impl Context {
    /// Starts a question that stands in for `argument`, which is a field of the running command.
    ///
    /// Where [nobody can answer](Context::is_interactive), the answer is a `missing_required` error
    /// that names the argument, so every caller has a way through.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # fn pick(cx: &Context, given: Option<String>, names: Vec<String>) -> Result<String> {
    /// let index = match given {
    ///     Some(index) => index,
    ///     None => cx.prompt("index", "Which index?").choose(names)?,
    /// };
    /// # Ok(index)
    /// # }
    /// ```
    pub fn prompt<'a>(&'a self, argument: &'a str, question: impl Display) -> Prompt<'a> {
        Prompt { cx: self, argument, question: self.redact(&question.to_string()), default: None }
    }

    /// Asks for `param` in the way that its type calls for. `None` if the input ends.
    pub(crate) fn ask_for(&self, param: &Param) -> Result<Option<Answer>> {
        let types = &self.loaded().types;
        let name = param.flag.replace('-', " ");
        let question = capitalised(&name);
        let (summary, _) = split_summary(&param.schema.description);
        let gist = summary.trim_end_matches('.').to_lowercase();
        if !gist.is_empty() && gist.trim_start_matches("the ") != name {
            self.host().write_stderr(&format!("{}\n", harmless(&summary)));
        }
        let variants = variants(&param.schema, types);
        let chosen = if element(&param.schema, types).kind == Kind::Boolean {
            self.host().ask_yes_or_no(&question)?.map(|is_yes| is_yes.to_string())
        } else if !variants.is_empty() && !self.is_secret(param) {
            let choices: Vec<_> = variants
                .iter()
                .map(|it| Choice::new(&it.label(), &split_summary(&it.description).0))
                .collect();
            self.host().ask_choice(&question, &choices, None)?.map(|index| variants[index].label())
        } else {
            return self.ask_until_valid(param, &question, None);
        };
        let read = |text| self.read_answer(param, text).map_err(Error::invalid);
        chosen.map(read).transpose()
    }

    fn ask_until_valid(
        &self,
        param: &Param,
        question: &str,
        default: Option<&str>,
    ) -> Result<Option<Answer>> {
        let echo = if self.is_secret(param) { Echo::Hidden } else { Echo::Shown };
        let question = match default.filter(|_| echo == Echo::Shown) {
            Some(default) => format!("{question} [{}]", self.redact(default)),
            None => question.to_owned(),
        };
        while let Some(typed) = self.host().ask(&question, echo)? {
            // A space at either end may be part of a passphrase.
            let typed = if echo == Echo::Hidden { &typed } else { typed.trim() };
            let text = if typed.is_empty() { default.unwrap_or_default() } else { typed };
            match self.read_answer(param, text.to_owned()) {
                Ok(answer) => {
                    if echo == Echo::Hidden {
                        self.conceal(&answer.text);
                    }
                    return Ok(Some(answer));
                }
                Err(complaint) => self.host().refuse_answer(&complaint),
            }
        }
        Ok(None)
    }

    /// Reads `text` as if it had followed the argument's flag. The error is a whole sentence.
    fn read_answer(&self, param: &Param, text: String) -> Result<Answer, String> {
        let name = param.spelling();
        if text.is_empty() {
            return Err(format!("{name} is required"));
        }
        let mut value = convert(&text, &param.schema, &self.loaded().types, self.limits())
            .map_err(|complaint| format!("{name} {complaint}"))?;
        if self.options().strictness() == Strictness::Schema {
            for path in check_answer(self.loaded(), param, &text, &mut value)? {
                Body::check_file(self.path(&path)).map_err(|cause| {
                    format!("{name} cannot be read: {}", why_unreadable(&path, &cause))
                })?;
            }
        }
        Ok(Answer { text, value })
    }

    fn is_secret(&self, param: &Param) -> bool {
        let types = &self.loaded().types;
        let mut is_secret = element(&param.schema, types).is_secret();
        each_secret(param, &mut Value::from(""), types, &mut |_| is_secret = true);
        is_secret
    }
}

/// `order id` as `Order ID`.
fn capitalised(name: &str) -> String {
    let words = name.split(' ').map(|word| match word {
        "id" | "uid" | "url" => word.to_uppercase(),
        _ => word.to_owned(),
    });
    let mut text = words.collect::<Vec<_>>().join(" ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

impl<'a> Prompt<'a> {
    /// The text that an empty answer stands for, or the choice that is selected at first.
    pub fn default(self, answer: impl Display) -> Self {
        Self { default: Some(answer.to_string()), ..self }
    }

    /// Asks for a line of text, until it is within the argument's limits. That of a `sensitive`
    /// argument is hidden.
    pub fn text(self) -> Result<String> {
        self.line(self.param()?)
    }

    /// Like [`Prompt::text`], hidden as it is typed and [concealed](Context::conceal) afterwards.
    pub fn secret(self) -> Result<String> {
        let mut param = self.param()?.clone();
        param.sensitive = true;
        self.line(&param)
    }

    /// Asks for yes or no. An empty answer is always no.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # fn may_replace(cx: &Context, replace: bool) -> Result<bool> {
    /// Ok(replace || cx.prompt("replace", "It exists. Replace it?").confirm()?)
    /// # }
    /// ```
    pub fn confirm(self) -> Result<bool> {
        self.ask(self.param()?, || self.cx.host().ask_yes_or_no(&self.question))
    }

    /// Asks for one of `choices`. Where nobody can answer, the error's hint lists them.
    pub fn choose<T: Display>(self, choices: impl IntoIterator<Item = T>) -> Result<T> {
        let mut choices: Vec<_> = choices.into_iter().collect();
        let labels: Vec<_> = choices.iter().map(|it| self.cx.redact(&it.to_string())).collect();
        Ok(choices.swap_remove(self.choose_index(&labels)?))
    }

    fn choose_index(&self, labels: &[String]) -> Result<usize> {
        const LONGEST_HINT: usize = 1000;

        let param = self.param()?;
        if labels.is_empty() {
            return Err(self.missing(param).noting("There is nothing to choose from"));
        }
        if !self.cx.is_interactive() {
            let hint = format!("Choose one of: {}", shorten(&labels.join(", "), LONGEST_HINT));
            return Err(self.missing(param).hint(hint));
        }
        let choices: Vec<_> = labels.iter().map(|label| Choice::new(label, "")).collect();
        let default = labels.iter().position(|label| Some(label) == self.default.as_ref());
        self.ask(param, || self.cx.host().ask_choice(&self.question, &choices, default))
    }

    fn line(&self, param: &Param) -> Result<String> {
        let ask = || self.cx.ask_until_valid(param, &self.question, self.default.as_deref());
        Ok(self.ask(param, ask)?.text)
    }

    fn ask<T>(&self, param: &Param, ask: impl FnOnce() -> Result<Option<T>>) -> Result<T> {
        let answer = if self.cx.is_interactive() { ask()? } else { None };
        answer.ok_or_else(|| self.missing(param))
    }

    fn param(&self) -> Result<&'a Param> {
        let command = self.cx.command();
        command.param(self.argument).ok_or_else(|| {
            let (command, argument) = (&command.name, self.argument);
            Error::contract(format!(
                "`{command}` asks for `{argument}`, which is no argument of it"
            ))
        })
    }

    fn missing(&self, param: &Param) -> Error {
        let cx = self.cx;
        let has_flags =
            !cx.caller().is_tool() && !cx.options().is_from_sdk && cx.parent().is_none();
        let name = if has_flags { param.spelling() } else { param.name.clone() };
        let message = format!("{name} is required, as there is no answer to \"{}\"", self.question);
        Error::validation("missing_required", message).hint(format!("Pass {name}")).param(name)
    }
}
