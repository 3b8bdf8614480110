//! The settings' `rename` table. It is applied to the names that commands would otherwise have, so
//! that a second import gives what the first did, and removing a line undoes it.

use super::{Draft, number_duplicates};
use crate::Error;
use crate::import::report::{Finding, Findings};
use crate::import::settings::captures;
use crate::import::words::words;
use crate::import::{Settings, endpoint};
use crate::manifest::{Command, is_within, join_name};
use crate::text::kebab;

/// The lines of the table, the most particular first.
pub(super) struct Renames<'a>(Vec<Rename<'a>>);

struct Rename<'a> {
    pattern: &'a str,
    target: &'a str,
}

impl<'a> Renames<'a> {
    pub(super) fn new(settings: &'a Settings) -> Result<Self, Error> {
        let mut renames = Vec::new();
        for (pattern, target) in &settings.rename {
            if target.matches('*').count() > pattern.matches('*').count() {
                return Err(Error::new(format!(
                    "the rename of `{pattern}` to `{target}` has a `*` that stands for nothing"
                )));
            }
            renames.push(Rename { pattern, target });
        }
        renames.sort_by_key(|it| std::cmp::Reverse(it.pattern.replace('*', "").len()));
        Ok(Self(renames))
    }

    /// What the table calls `command`. A line for it alone beats one for its group or a pattern.
    pub(super) fn new_name(&self, command: &Command) -> Option<String> {
        let exact = self.0.iter().filter(|it| !it.pattern.contains('*'));
        let own = exact.filter_map(|it| it.of_command(command)).next();
        own.or_else(|| self.0.iter().find_map(|it| it.of(command)))
    }

    pub(super) fn apply(&self, drafts: &mut [Draft<'_>], findings: &mut Findings) {
        // A line that matches no usual name may be written for a name that another line gave.
        let is_unused =
            |it: &&Rename<'_>| drafts.iter().all(|draft| it.of(&draft.command).is_none());
        let later: Vec<_> = self.0.iter().filter(is_unused).collect();
        let mut is_used = vec![false; later.len()];
        for Draft { command, earlier, .. } in drafts.iter_mut() {
            let mut usual = command.name.clone();
            if let Some(name) = self.new_name(command) {
                command.name = name;
            } else if let Some(earlier) = earlier
                && later.iter().any(|it| it.of(earlier).is_some())
            {
                // That other line has been replaced by this one.
                usual.clone_from(&earlier.name);
                command.name.clone_from(&usual);
            }
            for (rename, is_used) in later.iter().zip(&mut is_used) {
                if let Some(name) = rename.of(command) {
                    command.name = name;
                    *is_used = true;
                }
            }
            command.renamed_from = Some(usual);
        }
        for (rename, is_used) in later.iter().zip(is_used) {
            // In a catalog of 0.1.0 the old name is gone, and only the result shows.
            let has_result = |draft: &Draft<'_>| {
                draft.earlier.is_some() && is_within(&draft.command.name, &spelled(rename.target))
            };
            if !is_used && !drafts.iter().any(has_result) {
                let pattern = rename.pattern;
                findings
                    .add(Finding::new(format!("The rename of `{pattern}` matches no operation")));
            }
        }
        settle(drafts);
    }
}

/// Numbers the names that renaming made equal, and records only the usual names that it replaced.
fn settle(drafts: &mut [Draft<'_>]) {
    for Draft { command, earlier, .. } in drafts.iter_mut() {
        let is_renamed = command.renamed_from.as_ref() != Some(&command.name);
        if let Some(earlier) = earlier.filter(|it| is_renamed && it.renamed_from.is_some())
            && let Some((stem, number)) = earlier.name.rsplit_once('-')
            && stem == command.name
            && number.parse::<usize>().is_ok()
        {
            command.name.clone_from(&earlier.name);
        }
    }
    number_duplicates(drafts, |Draft { command, earlier, .. }| {
        let is_usual = command.renamed_from.as_ref() == Some(&command.name);
        (is_usual, earlier.is_none_or(|it| it.name != command.name))
    });
    for Draft { command, .. } in drafts {
        command.renamed_from.take_if(|usual| *usual == command.name);
    }
}

impl Rename<'_> {
    fn of(&self, command: &Command) -> Option<String> {
        self.of_group(&command.name).or_else(|| self.of_command(command))
    }

    fn of_group(&self, name: &str) -> Option<String> {
        let rest = name.strip_prefix(self.pattern)?.strip_prefix(' ')?;
        let target = spelled(self.target);
        // `orders` to `orders legacy` leaves alone what is there already.
        let is_there =
            is_within(&target, self.pattern) && is_within(name, &target) && name != target;
        Some(if is_there { name.to_owned() } else { join_name(&target, rest) })
    }

    fn of_command(&self, command: &Command) -> Option<String> {
        let endpoint = endpoint(command);
        let mut texts = [&command.name, &endpoint].into_iter().chain(&command.operation);
        let mut matched = texts.find_map(|text| captures(self.pattern, text))?.into_iter();
        let mut name = String::new();
        for (index, literal) in self.target.split('*').enumerate() {
            if index > 0 {
                let levels = matched.next()?.split(' ').map(|level| words(level).join("-"));
                name.push_str(&levels.collect::<Vec<_>>().join(" "));
            }
            name.push_str(literal);
        }
        Some(spelled(&name)).filter(|name| !name.is_empty())
    }
}

/// As the words of a command.
fn spelled(name: &str) -> String {
    name.split_whitespace().map(kebab).collect::<Vec<_>>().join(" ")
}
