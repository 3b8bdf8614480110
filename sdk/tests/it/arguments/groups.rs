//! `#[args]` groups, and models that are flattened into a command.

use std::net::IpAddr;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::shop::{answering, offline, refusal};

#[args]
struct Place {
    /// The index to work in.
    #[arg(positional, setting = "index")]
    index_uid: String,
}

#[args]
struct Scope {
    #[arg(flatten)]
    place: Place,
    #[arg(short = 'l', alias = "max", default = 20, min = 1)]
    limit: u32,
    #[arg(header = "X-Pin", sensitive)]
    pin: Option<String>,
    source: Option<IpAddr>,
    exact: bool,
}

#[args]
struct Document {
    #[arg(whole_body)]
    document: Value,
}

/// Show a key.
#[command(get = "/indexes/{indexUid}/keys/{key}")]
struct Show {
    #[arg(flatten)]
    scope: Scope,
    #[arg(positional)]
    key: String,
}

/// Store a document.
#[command(post = "/indexes/{index_uid}/documents")]
struct Store {
    #[arg(flatten)]
    scope: Scope,
    #[arg(flatten)]
    body: Document,
}

/// Delete an index.
#[command(delete = "/indexes/{index_uid}")]
struct Remove {
    #[arg(flatten)]
    place: Place,
}

/// Say where a command would work.
#[command(effect = "read")]
struct Locate {
    #[arg(flatten)]
    scope: Scope,
}

impl Run for Locate {
    type Output = Value;

    async fn run(self, _: &Context) -> Result<Value> {
        Ok(json!([self.scope.place.index_uid, self.scope.limit, self.scope.exact]))
    }
}

fn shop(commands: Commands) -> Harness {
    let cli = offline().commands(commands);
    cli.check().unwrap();
    answering(cli, r#"{"id":"1"}"#)
}

fn request(cli: &Harness, line: &str) -> Value {
    cli.run(&format!("{line} --dry-run")).data()["request"].take()
}

#[test]
fn every_option_works_in_a_nested_group() {
    let cli = shop(commands![Show]);
    let sent = request(&cli, "show books k1 --pin 4711-4711");
    assert_eq!(sent["url"], "https://api.test/indexes/books/keys/k1?limit=20");
    assert_eq!(sent["headers"]["x-pin"], "[REDACTED]");
    assert_eq!(refusal(&cli, "show books k1 -l 0")["message"], "--limit must be at least 1");
    assert_eq!(refusal(&cli, "show books k1 --source here")["param"], "--source");
}

#[test]
fn a_groups_setting_fills_routes_and_handlers_but_names_nothing_to_destroy() {
    let cli = shop(commands![Show, Locate, Remove]);
    cli.run("config set index books").data();
    let url = |line| request(&cli, line)["url"].take();
    assert_eq!(url("show k1 --max 5"), "https://api.test/indexes/books/keys/k1?limit=5");
    assert_eq!(url("show films k1"), "https://api.test/indexes/films/keys/k1?limit=20");
    assert_eq!(cli.run("locate").data(), json!(["books", 20, false]));
    assert_eq!(cli.run("locate --input-schema").data()["schema"]["required"], Value::Null);
    assert!(cli.run("show --help").stdout.contains("[INDEX_UID] <KEY>"));
    assert_eq!(refusal(&cli, "remove --yes")["message"], "INDEX_UID is required");
}

#[test]
fn beside_a_whole_body_flattened_fields_go_to_the_query() {
    let sent = request(&shop(commands![Store]), r#"store books --document '{"a":1}' --exact"#);
    assert_eq!(sent["url"], "https://api.test/indexes/books/documents?limit=20&exact=true");
    assert_eq!(sent["body"], json!({"a": 1}));
}

#[test]
fn piped_records_in_a_group_give_the_formatter_a_list() {
    #[model]
    struct Order {
        id: String,
    }
    #[args]
    struct Orders {
        #[arg(piped)]
        orders: Vec<Order>,
    }
    /// Ship orders.
    #[command(post = "/orders/{id}/ship", output = Order, text = count)]
    struct Ship {
        #[arg(flatten)]
        orders: Orders,
    }
    fn count(orders: &[Order]) -> String {
        format!("{} shipped", orders.len())
    }

    let cli = shop(commands![Ship]).stdin(r#"[{"id":"a"},{"id":"b"}]"#);
    assert_eq!(cli.run("ship --no-json").stdout, "2 shipped\n");
}

#[test]
fn help_and_request_agree_on_a_flattened_model() {
    #[model]
    struct Window {
        shelf: Option<String>,
        #[serde(default = "twenty")]
        limit: u32,
    }
    fn twenty() -> u32 {
        20
    }
    /// Fill a shelf.
    #[command(put = "/shelves/{shelf}")]
    struct Fill {
        #[serde(flatten)]
        window: Window,
        #[arg(whole_body)]
        books: Vec<String>,
    }

    let cli = shop(commands![Fill]);
    let usage = "shop fill --shelf TEXT [--limit INT] [--books TEXT...]";
    assert_eq!(cli.run("explain fill").data()["usage"], usage);
    assert_eq!(refusal(&cli, "fill")["message"], "--shelf is required");
    assert_eq!(refusal(&cli, r#"fill --input '{"shelf":null}'"#)["param"], "shelf");
    assert_eq!(request(&cli, "fill --shelf a --books b")["url"], "https://api.test/shelves/a");
    let sent = request(&cli, "fill --shelf a --books b --limit 5");
    assert_eq!(
        [&sent["url"], &sent["body"]],
        [&json!("https://api.test/shelves/a?limit=5"), &json!(["b"])]
    );
}

#[test]
fn check_finds_what_a_group_cannot_do_in_a_command() {
    #[args]
    struct Odd {
        #[arg(header)]
        org: String,
        #[arg(body)]
        note: Option<String>,
        #[arg(sensitive)]
        password: Option<String>,
        file: Option<Upload>,
        #[arg(positional, requires = "nothing")]
        names: Vec<String>,
    }
    /// Misuses a group.
    #[command(post = "/orgs/{org}")]
    struct Misuse {
        #[arg(flatten)]
        odd: Odd,
        #[arg(whole_body, positional)]
        body: Value,
    }

    assert_snapshot!(offline().commands(commands![Misuse]).check().unwrap_err());
}

#[test]
fn an_enum_value_that_the_output_does_not_know_names_the_way_out() {
    #[model]
    enum Closed {
        Open,
    }
    #[model]
    enum Lenient {
        Open,
        #[serde(other)]
        Unknown,
    }
    #[model]
    struct Order<S> {
        status: S,
    }
    /// List orders.
    #[command(get = "/", output = Vec<Order<Closed>>)]
    struct Strict;
    /// List orders.
    #[command(get = "/", output = Vec<Order<Lenient>>)]
    struct Loose;

    let orders = r#"[{"status":"Open"},{"status":"Lost"}]"#;
    let cli = answering(offline().commands(commands![Strict, Loose]), orders);
    let error = cli.run("strict").error();
    assert!(error["message"].as_str().unwrap().contains("`[1].status`: unknown variant `Lost`"));
    assert!(error["hint"].as_str().unwrap().contains("`#[serde(other)]`"), "{error}");
    assert_eq!(cli.run("loose").data()[1]["status"], "Unknown");
}
