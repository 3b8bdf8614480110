//! The arguments that several commands share.

use agent_cli_sdk::prelude::*;

#[args]
pub struct RepoName {
    /// The repository's owner.
    #[arg(positional)]
    pub owner: String,
    /// The repository.
    #[arg(positional)]
    pub repo: String,
}

#[args]
pub struct IssueNumber {
    #[arg(flatten)]
    pub place: RepoName,
    /// The issue's number.
    #[arg(
        positional,
        complete(command = "issues list", value = "/number", description = "/title")
    )]
    pub number: u64,
}
