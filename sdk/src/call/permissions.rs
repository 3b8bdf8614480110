//! What a policy says of a command. The engine enforces this, and discovery shows it.

use std::fmt;
use std::sync::Arc;

use super::app::App;
use super::command::Registry;
use crate::base::text::matches_wildcards;
use crate::base::{Error, Result};
use crate::host::{CallSettings, Host, Layer, Policy, Profile, Rule, Rules, Settings};
use crate::manifest::{Command, Effect, join_name, split_name};

/// The built-ins that need no place in `allow`. They only describe the CLI and its set-up, finish
/// a result that was allowed, or start calls that are each judged themselves.
const ALWAYS_ALLOWED: &[&str] = &[
    "auth status",
    "batch",
    "commands",
    "completions",
    "config get",
    "config list",
    "doctor",
    "explain",
    "mcp config",
    "mcp serve",
    "more",
    "profile list",
    "skills list",
    "skills read",
];

/// A policy, applied to one CLI's commands.
#[derive(Clone)]
pub(crate) struct Permissions {
    app: Arc<App>,
    pub(crate) policy: Policy,
}

/// The rule that stands in the way, and where it is stored.
pub(crate) struct Refusal {
    rule: String,
    place: String,
}

impl Refusal {
    pub(crate) fn by(rule: Rule, layer: &Layer) -> Self {
        let rule = match layer.rules.text(rule).filter(|_| rule != Rule::ReadOnly) {
            Some(patterns) => format!("{} = {patterns}", rule.name()),
            None => rule.name().to_owned(),
        };
        Self { rule, place: layer.place.clone() }
    }

    /// By whichever rule `layer` has.
    pub(crate) fn by_any(layer: &Layer) -> Self {
        let mut rules = [Rule::Allow, Rule::Deny].into_iter();
        Self::by(rules.find(|it| layer.rules.text(*it).is_some()).unwrap_or(Rule::ReadOnly), layer)
    }

    pub(crate) fn error(&self, subject: impl fmt::Display) -> Error {
        Error::policy("access_denied", format!("{subject} is refused by {self}"))
            .hint("Do not work around this. If it is needed, ask whoever set the policy")
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the rule `{}` in {}", self.rule, self.place)
    }
}

impl Permissions {
    pub(crate) fn new(app: Arc<App>, policy: Policy) -> Self {
        Self { app, policy }
    }

    /// Outside any call, for help, which works even if the policy cannot be read.
    pub(crate) fn for_help(app: &Arc<App>, host: &Host) -> Self {
        let header = Arc::new(app.header());
        let settings = Settings::new(Arc::new(host.clone()), header, app.folders.clone());
        let policy = Profile::new(Arc::new(settings), None, CallSettings::new()).policy();
        Self::new(Arc::clone(app), policy.unwrap_or_default())
    }

    /// Any one source of the policy, if there is a policy.
    pub(crate) fn any_layer(&self) -> Option<&Layer> {
        self.policy.layers.first()
    }

    /// One that has `allow` or `deny`.
    pub(crate) fn layer_with_patterns(&self) -> Option<&Layer> {
        self.policy.layers.iter().find(|layer| layer.rules.has_patterns())
    }

    /// What to tell a caller who has not chosen the arguments yet.
    pub(crate) fn refusal_in_advance(&self, command: &Command) -> Option<Refusal> {
        self.refusal(command, if command.any_endpoint { Effect::Read } else { command.effect })
    }

    /// The same, for a command that is built only if there is a policy. A group has none.
    pub(crate) fn refusal_by_name(&self, name: &str) -> Option<Refusal> {
        self.any_layer()?;
        self.refusal_in_advance(&self.registry().load(name).ok()??.definition.command)
    }

    /// What refuses a call of `command` that has this effect.
    pub(crate) fn refusal(&self, command: &Command, effect: Effect) -> Option<Refusal> {
        self.any_layer()?;
        // `config set` can always narrow the policy. Its other changes are judged as they are made.
        let is_exempt = self.is_builtin(command, "config set")
            || ALWAYS_ALLOWED.iter().any(|usual| self.is_builtin(command, usual));
        if is_exempt { self.denial(command, Effect::Read) } else { self.judge(command, effect) }
    }

    /// The same, with no exemption.
    pub(crate) fn judge(&self, command: &Command, effect: Effect) -> Option<Refusal> {
        for layer in &self.policy.layers {
            let allows =
                |patterns: &Vec<String>| patterns.iter().any(|it| self.allows(it, command));
            if command.any_endpoint && !self.opens(&layer.rules, command) {
                let mut refusal = Refusal::by_any(layer);
                refusal.place += &format!(", which does not allow `{}` by name", command.name);
                return Some(refusal);
            }
            if !layer.rules.allow.as_ref().is_none_or(allows) {
                return Some(Refusal::by(Rule::Allow, layer));
            }
        }
        self.denial(command, effect)
    }

    /// What `deny` and `read_only` say, whatever `allow` does.
    pub(crate) fn denial(&self, command: &Command, effect: Effect) -> Option<Refusal> {
        // Nothing can be read without a login, and the policy holds whoever logs in.
        let writes = effect > Effect::Read && !self.is_builtin(command, "auth login");
        for layer in &self.policy.layers {
            if let Some(pattern) = layer.rules.deny.iter().find(|it| self.denies(it, command)) {
                let rule = format!("deny = {pattern}");
                return Some(Refusal { rule, place: layer.place.clone() });
            }
            if writes && layer.rules.read_only {
                return Some(Refusal::by(Rule::ReadOnly, layer));
            }
        }
        None
    }

    /// Whether `new` allows anything that `old` does not.
    pub(crate) fn loosens(&self, old: &Rules, new: &Rules) -> Result<bool> {
        // Only a star of an old pattern matches a star of a new one, and it covers all that that can.
        let is_covered = |pattern: &String| {
            let Some(earlier) = &old.allow else { return true };
            earlier.iter().any(|it| matches_within(&self.resolved(it), &self.resolved(pattern)))
        };
        let commands = self.app.outline()?.commands;
        let mut apis = commands.iter().filter(|command| command.any_endpoint);
        Ok((old.read_only && !new.read_only)
            || old.deny.iter().any(|pattern| !new.deny.contains(pattern))
            || new.allow.as_ref().map_or(old.allow.is_some(), |it| !it.iter().all(is_covered))
            || apis.any(|api| self.opens(new, api) && !self.opens(old, api)))
    }

    /// A sentence for each pattern of `rules` that matches no command.
    pub(crate) fn idle_patterns(&self, rules: &Rules) -> Result<Vec<String>> {
        if !rules.has_patterns() {
            return Ok(Vec::new());
        }
        let commands = self.app.outline()?.commands;
        let allowed = rules.allow.iter().flatten();
        let allowed = allowed.filter(|pattern| !commands.iter().any(|it| self.allows(pattern, it)));
        let denied = rules.deny.iter();
        let denied = denied.filter(|pattern| !commands.iter().any(|it| self.denies(pattern, it)));
        let sentence = |pattern| format!("The pattern `{pattern}` matches no command");
        Ok(allowed.chain(denied).map(sentence).collect())
    }

    fn is_builtin(&self, command: &Command, usual: &str) -> bool {
        self.registry().is_builtin(&command.name, usual)
    }

    /// `api` can reach any command's endpoint, so no `*` allows it, and any pattern shuts it out.
    fn opens(&self, rules: &Rules, api: &Command) -> bool {
        !rules.has_patterns()
            || rules.allow.iter().flatten().any(|it| self.resolved(it) == api.name)
    }

    fn allows(&self, pattern: &str, command: &Command) -> bool {
        matches_within(&self.resolved(pattern), &command.name)
    }

    /// In doubt a command is denied, so each of its names counts.
    fn denies(&self, pattern: &str, command: &Command) -> bool {
        let resolved = self.resolved(pattern);
        let group = split_name(&command.name).0;
        let aliases = command.aliases.iter().map(|alias| join_name(group, alias));
        let mut names = aliases.chain([command.name.clone(), command.usual_name().to_owned()]);
        names.any(|name| matches_within(pattern, &name) || matches_within(&resolved, &name))
    }

    /// `pattern` with real words in place of aliases.
    fn resolved(&self, pattern: &str) -> String {
        self.registry().real_name(pattern).unwrap_or_else(|_| pattern.to_owned())
    }

    fn registry(&self) -> &Registry {
        &self.app.registry
    }
}

/// Whether `pattern` matches `name`, or a group that it is in.
fn matches_within(pattern: &str, name: &str) -> bool {
    let mut names = std::iter::successors(Some(name), |name| Some(name.rsplit_once(' ')?.0));
    names.any(|name| matches_wildcards(pattern, name))
}
