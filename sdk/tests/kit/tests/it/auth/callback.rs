//! The loopback callback takes only the answer to its own login.

use std::collections::HashMap;
use std::net::TcpStream;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use url::Url;

use super::browser::{Browser, log_in_with};
use super::server::Server;
use super::{credentials, porter};

fn query(url: &str) -> HashMap<String, String> {
    Url::parse(url).unwrap().query_pairs().into_owned().collect()
}

#[test]
fn strays_are_turned_away_and_the_login_goes_on() {
    let server = Server::start();
    let porter = porter("code-unprompted", &server.origin);
    let mut challenge = String::new();
    let login = log_in_with(&porter, |url| {
        let query = query(url);
        assert_eq!(query.get("prompt"), None);
        let (callback, state) = (&query["redirect_uri"], &query["state"]);
        let _silent = TcpStream::connect(Url::parse(callback).unwrap().authority()).unwrap();
        for stray in [
            format!("{callback}?code=stray"),
            format!("{callback}?code=stray&state=wrong"),
            format!("{callback}?error=access_denied&state="),
            format!("{callback}/other?code=stray&state={state}"),
        ] {
            assert_eq!(Browser::open(&stray).status, 400);
        }
        assert!(!credentials(&porter).exists());
        assert_eq!(Browser::open(&format!("{callback}?code=right&state={state}")).status, 200);
        challenge.clone_from(&query["code_challenge"]);
    });
    assert_eq!(login.data()["logged_in"], true);
    assert_eq!(server.granted("code"), ["right"]);
    let verifier = &server.granted("code_verifier")[0];
    assert_eq!(BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)), challenge);
}

#[test]
fn a_denial_or_an_answer_without_its_promised_issuer_stores_nothing() {
    for (promises, answer) in [(false, "error=access_denied"), (true, "code=right")] {
        let porter = porter("code", &Server::promising_iss(promises).origin);
        let login = log_in_with(&porter, |url| {
            let query = query(url);
            Browser::open(&format!("{}?{answer}&state={}", query["redirect_uri"], query["state"]));
        });
        assert_eq!(login.error()["subtype"], "login_denied");
        assert!(!credentials(&porter).exists());
    }
}
