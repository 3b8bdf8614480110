//! The same CLI on incurs, the closest Rust framework, written as its quick start shows.

use incurs::cli::Cli;
use incurs::command::{CommandDef, TypedContext, TypedResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize, incurs::Args)]
struct GreetArgs {
    /// Name to greet.
    name: String,
}

#[derive(JsonSchema, Serialize)]
struct Greeting {
    message: String,
}

#[derive(Deserialize, incurs::Args)]
struct GetArgs {
    /// Path below the API's address.
    path: String,
}

#[derive(Deserialize, incurs::Env)]
struct Api {
    /// The API's address.
    #[incurs(env = "BENCH_BASE_URL")]
    base_url: String,
    /// Bearer token.
    #[incurs(env = "BENCH_TOKEN")]
    token: String,
}

async fn greet(cx: TypedContext<GreetArgs, (), ()>) -> TypedResult<Greeting> {
    TypedResult::ok(Greeting { message: format!("Hello, {}!", cx.args.name) })
}

async fn get(cx: TypedContext<GetArgs, (), Api>) -> TypedResult<Value> {
    let request = reqwest::Client::new().get(cx.env.base_url + &cx.args.path);
    let fetch =
        async { request.bearer_auth(cx.env.token).send().await?.error_for_status()?.json().await };
    match fetch.await {
        Ok(data) => TypedResult::ok(data),
        Err(error) => TypedResult::error("REQUEST_FAILED", error.to_string()),
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Cli::create("bench")
        .version(env!("CARGO_PKG_VERSION"))
        .command("greet", CommandDef::typed("greet", greet).description("Greet someone").done())
        .command("get", CommandDef::typed("get", get).description("Fetch a JSON resource").done())
        .serve()
        .await
}
