//! Issues.

use agent_cli_sdk::prelude::*;

use crate::args::{IssueNumber, RepoName};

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
    #[arg(flatten)]
    place: RepoName,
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
    #[arg(flatten)]
    place: RepoName,
    /// One line on the matter.
    #[arg(min_length = 1)]
    title: String,
    /// The details, in Markdown.
    body: Option<String>,
}

/// Retitle, close or reopen an issue.
#[command(patch = "/repos/{owner}/{repo}/issues/{number}", output = Issue)]
struct Edit {
    #[arg(flatten)]
    issue: IssueNumber,
    /// The new title.
    #[arg(required_unless = "state")]
    title: Option<String>,
    /// The new state.
    state: Option<State>,
}
