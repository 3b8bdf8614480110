//! An OAuth server with its API. It approves every login, and each refresh token works only once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agent_cli_sdk::serde_json::{Value, json};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Form, Json, Router};

type Fields = HashMap<String, String>;

/// The token requests that were granted. Only the tokens of the last one count.
type Granted = Arc<Mutex<Vec<Fields>>>;

pub struct Server {
    pub origin: String,
    granted: Granted,
}

impl Server {
    pub fn start() -> Self {
        Self::promising_iss(false)
    }

    /// One whose metadata says whether its answers to a browser name their issuer.
    pub fn promising_iss(promises: bool) -> Self {
        let metadata = json!({
            "authorization_response_iss_parameter_supported": promises,
            "authorization_endpoint": "/authorize",
            "device_authorization_endpoint": "/device",
            "token_endpoint": "/token",
            "revocation_endpoint": "/revoke",
        });
        let code = json!({
            "device_code": "the-device-code",
            "user_code": "WDJB",
            "verification_uri": "http://127.0.0.1/activate",
            "expires_in": 600,
        });
        let granted = Granted::default();
        let router = Router::new()
            .route("/.well-known/oauth-authorization-server", get(Json(metadata)))
            .route("/device", post(Json(code)))
            .route("/token", post(token))
            .route("/revoke", post(""))
            .route("/api/me", get(me))
            .with_state(Arc::clone(&granted));
        Self { origin: agent_cli_testkit::serve(router), granted }
    }

    /// The field `name` of each granted request that had it.
    pub fn granted(&self, name: &str) -> Vec<String> {
        self.granted.lock().unwrap().iter().filter_map(|form| form.get(name).cloned()).collect()
    }
}

async fn token(
    State(granted): State<Granted>,
    Form(form): Form<Fields>,
) -> (StatusCode, Json<Value>) {
    // Long enough for other processes to arrive meanwhile.
    tokio::time::sleep(Duration::from_millis(200)).await;
    let mut granted = granted.lock().unwrap();
    if form.get("refresh_token").is_some_and(|it| *it != format!("refresh-{}", granted.len())) {
        return (StatusCode::BAD_REQUEST, Json(json!({"error": "invalid_grant"})));
    }
    granted.push(form);
    let [access, refresh] = ["access", "refresh"].map(|kind| format!("{kind}-{}", granted.len()));
    let tokens = json!({"access_token": access, "refresh_token": refresh, "expires_in": 3600});
    (StatusCode::OK, Json(tokens))
}

/// Answers with the number of the token.
async fn me(State(granted): State<Granted>, headers: HeaderMap) -> Result<Json<usize>, StatusCode> {
    let latest = granted.lock().unwrap().len();
    match headers.get("authorization") {
        Some(given) if *given == format!("Bearer access-{latest}") => Ok(Json(latest)),
        _ => Err(StatusCode::UNAUTHORIZED),
    }
}
