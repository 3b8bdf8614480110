//! Comments on issues.

use agent_cli_sdk::prelude::*;

use crate::args::IssueNumber;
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
    #[arg(flatten)]
    issue: IssueNumber,
}

/// Comment on an issue.
#[command(post = "/repos/{owner}/{repo}/issues/{number}/comments", output = Comment)]
struct Create {
    #[arg(flatten)]
    issue: IssueNumber,
    /// The comment, in Markdown.
    #[arg(min_length = 1)]
    body: String,
}
