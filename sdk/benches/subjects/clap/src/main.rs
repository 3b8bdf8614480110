//! The CLI that most Rust authors would write by hand: clap derive, tokio, reqwest and `Value`.

use std::env;
use std::error::Error;

use clap::Parser;
use serde_json::{Value, json};

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Greet someone.
    Greet {
        /// Name to greet.
        name: String,
    },
    /// Fetch a JSON resource.
    Get {
        /// Path below the API's address.
        path: String,
    },
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let data: Value = match Command::parse() {
        Command::Greet { name } => json!({ "message": format!("Hello, {name}!") }),
        Command::Get { path } => {
            let request = reqwest::Client::new().get(env::var("BENCH_BASE_URL")? + &path);
            let response = request.bearer_auth(env::var("BENCH_TOKEN")?).send().await?;
            response.error_for_status()?.json().await?
        }
    };
    println!("{}", serde_json::to_string(&data)?);
    Ok(())
}
