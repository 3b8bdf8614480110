//! `--show-headers`.

use agent_cli_sdk::http::{Request, Response};
use agent_cli_sdk::plugin::Next;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};
use insta::assert_snapshot;

/// Read any path.
#[command(get = "/{path}")]
struct Get {
    #[arg(positional)]
    path: String,
}

/// List things.
#[command(get = "/first", paginate(link))]
struct List;

/// Download a file.
#[command(get = "/file", download)]
struct Save;

/// Make a request, and call a command that makes another.
#[command(effect = "read")]
struct Both {
    #[arg(positional)]
    path: String,
}

impl Run for Both {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.get::<Value>("/own").await?;
        cx.call("get", json!({"path": self.path})).await
    }
}

fn shop() -> Harness {
    let cli = Cli::new("shop", "1.0.0").base_url("https://api.test").plugin(Auth::bearer());
    let shop = Harness::new(cli.commands(commands![Get, List, Save, Both]));
    shop.env("SHOP_TOKEN", "token-0123").mock(|request| {
        let path = request.uri().path();
        let more: &[_] = match path {
            "/down" => return Err(Error::network("timeout", "No answer")),
            "/first" => &[("link", "</second>; rel=next")],
            "/secrets" => &[
                ("Set-Cookie", "session=abc"),
                ("Set-Cookie", "theme=dark"),
                ("X-Echo", "Bearer token-0123"),
                ("Content-Location", "/x?signature=abc&page=2#access_token=abc"),
                ("Vary", "Accept"),
                ("Vary", "Origin"),
            ],
            _ => &[],
        };
        let mut answer = response(if path == "/lost" { 404 } else { 200 }, "[1]");
        for (name, value) in [("X-Path", path)].iter().chain(more) {
            let name: agent_cli_sdk::http::HeaderName = name.parse().unwrap();
            answer.headers_mut().append(name, value.parse().unwrap());
        }
        Ok(answer)
    })
}

#[test]
fn meta_has_those_of_the_last_response() {
    let shop = shop();
    for (line, path) in [
        ("get one", "/one"),
        ("list", "/first"),
        ("list --all-pages", "/second"),
        ("both inner", "/inner"),
        ("save --output-file out", "/file"),
    ] {
        let envelope = shop.run(&format!("{line} --show-headers")).envelope();
        assert_eq!(envelope["meta"]["headers"]["x-path"], path, "{line}");
        assert_eq!(shop.run(line).envelope()["meta"]["headers"], Value::Null, "{line}");
    }
}

#[test]
fn they_are_redacted_and_come_with_errors_and_in_every_format() {
    let shop = shop();
    let lines = [
        "get secrets",
        r#"get one --jq '.meta.headers["x-path"]'"#,
        "get one --no-json",
        "list --all-pages --output-format ndjson",
        "save --output-file -",
        "get lost",
        "get lost --no-json",
        "both down",
    ];
    let runs = lines.map(|line| shop.run(&format!("{line} --show-headers")).to_string());
    assert_snapshot!(runs.join("\n"));
}

struct Cache;

impl Plugin for Cache {
    async fn request(&self, _: &Context, _: Request, _: Next<'_>) -> Result<Response> {
        let mut answer = response(200, "[1]");
        answer.headers_mut().insert("age", 7.into());
        Ok(answer)
    }
}

#[test]
fn a_plugin_that_answers_by_itself_has_its_headers_shown() {
    let cli = Cli::new("shop", "1.0.0").base_url("https://api.test").plugin(Cache);
    let run = Harness::new(cli.commands(commands![Get])).run("get one --show-headers");
    assert_eq!(run.envelope()["meta"]["headers"], json!({"age": "7"}));
}
