//! `from_settings`: the parameters that a user sets once, and the proposal of those.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;

use super::Settings;
use crate::Error;
use crate::import::report::{Finding, Findings, toml_list};
use crate::manifest::{Command, Location, Manifest, Param};
use crate::secret_name::is_credential_name;
use crate::text::kebab;
use crate::usage::variants;

/// Words for what an API's things belong to.
const OWNERS: &[&str] = &[
    "account",
    "company",
    "enterprise",
    "environment",
    "namespace",
    "org",
    "organisation",
    "organization",
    "owner",
    "project",
    "realm",
    "region",
    "subscription",
    "team",
    "tenant",
    "workspace",
];

/// Words that may stand beside one of [`OWNERS`] without changing what is meant.
const FILLERS: &[&str] = &["x", "id", "uuid", "slug", "key", "name", "or", "sid", "gid"];

/// A parameter in this many operations scopes many, however large the API is.
const MANY: usize = 20;

impl Settings {
    /// Gives each parameter in `from_settings` its setting. A rule can still change that.
    pub(super) fn apply_from_settings(&self, commands: &mut [Command], findings: &mut Findings) {
        let wanted: BTreeSet<_> =
            self.from_settings.iter().flatten().map(|it| key_for(it)).collect();
        if wanted.is_empty() {
            return;
        }
        let mut unmatched = wanted.clone();
        let params = commands.iter_mut().flat_map(|command| &mut command.params);
        for param in params.filter(|param| may_be_filled(param)) {
            let mut keys = [param.wire_name(), &param.name].map(key_for).into_iter();
            if let Some(key) = keys.find(|key| wanted.contains(key)) {
                unmatched.remove(&key);
                param.setting = Some(key);
            }
        }
        for key in unmatched {
            findings.add(Finding::new(format!("`{key}` in `from_settings` matches no parameter")));
        }
    }

    /// Checks the settings that parameters have ended up with, once effects and auth are settled.
    pub(super) fn review_from_settings(
        &self,
        manifest: &mut Manifest,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let mut used = BTreeSet::new();
        for command in &mut manifest.commands {
            for param in command.params.iter().filter(|param| param.setting.is_some()) {
                if param.sensitive || param.piped {
                    return Err(Error::new(format!(
                        "`{}` of `{}` is sensitive or piped, so no setting can fill it",
                        param.name, command.name
                    )));
                }
                used.extend(param.setting.clone());
            }
            command.spare_target_from_settings();
        }
        for key in used {
            manifest.check_argument_setting(&key).map_err(|why| {
                Error::new(format!("{why}; give the parameter another `setting` in [[params]]"))
            })?;
        }
        if self.from_settings.is_none() {
            propose(manifest, findings);
        }
        Ok(())
    }
}

pub(super) fn key_for(name: &str) -> String {
    kebab(name).to_snake_case()
}

/// An optional field of a body is no scope: filled unasked, it would move what is updated.
fn may_be_filled(param: &Param) -> bool {
    match param.location {
        Some(Location::WholeBody) => false,
        Some(Location::Body) => param.required,
        _ => true,
    }
}

/// Only to an author who has not yet given any parameter a setting.
fn propose(manifest: &Manifest, findings: &mut Findings) {
    let mut counts = BTreeMap::<&str, usize>::new();
    for command in &manifest.commands {
        if command.params.iter().any(|param| param.setting.is_some()) {
            return;
        }
        for param in command.params.iter().filter(|param| may_scope(command, param)) {
            if variants(&param.schema, &manifest.types).len() != 1 {
                *counts.entry(param.wire_name()).or_default() += 1;
            }
        }
    }
    let total = manifest.commands.len();
    let mut keys = BTreeSet::new();
    for (name, count) in counts {
        let scopes_many = if names_owner(name) {
            count >= MANY || count == total || (count > 1 && count * 4 >= total)
        } else {
            count * 2 >= MANY && count * 3 >= total
        };
        let key = key_for(name);
        let is_fit = key != "id" && key != "name" && !is_credential_name(name);
        if scopes_many && is_fit && manifest.check_argument_setting(&key).is_ok() {
            keys.insert(key);
        }
    }
    if !keys.is_empty() {
        let keys = Vec::from_iter(keys);
        let message =
            format!("Many operations take `{}`, which users could set once", keys.join("`, `"));
        findings.add(Finding::new(message).fix(format!("from_settings = {}", toml_list(&keys))));
    }
}

/// Whether `param` says where `command` works, rather than on what.
fn may_scope(command: &Command, param: &Param) -> bool {
    if param.default.is_some() || param.sensitive {
        return false;
    }
    match (param.location, &command.route) {
        (Some(Location::Path), Some(route)) => {
            let last = route.path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            crate::text::placeholders(last).all(|name| name != param.wire_name())
        }
        (Some(Location::Query | Location::Header), _) => {
            param.required || names_owner(param.wire_name())
        }
        _ => false,
    }
}

fn names_owner(name: &str) -> bool {
    let words = kebab(name);
    let last = words.rsplit('-').find(|word| !FILLERS.contains(word));
    last.is_some_and(|word| OWNERS.contains(&word))
}
