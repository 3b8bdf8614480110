//! `commands` and `explain`: any command can be found and understood in two calls.

use std::collections::HashSet;

use serde_json::Value;

use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::command;
use crate::manifest::{Command, Surface};
use crate::present::explain::{Listing, explain, listing, matches};

/// List the commands, or the ten that best match some words.
#[command(name = "commands", effect = "read", local, example = "refund an order")]
pub(super) struct List {
    /// What you want to do.
    #[arg(positional)]
    words: Vec<String>,
}

impl Run for List {
    type Output = Vec<Listing>;

    async fn run(self, cx: &Context) -> Result<Vec<Listing>> {
        let manifest = cx.app().outline()?;
        let listed = manifest.listed_on(Surface::Cli);
        let mut listings = if self.words.is_empty() {
            listed.filter(|it| !is_builtin(cx, it)).map(listing).collect()
        } else {
            matches(listed, &self.words.join(" "))
        };
        let permissions = cx.permissions()?;
        let refused =
            manifest.commands.iter().filter(|it| permissions.refusal_in_advance(it).is_some());
        let refused: HashSet<_> = refused.map(|command| &command.name).collect();
        for listing in &mut listings {
            listing.refused = refused.contains(&listing.command);
        }
        Ok(listings)
    }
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
    /// Show all of a large output schema.
    full: bool,
}

impl Run for Explain {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        if self.command.is_empty() {
            let error = Error::validation("missing_required", "Name the command to explain");
            return Err(match cx.builtin("commands") {
                Some(list) => error.hint(format!("Run `{list}` to list them")),
                None => error,
            });
        }
        let mut explanation = explain(cx.app(), &self.command.join(" "), Surface::Cli, self.full)?;
        let name = explanation["command"].as_str().unwrap_or_default();
        if let Some(refusal) = cx.permissions()?.refusal_by_name(name) {
            explanation["refused_by"] = refusal.to_string().into();
        }
        Ok(explanation)
    }
}

fn pretty(explanation: &Value) -> String {
    format!("{explanation:#}")
}
