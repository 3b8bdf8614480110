//! What a signer is given, and where its secrets never go. The test kit has a server that verifies.

use agent_cli_sdk::auth::{Digest, Signing};
use agent_cli_sdk::http::Response;
use agent_cli_sdk::plugin::{Next, Order};
use agent_cli_sdk::testing::response;

use super::*;

const SECRET: &str = "only-signs-0123";

/// Signs the names of the headers, and puts that in the query.
fn sign(_: &Context, request: &mut Signing<'_>) -> Result<()> {
    let mut names: Vec<_> = request.headers().keys().map(|name| name.as_str()).collect();
    names.sort_unstable();
    let names = names.join(";");
    request.remove_query("proof")?;
    let text = format!("{} {names}", request.path_and_query());
    let proof = Digest::hmac_sha256(request.secret("secret")?, text)?;
    request.set_header("X-Signed", names)?;
    request.set_query("proof", proof.hex())
}

fn signer() -> Auth {
    Auth::signer(&["SECRET"], sign)
}

/// Sets a header inside every other plugin.
struct Late;

impl Plugin for Late {
    fn order(&self) -> Order {
        Order::Late
    }

    async fn request(&self, _: &Context, mut request: Request, next: Next<'_>) -> Result<Response> {
        request.headers_mut().insert("x-late", 1.into());
        next.run(request).await
    }
}

#[test]
fn it_runs_after_every_header_is_set() {
    let cli = cli().plugin(Auth::bearer().and(signer())).plugin(Late);
    let acme = served(cli).on("POST /payments", 200, json!({}));
    let acme = acme.env("ACME_TOKEN", "token-0123").env("ACME_SECRET", SECRET);
    assert_eq!(
        header(&sent(&acme, "pay --header 'X-Own: 1'"), "x-signed").unwrap(),
        "accept;accept-encoding;authorization;content-length;content-type;user-agent;x-late;x-own"
    );
}

#[test]
fn its_secret_comes_from_any_source_and_without_one_nothing_is_signed() {
    let proof = |acme: &Harness| sent(acme, "me").uri().query().map(str::to_owned);
    let acme = acme(signer());
    assert_eq!(proof(&acme), None);
    let refused = acme.clone().on("GET /me", 401, json!({})).run("me").error();
    assert!(refused["hint"].to_string().contains("ACME_SECRET"), "{refused}");

    let expected = proof(&acme.clone().env("ACME_SECRET", SECRET));
    assert!(expected.is_some());
    write(acme.path("secret"), format!("{SECRET}\n"));
    assert_eq!(proof(&acme.clone().env("ACME_SECRET_FILE", "secret")), expected);
    log_in(&acme, SECRET);
    assert_eq!(proof(&acme), expected);

    let anonymous = sent(&acme.on("GET /hours", 200, json!({})), "hours");
    assert_eq!(anonymous.uri().query(), None);
}

#[test]
fn previews_traces_and_errors_show_neither_the_secret_nor_a_signature() {
    let acme = acme(signer()).env("ACME_SECRET", SECRET).mock(|request| {
        let message = format!("{SECRET} does not give {}", request.uri());
        Ok(response(403, json!({"message": message}).to_string()))
    });
    let run = acme.run("me --debug").to_string();
    let request = acme.requests().pop().unwrap();
    let proof = request.uri().query().unwrap().strip_prefix("proof=").unwrap();
    assert!(!run.contains(SECRET) && !run.contains(proof), "{run}");

    let preview = acme.run("pay --dry-run").data();
    assert_eq!(preview["request"]["url"], "https://api.test/payments");
}

#[test]
fn a_signature_that_a_redirect_repeats_is_replaced_or_dropped() {
    for (target, expected) in [("https://api.test/next", 1), ("https://other.test/next", 0)] {
        let acme = acme(signer()).env("ACME_SECRET", SECRET).mock(move |request| {
            if request.uri().path() == "/next" {
                return Ok(response(200, "{}"));
            }
            let mut moved = response(307, "");
            let location = format!("{target}?{}", request.uri().query().unwrap());
            moved.headers_mut().insert("location", location.parse().unwrap());
            Ok(moved)
        });
        assert_eq!(sent(&acme, "me").uri().to_string().matches("proof=").count(), expected);
    }
}

#[test]
fn no_spec_has_another_program_send_the_secret() {
    use agent_cli_codegen::render::{clictl, treg};

    for auth in [signer(), Auth::bearer().and(signer())] {
        let manifest = cli().plugin(auth).manifest().unwrap();
        assert!(treg(&manifest).unwrap_err().to_string().contains("cannot sign"));
        assert!(clictl::spec(&manifest, clictl::Protocol::Http).is_err());
        assert!(clictl::spec(&manifest, clictl::Protocol::Stdio).is_ok());
    }
}
