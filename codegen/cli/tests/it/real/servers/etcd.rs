//! etcd's gRPC gateway, where every call is a POST and keys and values are base64.

use agent_cli_codegen::manifest::Effect;
use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::{Daemon, Sandbox, data, free_address};

use super::imported::Imported;
use super::{column, program};
use crate::support::tool;

/// `tea`, `green` and `black`.
const TEA: &str = "dGVh";
const GREEN: &str = "Z3JlZW4=";
const BLACK: &str = "YmxhY2s=";

pub struct Etcd {
    pub origin: String,
    _daemon: Daemon,
    _folder: Sandbox,
}

impl Etcd {
    pub fn start() -> Self {
        let etcd = program("etcd", "etcd");
        let address = free_address();
        let origin = format!("http://{address}");
        let peer = format!("http://{}", free_address());
        let mut command = etcd.command(&format!(
            "--listen-client-urls {origin} --advertise-client-urls {origin} \
             --listen-peer-urls {peer} --initial-advertise-peer-urls {peer} \
             --initial-cluster default={peer}"
        ));
        let daemon = Daemon::start(&mut command, &etcd.path("log"), address);
        Self { origin, _daemon: daemon, _folder: etcd }
    }

    /// etcd serves no document, and the published one has no address.
    fn cli(&self) -> Imported {
        let document = data("OPENAPI_DIR").join("etcd.json");
        let tool = tool().env("SHOP_BASE_URL", &self.origin);
        Imported::new(tool, &document.to_string_lossy(), "--auth none")
    }
}

#[test]
#[ignore = "needs etcd and its document"]
fn a_put_is_a_write_and_a_range_is_a_read() {
    let etcd = Etcd::start();
    let cli = etcd.cli();
    cli.run(&format!("kv put --key {TEA} --value {GREEN}")).data();
    assert_eq!(cli.effect("kv put"), Effect::Write);

    assert_eq!(cli.effect("kv range"), Effect::Read);
    let range = cli.run(&format!("kv range --key {TEA}")).data();
    assert_eq!(column(&range["kvs"], "/value"), [GREEN]);
}

#[test]
#[ignore = "needs etcd and its document"]
fn a_delete_is_guarded() {
    let etcd = Etcd::start();
    let cli = etcd.cli();
    cli.run(&format!("kv put --key {TEA} --value {GREEN}")).data();
    let count = || cli.run(&format!("kv range --key {TEA}")).data()["count"].take();

    assert_eq!(cli.run(&format!("kv delete-range --key {TEA}")).code, 10);
    assert_eq!(count(), "1");
    assert_eq!(cli.run(&format!("kv delete-range --key {TEA} --yes")).data()["deleted"], "1");
    // The gateway leaves out a zero.
    assert_eq!(count(), json!(null));
}

#[test]
#[ignore = "needs etcd and its document"]
fn a_watch_gives_each_change_as_it_happens() {
    let etcd = Etcd::start();
    let cli = etcd.cli();
    let request = json!({"key": TEA});
    let watch = cli.watch(&format!("watch --create-request '{request}'"));
    assert_eq!(watch.record()["result"]["created"], true);
    for value in [GREEN, BLACK] {
        cli.run(&format!("kv put --key {TEA} --value {value}")).data();
        assert_eq!(column(&watch.record()["result"]["events"], "/kv/value"), [value]);
    }
}
