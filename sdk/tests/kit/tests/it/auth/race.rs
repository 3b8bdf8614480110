//! Many processes, and one token.

use super::browser::expire;
use super::server::Server;
use super::{credentials, log_in, porter, stampede};

#[test]
fn thirty_two_processes_meet_an_expired_token_and_one_refreshes_it() {
    let server = Server::start();
    let porter = porter("device", &server.origin);
    log_in(&porter);
    expire(&credentials(&porter));
    assert_eq!(stampede(&porter), [2; 32]);
    assert_eq!(server.granted("refresh_token"), ["refresh-1"]);
}

#[test]
fn thirty_two_processes_of_one_client_fetch_one_token() {
    let server = Server::start();
    let porter = porter("client", &server.origin).env("PORTER_CLIENT_SECRET", "secret");
    assert_eq!(stampede(&porter), [1; 32]);
}
