//! The programs being compared.

use std::fmt;

use clap::ValueEnum;

/// In the order of the table's columns.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, ValueEnum)]
pub enum Subject {
    Floor,
    Curl,
    Clap,
    Incurs,
    Incur,
    /// Our CLI on the SDK of the revision that `--against` names.
    #[value(skip)]
    Baseline,
    /// Our CLI as a project builds it that lacks our `.cargo/config.toml`.
    Unconfigured,
    Ours,
}

impl Subject {
    pub fn uses_sdk(self) -> bool {
        matches!(self, Self::Baseline | Self::Unconfigured | Self::Ours)
    }

    /// Of those that cargo builds.
    pub fn binary_name(self) -> String {
        if self.uses_sdk() { "bench".to_owned() } else { format!("bench-{self}") }
    }

    /// Its folder in `subjects/`. curl has none.
    pub fn folder_name(self) -> String {
        if self.uses_sdk() { Self::Ours.to_string() } else { self.to_string() }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}
