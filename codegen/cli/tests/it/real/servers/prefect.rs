//! Prefect, which lists and deletes by POST, and gives at most 200 items at once.

use agent_cli_codegen::manifest::Effect;
use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::{Daemon, Sandbox, free_address};

use super::imported::Imported;
use super::{column, plain_client, program};
use crate::support::tool;

struct Prefect {
    cli: Imported,
    plain: Harness,
    _daemon: Daemon,
    _folder: Sandbox,
}

impl Prefect {
    fn start() -> Self {
        let server = program("prefect", "prefect")
            .env("DO_NOT_TRACK", "1")
            .env("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
            .env("PREFECT_SERVER_UI_ENABLED", "false");
        let address = free_address();
        let mut command = server.command(&format!(
            "server start --no-services --host {} --port {}",
            address.ip(),
            address.port()
        ));
        let daemon = Daemon::start(&mut command, &server.path("log"), address);
        let api = format!("http://{address}/api");
        let cli = Imported::new(tool(), &format!("{api}/openapi.json"), "--auth none");
        Self { cli, plain: plain_client(&api), _daemon: daemon, _folder: server }
    }

    fn post(&self, path: &str, body: &Value) -> Value {
        self.plain.run(&format!("api POST {path} --body '{body}' --yes")).data()
    }

    /// Adds this many runs of one flow, and returns their names, which are in order.
    fn add_runs(&self, count: usize) -> Vec<String> {
        let flow = self.post("/flows/", &json!({"name": "brew"}));
        let names = Vec::from_iter((0..count).map(|number| format!("run-{number:03}")));
        for name in &names {
            self.post("/flow_runs/", &json!({"flow_id": flow["id"], "name": name}));
        }
        names
    }
}

#[test]
#[ignore = "needs Prefect"]
fn every_run_of_210_is_listed() {
    let prefect = Prefect::start();
    let names = prefect.add_runs(210);
    // The first counts items, and the second pages.
    for list in ["flow-runs list", "flow-runs paginate"] {
        assert_eq!(prefect.cli.effect(list), Effect::Read);
        let first = prefect.cli.run(&format!("{list} --sort NAME_ASC")).envelope();
        assert_eq!(column(&first["data"], "/name"), names[..200], "{list}");
        assert_eq!(first["meta"]["pagination"]["complete"], false, "{list}");

        let all = prefect.cli.run(&format!("{list} --sort NAME_ASC --all-pages")).envelope();
        assert_eq!(column(&all["data"], "/name"), names, "{list}");
        assert_eq!(all["meta"]["pagination"]["complete"], true, "{list}");
    }
}

#[test]
#[ignore = "needs Prefect"]
fn a_bulk_delete_is_guarded() {
    let prefect = Prefect::start();
    prefect.add_runs(12);
    let count = || prefect.post("/flow_runs/count", &json!({}));

    assert_eq!(prefect.cli.run("flow-runs bulk-delete").code, 10);
    assert_eq!(count(), 12);
    let filter = json!({"name": {"like_": "run-01"}});
    let deleted =
        prefect.cli.run(&format!("flow-runs bulk-delete --flow-runs '{filter}' --yes")).data();
    assert_eq!(deleted["deleted"].as_array().unwrap().len(), 2);
    assert_eq!(count(), 10);
}

#[test]
#[ignore = "needs Prefect"]
fn the_server_takes_the_examples() {
    let prefect = Prefect::start();
    for group in ["flows", "variables", "work-pools", "concurrency-limits", "automations"] {
        prefect.cli.run_example(&format!("{group} create"));
    }
}
