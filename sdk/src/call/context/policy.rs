//! A call's policy, and the changes to settings that it lets through.

use super::Context;
use super::settings::declare_yielding;
use crate::base::{Error, Result};
use crate::call::permissions::{Permissions, Refusal};
use crate::host::{Layer, Rule, Rules, Source};
use crate::manifest::Manifest;

/// Declares the settings, once the author and the plugins have declared theirs.
pub(crate) fn declare_settings(cli: &mut Manifest) {
    declare_yielding(cli, Rule::ReadOnly.name(), "Refuse every command that writes");
    declare_yielding(cli, Rule::Allow.name(), "Run only these commands, as in 'orders,users get'");
    declare_yielding(cli, Rule::Deny.name(), "Never run these commands");
}

impl Context {
    /// Read anew for each call, so that a server notices a change.
    pub(crate) fn permissions(&self) -> Result<&Permissions> {
        let read = || Ok(Permissions::new(self.shared().app.clone(), self.settings().policy()?));
        self.0.permissions.get_or_init(read).as_ref().map_err(Error::clone)
    }

    /// The rule that the setting `key` is, unless it is another setting.
    pub(crate) fn policy_rule(&self, key: &str) -> Option<Rule> {
        Rule::with_key(key, &self.shared().api.manifest)
    }

    /// The part of the policy that a request to any path of the API would get round.
    pub(crate) fn path_restriction(&self) -> Option<Refusal> {
        let permissions = self.permissions().ok()?;
        // Under `read_only` alone any path may be read, but not with its secrets unmasked.
        let has_secrets = || self.secrets_of_cli().map_or(true, |it| !it.commands.is_empty());
        let for_secrets = || permissions.any_layer().filter(|_| has_secrets());
        permissions.layer_with_patterns().or_else(for_secrets).map(Refusal::by_any)
    }

    /// Stores `rule`, or with no `value` removes it, unless that would loosen the stored policy.
    /// Patterns are added to those of `deny`. An error calls the value `param`.
    pub(super) async fn narrow_policy(
        &self,
        rule: Rule,
        value: Option<&str>,
        param: &str,
    ) -> Result<()> {
        let permissions = self.permissions()?;
        let mut given = Rules::default();
        if let Some(text) = value {
            // `config set` takes any value for a secret, but messages must be able to name a rule.
            self.secrets().disclose(text);
            given.set(rule, text).map_err(|complaint| Error::bad_argument(param, complaint))?;
        }
        let idle = permissions.idle_patterns(&given)?;
        let change = |stored: &mut Rules, path: &std::path::Path| {
            let old = stored.clone();
            match rule {
                Rule::ReadOnly => stored.read_only = given.read_only,
                Rule::Allow => stored.allow = given.allow,
                Rule::Deny if value.is_none() => stored.deny.clear(),
                Rule::Deny => {
                    stored.deny.extend(given.deny.into_iter().filter(|it| !old.deny.contains(it)));
                }
            }
            if !permissions.loosens(&old, stored)? {
                return Ok(());
            }
            let is_set = old.text(rule).is_some();
            let layer =
                Layer { rules: old, source: Source::Profile, place: path.display().to_string() };
            let refusal = if is_set { Refusal::by(rule, &layer) } else { Refusal::by_any(&layer) };
            let hint = "Only editing that file loosens the policy. Ask whoever set it";
            Err(refusal.error("A looser policy").hint(hint))
        };
        self.settings().edit_policy(self.is_dry_run(), change).await?;
        for sentence in idle {
            self.notice("idle_pattern", sentence);
        }
        Ok(())
    }

    /// Refuses a change to an ordinary setting that the policy does not let this call make.
    pub(super) fn require_permission_to_change(&self, key: &str) -> Result<()> {
        let permissions = self.permissions()?;
        let Some(layer) = permissions.any_layer() else { return Ok(()) };
        // The framework's settings say where credentials go, and which programs run.
        let is_authors =
            self.app().about.settings.iter().any(|it| it.key == key && key != "base_url");
        let is_frameworks = !is_authors
            && (key.starts_with("cli_")
                || self.shared().api.manifest.check_argument_setting(key).is_err());
        let refusal = if is_frameworks || key.ends_with("_helper") {
            Some(Refusal::by_any(layer))
        } else {
            permissions.judge(self.command(), self.allowed_effect())
        };
        refusal.map_or(Ok(()), |it| Err(it.error(format!("A change to the setting `{key}`"))))
    }
}
