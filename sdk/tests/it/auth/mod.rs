//! Credentials, settings and the plugins that ship with the SDK.

mod audit;
mod bindings;
mod device;
mod doctor;
mod env_file;
mod leaks;
mod platforms;
mod policy;
mod precedence;
mod profile_commands;
mod profiles;
mod redaction;
mod renewal;
mod servers;
mod setting_flags;
mod signing;
mod sources;
mod stored;
mod stores;
mod treg;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use agent_cli_sdk::http::Request;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript};

/// Show the caller.
#[command(get = "/me")]
struct Me;

/// Show the opening hours.
#[command(get = "/hours", anonymous)]
struct Hours;

/// List payments.
#[command(get = "/payments", paginate(link))]
struct Payments;

/// Make a payment.
#[command(post = "/payments", scopes = "payments")]
struct Pay {
    /// What it is for.
    memo: Option<String>,
    /// The card's PIN.
    #[arg(sensitive)]
    pin: Option<String>,
}

fn cli_named(name: &str) -> Cli {
    let cli = Cli::new(name, "1.0.0").base_url("https://api.test").health_route("/me");
    cli.commands(commands![Me, Hours, Payments, Pay])
}

/// A CLI whose state folder is the same on every platform.
fn cli() -> Cli {
    cli_named("acme").state_dir(".acme")
}

/// `cli` against an API that lets anyone in, and an OAuth server that publishes its endpoints.
fn served(cli: Cli) -> Harness {
    let metadata = json!({
        "issuer": "https://auth.test",
        "device_authorization_endpoint": "https://auth.test/device",
        "token_endpoint": "https://auth.test/token",
        "revocation_endpoint": "https://auth.test/revoke",
    });
    Harness::new(cli)
        .on("GET /me", 200, json!({"name": "Ada"}))
        .on("GET /.well-known/oauth-authorization-server", 200, metadata)
        .on("POST /revoke", 200, json!({}))
}

fn acme(plugin: impl Plugin) -> Harness {
    served(cli().plugin(plugin))
}

fn device_flow() -> OAuth {
    OAuth::device("https://auth.test").client_id("acme-cli").scope("orders")
}

fn state(acme: &Harness, file: &str) -> PathBuf {
    acme.home().join(".acme").join(file)
}

fn credentials(acme: &Harness) -> PathBuf {
    state(acme, "credentials/default.json")
}

fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn log_in(acme: &Harness, token: &str) {
    acme.clone().stdin(token).run("auth login --with-token").data();
}

/// Stores an OAuth login that ends this many seconds from now.
fn store_grant(acme: &Harness, lifetime: i64) {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let client = json!({
        "id": "acme-cli",
        "token_url": "https://auth.test/token",
        "revocation_url": "https://auth.test/revoke",
        "secret_in_body": false,
    });
    let grant = json!({
        "flow": "device",
        "client": client,
        "refresh_token": "old-refresh",
        "issued_at": now - 3600,
        "expires_at": now.saturating_add_signed(lifetime),
        "scopes": ["orders"],
    });
    let login =
        json!({"origin": "https://api.test", "secrets": {"TOKEN": "old-access"}, "grant": grant});
    write(credentials(acme), json!({"format": 1, "login": login}).to_string());
}

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap())
}

fn form(request: &Request) -> BTreeMap<String, String> {
    url::form_urlencoded::parse(request.body().bytes().unwrap()).into_owned().collect()
}

/// The requests to `path` since the last look.
fn requests_to(acme: &Harness, path: &str) -> Vec<Request> {
    acme.requests().into_iter().filter(|request| request.uri().path() == path).collect()
}

/// The last request of a command line that succeeds.
fn sent(acme: &Harness, line: &str) -> Request {
    acme.run(line).data();
    acme.requests().pop().unwrap()
}

/// The bearer token that a command line sends.
fn token_of(acme: &Harness, line: &str) -> Option<String> {
    header(&sent(acme, line), "authorization").map(|value| value.replace("Bearer ", ""))
}

/// The transcript of a command line, with `~` for the home folder and `/` in the paths below it.
fn shown(acme: &Harness, line: &str) -> String {
    let home = acme.home().display().to_string();
    // As JSON has it.
    let transcript = acme.run(line).to_string().replace(&home.replace('\\', r"\\"), "~");
    let with_slashes = |word: &str| {
        if word.starts_with('~') { word.replace(r"\\", "/") } else { word.to_owned() }
    };
    transcript.split_inclusive([' ', '"']).map(with_slashes).collect()
}

/// The exit code and subtype of a failure.
fn failure(transcript: &Transcript) -> String {
    format!("{} {}", transcript.code, transcript.error()["subtype"].as_str().unwrap())
}
