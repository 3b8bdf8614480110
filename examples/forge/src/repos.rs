//! Repositories.

use agent_cli_sdk::prelude::*;

use crate::args::RepoName;

pub fn commands() -> Commands {
    commands![List, Get, Create, Delete]
}

#[model]
struct Repo {
    full_name: String,
    description: String,
    private: bool,
    open_issues_count: u64,
    html_url: String,
}

/// List your repositories.
#[command(get = "/user/repos", output = Vec<Repo>, paginate(link))]
struct List {
    /// Repositories per page.
    #[arg(default = 30, min = 1)]
    limit: u32,
}

/// Show a repository.
#[command(get = "/repos/{owner}/{repo}", output = Repo)]
struct Get {
    #[arg(flatten)]
    place: RepoName,
}

/// Create a repository of your own.
#[command(post = "/user/repos", output = Repo, example = "notes --private")]
struct Create {
    /// Its name.
    #[arg(positional, pattern = r"^[\w.-]+$", max_length = 100)]
    name: String,
    /// What it is for.
    description: Option<String>,
    /// Hide it from others.
    private: bool,
}

/// Delete a repository, with all its issues.
#[command(delete = "/repos/{owner}/{repo}")]
struct Delete {
    #[arg(flatten)]
    place: RepoName,
}
