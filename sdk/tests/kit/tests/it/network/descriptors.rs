//! A process that may open no more files.

use super::courier;
use super::server::Server;

#[test]
fn too_many_open_files_is_not_blamed_on_the_server() {
    let api = Server::saying("7");
    for origin in [api.origin.clone(), api.origin.replace("127.0.0.1", "localhost")] {
        let shell =
            courier(&origin).env("COURIER", env!("CARGO_BIN_EXE_courier")).with_binary("sh");
        let run = |limit| shell.run(&format!(r#"-c 'ulimit -n {limit}; exec "$COURIER" get'"#));
        // The last descriptor that a call needs is its socket's.
        let enough = (4..64).find(|limit| run(*limit).code == 0).unwrap();
        let error = run(enough - 1).error();
        assert_eq!(error["subtype"], "io_error", "{error}");
        assert!(error["message"].to_string().contains("too many files are open"), "{error}");
    }
}
