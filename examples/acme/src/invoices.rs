//! Invoices: `Link` paging, piped records and a download.

use agent_cli_sdk::prelude::*;

pub fn commands() -> Commands {
    commands![List, Create, Save, Void]
}

#[model]
struct Invoice {
    id: String,
    order_id: String,
    cents: u64,
}

/// List invoices.
#[command(get = "/invoices", output = Vec<Invoice>, paginate(link))]
struct List;

/// What is needed of an order; a piped record's other fields are ignored.
#[model]
struct OrderRef {
    id: String,
}

/// Invoice each order.
#[command(post = "/orders/{id}/invoices", output = Invoice, example = r#"--orders '{"id":"ord_1"}'"#)]
struct Create {
    /// The orders to bill.
    #[arg(piped)]
    orders: Vec<OrderRef>,
}

/// Save an invoice's PDF.
#[command(name = "download", get = "/invoices/{id}/pdf", download)]
struct Save {
    /// Invoice ID.
    #[arg(positional)]
    id: String,
}

/// Void an invoice.
#[command(delete = "/invoices/{id}")]
struct Void {
    /// Invoice ID.
    #[arg(positional)]
    id: String,
}
