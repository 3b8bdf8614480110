//! The features `chrono`, `url` and `uuid`.

use agent_cli_sdk::chrono::{DateTime, NaiveDate, Utc};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::url::Url;
use agent_cli_sdk::uuid::Uuid;

use super::shop::{answering, offline, refusal};

#[model]
struct Hook {
    id: Uuid,
    target: Url,
    created: DateTime<Utc>,
}

/// Point a hook somewhere.
#[command(put = "/hooks/{id}", output = Hook)]
struct Point {
    id: Uuid,
    target: Url,
    until: Option<NaiveDate>,
}

#[test]
fn their_types_are_arguments_and_results() {
    let id = "3fa85f64-5717-4562-b3fc-2c963f66afa6";
    let hook = json!({"id": id, "target": "https://a.test/", "created": "2027-01-01T10:00:00Z"});
    let cli = answering(offline().commands(commands![Point]), &hook.to_string());
    assert_eq!(refusal(&cli, "point --id 7 --target https://a.test")["param"], "--id");
    assert_eq!(refusal(&cli, &format!("point --id {id} --target nowhere"))["param"], "--target");
    let line = format!("point --id {id} --target https://a.test --until");
    assert_eq!(refusal(&cli, &format!("{line} 2027-02-30"))["param"], "--until");
    assert_eq!(cli.run(&format!("{line} 2027-02-28")).data(), hook);
}
