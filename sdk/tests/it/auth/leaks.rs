//! Plants a marker in every kind of secret, has the server echo them all, and looks for it.

use agent_cli_sdk::http::Response;
use agent_cli_sdk::testing::response;
use base64::Engine;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD};

use super::*;

const MARKER: &str = "MARKER";
/// It is spelled differently in a URL, in a form and in JSON.
const SECRET: &str = "MARKER/se+cr\"et &=MARKER";

const LINES: &[&str] = &[
    "me",
    "payments",
    "pay --pin MARKER-pin --memo MARKER-pin",
    "pay --pin MARKER-pin --dry-run",
    "pay --pin MARKER-pin --typo",
    "auth status",
    "config list",
    "doctor",
];

/// Everything in a request, as a careless server might quote it.
fn echo(request: &Request) -> String {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let headers = request.headers().values().map(|value| text(value.as_bytes()));
    let query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let basic = request.headers().get("authorization").and_then(|value| {
        let encoded = value.to_str().ok()?.strip_prefix("Basic ")?.trim_end_matches('=');
        let decoded = String::from_utf8(BASE64_STANDARD_NO_PAD.decode(encoded).unwrap()).unwrap();
        Some(decoded.replacen(':', " with the password ", 1))
    });
    let parts = [request.uri().to_string(), text(request.body().bytes().unwrap())].into_iter();
    let parts = parts.chain(headers).chain(query.map(|(_, value)| value.into_owned())).chain(basic);
    parts.collect::<Vec<_>>().join(" ")
}

fn answer(request: &Request, status: u16) -> Result<Response> {
    let echo = echo(request);
    let body = match (status, request.uri().path()) {
        (0, _) => return Err(Error::network("connection_lost", echo)),
        (200, "/device") => json!({
            "device_code": "MARKER-device",
            "user_code": "WDJB",
            "verification_uri": "https://auth.test/activate",
            "expires_in": 600,
        }),
        (200, "/token") => {
            json!({"access_token": "MARKER-access", "refresh_token": "MARKER-refresh", "expires_in": 0})
        }
        (200, "/payments") => json!([1]),
        (200, _) => json!({"name": "Ada"}),
        _ => json!({"error": "no", "error_description": echo, "seen": {&echo: echo}}),
    };
    let mut answer = response(status, body.to_string());
    let link = format!("<{}>; rel=\"next\"", request.uri().to_string().replace('?', "?page=2&"));
    for (name, value) in [("link", link), ("x-request-id", echo), ("set-cookie", MARKER.into())] {
        answer.headers_mut().insert(name, value.parse().unwrap());
    }
    Ok(answer)
}

/// The marker in plain text, or inside a word of base64 such as a header or a `next_token`.
fn has_marker(output: &str) -> bool {
    let mut words = output.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_".contains(c));
    output.contains(MARKER)
        || words.any(|word| {
            let decoded =
                BASE64_STANDARD_NO_PAD.decode(word).or(BASE64_URL_SAFE_NO_PAD.decode(word));
            String::from_utf8_lossy(&decoded.unwrap_or_default()).contains(MARKER)
        })
}

/// Runs each line against each answer, in both modes, after `prepare` has run against a kind server.
fn assert_no_leak(plugin: impl Plugin, vars: &[(&str, &str)], prepare: &[&str], more: &[&str]) {
    let cli = cli().plugin(plugin).plugin(Treg).plugin(Audit::default()).without("skills");
    let acme = Harness::new(cli).stdin(SECRET);
    let acme = vars.iter().fold(acme, |acme, (name, value)| acme.env(name, *value));
    write(acme.path("secret"), SECRET);
    let check = |transcript: Transcript| {
        assert!(!has_marker(&transcript.stdout) && !has_marker(&transcript.stderr), "{transcript}");
    };
    let kind = acme.mock(|request| answer(request, 200));
    for status in [200, 400, 401, 403, 500, 0] {
        let acme = kind.clone().mock(move |request| answer(request, status));
        for mode in ["--json", "--no-json"] {
            prepare.iter().for_each(|line| check(kind.run(&format!("{line} --debug {mode}"))));
            LINES
                .iter()
                .chain(more)
                .for_each(|line| check(acme.run(&format!("{line} --debug {mode}"))));
        }
    }
    assert!(kind.requests().iter().any(|request| echo(request).contains(MARKER)));
    let log = read(state(&kind, "audit.jsonl"));
    assert!(log.contains("[REDACTED]") && !has_marker(&log), "{log}");
}

fn everywhere() -> Auth {
    let others = Auth::query("key", "{secret}").and(Auth::header("X-Key", "key {secret}"));
    Auth::bearer().and(others).and(Auth::cookie("session")).whoami("/me", "/name")
}

fn with_endpoints(oauth: OAuth) -> OAuth {
    oauth
        .device_url("/device")
        .token_url("/token")
        .revocation_url("/revoke")
        .registration_url("/register")
}

#[test]
fn a_secret_from_the_environment() {
    assert_no_leak(everywhere(), &[("ACME_TOKEN", SECRET)], &[], &[]);
}

#[test]
fn a_secret_from_a_file() {
    assert_no_leak(everywhere(), &[("ACME_TOKEN_FILE", "secret")], &[], &[]);
}

#[test]
fn a_stored_secret() {
    assert_no_leak(everywhere(), &[], &["auth login --with-token"], &["auth logout"]);
}

#[test]
fn a_password_or_a_key_in_place_of_the_user() {
    assert_no_leak(Auth::basic(), &[("ACME_USERNAME", "ada"), ("ACME_PASSWORD", SECRET)], &[], &[]);
    assert_no_leak(Auth::basic(), &[("ACME_USERNAME", SECRET)], &[], &[]);
}

#[test]
fn the_codes_and_tokens_of_a_login() {
    let prepare = ["auth login", "auth login --resume", "auth login"];
    let more = ["auth login --resume --wait 0", "auth register", "auth logout"];
    let vars = [("ACME_REGISTRATION_TOKEN", "MARKER-registration")];
    assert_no_leak(with_endpoints(device_flow()), &vars, &prepare, &more);
}

#[test]
fn a_client_secret() {
    let oauth = || with_endpoints(OAuth::client_credentials("/").client_id("bot"));
    for oauth in [oauth(), oauth().secret_in_body()] {
        assert_no_leak(
            oauth,
            &[("ACME_CLIENT_SECRET", SECRET)],
            &[],
            &["auth login", "auth logout"],
        );
    }
}

#[test]
fn a_treg_token() {
    let vars = [("ACME_VIA", "treg"), ("TREG_URL", "https://treg.test"), ("TREG_TOKEN", SECRET)];
    assert_no_leak(everywhere(), &vars, &[], &[]);
}

#[test]
fn a_proxys_login_that_its_error_page_quotes() {
    let sent = base64::prelude::BASE64_STANDARD.encode("ada:MARKER@proxy");
    let acme = acme(Auth::bearer()).env("http_proxy", "http://ada:MARKER%40proxy@proxy.test").on(
        "GET /me",
        407,
        json!(format!("Basic {sent} has the wrong password, MARKER@proxy")),
    );
    assert_eq!(
        acme.run("me").error()["message"],
        "Basic [REDACTED] has the wrong password, [REDACTED]"
    );
}
