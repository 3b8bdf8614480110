//! Where a command can be called, and where it is listed.

use serde::{Deserialize, Serialize};

use super::{Command, Manifest};

/// A way in which callers find and call commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Surface {
    /// The command line, with its help, completions, `commands` and `explain`.
    Cli,
    /// The skill, which teaches the command line.
    Skill,
    /// MCP, and the tools of a clictl spec.
    Mcp,
    /// The generated SDKs.
    Sdk,
}

impl Surface {
    /// Every surface.
    pub const ALL: &[Self] = &[Self::Cli, Self::Skill, Self::Mcp, Self::Sdk];

    /// Where it is, as in "not available through MCP".
    pub fn place(self) -> &'static str {
        match self {
            Self::Cli => "on the command line",
            Self::Skill => "in the skill",
            Self::Mcp => "through MCP",
            Self::Sdk => "in the SDKs",
        }
    }
}

impl Command {
    /// Whether it belongs to `surface`, listed or not.
    ///
    /// ```
    /// use agent_cli_codegen::manifest::{Command, Surface};
    ///
    /// let mut rotate = Command::new("keys rotate");
    /// rotate.surfaces = vec![Surface::Cli, Surface::Sdk];
    /// assert!(rotate.is_on(Surface::Sdk) && !rotate.is_on(Surface::Mcp));
    ///
    /// rotate.hidden = true;
    /// assert!(rotate.is_on(Surface::Cli) && !rotate.is_listed_on(Surface::Cli));
    /// ```
    pub fn is_on(&self, surface: Surface) -> bool {
        if self.surfaces.is_empty() {
            return surface == Surface::Cli || !self.local;
        }
        self.surfaces.contains(&surface)
    }

    /// Whether callers on `surface` are told of it.
    pub fn is_listed_on(&self, surface: Surface) -> bool {
        !self.hidden && self.is_on(surface)
    }
}

impl Manifest {
    /// The commands that callers on `surface` are told of.
    pub fn listed_on(&self, surface: Surface) -> impl Iterator<Item = &Command> {
        self.commands.iter().filter(move |command| command.is_listed_on(surface))
    }

    /// The commands that are listed anywhere beyond the command line.
    pub fn exported(&self) -> impl Iterator<Item = &Command> {
        let beyond = || Surface::ALL.iter().filter(|surface| **surface != Surface::Cli);
        self.commands.iter().filter(move |command| beyond().any(|it| command.is_listed_on(*it)))
    }
}
