//! The confirmation of a risky command: `--yes`, or a question that names what it will act on.

use agent_cli_codegen::text::{one_line, shorten};
use console::{Alignment, measure_text_width, pad_str};

use crate::base::text::harmless;
use crate::base::{Category, Error, Json, Result};
use crate::call::{Args, Context};
use crate::manifest::Effect;

/// Enough for any ID, and for most URLs.
const LONGEST_VALUE: usize = 100;

pub(super) fn is_needed(cx: &Context) -> bool {
    let was_narrowed_to_read = cx.effect() == Effect::Read && cx.command().effect != Effect::Read;
    let is_risky =
        cx.effect() == Effect::Destructive || (cx.command().confirm && !was_narrowed_to_read);
    is_risky && !cx.is_dry_run()
}

pub(super) fn require(cx: &Context, args: &Args) -> Result<()> {
    if !is_needed(cx) || cx.options().yes {
        return Ok(());
    }
    let refusal = |what: &str| {
        let message = format!("`{}` {what}; nothing was done", cx.command().name);
        Error::confirmation("high_risk_write", message)
    };
    if !cx.is_interactive() {
        let hint = "Ask the user. If they agree, run it again with --yes; --dry-run shows what it would do";
        return Err(refusal("needs confirmation").hint(hint));
    }
    cx.host().write_stderr(&summary(cx, args)?);
    match cx.host().ask_yes_or_no("Go ahead?")? {
        Some(true) => Ok(()),
        Some(false) | None => Err(refusal("was not confirmed")),
    }
}

/// Lets a front end that can reach the user ask, and then call again. That is safe only for the
/// outermost call, since a handler may have written before it called another command.
pub(super) fn report_refusal(cx: &Context, args: &Args, error: &Error) {
    if error.category() != Category::Confirmation || cx.parent().is_some() {
        return;
    }
    cx.notices().reporter().unconfirmed(&|| {
        let mut question = summary(cx, args).ok()?;
        if let Some(path) = &cx.options().output_file {
            // Never cut, since the end of a path says which file is lost.
            let path = one_line(&harmless(path));
            question += &format!("It writes {path}, in place of any file there.\n");
        }
        Some(question + "Go ahead?")
    });
}

fn summary(cx: &Context, args: &Args) -> Result<String> {
    let command = cx.command();
    let mut rows = Vec::new();
    for (name, value) in cx.shown_args(args).fields() {
        let label = command.param(&name).map_or_else(|| printable(&name), |it| it.spelling());
        rows.push((label, shown(&value)));
    }
    rows.push(("Profile".to_owned(), cx.profile()?));
    rows.extend(server(cx).map(|server| ("Server".to_owned(), cx.redact(&server))));

    let width = rows.iter().map(|(label, _)| measure_text_width(label)).max().unwrap_or(0);
    let title = if command.summary.is_empty() { &command.name } else { &command.summary };
    let mut text = format!("{title}\n");
    for (label, value) in rows {
        text += &format!("  {}  {value}\n", pad_str(&label, width, Alignment::Left, None));
    }
    Ok(harmless(&text).into_owned())
}

fn server(cx: &Context) -> Option<String> {
    let command = cx.command();
    let own = command.route.as_ref().and_then(|route| route.server.clone());
    // One that is no whole URL lies beside the base URL.
    let own = own.filter(|server| url::Url::parse(server).is_ok());
    own.or_else(|| cx.base_url().ok()).filter(|_| !command.local)
}

/// A list says how long it is, since its end may be cut off.
fn shown(value: &Json) -> String {
    let Some(count) = value.count().filter(|count| value.is_array() && *count > 0) else {
        return printable(&value.plain());
    };
    let items = value.items();
    let items: Vec<_> = items.iter().take(LONGEST_VALUE).map(Json::plain).collect();
    let text = printable(&items.join(", "));
    if count == 1 { text } else { format!("{text} ({count} items)") }
}

/// On one line, so that a value cannot pass for another row.
fn printable(text: &str) -> String {
    match one_line(&harmless(&shorten(text, LONGEST_VALUE))) {
        blank if blank.is_empty() => "\"\"".to_owned(),
        text => text,
    }
}
