//! Credentials, servers and settings of imported commands, and documents behind a login.

mod api;
mod credentials;
mod fetching;
mod from_settings;
mod oauth;
mod own_servers;

use agent_cli_codegen::import::{Import, Importer, Settings};
use agent_cli_codegen::manifest::Manifest;
use agent_cli_sdk::testing::{Harness, response};

use crate::support::{harness, openapi};

/// A document with these security schemes and paths.
fn secured(schemes: &str, paths: &str) -> String {
    format!("{}\ncomponents: {{securitySchemes: {{{schemes}}}}}", openapi(paths))
}

/// The CLI, with these variables and a server that accepts everything.
fn shop(import: &Import, variables: &[(&str, &str)]) -> Harness {
    let shop = harness(import).mock(|_| Ok(response(200, "{}")));
    variables.iter().fold(shop, |shop, (name, value)| shop.env(name, *value))
}

/// The header that `line` sends, or `""`.
#[track_caller]
fn sent(shop: &Harness, line: &str, header: &str) -> String {
    shop.run(line).data();
    let request = shop.requests().pop().unwrap();
    request.headers().get(header).map_or("", |value| value.to_str().unwrap()).to_owned()
}

fn reimport(document: &str, settings: &str, previous: &Manifest) -> Import {
    let settings: Settings = settings.parse().unwrap();
    Importer::new("shop", &settings).previous(previous).import(document).unwrap()
}

fn refusal(document: &str, settings: &str) -> String {
    let settings: Settings = settings.parse().unwrap();
    Importer::new("shop", &settings).import(document).unwrap_err().to_string()
}

/// The settings that come with the warning which has these words.
#[track_caller]
fn proposal(import: &Import, words: &str) -> String {
    let found = import.warnings.iter().find(|warning| warning.message.contains(words));
    found.unwrap_or_else(|| panic!("no `{words}` in {:#?}", import.warnings)).settings.clone()
}
