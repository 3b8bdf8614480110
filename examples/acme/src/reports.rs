//! Reports: a long task, and offset paging.

use agent_cli_sdk::prelude::*;

pub fn commands() -> Commands {
    commands![Create, List]
}

#[model]
#[serde(rename_all = "snake_case")]
enum GroupBy {
    /// A row for each order status.
    Status,
    /// A row for each customer.
    Customer,
}

#[model]
struct Report {
    id: String,
    state: String,
}

#[model]
struct Row {
    key: String,
    cents: u64,
}

/// Add up all orders, paid or not, by group.
#[command(post = "/reports", output = Report,
          task(id = "/id", poll = "/reports/{task}", status = "/state", done = "ready", failed = "failed",
               result = "/rows", output = Vec<Row>),
          example = "--by customer --await")]
struct Create {
    /// What to add up by.
    #[arg(default = GroupBy::Status)]
    by: GroupBy,
}

/// List reports.
#[command(get = "/reports", data = "/items", output = Vec<Report>, paginate(offset = "offset", total = "/total"))]
struct List;
