//! A real HTTP server on loopback.

use std::net::TcpListener;

use axum::Router;

/// Serves `router` from a thread until the process ends, and returns its origin.
pub fn serve(router: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    listener.set_nonblocking(true).expect("a socket");
    let origin = format!("http://{}", listener.local_addr().expect("an address"));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
    let serving = async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await };
    std::thread::spawn(move || runtime.block_on(serving));
    origin
}
