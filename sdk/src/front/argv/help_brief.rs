//! Shortens the help of a command that has too much of it to read.

use agent_cli_codegen::text::shorten;

use super::help::ALL;
use super::help_page::Term;
use crate::call::app::App;
use crate::manifest::{Command, Param};

/// Longer help is made brief, unless all of it is asked for.
pub(super) const MOST_BYTES: usize = 20_000;
/// The characters of the command's description, and of its usage.
pub(super) const LONGEST_TEXT: usize = 1200;
const LONGEST_REMARK: usize = 200;
const MOST_OPTION_BYTES: usize = 12_000;

/// The required arguments, and then as many others as fit.
pub(super) fn terms(mut params: Vec<&Param>, term: impl Fn(&Param) -> Term) -> Vec<Term> {
    params.sort_by_key(|param| param.position.is_none() && !param.must_be_given());
    let mut terms = Vec::new();
    let mut used = 0;
    for param in &params {
        let mut term = term(param);
        term.about = shorten(&term.about, LONGEST_REMARK).into_owned();
        used += term.most_bytes();
        if used > MOST_OPTION_BYTES {
            terms.push(Term::flag(None, "…", format!("{} more", params.len() - terms.len())));
            break;
        }
        terms.push(term);
    }
    terms
}

/// Says how to see the rest.
pub(super) fn advice(app: &App, command: &Command) -> String {
    let cli = app.program();
    let name = &command.name;
    let explain = app.registry.builtin("explain");
    let one = explain.map(|it| format!("`{cli} {it} {name} --open NAME` shows one argument. "));
    format!("This help is shortened. {}`{cli} help {name} {ALL}` is not.", one.unwrap_or_default())
}
