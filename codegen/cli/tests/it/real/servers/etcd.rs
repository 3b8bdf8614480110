//! etcd's gRPC gateway, where every call is a POST and keys and values are base64.

use agent_cli_codegen::manifest::Effect;
use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::{Daemon, Sandbox, data, free_address, succeed};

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
        Self::start_with(program("etcd", "etcd"), "http", "")
    }

    fn start_with(etcd: Sandbox, scheme: &str, flags: &str) -> Self {
        let address = free_address();
        let origin = format!("{scheme}://{address}");
        let peer = format!("http://{}", free_address());
        let mut command = etcd.command(&format!(
            "--listen-client-urls {origin} --advertise-client-urls {origin} \
             --listen-peer-urls {peer} --initial-advertise-peer-urls {peer} \
             --initial-cluster default={peer} {flags}"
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

/// An authority, and from it etcd's certificate and a user's, as openssl writes them.
fn issue_certificates(folder: &Sandbox) {
    // etcd's gateway is a client of etcd, so that certificate serves both ways.
    let purposes = "subjectAltName=IP:127.0.0.1\nextendedKeyUsage=serverAuth,clientAuth";
    std::fs::write(folder.path("server.ext"), purposes).unwrap();
    let openssl = folder.with_binary(agent_cli_testkit::tool("openssl"));
    for line in [
        "req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.crt -subj /CN=authority",
        "req -newkey rsa:2048 -nodes -keyout server.key -out server.csr -subj /O=etcd",
        "x509 -req -in server.csr -CA ca.crt -CAkey ca.key -extfile server.ext -out server.crt",
        "ecparam -genkey -name prime256v1 -out user.key",
        "req -new -key user.key -out user.csr -subj /O=users",
        "x509 -req -in user.csr -CA ca.crt -CAkey ca.key -out user.crt",
        "req -x509 -key user.key -out stranger.crt -subj /O=strangers",
        "pkey -in user.key -aes256 -passout pass:sesame -out encrypted.key",
        "pkcs12 -export -in user.crt -inkey user.key -passout pass:sesame -out user.p12",
        "pkcs12 -nodes -in user.p12 -passin pass:sesame -out converted.pem",
    ] {
        succeed(&mut openssl.command(line));
    }
}

#[test]
#[ignore = "needs etcd, its document and openssl"]
fn a_client_certificate_is_the_only_credential() {
    let folder = program("etcd", "etcd");
    issue_certificates(&folder);
    let flags =
        "--client-cert-auth --trusted-ca-file ca.crt --cert-file server.crt --key-file server.key";
    let etcd = Etcd::start_with(folder.clone(), "https", flags);
    let path = |name: &str| folder.path(name).display().to_string();
    let mut cli = etcd.cli();
    let tool = cli.tool.clone().env("SSL_CERT_FILE", path("ca.crt"));
    let mut put = |files: &[&str]| {
        let variables = ["SHOP_CLIENT_CERT", "SHOP_CLIENT_KEY"].into_iter().zip(files);
        cli.tool = variables.fold(tool.clone(), |tool, (name, file)| tool.env(name, path(file)));
        cli.run(&format!("kv put --key {TEA} --value {GREEN}"))
    };

    assert_eq!(put(&["user.crt", "user.key"]).data()["header"]["revision"], "2");
    assert_eq!(put(&[]).error()["subtype"], "certificate_required");
    assert_eq!(put(&["stranger.crt", "user.key"]).error()["subtype"], "certificate_rejected");
    assert!(put(&["user.crt", "encrypted.key"]).stderr.contains("is encrypted"));
    assert!(put(&["user.crt", "server.key"]).stderr.contains("does not match"));
    assert!(put(&["user.p12"]).stderr.contains("PKCS#12"));
    assert_eq!(put(&["converted.pem"]).data()["header"]["revision"], "3");
}
