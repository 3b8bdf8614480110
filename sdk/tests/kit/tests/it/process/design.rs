//! The smallest complete CLI, against a real server.

use std::collections::HashMap;

use agent_cli_sdk::prelude::{Value, json};
use agent_cli_testkit::{Sandbox, serve};
use axum::extract::{Path, Query};
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};

/// Three orders, each with a field that the CLI's model lacks.
async fn orders(Query(query): Query<HashMap<String, usize>>) -> Json<Value> {
    let start = query.get("cursor").copied().unwrap_or(0);
    let end = (start + query["limit"]).min(3);
    let order = |n| json!({"id": format!("ord_{n}"), "status": "paid", "cents": 100 << n, "x": 1});
    let orders: Vec<_> = (start..end).map(order).collect();
    Json(json!({"orders": orders, "next_cursor": (end < 3).then(|| end.to_string())}))
}

async fn refund(
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Json<Value> {
    let header = |name: &str| headers[name].to_str().unwrap();
    Json(
        json!({"id": id, "body": body, "key": header("idempotency-key"), "by": header("authorization")}),
    )
}

fn design() -> Sandbox {
    let api =
        Router::new().route("/orders", get(orders)).route("/orders/{id}/refunds", post(refund));
    Sandbox::new(env!("CARGO_BIN_EXE_design"))
        .env("AGENT_CLI_TESTKIT_BASE_URL", serve(api))
        .env("AGENT_CLI_TESTKIT_TOKEN", "t0ken")
}

#[test]
fn it_lists_a_page_and_resumes() {
    let design = design();
    let first = design.run("orders list --limit 2").envelope();
    assert_eq!(first["data"][1], json!({"id": "ord_1", "status": "paid", "cents": 200}));
    let token = first["meta"]["pagination"]["next_token"].as_str().unwrap();
    let pagination = json!({"complete": false, "pages": 1, "items": 2, "next_token": token});
    assert_eq!(first["meta"], json!({"count": 2, "pagination": pagination}));

    let rest = design.run(&format!("orders list --limit 2 --next-token {token}")).envelope();
    assert_eq!(rest["data"], json!([{"id": "ord_2", "status": "paid", "cents": 400}]));
    assert_eq!(rest["meta"]["pagination"], json!({"complete": true, "pages": 1, "items": 1}));
}

#[test]
fn it_refunds_with_a_key_and_confirmation() {
    let (design, line) = (design(), "orders refund ord_1 --cents 50 --passphrase sesame");
    assert_eq!(design.run(&format!("{line} --yes")).error()["param"], "--idempotency-key");
    assert_eq!(design.run(&format!("{line} --idempotency-key k1")).code, 10);
    let body = json!({"cents": 50, "passphrase": "sesame"});
    assert_eq!(
        design.run(&format!("{line} --idempotency-key k1 --yes")).data(),
        json!({"id": "ord_1", "body": body, "key": "k1", "by": "Bearer t0ken"})
    );
}

#[test]
fn it_adds_up_orders() {
    assert_eq!(design().run("orders total").data(), 700);
    assert_eq!(design().run("orders total --limit 2").data(), 300);
}

#[cfg(unix)]
#[test]
fn it_needs_no_home_folder_and_no_certificates() {
    use std::os::unix::fs::PermissionsExt;

    let design = design().env("SSL_CERT_FILE", "absent.pem").env("SSL_CERT_DIR", "absent");
    std::fs::set_permissions(design.home(), PermissionsExt::from_mode(0o500)).unwrap();
    std::fs::write(design.path("file"), "").unwrap();
    for home in [design.home(), design.path("absent"), design.path("file")] {
        let design = design.clone().env("HOME", home.to_str().unwrap());
        for line in ["--help", "explain orders list", "orders list"] {
            let run = design.run(line);
            assert_eq!((run.code, &*run.stderr), (0, ""), "{}: {run}", home.display());
        }
    }
    assert_eq!(std::fs::read_dir(design.home()).unwrap().count(), 0);
}
