//! Real servers, each driven by a CLI that `new` made from its document and was told only its auth.

mod etcd;
mod frameworks;
mod imported;
mod kubernetes;
mod prefect;

use agent_cli_sdk::builtin::Api;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::{Sandbox, tools};

/// What the servers that ask for a credential are told to accept.
const TOKEN: &str = "0123456789abcdef";

/// A program that `.ci/install-servers` installed with `server`, in a folder of its own.
fn program(server: &str, name: &str) -> Sandbox {
    let path = tools().join("servers").join(server).join("bin").join(name);
    assert!(path.exists(), "{} is not installed", path.display());
    Sandbox::new(path)
}

/// A CLI with only `api`, to prepare a server and to look at it without the import's help.
fn plain_client(base_url: &str) -> Harness {
    let cli = Cli::new("plain", "1").base_url(base_url).plugin(Auth::bearer());
    Harness::new(cli.commands(commands![Api])).network().env("PLAIN_TOKEN", TOKEN)
}

/// What each item of a list has at `pointer`.
#[track_caller]
fn column(list: &Value, pointer: &str) -> Vec<Value> {
    let items = list.as_array().unwrap_or_else(|| panic!("not a list: {list}"));
    items.iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}
