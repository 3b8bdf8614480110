//! A server that writes whatever bytes a test wants, when it wants.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// Takes one request per connection, on loopback.
pub struct Server {
    pub origin: String,
    heads: Arc<Mutex<Vec<String>>>,
}

/// One request, and the way back.
pub struct Exchange<'a> {
    /// The request line and the headers.
    pub head: String,
    /// How many requests came before.
    pub turn: usize,
    stream: &'a mut dyn Duplex,
}

trait Duplex: Read + Write {}
impl<T: Read + Write> Duplex for T {}

pub trait Script: Fn(&mut Exchange<'_>) -> io::Result<()> + Send + Sync + 'static {}
impl<F: Fn(&mut Exchange<'_>) -> io::Result<()> + Send + Sync + 'static> Script for F {}

impl Server {
    pub fn new(script: impl Script) -> Self {
        Self::start(None, script)
    }

    /// One that answers every request with this JSON.
    pub fn saying(json: &'static str) -> Self {
        Self::new(move |it| it.answer(200, "", json))
    }

    pub fn start(tls: Option<Arc<ServerConfig>>, script: impl Script) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let origin = format!("{scheme}://{}", listener.local_addr().unwrap());
        let server = Self { origin, heads: Arc::default() };
        let shared = Arc::new((script, Arc::clone(&server.heads)));
        thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let (shared, tls) = (Arc::clone(&shared), tls.clone());
                thread::spawn(move || match tls.map(|it| ServerConnection::new(it).unwrap()) {
                    Some(tls) => serve(&mut StreamOwned::new(tls, socket), &shared.0, &shared.1),
                    None => serve(&mut socket, &shared.0, &shared.1),
                });
            }
        });
        server
    }

    /// The head of each request so far.
    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }
}

fn serve(
    stream: &mut dyn Duplex,
    script: &impl Script,
    log: &Mutex<Vec<String>>,
) -> io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(&mut *stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head)? == 0 {
            return Ok(());
        }
    }
    // Closing with a body unread would reset the connection.
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    io::copy(&mut reader.take(length.unwrap_or(0)), &mut io::sink())?;
    let turn = {
        let mut heads = log.lock().unwrap();
        heads.push(head.clone());
        heads.len() - 1
    };
    script(&mut Exchange { head, turn, stream })
}

impl Exchange<'_> {
    /// The path and query that were asked for.
    pub fn target(&self) -> &str {
        self.head.split(' ').nth(1).unwrap()
    }

    /// A whole response. Each of `headers` ends with CRLF.
    pub fn answer(&mut self, status: u16, headers: &str, body: impl AsRef<[u8]>) -> io::Result<()> {
        self.begin(status, &format!("{headers}content-length: {}\r\n", body.as_ref().len()))?;
        self.send(body)
    }

    /// A response up to its body.
    pub fn begin(&mut self, status: u16, headers: &str) -> io::Result<()> {
        self.send(format!("HTTP/1.1 {status} -\r\nconnection: close\r\n{headers}\r\n"))
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.stream.write_all(bytes.as_ref())?;
        self.stream.flush()
    }

    /// Says no more, and stays connected until the client leaves.
    pub fn hang(&mut self) -> io::Result<()> {
        io::copy(&mut self.stream, &mut io::sink()).map(drop)
    }
}

/// An address that refuses connections for as long as the socket is kept.
pub fn closed_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let origin = format!("http://{}", socket.local_addr().unwrap());
    (socket, origin)
}
