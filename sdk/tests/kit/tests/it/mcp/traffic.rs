//! What the API sees of calls that overlap, follow each other, or are cancelled.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use agent_cli_sdk::serde_json::json;

use super::client::{Client, envelope};
use super::probe;

/// A client, and the socket of an API that the test plays by hand.
fn by_hand() -> (Client, TcpListener) {
    let api = TcpListener::bind("127.0.0.1:0").unwrap();
    let sandbox = probe().env("NOTES_BASE_URL", format!("http://{}", api.local_addr().unwrap()));
    (Client::connect(&sandbox, "--request-timeout 600"), api)
}

fn start_get(client: &mut Client, id: &str) {
    client.start("tools/call", json!({"name": "notes_get", "arguments": {"id": id}}));
}

fn accept(api: &TcpListener) -> TcpStream {
    let (socket, _) = api.accept().unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    socket
}

/// Reads a request, and returns its first line.
fn read_request(socket: &TcpStream) -> String {
    let lines = BufReader::new(socket).lines().map(Result::unwrap);
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().remove(0)
}

fn answer(mut socket: &TcpStream, digit: u8) {
    write!(socket, "HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n{digit}").unwrap();
}

#[test]
fn calls_share_a_connection() {
    let (mut client, api) = by_hand();
    let mut socket = None;
    for digit in 1..=3 {
        start_get(&mut client, &digit.to_string());
        let socket = socket.get_or_insert_with(|| accept(&api));
        assert_eq!(read_request(socket), format!("GET /notes/{digit} HTTP/1.1"));
        answer(socket, digit);
        assert_eq!(envelope(&client.receive())["data"], digit);
    }
}

#[test]
fn a_slow_call_holds_up_no_other() {
    let (mut client, api) = by_hand();
    let [slow, quick] = ["slow", "quick"].map(|id| {
        start_get(&mut client, id);
        let socket = accept(&api);
        assert_eq!(read_request(&socket), format!("GET /notes/{id} HTTP/1.1"));
        socket
    });
    for (socket, request_id) in [(quick, 3), (slow, 2)] {
        answer(&socket, request_id);
        let reply = client.receive();
        assert_eq!(
            (&reply["id"], &envelope(&reply)["data"]),
            (&json!(request_id), &json!(request_id))
        );
    }
}

#[test]
fn cancelling_a_call_drops_its_request_and_leaves_the_server_up() {
    let (mut client, api) = by_hand();
    start_get(&mut client, "slow");
    let mut socket = accept(&api);
    read_request(&socket);
    client.notify("notifications/cancelled", json!({"requestId": 2}));
    assert_eq!(socket.read(&mut [0]).unwrap(), 0);
    assert_eq!(client.request("ping", json!({})), json!({"jsonrpc": "2.0", "id": 3, "result": {}}));
}
