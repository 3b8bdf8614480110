//! The CLI under test, written as an author would write it.

use agent_cli_sdk::prelude::*;

#[model]
struct Greeting {
    message: String,
}

#[model]
#[serde(rename_all = "snake_case")]
enum Status {
    Open,
    Paid,
    Refunded,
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
    currency: String,
    gift: bool,
    created_at: String,
    customer: Customer,
    note: Option<String>,
}

#[model]
struct Point {
    x: u32,
    y: u32,
}

/// Greet someone.
#[command(effect = "read")]
struct Greet {
    /// Name to greet.
    #[arg(positional)]
    name: String,
}

impl Run for Greet {
    type Output = Greeting;

    async fn run(self, _: &Context) -> Result<Greeting> {
        Ok(Greeting { message: format!("Hello, {}!", self.name) })
    }
}

/// Count orders and points.
#[command(effect = "read")]
struct Count {
    /// Orders to count.
    orders: Vec<Order>,
    /// Points to count.
    points: Vec<Point>,
}

impl Run for Count {
    type Output = usize;

    async fn run(self, _: &Context) -> Result<usize> {
        Ok(self.orders.len() + self.points.len())
    }
}

/// Show an order.
#[command(get = "/orders/{number}")]
struct Get {
    /// Order number.
    #[arg(positional)]
    number: u64,
}

/// Add a note to an order.
#[command(post = "/orders/{number}/notes")]
struct Note {
    /// Order number.
    #[arg(positional)]
    number: u64,
    /// What it says.
    text: String,
}

/// List orders from a compact array.
#[command(get = "/lists/array")]
struct Array {}

/// List orders from inside an object.
#[command(get = "/lists/wrapped", data = "/orders")]
struct Wrapped {}

/// List orders from an indented array.
#[command(get = "/lists/pretty")]
struct Pretty {}

/// List fewer orders.
#[command(get = "/lists/table")]
struct Table {}

/// List orders through their model.
#[command(get = "/lists/array", output = Vec<Order>)]
struct Typed {}

/// List orders page by page.
#[command(get = "/pages", data = "/orders", paginate(cursor = "cursor", next = "/next_cursor"))]
struct Pages {}

/// List orders in numbered pages.
#[command(get = "/counted", data = "/orders", paginate(page = "page", total = "/total"))]
struct Counted {}

/// Upload a file.
#[command(put = "/blob", body = "raw")]
struct Put {
    /// File to send.
    #[arg(whole_body)]
    file: Upload,
}

/// Download a file.
#[command(get = "/blob")]
struct Download {}

fn main() -> ExitCode {
    cli!()
        .base_url("https://api.example.com")
        // Room for the benchmark's `--scale`.
        .limits(|limits| (limits.input_bytes, limits.response_bytes) = (1 << 30, 1 << 31))
        .plugin(Auth::bearer())
        .commands(commands![Greet, Count, Get, Note, Put, Download])
        .group(
            "list",
            "List orders",
            commands![Array, Wrapped, Pretty, Table, Typed, Pages, Counted],
        )
        .run()
}
