//! The nine kinds of failure, and the rules that say which of them an HTTP status stands for.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// What an HTTP status, or a range of them, means for this API. The narrowest rule wins.
///
/// ```
/// use agent_cli_codegen::manifest::{Category, StatusRule};
///
/// let rule = StatusRule::new(500..=599, Category::Network, "upstream_down");
/// assert!(rule.statuses().contains(&503));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StatusRule {
    /// The lowest status that it covers.
    pub from: u16,
    /// The highest status that it covers.
    pub to: u16,
    /// The error's `type`.
    #[serde(rename = "type")]
    pub category: Category,
    /// The error's `subtype`.
    pub subtype: String,
}

impl StatusRule {
    /// A rule that files `statuses` under `category` and `subtype`.
    pub fn new(
        statuses: RangeInclusive<u16>,
        category: Category,
        subtype: impl Into<String>,
    ) -> Self {
        let (from, to) = statuses.into_inner();
        Self { from, to, category, subtype: subtype.into() }
    }

    /// The statuses that it covers.
    pub fn statuses(&self) -> RangeInclusive<u16> {
        self.from..=self.to
    }
}

/// The kind of an error, which tells a caller who must act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
