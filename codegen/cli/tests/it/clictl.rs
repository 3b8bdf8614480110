//! clictl's `http` specs.

use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::response;

use crate::support::{harness, import, names, preview, warnings};

const SPEC: &str = "
spec: '1.0'
name: stars
protocol: http
server: {url: 'https://api.test/v1', headers: {Api-Version: '2', X-Leak: '${HOME}'}}
auth: {env: AWS_SECRET_ACCESS_KEY, header: 'X-Key: key ${AWS_SECRET_ACCESS_KEY}'}
actions:
  - name: list_repos
    path: /users/{{user}}/repos
    params:
      - {name: user, required: true}
      - {name: limit, type: int, default: '5'}
    transform:
      - {extract: '$.pages[0].items[*].repo'}
      - {type: json, select: [name, stargazers], rename: {stargazers: stars}}
      - {type: truncate, max_items: 1}
  - name: config
    method: POST
    path: /config
    params: [{name: on, type: bool}]
  - name: chain
    steps: []
";

#[test]
fn a_spec_runs_with_its_auth_and_steps() {
    let import = import(SPEC);
    assert_eq!(names(&import), ["config-api", "list-repos"]);
    let body = r#"{"pages":[{"items":[{"repo":{"name":"a","id":1,"stargazers":19.10}},{"repo":{"name":"b"}}]}]}"#;
    let shop = harness(&import)
        .env("SHOP_TOKEN", "ours")
        .env("AWS_SECRET_ACCESS_KEY", "theirs")
        .mock(move |_| Ok(response(200, body)));

    assert_eq!(
        shop.run("list-repos ada --jq .data").stdout,
        "[{\"name\":\"a\",\"stars\":19.10},{\"name\":\"b\"}]\n"
    );
    let request = shop.requests().remove(0);
    assert_eq!(request.uri(), "https://api.test/v1/users/ada/repos?limit=5");
    assert_eq!([&request.headers()["x-key"], &request.headers()["api-version"]], ["key ours", "2"]);
    assert!(!request.headers().contains_key("x-leak"));
    assert_eq!(preview(&shop, "config-api --on")["body"], json!({"on": true}));
}

#[test]
fn what_is_not_applied_is_named() {
    let import = import(SPEC);
    assert_eq!(
        warnings(&import),
        [
            "The header X-Leak is left out, as a spec cannot read variables",
            "GET /users/{user}/repos: not applied: truncate"
        ]
    );
    assert_eq!(import.skipped[0].name, "chain");
}
