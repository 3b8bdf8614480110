//! Where a value stands: in the data, and on the screen.

use super::fit::Chooser;
use super::look::Look;
use super::rows::is_nested_in;
use crate::base::json::Pick;

#[derive(Clone)]
pub(super) struct Place<'a> {
    pub(super) look: Look,
    pub(super) indent: usize,
    /// The fields that were asked for, as paths from here.
    pub(super) chosen: Vec<&'a str>,
    chooser: Chooser,
    /// What a `--pick` path to one of its fields starts with, unless `--pick` cannot reach it.
    prefix: Option<String>,
}

impl<'a> Place<'a> {
    /// The top of a command's data.
    pub(super) fn of_data(look: Look, pick: Option<&'a Pick>, chooser: Chooser) -> Self {
        let chosen = pick.into_iter().flat_map(Pick::paths).collect();
        Self { look, indent: 0, chosen, chooser, prefix: Some(String::new()) }
    }

    /// The top of anything else, such as `meta`.
    pub(super) fn apart(look: Look) -> Self {
        Self { look, indent: 0, chosen: Vec::new(), chooser: Chooser::Nobody, prefix: None }
    }

    /// The place of the field `key`, which is `step` columns further to the right.
    pub(super) fn inside(&self, key: &str, step: usize) -> Self {
        let below = |path: &&'a str| path.strip_prefix(key)?.strip_prefix('.');
        Self {
            look: self.look,
            indent: self.indent + step,
            chosen: self.chosen.iter().filter_map(below).collect(),
            chooser: self.chooser,
            prefix: self.prefix.as_ref().map(|prefix| format!("{prefix}{key}.")),
        }
    }

    /// Where the field `name`, or a part of it, comes among the chosen ones.
    pub(super) fn position_of(&self, name: &str) -> Option<usize> {
        self.chosen.iter().position(|path| *path == name || is_nested_in(path, name))
    }

    pub(super) fn chooser_of(&self, name: &str) -> Chooser {
        if self.position_of(name).is_some() { self.chooser } else { Chooser::Nobody }
    }

    pub(super) fn can_be_picked(&self) -> bool {
        self.prefix.is_some()
    }

    /// What `--pick` calls the field `name`.
    pub(super) fn path_of(&self, name: &str) -> String {
        format!("{}{name}", self.prefix.as_deref().unwrap_or_default())
    }
}
