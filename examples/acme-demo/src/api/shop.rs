//! The shop's records. Every shop starts with the same ones.

use std::collections::HashMap;

use agent_cli_sdk::serde_json::Value;
use serde::{Deserialize, Serialize};

use super::{Answer, Refusal};

#[derive(Default)]
pub(super) struct Shop {
    pub(super) orders: Vec<Order>,
    pub(super) invoices: Vec<Invoice>,
    pub(super) products: Vec<Product>,
    pub(super) reports: Vec<Report>,
    /// The answer that each idempotency key got.
    pub(super) answers: HashMap<String, Value>,
    serial: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Open,
    Paid,
    Cancelled,
}

#[derive(Serialize)]
pub(super) struct Order {
    pub(super) id: String,
    pub(super) status: Status,
    pub(super) cents: u64,
    pub(super) customer: Customer,
    pub(super) note: Option<String>,
    pub(super) refunded_cents: u64,
}

#[derive(Serialize)]
pub(super) struct Customer {
    pub(super) name: String,
    pub(super) email: String,
}

#[derive(Serialize)]
pub(super) struct Invoice {
    pub(super) id: String,
    pub(super) order_id: String,
    pub(super) cents: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Product {
    pub(super) sku: String,
    pub(super) name: String,
    pub(super) cents: u64,
    #[serde(default)]
    pub(super) photos: u32,
}

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) id: String,
    pub(super) state: &'static str,
    pub(super) rows: Vec<Value>,
}

impl Shop {
    /// 45 orders, of which the odd ones are open and the even ones paid and invoiced; 7 products.
    pub(super) fn stocked() -> Self {
        let mut shop = Self::default();
        let names = ["ada", "grace", "alan", "edsger", "barbara"];
        for (number, name) in (1..=45_u64).zip(names.into_iter().cycle()) {
            let cents = 500 + number * 250;
            let order = shop.place(&format!("{name}@example.com"), cents);
            if number % 2 == 0 {
                order.status = Status::Paid;
                let order_id = order.id.clone();
                shop.bill(order_id, cents);
            }
        }
        for (cents, sku) in
            (900..).step_by(300).zip(["mug", "cap", "pen", "bag", "shirt", "poster", "anvil"])
        {
            shop.products.push(Product {
                sku: sku.to_owned(),
                name: format!("Acme {sku}"),
                cents,
                photos: 0,
            });
        }
        shop
    }

    pub(super) fn place(&mut self, email: &str, cents: u64) -> &mut Order {
        let name = email.split('@').next().unwrap_or(email).to_owned();
        let (id, customer) =
            (format!("ord_{}", self.orders.len() + 1), Customer { name, email: email.to_owned() });
        self.orders.push_mut(Order {
            id,
            status: Status::Open,
            cents,
            customer,
            note: None,
            refunded_cents: 0,
        })
    }

    pub(super) fn bill(&mut self, order_id: String, cents: u64) -> &Invoice {
        let id = self.fresh_id("inv");
        self.invoices.push_mut(Invoice { id, order_id, cents })
    }

    pub(super) fn fresh_id(&mut self, prefix: &str) -> String {
        self.serial += 1;
        format!("{prefix}_{}", self.serial)
    }

    pub(super) fn order(&mut self, id: &str) -> Answer<&mut Order> {
        self.orders
            .iter_mut()
            .find(|order| order.id == id)
            .ok_or_else(|| Refusal::not_found("Order"))
    }

    pub(super) fn product(&mut self, sku: &str) -> Answer<&mut Product> {
        self.products
            .iter_mut()
            .find(|product| product.sku == sku)
            .ok_or_else(|| Refusal::not_found("Product"))
    }
}
