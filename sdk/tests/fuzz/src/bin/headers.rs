//! Any header that we read, and any `--next-token`, ends in an envelope.

#![no_main]

use agent_cli_fuzz::{harness, run};
use agent_cli_sdk::testing::response;

const CASES: &[(u16, &str, &[&str])] = &[
    (200, "link", &["links", "--max-items", "3"]),
    (200, "content-type", &["get"]),
    (500, "content-type", &["get"]),
    (302, "location", &["get"]),
    (401, "www-authenticate", &["get"]),
    (403, "www-authenticate", &["get"]),
    (429, "retry-after", &["get"]),
    (429, "x-ratelimit-reset", &["get"]),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, bytes)) = input.split_first() else { return };
    let Some(&(status, name, args)) = CASES.get(usize::from(*choice) % (CASES.len() + 1)) else {
        return resume(bytes);
    };
    let mut parts = bytes.splitn(2, |byte| *byte == b'\n');
    let Ok(value) = http::HeaderValue::from_bytes(parts.next().unwrap_or_default()) else { return };
    let body = parts.next().unwrap_or(b"[1,2]").to_vec();
    let probe = harness(move || {
        let mut response = response(status, body.clone());
        response.headers_mut().insert(name, value.clone());
        response
    });
    let run = run(&probe, args);
    assert!(status < 400 || run.code != 0, "{run}");
    for request in probe.requests() {
        let is_ours = request.uri().host() == Some("api.test");
        assert!(is_ours || !request.headers().contains_key("authorization"), "{run}");
    }
});

/// Keeps the seal of a real token, which nothing would guess, and replaces the position after it.
fn resume(position: &[u8]) {
    use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};

    let probe = harness(|| response(200, "[1,2]"));
    for command in ["links", "numbers"] {
        let first = run(&probe, &[command, "--max-items", "1"]).envelope();
        let real = BASE64.decode(first["meta"]["pagination"]["next_token"].as_str().unwrap());
        let real = real.unwrap();
        let seal = real.split_inclusive(|byte| *byte == b',').next().unwrap();
        run(&probe, &[command, "--next-token", &BASE64.encode([seal, position].concat())]);
    }
    assert!(probe.requests().iter().all(|request| request.uri().host() == Some("api.test")));
}
