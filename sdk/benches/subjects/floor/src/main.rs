//! What the work costs with nothing on top: std only, no TLS and no parsing.

use std::env;
use std::error::Error;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::fd::AsFd;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    // `Stdout` would search every write for a newline.
    let mut stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["greet", name] => {
            Ok(stdout.write_all(format!("{{\"message\":\"Hello, {name}!\"}}\n").as_bytes())?)
        }
        ["get", path] => exchange("GET", path, None, stdout),
        ["put", path, file] => exchange("PUT", path, Some(File::open(file)?), stdout),
        ["download", path, file] => exchange("GET", path, None, File::create(file)?),
        _ => Err("expected greet NAME, get PATH, put PATH FILE or download PATH FILE".into()),
    }
}

fn exchange(method: &str, path: &str, body: Option<File>, mut output: File) -> Result<()> {
    let (base_url, token) = (env::var("BENCH_BASE_URL")?, env::var("BENCH_TOKEN")?);
    let host = base_url.strip_prefix("http://").ok_or("only http is supported")?;
    let length = body.as_ref().map(File::metadata).transpose()?.map_or(0, |file| file.len());

    let mut socket = TcpStream::connect(host)?;
    let head = format!(
        "{method} {path} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n\
         Content-Length: {length}\r\nConnection: close\r\n\r\n"
    );
    socket.write_all(head.as_bytes())?;
    if let Some(body) = body {
        pump(buffered(body), &mut socket)?;
    }

    let mut response = buffered(socket);
    for header in response.by_ref().lines() {
        if header?.is_empty() {
            break;
        }
    }
    Ok(pump(response, &mut output)?)
}

fn buffered<R: Read>(source: R) -> BufReader<R> {
    BufReader::with_capacity(256 * 1024, source)
}

/// `io::copy` would fall back to 8 KiB steps between a socket and a file.
fn pump(mut source: impl BufRead, sink: &mut impl Write) -> io::Result<()> {
    loop {
        let chunk = source.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(());
        }
        sink.write_all(chunk)?;
        source.consume(length);
    }
}
