//! What an imported command makes of its responses.

mod errors;
mod media;
mod redirects;
mod settings;
mod streams;
mod tasks;

use std::sync::Mutex;

use agent_cli_codegen::import::Import;
use agent_cli_sdk::http::Response;
use agent_cli_sdk::testing::{Harness, response};

use crate::support::{harness, import_with, openapi};

type Reply = (u16, &'static [(&'static str, &'static str)], &'static str);

const JSON: &[(&str, &str)] = &[("content-type", "application/json")];

/// A CLI with these paths and settings, whose requests get `replies` in turn. The operation `act`
/// is its command `act`.
fn answering(paths: &str, settings: &str, replies: &[Reply]) -> Harness {
    let replies = Mutex::new(Vec::from(replies).into_iter());
    harness(&imported(paths, settings)).mock(move |request| {
        let next = replies.lock().unwrap().next();
        Ok(reply(next.unwrap_or_else(|| panic!("no reply is left for {}", request.uri()))))
    })
}

fn imported(paths: &str, settings: &str) -> Import {
    import_with(&openapi(paths), &format!("{settings}\n[rename]\nact = 'act'"))
}

fn reply((status, headers, body): Reply) -> Response {
    let mut response = response(status, body);
    for (name, value) in headers {
        response.headers_mut().insert(*name, value.parse().unwrap());
    }
    response
}

fn sent(cli: &Harness) -> Vec<String> {
    cli.requests().iter().map(|it| format!("{} {}", it.method(), it.uri())).collect()
}
