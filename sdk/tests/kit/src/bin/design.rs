//! The smallest complete CLI. This package has neither serde nor schemars, so the SDK is enough.

use agent_cli_sdk::prelude::*;

#[model]
#[serde(rename_all = "snake_case")]
enum Status {
    Open,
    Paid,
}

#[model]
struct Order {
    id: String,
    status: Status,
    cents: u64,
}

/// List orders, newest first.
#[command(get = "/orders", data = "/orders", output = Vec<Order>,
          paginate(cursor = "cursor", next = "/next_cursor"))]
struct List {
    /// Only orders in this state.
    status: Option<Status>,
    /// Orders per page.
    #[arg(default = 20, min = 1, max = 100)]
    limit: u32,
}

/// Refund an order.
#[command(post = "/orders/{id}/refunds", confirm, idempotency = "required")]
struct Refund {
    /// Order ID.
    #[arg(positional)]
    id: String,
    /// Amount to return.
    cents: u64,
    /// Card holder's passphrase.
    #[arg(sensitive)]
    passphrase: Option<String>,
}

/// Add up the latest orders.
#[command(effect = "read")]
struct Total {
    /// How many orders to count.
    #[arg(default = 20)]
    limit: u32,
}

#[model]
struct Page {
    orders: Vec<Order>,
}

impl Run for Total {
    type Output = u64;

    async fn run(self, cx: &Context) -> Result<u64> {
        let page: Page = cx.get("/orders").query("limit", self.limit).await?;
        Ok(page.orders.iter().map(|order| order.cents).sum())
    }
}

fn main() -> ExitCode {
    cli!()
        .base_url("https://api.example.com")
        .plugin(Auth::bearer())
        .group("orders", "Work with orders", commands![List, Refund, Total])
        .run()
}
