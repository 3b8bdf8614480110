//! A CLI with the update notice, which asks the test's server at `RELEASES`.

use std::io::BufRead;

use agent_cli_sdk::prelude::*;

/// Say hello.
#[command(effect = "read")]
struct Hello;

impl Run for Hello {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Ok("Hello".to_owned())
    }
}

fn main() -> ExitCode {
    let cli = Cli::new("herald-cli", "1.0.0")
        .name("herald")
        .repository("https://github.com/town/herald")
        .npm_package("@town/herald")
        .update_notice_from(std::env::var("RELEASES").unwrap_or_default())
        .commands(commands![Hello]);
    match std::env::var("MAIN").as_deref() {
        Ok("drops the first argument") => {
            let starts = std::fs::read_to_string("starts").unwrap_or_default();
            std::fs::write("starts", starts + "started\n").ok();
            cli.run_with(std::env::args().skip(2))
        }
        Ok("lives on") => {
            let code = cli.run();
            std::io::stdin().lock().lines().next();
            code
        }
        _ => cli.run(),
    }
}
