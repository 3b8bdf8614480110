//! A proxy that is slow to connect. The kernel answers a loopback connection at once, so only a
//! tunnel can stand in for a distant server's.

use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::Result;
use tokio::io::{self, AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

const DELAY: Duration = Duration::from_millis(60);

/// Every tunnel leads to `server_url`, whatever its client asks for.
pub fn start(listener: TcpListener, server_url: &str) -> Result<()> {
    let server = server_url.trim_start_matches("https://").parse()?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(tunnel(client, server));
        }
    });
    Ok(())
}

async fn tunnel(client: TcpStream, server: SocketAddr) -> io::Result<()> {
    client.set_nodelay(true)?;
    let mut client = BufReader::new(client);
    // The request ends with an empty line.
    while client.read_line(&mut String::new()).await? > "\r\n".len() {}
    tokio::time::sleep(DELAY).await;
    let mut server = TcpStream::connect(server).await?;
    server.set_nodelay(true)?;
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
    io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}
