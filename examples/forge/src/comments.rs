//! Comments on issues.

use agent_cli_sdk::prelude::*;

use crate::issues::User;

pub fn commands() -> Commands {
    commands![List, Create]
}

#[model]
struct Comment {
    id: u64,
    user: User,
    body: String,
}

/// List an issue's comments.
#[command(get = "/repos/{owner}/{repo}/issues/{number}/comments", output = Vec<Comment>)]
struct List {
    /// The repository's owner.
    #[arg(positional)]
    owner: String,
    /// The repository.
    #[arg(positional)]
    repo: String,
    /// The issue's number.
    #[arg(positional)]
    number: u64,
}

/// Comment on an issue.
#[command(post = "/repos/{owner}/{repo}/issues/{number}/comments", output = Comment)]
struct Create {
    /// The repository's owner.
    #[arg(positional)]
    owner: String,
    /// The repository.
    #[arg(positional)]
    repo: String,
    /// The issue's number.
    #[arg(positional)]
    number: u64,
    /// The comment, in Markdown.
    #[arg(min_length = 1)]
    body: String,
}
