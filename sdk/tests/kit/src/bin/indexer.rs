//! A CLI whose handlers ask, show progress, save settings and clean up.

use std::time::Duration;

use agent_cli_sdk::manifest::{Effect, Task};
use agent_cli_sdk::prelude::*;

#[model]
#[serde(rename_all = "snake_case")]
enum Then {
    /// Wait for a task that never ends.
    Wait,
    /// Block the thread for a while.
    Block,
    /// Ask for a name, a key and an index.
    Ask,
    /// Count up, with a notice halfway.
    Count,
    /// Do no more.
    End,
}

/// Make a spare index, work on it, and delete it.
#[command]
struct Rebuild {
    /// What to do with it.
    #[arg(positional)]
    then: Then,
    name: Option<String>,
    key: Option<String>,
    index: Option<String>,
}

impl Run for Rebuild {
    type Output = Vec<String>;

    async fn run(self, cx: &Context) -> Result<Vec<String>> {
        let delete = cx.delete("/spare").effect(Effect::Write).send();
        cx.clean_up("delete the spare index", delete);
        cx.post("/spare").send().await?;
        let progress = cx.progress("Copying 書籍 documents");
        match self.then {
            Then::Wait => {
                progress.set_total(1000);
                progress.advance(400);
                let task = Task::new("/id", "/tasks/{task}", "/status");
                cx.wait_for(task, 7).await?;
            }
            Then::Block => {
                cx.notice("blocking", "Blocking");
                std::thread::sleep(Duration::from_millis(1200));
                std::future::pending::<()>().await;
            }
            Then::Ask => return self.ask(cx),
            Then::Count => {
                progress.set_total(2);
                for notice in ["Halfway", "Through"] {
                    progress.advance(1);
                    cx.get("/pause").send().await?;
                    cx.notice("step", notice);
                }
            }
            Then::End => {}
        }
        Ok(Vec::new())
    }
}

impl Rebuild {
    fn ask(self, cx: &Context) -> Result<Vec<String>> {
        let numbered = (1..=20).map(|number| format!("書籍_{number}"));
        let indexes = ["books_old", "books"].map(String::from).into_iter().chain(numbered);
        let name = self.name.map_or_else(|| cx.prompt("name", "Name").text(), Ok)?;
        let key = self.key.map_or_else(|| cx.prompt("key", "Key").secret(), Ok)?;
        let index = self.index.map_or_else(|| cx.prompt("index", "Index").choose(indexes), Ok)?;
        Ok(vec![format!("{name} {} {index}", key.len())])
    }
}

/// Save a setting.
#[command]
struct Save {
    key: String,
    value: String,
}

impl Run for Save {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.save_setting(&self.key, self.value).await
    }
}

fn main() -> ExitCode {
    Cli::new("indexer", "1.0.0")
        .plugin(Auth::bearer())
        .setting("index", "The default index")
        .commands(commands![Rebuild, Save])
        .run()
}
