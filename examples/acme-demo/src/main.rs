//! With no arguments, a tour. With `serve [PORT]`, the API alone. Otherwise, that `acme` command
//! against a fresh shop.

#![expect(clippy::print_stdout, reason = "the tour talks to its reader")]

mod tour;

use std::error::Error;
use std::process::ExitCode;

use acme_demo::{Embedded, TOKEN};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    match args.as_slice() {
        [] => tour::give(),
        [first, port @ ..] if first == "serve" => {
            let port = port.first().map_or(Ok(0), |port| port.to_string_lossy().parse())?;
            println!("export ACME_BASE_URL={} ACME_TOKEN={TOKEN}", acme_demo::serve(port)?);
            loop {
                std::thread::park();
            }
        }
        _ => {
            // The demo leaves nothing in your home folder.
            let state = tempfile::tempdir()?;
            Ok(acme::cli().state_dir(state.path()).plugin(Embedded::default()).run())
        }
    }
}
