//! The API of `depot.yaml`, which notes every request that it gets.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::serve;
use axum::http::header::{CONTENT_TYPE, LINK};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};

/// These follow from the port, the release or the transport, and not from the call.
const IGNORED_HEADERS: &[&str] = &["accept-encoding", "content-length", "host", "user-agent"];

pub struct Server {
    pub origin: String,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Server {
    pub fn start() -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            log.lock().unwrap().push(describe(&method, &uri, &headers, &body));
            answer(&method, &uri)
        };
        Self { origin: serve(Router::new().fallback(handler)), requests }
    }

    /// The requests since this was last called.
    pub fn take_requests(&self) -> Vec<Value> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn describe(method: &Method, uri: &Uri, headers: &HeaderMap, body: &str) -> Value {
    let headers: BTreeMap<_, _> = headers
        .iter()
        .filter(|(name, _)| !IGNORED_HEADERS.contains(&name.as_str()))
        .map(|(name, value)| (name.as_str(), value.to_str().unwrap()))
        .collect();
    let mut request = json!({ "request": format!("{method} {uri}"), "headers": headers });
    if !body.is_empty() {
        request["body"] = body.parse().unwrap_or_else(|_| Value::from(body));
    }
    request
}

fn answer(method: &Method, uri: &Uri) -> Response {
    let path = uri.path().trim_start_matches("/staging").trim_start_matches("/v1");
    let is_last_page = uri.query().is_some_and(|query| query.contains("from=2"));
    let body = match (method.as_str(), path) {
        ("GET", "/parcels") if is_last_page => json!({"parcels": [{"id": "p3"}], "onward": null}),
        ("GET", "/parcels") => json!({"parcels": [{"id": "p1"}, {"id": "p2"}], "onward": "2"}),
        ("GET", "/scans") if is_last_page => json!([{"gate": 2}]),
        ("GET", "/scans") => {
            let next = [(LINK, r#"</v1/scans?from=2>; rel="next""#)];
            return (next, Json(json!([{"gate": 1}]))).into_response();
        }
        ("GET", "/parcels/p1/label") => {
            return ([(CONTENT_TYPE, "application/pdf")], "%PDF-1.7 p1").into_response();
        }
        ("GET", "/parcels/lost") => {
            let error = Json(json!({"message": "No such parcel"}));
            return (StatusCode::NOT_FOUND, error).into_response();
        }
        ("DELETE", _) => return StatusCode::NO_CONTENT.into_response(),
        ("GET", "/profiles") => json!({"names": ["express"]}),
        ("POST", "/batch" | "/profiles/express/use") => json!({"accepted": true}),
        _ => json!({"id": "p1", "grams": 250}),
    };
    Json(body).into_response()
}
