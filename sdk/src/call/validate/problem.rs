//! One thing that is wrong with one argument.

use agent_cli_codegen::text::shorten;

use crate::base::Error;
use crate::base::error::{BadArgument, Field};
use crate::base::text::nearest;

const MOST_SHOWN: usize = 20;
/// One more than an error shows, so that it can say that there are more.
pub(super) const MAX_PROBLEMS: usize = MOST_SHOWN + 1;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(super) param: String,
    pub(super) kind: ProblemKind,
    /// Continues the sentence that `param` starts.
    complaint: String,
    pub(super) hint: Option<String>,
    /// Whether `param` is the only value that a flag was given, whose index would say nothing.
    pub(super) is_only_item: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ProblemKind {
    Missing,
    OutOfRange,
    /// The value is none of an enum's.
    NotAVariant,
    Invalid,
}

impl Problem {
    pub(super) fn new(
        kind: ProblemKind,
        param: impl Into<String>,
        complaint: impl Into<String>,
    ) -> Self {
        Self {
            param: param.into(),
            kind,
            complaint: complaint.into(),
            hint: None,
            is_only_item: false,
        }
    }

    pub(crate) fn invalid(param: impl Into<String>, complaint: impl Into<String>) -> Self {
        Self::new(ProblemKind::Invalid, param, complaint)
    }

    pub(crate) fn missing(param: impl Into<String>) -> Self {
        Self::new(ProblemKind::Missing, param, "is required")
    }

    pub(super) fn unknown<'a>(
        param: String,
        key: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let hint = nearest(key, known).map(|name| format!("Did you mean `{name}`?"));
        Self { hint, ..Self::invalid(param, "is not a known key") }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    fn sentence(&self) -> String {
        let bare = self.param.strip_suffix("[0]").filter(|_| self.is_only_item);
        format!("{} {}", shorten(bare.unwrap_or(&self.param), 100), self.complaint)
    }
}

/// One error for all `problems`, if there are any.
pub(super) fn combined(
    problems: &[Problem],
    fallback_hint: impl FnOnce() -> String,
) -> Option<Error> {
    let subtype = match problems.first()?.kind {
        ProblemKind::Missing => "missing_required",
        ProblemKind::OutOfRange => "out_of_range",
        ProblemKind::NotAVariant | ProblemKind::Invalid => "invalid_argument",
    };
    let argument = |problem: &Problem| BadArgument {
        param: shorten(&problem.param, 100).into_owned(),
        message: problem.complaint.clone(),
    };
    let shown: Vec<_> = problems.iter().take(MOST_SHOWN).map(argument).collect();
    let mut sentences: Vec<_> = problems.iter().take(MOST_SHOWN).map(Problem::sentence).collect();
    if problems.len() > MOST_SHOWN {
        sentences.push("and more".to_owned());
    }
    let hint = problems.iter().find_map(|problem| problem.hint.clone());
    let error = Error::validation(subtype, sentences.join("; "))
        .hint(hint.unwrap_or_else(fallback_hint))
        .param(&shown.first()?.param);
    Some(if shown.len() == 1 { error } else { error.with(Field::Params(shown)) })
}
