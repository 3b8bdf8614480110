//! Issues.

use agent_cli_sdk::prelude::*;

pub fn commands() -> Commands {
    commands![List, Create, Edit]
}

#[model]
pub struct User {
    login: String,
}

#[model]
#[serde(rename_all = "snake_case")]
enum State {
    Open,
    Closed,
}

#[model]
struct Issue {
    number: u64,
    title: String,
    state: State,
    user: User,
    comments: u64,
    body: String,
}

/// List a repository's issues, newest first.
#[command(get = "/repos/{owner}/{repo}/issues?type=issues", output = Vec<Issue>, paginate(link))]
struct List {
    /// The repository's owner.
    #[arg(positional)]
    owner: String,
    /// The repository.
    #[arg(positional)]
    repo: String,
    /// Only issues in this state.
    #[arg(default = State::Open)]
    state: State,
    /// Issues per page. The server may allow fewer.
    #[arg(default = 30, min = 1)]
    limit: u32,
}

/// Open an issue.
#[command(post = "/repos/{owner}/{repo}/issues", output = Issue)]
struct Create {
    /// The repository's owner.
    #[arg(positional)]
    owner: String,
    /// The repository.
    #[arg(positional)]
    repo: String,
    /// One line on the matter.
    #[arg(min_length = 1)]
    title: String,
    /// The details, in Markdown.
    body: Option<String>,
}

/// Retitle, close or reopen an issue.
#[command(patch = "/repos/{owner}/{repo}/issues/{number}", output = Issue)]
struct Edit {
    /// The repository's owner.
    #[arg(positional)]
    owner: String,
    /// The repository.
    #[arg(positional)]
    repo: String,
    /// The issue's number.
    #[arg(positional)]
    number: u64,
    /// The new title.
    title: Option<String>,
    /// The new state.
    state: Option<State>,
}
