//! `commands` and `explain`: any command can be found and understood in two calls.

use std::collections::HashSet;

use agent_cli_codegen::search::rank;
use agent_cli_codegen::text::{one_line, shorten};
use serde_json::Value;

use crate::base::quote;
use crate::base::{Error, Result};
use crate::call::reply::Reply;
use crate::call::{Context, Run};
use crate::command;
use crate::manifest::{Command, Surface, is_within};
use crate::present::explain::{Extent, explain};
use crate::present::listing::{Listing, MOST_MATCHES, has_groups, listing, overview, page};

/// The search reads no more, and `meta.next` repeats it.
const LONGEST_QUERY: usize = 160;

/// List the commands, or the ten that best match some words.
#[command(name = "commands", effect = "read", local, example = "refund an order")]
pub(super) struct List {
    /// What you want to do, or a group.
    #[arg(positional)]
    words: Vec<String>,
    /// Go on after this many.
    skip: Option<usize>,
    /// List every one, however many there are.
    all: bool,
}

impl Run for List {
    type Output = Reply<Vec<Listing>>;

    async fn run(self, cx: &Context) -> Result<Self::Output> {
        let manifest = cx.app().outline()?;
        let words = one_line(&self.words.join(" "));
        let words = shorten(&words, LONGEST_QUERY);
        let listed = || manifest.listed_on(Surface::Cli);
        let is_inside = |command: &&Command| {
            if words.is_empty() {
                return !is_builtin(cx, command);
            }
            command.name != words && is_within(&command.name, &words)
        };
        let inside: Vec<_> = listed().filter(is_inside).collect();
        let is_search = inside.is_empty() && !words.is_empty();
        let found = if is_search { rank(listed(), &words) } else { inside };
        let mut listings = if is_search || self.all {
            found.into_iter().map(listing).collect()
        } else {
            overview(&found, &words, &manifest.groups)
        };
        mark_refused(cx, &manifest.commands, &mut listings)?;

        let total = listings.len();
        let skip = self.skip.unwrap_or(0);
        let rest = listings.into_iter().skip(skip);
        if self.all {
            return Ok(Reply::new(rest.collect()));
        }
        let shown = page(rest.take(if is_search { MOST_MATCHES } else { total }));
        let end = skip.saturating_add(shown.len().max(1));
        let line = format!("{} {}", cx.app().program(), cx.command().name);
        let has_groups = has_groups(&shown);
        let mut reply = Reply::new(shown);
        if end < total {
            let words =
                if words.is_empty() { String::new() } else { format!(" -- {}", quote(&words)) };
            reply = reply.meta("total", total).next(format!("{line} --skip {end}{words}"));
        }
        if has_groups {
            reply = reply.next(format!("{line} GROUP"));
        }
        Ok(reply)
    }
}

fn mark_refused(cx: &Context, commands: &[Command], listings: &mut [Listing]) -> Result<()> {
    let permissions = cx.permissions()?;
    let refused = commands.iter().filter(|it| permissions.refusal_in_advance(it).is_some());
    let refused: HashSet<_> = refused.map(|command| &command.name).collect();
    for listing in listings {
        listing.refused = refused.contains(&listing.command);
    }
    Ok(())
}

fn is_builtin(cx: &Context, command: &Command) -> bool {
    command.local && cx.builtin(command.usual_name()).is_some()
}

/// Show a command's usage, schemas, effect and examples.
#[command(effect = "read", local, text = pretty)]
pub(super) struct Explain {
    /// The command's words.
    #[arg(positional)]
    command: Vec<String>,
    /// Show one folded part or nested field, such as input.to.geo or output.items.
    #[arg(conflicts_with = "full")]
    open: Option<String>,
    /// Fold nothing. For programs, as it may be megabytes.
    full: bool,
}

impl Run for Explain {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        let words = one_line(&self.command.join(" "));
        if words.is_empty() {
            let error = Error::validation("missing_required", "Name the command to explain");
            return Err(match cx.builtin("commands") {
                Some(list) => error.hint(format!("Run `{list}` to list them")),
                None => error,
            });
        }
        let unopened = if self.full { Extent::Full } else { Extent::Folded };
        let extent = self.open.as_deref().map_or(unopened, Extent::Opened);
        let name = cx.app().registry.real_name(&words)?;
        let refusal = cx.permissions()?.refusal_by_name(&name).map(|it| it.to_string());
        explain(cx.app(), &words, Surface::Cli, extent, refusal)
    }
}

fn pretty(explanation: &Value) -> String {
    format!("{explanation:#}")
}
