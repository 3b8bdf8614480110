//! `--output-file` as a link to a descriptor that the shell has opened.

use std::fs;
use std::os::unix::fs::symlink;

use agent_cli_testkit::{Sandbox, serve};
use axum::Router;
use axum::routing::get;

#[test]
fn only_the_bytes_are_appended_and_the_link_stays() {
    let origin = serve(Router::new().route("/file", get(async || "the bytes\n")));
    let shell = Sandbox::new("sh")
        .env("COURIER_BASE_URL", origin)
        .env("COURIER", env!("CARGO_BIN_EXE_courier"));
    for descriptor in [1, 3] {
        let link = format!("link{descriptor}");
        symlink(format!("/dev/fd/{descriptor}"), shell.path(&link)).unwrap();
        fs::write(shell.path("log"), "kept\n").unwrap();

        let run =
            shell.run(&format!(r#"-c '"$COURIER" save --output-file {link} {descriptor}>> log'"#));
        assert_eq!(run.code, 0, "{run}");
        assert_eq!(fs::read_to_string(shell.path("log")).unwrap(), "kept\nthe bytes\n");
        assert!(shell.path(&link).is_symlink());
    }
}
