//! A CLI with a hyphen in its name, two embedded skills, and text that a shell would love to run.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::skills;

#[model]
enum Reason {
    /// Says $(touch pwned), `touch pwned`, (touch pwned) and 'it's "so": \
    #[serde(rename = "damaged")]
    Damaged,
    #[serde(rename = "repo:read")]
    Colon,
    #[serde(rename = "late $(touch pwned) `touch pwned`; it's \"*\" \\ !!")]
    Hostile,
    #[serde(rename = "two\nlines")]
    Untypable,
}

/// Refund $(touch pwned) `touch pwned` [an order]: 'it's "so" \
#[command(post = "/refunds")]
struct CreateOne {
    /// Why; $(touch pwned) ]:' \
    reason: Option<Reason>,
    /// What to list it under.
    #[arg(positional)]
    kind: Option<Reason>,
    /// What to mark it with.
    #[arg(complete(command = "tags", value = "/name", description = "/name"))]
    tag: Option<String>,
}

/// List tags, as a hostile server might.
#[command(effect = "read", local)]
struct Tags;

impl Run for Tags {
    type Output = Value;

    async fn run(self, _: &Context) -> Result<Value> {
        Ok(json!([{"name": Reason::Hostile}, {"name": "other"}]))
    }
}

fn main() -> ExitCode {
    // Another release has other commands, and so another skill.
    let release = std::env::var("RELEASE").unwrap_or_else(|_| "orders".to_owned());
    let refunds = Commands::default().group("refunds", "$(touch pwned)", commands![CreateOne]);
    Cli::new("skill-shop", "1.0.0")
        .base_url("http://127.0.0.1")
        .skills(skills!("../fixtures/skills"))
        .commands(commands![Tags])
        .group(&release, "Work with `touch pwned`", refunds)
        .run()
}
