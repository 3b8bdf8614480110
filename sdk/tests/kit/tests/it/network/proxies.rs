//! `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::{self, JoinHandle};

use super::server::{Server, closed_port};
use super::tls::Authority;
use super::{KEY, courier, failure};

/// `me:hunter2`, as a proxy receives it.
const LOGIN: &str = "Basic bWU6aHVudGVyMg==";

fn with_login(origin: &str) -> String {
    origin.replace("://", "://me:hunter2@")
}

#[test]
fn http_goes_through_the_proxy_for_http() {
    for variable in ["HTTP_PROXY", "http_proxy", "ALL_PROXY"] {
        let (api, proxy) = (Server::saying("\"direct\""), Server::saying("\"proxied\""));
        let courier = courier(&api.origin).env(variable, with_login(&proxy.origin));
        assert_eq!(courier.run("get").data(), "proxied");
        let head = &proxy.heads()[0];
        assert!(head.starts_with(&format!("GET {}/thing", api.origin)) && head.contains(LOGIN));
    }
}

#[test]
fn no_proxy_and_the_other_scheme_go_direct() {
    let (api, proxy) = (Server::saying("\"direct\""), Server::saying("\"proxied\""));
    assert_eq!(courier(&api.origin).env("HTTPS_PROXY", &proxy.origin).run("get").data(), "direct");

    let courier = courier(&api.origin).env("HTTP_PROXY", &proxy.origin);
    let way = |variable, list| courier.clone().env(variable, list).run("get").data();
    for list in ["127.0.0.1", "other.test, 127.0.0.0/8", "*"] {
        assert_eq!([way("NO_PROXY", list), way("no_proxy", list)], ["direct"; 2], "{list}");
    }
    assert_eq!(way("NO_PROXY", "other.test"), "proxied");
}

/// A proxy that opens one tunnel to `server`, and gives the `CONNECT` request that asked for it.
fn tunnel_to(server: &Server) -> (String, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let address = server.origin.replace("https://", "");
    let relay = thread::spawn(move || {
        let (mut client, mut head) = (listener.accept().unwrap().0, Vec::new());
        while !head.ends_with(b"\r\n\r\n") {
            assert_eq!((&client).take(1).read_to_end(&mut head).unwrap(), 1);
        }
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        let upstream = TcpStream::connect(address).unwrap();
        for (from, to) in [(&client, &upstream), (&upstream, &client)] {
            let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
        }
        String::from_utf8(head).unwrap()
    });
    (origin, relay)
}

#[test]
fn https_is_tunnelled_and_each_side_sees_only_its_own_login() {
    let authority = Authority::new();
    let api = authority.server(|it| it.answer(200, "", "7"));
    let (proxy, relay) = tunnel_to(&api);
    let courier = authority.trusted_by(courier(&api.origin)).env("HTTPS_PROXY", with_login(&proxy));
    assert_eq!(courier.run("get").data(), 7);

    let (connect, request) = (relay.join().unwrap(), &api.heads()[0]);
    assert!(connect.starts_with("CONNECT 127.0.0.1:"), "{connect}");
    assert_eq!([LOGIN, KEY].map(|it| connect.contains(it)), [true, false]);
    assert_eq!([LOGIN, KEY].map(|it| request.contains(it)), [false, true]);
}

#[test]
fn a_broken_proxy_is_named_and_its_password_is_not() {
    let (api, (_kept, closed)) = (Server::saying("7"), closed_port());
    let cases = [(&*closed, 4, "connection_refused"), ("http://[", 3, "invalid_config")];
    for (proxy, code, subtype) in cases {
        let run = courier(&api.origin).env("HTTP_PROXY", with_login(proxy)).run("get --debug");
        assert!(failure(&run, code, subtype).to_string().contains("HTTP_PROXY"), "{run}");
        assert!(!run.stderr.contains("hunter2"), "{run}");
    }
    assert_eq!(api.heads(), [""; 0]);
}

#[test]
fn a_socks_proxy_matters_only_where_it_would_be_used() {
    let (api, proxy) = (Server::saying("\"direct\""), Server::saying("\"proxied\""));
    for socks in ["socks://127.0.0.1:1", "socks5h://127.0.0.1:1"] {
        let courier = courier(&api.origin).env("all_proxy", socks);
        assert_eq!(courier.clone().env("HTTP_PROXY", &proxy.origin).run("get").data(), "proxied");
        assert_eq!(courier.clone().env("no_proxy", "127.0.0.1").run("get").data(), "direct");
        let error = failure(&courier.run("get"), 3, "invalid_config");
        // Windows has one variable for both spellings.
        let name = if cfg!(windows) { "ALL_PROXY" } else { "all_proxy" };
        assert!(error["message"].to_string().contains(name), "{error}");
    }
}

#[test]
fn lower_case_wins_as_for_curl_unless_the_env_file_says_otherwise() {
    let (lower, upper) = (Server::saying("\"lower\""), Server::saying("\"upper\""));
    let courier = courier(&Server::saying("7").origin)
        .env("http_proxy", &lower.origin)
        .env("HTTP_PROXY", &upper.origin);
    assert_eq!(courier.run("get").data(), "lower");
    std::fs::write(courier.path("ci.env"), format!("HTTP_PROXY={}", upper.origin)).unwrap();
    assert_eq!(courier.run("get --env-file ci.env").data(), "upper");
}
