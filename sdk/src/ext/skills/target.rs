//! Where each agent looks for skills.

use std::path::PathBuf;

use crate::call::Context;
use crate::call::app::App;
use crate::host::Host;

/// An agent's folder of skills, as a place for `skills sync`.
///
/// ```
/// use agent_cli_sdk::skills::Target;
///
/// // Also `~/.helper/skills`, wherever `~/.helper` exists.
/// let cli = agent_cli_sdk::cli!()
///     .sync_targets(Target::standard().into_iter().chain([Target::new("helper", ".helper")]));
/// ```
#[derive(Clone, Debug)]
pub struct Target {
    pub(crate) key: &'static str,
    /// The agent's own folder, under the home folder or a project.
    root: &'static str,
    moved_by: Option<&'static str>,
}

impl Target {
    /// `skills` inside `root`, which is relative to the home folder. `--target` calls it `key`.
    pub fn new(key: &'static str, root: &'static str) -> Self {
        Self { key, root, moved_by: None }
    }

    /// Names the environment variable that replaces `root`.
    pub fn moved_by(self, variable: &'static str) -> Self {
        Self { moved_by: Some(variable), ..self }
    }

    /// The folders of the common agents.
    pub fn standard() -> Vec<Self> {
        vec![
            Self::new("agents", ".agents"),
            Self::new("claude", ".claude").moved_by("CLAUDE_CONFIG_DIR"),
            Self::new("codex", ".codex").moved_by("CODEX_HOME"),
            Self::new("cursor", ".cursor"),
            Self::new("zcode", ".zcode"),
            Self::new("openclaw", ".openclaw"),
            Self::new("pi", ".pi/agent").moved_by("PI_CODING_AGENT_DIR"),
        ]
    }

    /// Those that `Cli::sync_targets` set, or else the standard ones.
    pub(crate) fn of(app: &App) -> Vec<Self> {
        app.extensions.get().cloned().unwrap_or_else(Self::standard)
    }

    /// Its folder of skills, unless that would be under a home folder and there is none.
    pub(crate) fn folder(&self, cx: &Context, in_project: bool) -> Option<PathBuf> {
        if in_project {
            return Some(cx.path(self.top_folder()).join("skills"));
        }
        self.home_folder(cx.host())
    }

    /// The same, for all of the user's projects.
    pub(super) fn home_folder(&self, host: &Host) -> Option<PathBuf> {
        let root = self.root_from_env(host).or_else(|| Some(host.home()?.join(self.root)))?;
        Some(root.join("skills"))
    }

    /// Whether it is used when none is named.
    pub(crate) fn is_default(&self, cx: &Context, in_project: bool) -> bool {
        if self.key == "agents" {
            return true;
        }
        if in_project {
            return self.key == "claude";
        }
        // Otherwise, only if the agent is installed.
        self.root_from_env(cx.host()).is_some()
            || cx.home_dir().is_some_and(|home| home.join(self.top_folder()).is_dir())
    }

    fn root_from_env(&self, host: &Host) -> Option<PathBuf> {
        Some(host.cwd.join(host.env(self.moved_by?)?))
    }

    /// The first part of `root`, such as `.pi` of `.pi/agent`.
    fn top_folder(&self) -> &str {
        self.root.split('/').next().unwrap_or(self.root)
    }
}
