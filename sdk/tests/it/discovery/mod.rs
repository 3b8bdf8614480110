//! Finding a command and learning how to call it: `commands`, `explain` and `completions`.

mod api_values;
mod commands;
mod completions;
mod examples;
mod explain;
#[cfg(feature = "mcp")]
mod mcp_install;
mod sizes;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

#[model]
#[serde(rename_all = "snake_case")]
enum Status {
    /// Not yet paid.
    Open,
    /// Settled.
    Paid,
}

#[model]
struct Order {
    id: String,
}

/// List orders.
///
/// The newest come first.
#[command(get = "/orders", output = Vec<Order>, paginate(link), example = "--status open")]
struct List {
    /// Only this state.
    #[arg(short = 's')]
    status: Option<Status>,
}

/// Move an order to another state.
#[command(post = "/orders/{id}/moves", confirm)]
struct Move {
    /// Order ID.
    #[arg(positional)]
    id: String,
    /// The new state.
    #[arg(positional)]
    to: Status,
    /// Who carries it.
    courier: Option<String>,
    /// Tell the customer.
    notify: bool,
}

fn cli() -> Cli {
    Cli::new("shop", "1.0.0").group("orders", "Work with orders", commands![List, Move])
}

fn shop() -> Harness {
    Harness::new(cli())
}
