//! Orders: cursor paging, JSON input, confirmation, idempotency, a stream and a handler.

use agent_cli_sdk::prelude::*;

pub fn commands() -> Commands {
    commands![List, Get, Create, Update, Refund, Cancel, Total, Watch]
}

#[model]
#[serde(rename_all = "snake_case")]
enum Status {
    Open,
    Paid,
    Cancelled,
}

#[model]
struct Customer {
    name: String,
    email: String,
}

#[model]
struct Order {
    id: String,
    status: Status,
    cents: u64,
    customer: Customer,
    note: Option<String>,
}

/// List orders, newest first.
#[command(get = "/orders", data = "/orders", output = Vec<Order>,
          paginate(cursor = "cursor", next = "/next_cursor"),
          example = "--status open --all-pages")]
struct List {
    /// Only orders in this state.
    #[arg(short = 's')]
    status: Option<Status>,
    /// Orders per page.
    #[arg(default = 20, min = 1, max = 100)]
    limit: u32,
}

/// Show an order.
#[command(get = "/orders/{id}", output = Order)]
struct Get {
    /// Order ID.
    #[arg(positional, example = "ord_1")]
    id: String,
}

#[model]
struct Line {
    sku: String,
    quantity: u32,
}

/// Place an order.
#[command(post = "/orders", output = Order, input = "json", idempotency = "optional",
          example = r#"--email a@b.co --items '{"sku":"mug","quantity":2}'"#)]
struct Create {
    /// The customer's email address.
    #[arg(pattern = "^[^@ ]+@[^@ ]+$", example = "ada@example.com")]
    email: String,
    /// What is ordered.
    #[arg(min_length = 1)]
    items: Vec<Line>,
}

/// Change an order.
#[command(patch = "/orders/{id}", output = Order)]
struct Update {
    /// Order ID.
    #[arg(positional)]
    id: String,
    /// A note for the packers; `null` in --input clears it.
    #[arg(max_length = 200)]
    note: Option<String>,
}

#[model]
struct Receipt {
    id: String,
    order_id: String,
    cents: u64,
}

/// Refund a paid order.
#[command(post = "/orders/{id}/refunds", output = Receipt, confirm, idempotency = "required",
          example = "ord_2 --cents 500 --idempotency-key refund-ord_2")]
struct Refund {
    /// Order ID.
    #[arg(positional)]
    id: String,
    /// Amount to return.
    #[arg(min = 1)]
    cents: u64,
    /// Card holder's passphrase.
    #[arg(sensitive)]
    passphrase: Option<String>,
}

/// Cancel an open order.
#[command(delete = "/orders/{id}", output = Order)]
struct Cancel {
    /// Order ID.
    #[arg(positional)]
    id: String,
}

#[model]
struct Sum {
    orders: usize,
    cents: u64,
}

/// Add up all orders.
#[command(effect = "read", text = in_dollars)]
struct Total {
    /// Only orders in this state.
    status: Option<Status>,
}

impl Run for Total {
    type Output = Sum;

    async fn run(self, cx: &Context) -> Result<Sum> {
        let orders =
            cx.get("/orders").query("status", self.status).query("limit", 100).data("/orders");
        let mut pages: Pages<Order> = orders.pages(Paging::cursor("cursor", "/next_cursor"))?;
        let mut sum = Sum { orders: 0, cents: 0 };
        while let Some(page) = pages.next().await? {
            sum.orders += page.len();
            sum.cents += page.iter().map(|order| order.cents).sum::<u64>();
        }
        Ok(sum)
    }
}

fn in_dollars(sum: &Sum) -> String {
    format!("${}.{:02} from {} orders", sum.cents / 100, sum.cents % 100, sum.orders)
}

#[model]
struct Event {
    order_id: String,
    status: Status,
}

/// Follow changes to orders.
#[command(get = "/events", stream, output = Event)]
struct Watch {
    /// How many to wait for.
    #[arg(default = 3, min = 1)]
    count: u32,
}
