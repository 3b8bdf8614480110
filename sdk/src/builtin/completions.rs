//! `completions SHELL`.

use crate::{Context, Result, Run, Text, command, model};

#[model]
#[serde(rename_all = "lowercase")]
enum Shell {
    Bash,
    Zsh,
    Fish,
    Powershell,
}

/// Print a script that completes commands, flags and values.
#[command(effect = "read", local)]
pub(super) struct Completions {
    /// The shell that will load it.
    #[arg(positional)]
    shell: Shell,
}

impl Run for Completions {
    type Output = Text;

    async fn run(self, cx: &Context) -> Result<Text> {
        let shell = match self.shell {
            Shell::Bash => clap_complete::Shell::Bash,
            Shell::Zsh => clap_complete::Shell::Zsh,
            Shell::Fish => clap_complete::Shell::Fish,
            Shell::Powershell => clap_complete::Shell::PowerShell,
        };
        Ok(Text(crate::argv::completions(&cx.manifest()?, shell)))
    }
}
