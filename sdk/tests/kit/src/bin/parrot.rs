//! A CLI that repeats its arguments in hints, for a shell to run.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::quote;

/// Give these words back, and the command line that does so again.
#[command(effect = "read", local)]
struct Say {
    /// What to say.
    word: Vec<String>,
}

impl Run for Say {
    type Output = Reply<Vec<String>>;

    async fn run(self, _: &Context) -> Result<Self::Output> {
        let mut again = String::from("parrot say");
        for (word, separator) in self.word.iter().zip([' ', '='].into_iter().cycle()) {
            let separator = if word.starts_with('-') { '=' } else { separator };
            again += &format!(" --word{separator}{}", quote(word));
        }
        Ok(Reply::new(self.word).next(again))
    }
}

/// Search `/words`.
#[command(get = "/words", paginate(link))]
struct Search {
    /// What to look for.
    text: String,
    /// Where to look.
    place: String,
    /// What lets the caller look.
    #[arg(sensitive)]
    pin: String,
}

/// Use more stack than a main thread has on Windows.
#[command(effect = "read", local)]
struct Dig;

impl Run for Dig {
    type Output = usize;

    async fn run(self, _: &Context) -> Result<usize> {
        Ok(std::hint::black_box(&mut [1_u8; 3 << 20]).len())
    }
}

fn main() -> ExitCode {
    Cli::new("parrot", "1.0.0").commands(commands![Say, Search, Dig]).run()
}
