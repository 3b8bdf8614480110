//! Arguments that a setting fills, such as the organisation that most commands work in.

use std::collections::HashSet;

use super::{Binding, Command, Effect, Location, Manifest, Param, Setting};
use crate::text::placeholders;

/// The variables, less the CLI's prefix, that the framework reads or keeps for itself.
pub(crate) const FRAMEWORK_KEYS: &[&str] = &[
    "ALLOW",
    "BASE_URL",
    "BIN",
    "CLIENT_CERT",
    "CLIENT_ID",
    "CLIENT_KEY",
    "CLIENT_SECRET",
    "DENY",
    "HEADERS",
    "HOME",
    "ISSUER",
    "MCP_TOKEN",
    "PASSWORD",
    "PROFILE",
    "READ_ONLY",
    "REGISTRATION_TOKEN",
    "TOKEN",
    "TOKEN_FILE",
    "USERNAME",
];

impl Param {
    /// Whether every caller has to give it, as it is required and no setting can fill it.
    pub fn must_be_given(&self) -> bool {
        self.required && self.setting.is_none()
    }
}

impl Command {
    /// Takes the setting away from each argument that may name what this command destroys. A
    /// setting is easily forgotten, so that must be typed.
    pub fn spare_target_from_settings(&mut self) {
        if self.effect != Effect::Destructive {
            return;
        }
        let is_scope: Vec<_> = self.params.iter().map(|param| self.only_scopes(param)).collect();
        for (param, is_scope) in self.params.iter_mut().zip(is_scope) {
            if !is_scope && param.setting.take().is_some() {
                // Left out, it would reach wider or elsewhere than the setting has its user expect.
                param.required = true;
                param.default = None;
            }
        }
    }

    /// Whether something else names the target, so that `param` only says where that is.
    fn only_scopes(&self, param: &Param) -> bool {
        if param.setting.is_none() {
            return false;
        }
        let Some(route) = &self.route else {
            // A handler's target is its last positional, or else any argument that is required.
            let last = self.params.iter().filter(|it| it.position.is_some());
            return match last.max_by_key(|it| it.position) {
                Some(target) => target.must_be_given(),
                None => self.params.iter().any(Param::must_be_given),
            };
        };
        let path = route.path.split('?').next().unwrap_or_default().trim_end_matches('/');
        let mut segments = path.rsplit('/');
        if param.location == Some(Location::Path) {
            let target = segments.find(|segment| segment.contains('{')).unwrap_or_default();
            return placeholders(target).all(|name| name != param.wire_name());
        }
        segments.next().is_some_and(|last| last.contains('{'))
    }
}

impl Manifest {
    /// Refuses `key` as the setting of an argument, with a sentence that says why.
    pub fn check_argument_setting(&self, key: &str) -> Result<(), String> {
        let is_snake = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if key.is_empty() || !key.chars().all(is_snake) {
            return Err(format!("the setting `{key}` is not in snake case"));
        }
        let name = key.to_ascii_uppercase();
        let mut secrets = self.auth.iter().flat_map(|auth| &auth.bindings).map(|it| &it.secret);
        let stem = name.strip_suffix("_FILE").unwrap_or(&name);
        let is_taken = FRAMEWORK_KEYS.contains(&name.as_str())
            || Binding::TOKEN_ALIASES.contains(&name.as_str())
            || name.ends_with("_HELPER")
            || secrets.any(|secret| *secret == name || secret == stem);
        if is_taken {
            return Err(format!(
                "the setting `{key}` cannot fill an argument, as {} is for a credential or for \
                 the framework",
                self.env_name(key)
            ));
        }
        Ok(())
    }

    /// Adds the settings that fill its commands' arguments to those that it has.
    pub fn declare_argument_settings(&mut self) {
        let mut known: HashSet<_> = self.settings.iter().map(|it| it.key.clone()).collect();
        let params = self.commands.iter().flat_map(|command| &command.params);
        let mut declared = Vec::new();
        for param in params {
            let Some(key) = &param.setting else { continue };
            // A refused one would have `config list` show a credential.
            if known.insert(key.clone()) && self.check_argument_setting(key).is_ok() {
                let description = format!("Fills {} when it is left out", param.spelling());
                declared.push(Setting::new(key, description));
            }
        }
        self.settings.append(&mut declared);
    }
}
