//! Lists of commands, a page at a time.

use std::collections::HashMap;

use super::fold::{clip, prefix_within};
use crate::manifest::{Command, Group, join_name};
use crate::model;

pub(crate) const MOST_MATCHES: usize = 10;
/// It leaves the envelope and `meta.next` their part of 12,000 bytes.
const MOST_BYTES: usize = 11_000;
const LONGEST_SUMMARY: usize = 400;

#[model]
#[schemars(rename = "CommandListing")]
pub(crate) struct Listing {
    pub(crate) command: String,
    summary: String,
    /// For a group, how many commands it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    commands: Option<usize>,
    /// Whether the policy refuses it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) refused: bool,
}

pub(crate) fn listing(command: &Command) -> Listing {
    let summary = clip(&command.summary, LONGEST_SUMMARY);
    Listing { command: command.name.clone(), summary, commands: None, refused: false }
}

/// The first of `listings` that fit one page.
pub(crate) fn page(listings: impl IntoIterator<Item = Listing>) -> Vec<Listing> {
    prefix_within(listings, MOST_BYTES)
}

/// `commands`, which are all inside `parent`. If they are more than a page, each group directly
/// inside `parent` stands for its commands, unless it has only one.
pub(crate) fn overview(commands: &[&Command], parent: &str, groups: &[Group]) -> Vec<Listing> {
    let first_page = page(commands.iter().copied().map(listing));
    if first_page.len() == commands.len() {
        return first_page;
    }
    let summaries: HashMap<_, _> = groups.iter().map(|it| (&it.name, &it.summary)).collect();
    let mut listings: Vec<Listing> = Vec::new();
    let mut places = HashMap::new();
    for command in commands {
        let inner = command.name.strip_prefix(parent).unwrap_or(&command.name).trim_start();
        let child = join_name(parent, inner.split(' ').next().unwrap_or(inner));
        let place = *places.entry(child.clone()).or_insert(listings.len());
        let Some(earlier) = listings.get_mut(place) else {
            listings.push(listing(command));
            continue;
        };
        let summary = summaries.get(&child).map(|it| clip(it, LONGEST_SUMMARY)).unwrap_or_default();
        let commands = Some(earlier.commands.unwrap_or(1) + 1);
        *earlier = Listing { command: child, summary, commands, refused: false };
    }
    listings
}

/// Whether any of `listings` stands for a group.
pub(crate) fn has_groups(listings: &[Listing]) -> bool {
    listings.iter().any(|listing| listing.commands.is_some())
}
