//! Builds one command in each of the three ways, and scripts its server.

use std::sync::atomic::{AtomicUsize, Ordering};

use agent_cli_codegen::Catalog;
use agent_cli_sdk::Command;
use agent_cli_sdk::http::{Content, HeaderName, Request, Response};
use agent_cli_sdk::manifest::Manifest;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript, response};

pub const BASE: &str = "https://api.test/v1";

pub fn shop(commands: Commands) -> Cli {
    Cli::new("shop", "1.0.0").base_url(BASE).commands(commands)
}

/// A CLI whose commands are data, as an imported one's are.
fn with_catalog(manifest: &Manifest) -> Cli {
    shop(commands![]).catalog(Catalog::from(manifest).as_str().to_owned())
}

/// A CLI with one command, written as it would stand in a manifest.
pub fn imported(command: Value) -> Harness {
    let mut manifest = Manifest::new("shop", "1.0.0");
    manifest.commands.push(serde_json::from_value(command).unwrap());
    Harness::new(with_catalog(&manifest))
}

/// The route `R`, the handler `H` that does the same, and `R` as data.
pub fn three_ways<R: Command, H: Command>() -> [Harness; 3] {
    three_ways_with::<R, H>(|cli| cli)
}

/// Each CLI is named after its way, so that a failing transcript says which it was.
pub fn three_ways_with<R: Command, H: Command>(configure: impl Fn(Cli) -> Cli) -> [Harness; 3] {
    let mut manifest = shop(commands![R]).manifest().unwrap();
    manifest.commands.retain(|command| !command.local);
    manifest.groups.clear();
    [
        ("route", shop(commands![R])),
        ("handler", shop(commands![H])),
        ("data", with_catalog(&manifest)),
    ]
    .map(|(way, cli)| Harness::new(configure(cli.name(way).env_prefix("SHOP"))))
}

pub fn reply(status: u16, headers: &[(&'static str, &str)], body: impl Into<Content>) -> Response {
    let mut reply = response(status, body);
    for (name, value) in headers {
        reply.headers_mut().append(HeaderName::from_static(name), value.parse().unwrap());
    }
    reply
}

/// A server that answers 200 with this body, always.
pub fn serving(
    content_type: &'static str,
    body: impl Into<Vec<u8>>,
) -> impl Fn(&Request) -> Result<Response> + Send + Sync + 'static {
    let body = body.into();
    move |_| Ok(reply(200, &[("content-type", content_type)], body.clone()))
}

/// A server whose answer depends on how many requests came before.
pub fn in_turn(
    answer: impl Fn(usize) -> Response + Send + Sync + 'static,
) -> impl Fn(&Request) -> Result<Response> + Send + Sync + 'static {
    let turn = AtomicUsize::new(0);
    move |_| Ok(answer(turn.fetch_add(1, Ordering::Relaxed)))
}

/// `METHOD /path?query` of each request since the last look, less the base URL.
pub fn sent(cli: &Harness) -> Vec<String> {
    let line = |it: &Request| format!("{} {}", it.method(), it.uri()).replacen(BASE, "", 1);
    cli.requests().iter().map(line).collect()
}

#[track_caller]
pub fn only_request(cli: &Harness) -> Request {
    let [request] = cli.requests().try_into().expect("exactly one request");
    request
}

pub fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap())
}

pub fn body(request: &Request) -> String {
    String::from_utf8(request.body().chunks().flat_map(Result::unwrap).collect()).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

/// Runs a command line from a hint as it stands.
#[track_caller]
pub fn follow(cli: &Harness, hint: &Value) -> Transcript {
    let (_name, arguments) = hint.as_str().expect("a hint").split_once(' ').unwrap();
    cli.run(arguments)
}

/// The error of a run that must have failed with this exit code and subtype.
#[track_caller]
pub fn failure(run: &Transcript, code: u8, subtype: &str) -> Value {
    let error = run.error();
    assert_eq!((run.code, error["subtype"].as_str()), (code, Some(subtype)), "{run}");
    error
}

#[track_caller]
pub fn assert_says(text: &Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "no {words:?} in {text}");
}
