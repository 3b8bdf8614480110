//! A Kubernetes API server with no nodes, so nothing that is created runs.

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::{Daemon, Sandbox, free_address};

use super::etcd::Etcd;
use super::imported::{Imported, Watch};
use super::{TOKEN, column, plain_client, program};
use crate::support::{tool, write};

struct Cluster {
    cli: Imported,
    plain: Harness,
    _daemon: Daemon,
    _etcd: Etcd,
    _folder: Sandbox,
}

impl Cluster {
    fn start() -> Self {
        let etcd = Etcd::start();
        let server = program("kubernetes", "kube-apiserver");
        let openssl = program("kubernetes", "openssl").run("genrsa 2048");
        write(&server, "accounts.key", &openssl.stdout);
        write(&server, "tokens.csv", &format!("{TOKEN},alice,1,system:masters\n"));

        let address = free_address();
        let origin = format!("https://{address}");
        let mut command = server.command(&format!(
            "--etcd-servers {} --bind-address {ip} --advertise-address {ip} --secure-port {} \
             --endpoint-reconciler-type none --cert-dir . --token-auth-file tokens.csv \
             --service-account-issuer {origin} --service-account-key-file accounts.key \
             --service-account-signing-key-file accounts.key",
            etcd.origin,
            address.port(),
            ip = address.ip(),
        ));
        let mut daemon = Daemon::start(&mut command, &server.path("log"), address);
        let certificate = server.path("apiserver.crt").display().to_string();
        let plain = plain_client(&origin).env("SSL_CERT_FILE", &certificate);
        for path in ["/readyz", "/api/v1/namespaces/default"] {
            daemon.wait_until(|| plain.run(&format!("api GET {path}")).code == 0);
        }

        let tool = tool()
            .env("SSL_CERT_FILE", certificate)
            .env("AGENT_CLI_DOCUMENT_HEADER", format!("Authorization: Bearer {TOKEN}"));
        let cli = Imported::new(tool, &format!("{origin}/openapi/v2"), "");
        Self { cli, plain, _daemon: daemon, _etcd: etcd, _folder: server }
    }

    fn add_config_map(&self, name: &str) {
        let body = json!({"metadata": {"name": name}});
        self.plain
            .run(&format!("api POST /api/v1/namespaces/default/configmaps --body '{body}' --yes"))
            .data();
    }

    fn deployment(&self) -> Value {
        self.plain.run("api GET /apis/apps/v1/namespaces/default/deployments/web").data()
    }
}

#[test]
#[ignore = "needs Kubernetes"]
fn a_list_is_paged_with_continue() {
    let cluster = Cluster::start();
    let names = Vec::from_iter((10..22).map(|number| format!("map-{number}")));
    for name in &names {
        cluster.add_config_map(name);
    }
    let list = "config-maps list default --limit 5";

    let first = cluster.cli.run(list).envelope();
    assert_eq!(column(&first["data"], "/metadata/name"), names[..5]);
    assert_eq!(first["meta"]["pagination"]["complete"], false);

    let all = cluster.cli.run(&format!("{list} --all-pages")).envelope();
    assert_eq!(column(&all["data"], "/metadata/name"), names);
    assert_eq!(all["meta"]["pagination"]["complete"], true);
}

#[test]
#[ignore = "needs Kubernetes"]
fn a_deployment_is_created_and_patched_both_ways() {
    let cluster = Cluster::start();
    let labels = json!({"app": "web"});
    let container = json!({
        "name": "web",
        "image": "web:1",
        "livenessProbe": {"httpGet": {"path": "/", "port": 8080}},
        "readinessProbe": {"tcpSocket": {"port": "http"}},
    });
    let deployment = json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web"},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}},
        },
    });
    write(&cluster.cli.tool, "web.json", &deployment.to_string());
    cluster.cli.run("deployments create default --input-file web.json").data();
    let stored = &cluster.deployment()["spec"]["template"]["spec"]["containers"][0];
    assert_eq!(stored["livenessProbe"]["httpGet"]["port"], 8080);
    assert_eq!(stored["readinessProbe"]["tcpSocket"]["port"], "http");

    let json_patch = json!([{"op": "replace", "path": "/spec/replicas", "value": 3}]);
    let merge_patch = json!({"spec": {"replicas": 5}});
    for (patch, replicas) in [(json_patch, 3), (merge_patch, 5)] {
        cluster.cli.run(&format!("deployments patch default web --body '{patch}'")).data();
        assert_eq!(cluster.deployment()["spec"]["replicas"], replicas);
    }
}

#[test]
#[ignore = "needs Kubernetes"]
fn a_watch_gives_each_change_as_it_happens() {
    let cluster = Cluster::start();
    cluster.add_config_map("before");
    let watches = [
        cluster.cli.watch("config-maps list default --watch"),
        cluster.cli.watch("config-maps watch-list default"),
    ];
    let each_reports = |name: &str| {
        for event in watches.iter().map(Watch::record) {
            assert_eq!(event["type"], "ADDED", "{event}");
            assert_eq!(event["object"]["metadata"]["name"], name);
        }
    };
    each_reports("before");
    cluster.add_config_map("after");
    each_reports("after");
}

#[test]
#[ignore = "needs Kubernetes"]
fn the_server_takes_the_examples() {
    let cluster = Cluster::start();
    for group in ["namespaces", "config-maps", "secrets", "services", "deployments"] {
        cluster.cli.run_example(&format!("{group} create"));
    }
}
