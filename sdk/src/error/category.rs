//! The nine kinds of failure, and their exit codes.

use serde::Serialize;

/// The kind of an [`Error`](crate::Error), which tells a caller who must act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    /// The API refused or failed.
    Api,
    /// The caller's input is wrong.
    Validation,
    /// The caller is not logged in.
    Authentication,
    /// The caller may not do this.
    Authorization,
    /// The set-up is missing or wrong.
    Config,
    /// The API could not be reached.
    Network,
    /// The CLI or its machine failed.
    #[default]
    Internal,
    /// A rule forbids this.
    Policy,
    /// Someone must agree first.
    Confirmation,
}

impl Category {
    /// The process's exit code.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Api => 1,
            Self::Validation => 2,
            Self::Authentication | Self::Authorization | Self::Config => 3,
            Self::Network => 4,
            Self::Internal => 5,
            Self::Policy => 6,
            Self::Confirmation => 10,
        }
    }
}
