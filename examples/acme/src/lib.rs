//! A shop's CLI, and the code to copy when you start your own.

mod invoices;
mod orders;
mod products;
mod reports;

use agent_cli_sdk::builtin::Api;
use agent_cli_sdk::prelude::*;

/// The whole CLI. `main` runs it, and tests hand it to a harness.
pub fn cli() -> Cli {
    cli!()
        .base_url("https://api.acme.example/v1")
        .health_route("/me")
        .plugin(Auth::bearer().whoami("/me", "/name"))
        .plugin(Treg)
        .plugin(Audit::default())
        .group("orders", "Work with orders", orders::commands())
        .group("invoices", "Bill for orders", invoices::commands())
        .group("products", "Keep the catalogue", products::commands())
        .group("reports", "Build sales reports", reports::commands())
        .commands(commands![Api])
}
