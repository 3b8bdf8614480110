use agent_cli_sdk::prelude::*;

#[model]
struct Key {
    #[field(hidden)]
    key: String,
}

#[model]
struct Login(String, #[field(secret)] String);

/// Log in.
#[command(post = "/login")]
struct Enter {
    #[field(secret)]
    password: String,
}

fn main() {}
