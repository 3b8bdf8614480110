//! A CLI that logs in with the OAuth flow that `FLOW` names, at its base URL's origin.

use agent_cli_sdk::prelude::*;

/// Show the caller.
#[command(get = "/api/me")]
struct Me;

fn main() -> ExitCode {
    let oauth = match std::env::var("FLOW").as_deref() {
        Ok("code") => {
            // Without it, oidc-provider gives no refresh token.
            OAuth::authorization_code("/").scope("openid offline_access").param("prompt", "consent")
        }
        Ok("code-unprompted") => OAuth::authorization_code("/").scope("openid offline_access"),
        #[cfg(feature = "keychain")]
        Ok("keychain") => OAuth::device("/").store(agent_cli_sdk::auth::Keychain),
        Ok("client") => OAuth::client_credentials("/"),
        _ => OAuth::device("/").scope("openid offline_access"),
    };
    cli!().name("porter").plugin(oauth.client_id("porter")).commands(commands![Me]).run()
}
