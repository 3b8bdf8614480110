//! Order records that follow from their number, so that any output can be checked without a copy.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};
use std::{fs, io};

use axum::body::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// 53 MB as a compact array.
pub const LIST_LENGTH: usize = 222_000;
pub const TABLE_LENGTH: usize = 100_000;
/// 16 MiB.
pub const INPUT_LENGTH: usize = 70_000;
/// 16 MiB too.
pub const POINTS_LENGTH: usize = 980_000;
pub const POINTS_FILE: &str = "points.json";
pub const INPUT_FILE: &str = "input.json";
const PAGE_LENGTH: usize = 1_000;
pub const PAGED_LENGTH: usize = 1_000_000;
pub const COUNTED_PAGES: usize = 60;
const COUNTED_PAGE_LENGTH: usize = 50;
pub const COUNTED_LENGTH: usize = COUNTED_PAGES * COUNTED_PAGE_LENGTH;

const NAMES: &[&str] =
    &["Ada Lovelace", "Grace Hopper", "José Muñoz", "Zoë O'Neill", "山田 太郎", "Alan Turing"];
const NOTES: &[Option<&str>] = &[
    None,
    Some("Leave the parcel with the front desk, please"),
    Some("Ring twice and ask for the warehouse manager"),
    Some("Deliver on a weekday between 9 and 5"),
    Some("Write \"Happy birthday\" on the card.\nNo receipt"),
    Some("Livraison à l'entrée côté cour, merci 🙂"),
    Some("Invoice is in C:\\Orders\\Archive [copy, {draft}]"),
];

#[derive(Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub id: String,
    status: String,
    cents: u64,
    currency: String,
    gift: bool,
    created_at: String,
    pub customer: Customer,
    note: Option<String>,
}

#[derive(Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Customer {
    pub name: String,
    email: String,
}

#[derive(Deserialize, Serialize)]
pub struct Page {
    pub orders: Vec<Order>,
    next_cursor: Option<String>,
}

#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub struct Note {
    /// The order's. A request has it in its path.
    #[serde(default)]
    pub number: usize,
    pub text: String,
}

impl Note {
    pub fn numbered(number: usize) -> Self {
        Self { number, text: format!("Note-{number}") }
    }
}

impl Order {
    pub fn numbered(number: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(number as u64);
        let (month, day) = (random.u8(1..=12), random.u8(1..=28));
        let (hour, minute) = (random.u8(..24), random.u8(..60));
        Self {
            id: format!("ord_{number:08}"),
            status: ["open", "paid", "refunded"][random.usize(..3)].to_owned(),
            cents: random.u64(100..500_000),
            currency: ["usd", "eur", "jpy"][random.usize(..3)].to_owned(),
            gift: random.bool(),
            created_at: format!("2025-{month:02}-{day:02}T{hour:02}:{minute:02}:00Z"),
            customer: Customer {
                name: NAMES[random.usize(..NAMES.len())].to_owned(),
                email: format!("customer{}@example.com", random.u32(..100_000)),
            },
            note: NOTES[random.usize(..NOTES.len())].map(str::to_owned),
        }
    }
}

pub fn numbered(numbers: Range<usize>) -> impl Iterator<Item = Order> {
    numbers.map(Order::numbered)
}

/// One list in several forms, each made when first asked for.
#[derive(Default)]
pub struct Lists {
    pub scale: usize,
    array: OnceLock<Bytes>,
    wrapped: OnceLock<Bytes>,
    pretty: OnceLock<Bytes>,
    table: OnceLock<Bytes>,
}

impl Lists {
    pub fn new(scale: usize) -> Self {
        Self { scale, ..Self::default() }
    }

    pub fn body(&self, path: &str) -> Option<Bytes> {
        let length = LIST_LENGTH * self.scale;
        let orders = || self.first(LIST_LENGTH);
        let body = match path.strip_prefix("/lists/")? {
            "array" => self.array.get_or_init(|| encode(serde_json::to_vec, &orders())),
            "pretty" => self.pretty.get_or_init(|| encode(serde_json::to_vec_pretty, &orders())),
            "wrapped" => self.wrapped.get_or_init(|| encode_page(0..length, length)),
            "table" => {
                self.table.get_or_init(|| encode(serde_json::to_vec, &self.first(TABLE_LENGTH)))
            }
            _ => return None,
        };
        Some(body.clone())
    }

    pub fn provide_input(&self, folder: &Path, file: &str) -> io::Result<()> {
        let path = folder.join(file);
        if path.exists() {
            return Ok(());
        }
        let input = if file == POINTS_FILE {
            let point = |number| BTreeMap::from([("x", number % 997), ("y", number % 89)]);
            let points: Vec<_> = (0..POINTS_LENGTH * self.scale).map(point).collect();
            encode(serde_json::to_vec, &BTreeMap::from([("points", points)]))
        } else {
            encode(serde_json::to_vec, &BTreeMap::from([("orders", self.first(INPUT_LENGTH))]))
        };
        fs::write(path, input)
    }

    fn first(&self, length: usize) -> Vec<Order> {
        numbered(0..length * self.scale).collect()
    }
}

/// A cursor is the number of its page's first order.
pub fn page(cursor: Option<&str>) -> Option<Bytes> {
    static PAGES: LazyLock<Vec<Bytes>> = LazyLock::new(|| {
        let starts = (0..PAGED_LENGTH).step_by(PAGE_LENGTH);
        starts.map(|start| encode_page(start..start + PAGE_LENGTH, PAGED_LENGTH)).collect()
    });
    let start: usize = cursor.map_or(Ok(0), str::parse).ok()?;
    PAGES.get(start / PAGE_LENGTH).cloned()
}

/// Pages count from 1, and each states the total.
pub fn counted_page(number: Option<&str>) -> Option<Bytes> {
    let index = number.map_or(Ok(1), str::parse::<usize>).ok()?.checked_sub(1)?;
    let start = index * COUNTED_PAGE_LENGTH;
    let end = COUNTED_LENGTH.min(start + COUNTED_PAGE_LENGTH);
    let orders: Vec<_> = numbered(start..end).collect();
    Some(encode(serde_json::to_vec, &json!({ "orders": orders, "total": COUNTED_LENGTH })))
}

fn encode_page(numbers: Range<usize>, total: usize) -> Bytes {
    let next_cursor = (numbers.end < total).then(|| numbers.end.to_string());
    encode(serde_json::to_vec, &Page { orders: numbered(numbers).collect(), next_cursor })
}

fn encode<T>(to_json: fn(&T) -> serde_json::Result<Vec<u8>>, value: &T) -> Bytes {
    to_json(value).expect("orders are plain data").into()
}
