//! `/projects`: resources that belong to one of several projects.

use agent_cli_sdk::serde_json::json;
use axum::extract::Path;
use axum::routing::get;
use axum::{Json, Router};

use super::{Answer, Refusal, Shared};

pub(super) fn routes() -> Router<Shared> {
    Router::new().route("/projects/{project}/members", get(members))
}

async fn members(Path(project): Path<String>) -> Answer {
    match project.as_str() {
        "web" => Ok(Json(json!([{"name": "ada", "role": "owner"}]))),
        "app" => Ok(Json(json!([{"name": "grace", "role": "owner"}]))),
        _ => Err(Refusal::not_found("Project")),
    }
}
