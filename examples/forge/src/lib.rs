//! A CLI for a real Gitea server. Set `FORGE_BASE_URL` to its address plus `/api/v1`.

mod args;
mod attachments;
mod comments;
mod issues;
mod repos;

use agent_cli_sdk::prelude::*;

/// The public client that every Gitea has for its own `tea` CLI.
const CLIENT_ID: &str = "d57cb8c4-630c-4168-8324-ec79935e18d4";

/// The whole CLI. `main` runs it, and a test checks it.
pub fn cli() -> Cli {
    let oauth = OAuth::authorization_code("/")
        .authorization_url("/login/oauth/authorize")
        .token_url("/login/oauth/access_token")
        .client_id(CLIENT_ID)
        .redirect_uri("http://127.0.0.1")
        .whoami("/user", "/login");
    cli!()
        .base_url("http://localhost:3000/api/v1")
        .health_route("/user")
        .plugin(oauth)
        .group("repos", "Work with repositories", repos::commands())
        .group("issues", "Work with issues", issues::commands())
        .group("comments", "Discuss an issue", comments::commands())
        .group("attachments", "Attach files to an issue", attachments::commands())
}
