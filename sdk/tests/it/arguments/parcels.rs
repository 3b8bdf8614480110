//! A CLI whose arguments nest, as structs and as imported commands.

use std::collections::BTreeMap;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

use crate::skills::from_data;

#[model]
struct Geo {
    lat: f64,
    lon: Option<f64>,
}

#[model]
#[serde(rename_all = "snake_case")]
enum Door {
    Front,
    Back,
}

#[model]
#[serde(rename_all = "camelCase")]
struct Address {
    city: Option<String>,
    zip_code: Option<String>,
    /// Where on the map.
    geo: Option<Geo>,
    door: Option<Door>,
    is_office: Option<bool>,
    #[serde(default)]
    phones: Vec<String>,
    #[schemars(extend("writeOnly" = true))]
    gate_code: Option<u32>,
    forward_to: Option<Box<Address>>,
}

#[model]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Payer {
    Account { id: u64 },
    Voucher { id: String },
}

/// Change a parcel.
#[command(patch = "/parcels/{id}", example = "1 --to.city Oslo --from-file note=note.txt")]
struct Update {
    #[arg(positional)]
    id: String,
    /// Where it goes.
    to: Option<Address>,
    labels: Option<BTreeMap<String, String>>,
    stops: Option<BTreeMap<String, Geo>>,
    payer: Option<Payer>,
    extra: Option<Value>,
    tags: Vec<String>,
    note: Option<String>,
    #[arg(sensitive)]
    key: Option<String>,
    #[schemars(extend("format" = "byte"))]
    photo: Option<String>,
    #[schemars(extend("format" = "date-time"))]
    due: Option<String>,
    grams: Option<u64>,
    fragile: bool,
}

/// Replace the depot's address.
#[command(put = "/depot")]
struct Depot {
    #[arg(whole_body)]
    address: Address,
}

/// Find parcels.
#[command(get = "/parcels")]
struct Find {
    tags: Vec<String>,
    #[arg(explode = false)]
    ids: Vec<String>,
    owner: Option<String>,
    #[arg(style = "deepObject")]
    near: Option<Geo>,
}

/// Change a parcel, by a form.
#[command(post = "/parcels", body = "form")]
struct Form {
    tags: Vec<String>,
    note: Option<String>,
}

/// Has arguments that are named like the framework's flags.
#[command(post = "/rivals")]
struct Rivals {
    unset: Option<String>,
    from_file: Option<String>,
    tags: Vec<String>,
    no_tags: bool,
    note: Option<String>,
    concurrency: Option<u8>,
    #[arg(short = 'y')]
    yearly: bool,
}

pub(super) fn cli() -> Cli {
    let size = json!({"type": "object", "additionalProperties": true, "properties": {
        "width": {"type": "number"},
        "height": {"type": "number"},
        "odata.type": {"type": "string"},
    }});
    let body = json!({"type": "object", "properties": {"size": size}});
    let imported = json!([{
        "name": "resize",
        "imported": true,
        "route": {"method": "PATCH", "path": "/boxes"},
        "params": [
            {"name": "body", "in": "whole_body", "schema": body},
            {"name": "size", "in": "body", "schema": size},
            {"name": "owner", "in": "body", "schema": {"type": "string"}},
            {"name": "size.max", "in": "query", "schema": {"type": "integer"}},
            {"name": "since", "in": "query", "schema": {"type": "string", "format": "date-time"}},
        ],
    }]);
    from_data(json!([]), imported).commands(commands![Update, Depot, Find, Form, Rivals])
}

pub(super) fn parcels() -> Harness {
    Harness::new(cli()).mock(|_| Ok(response(200, "{}")))
}

/// The query of the request that `line` makes, if it has one, and then its body.
#[track_caller]
pub(super) fn sent(cli: &Harness, line: &str) -> String {
    let run = cli.run(line);
    assert_eq!(run.code, 0, "{run}");
    let request = cli.requests().remove(0);
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    query + &String::from_utf8_lossy(request.body().bytes().unwrap())
}

#[track_caller]
pub(super) fn assert_sends(cli: &Harness, cases: &[(&str, &str)]) {
    for (line, expected) in cases {
        assert_eq!(sent(cli, line), *expected, "{line}");
    }
}
