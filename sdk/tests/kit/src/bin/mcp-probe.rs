//! A CLI with one command of each kind that an MCP server treats differently.

use agent_cli_sdk::prelude::*;

/// List notes.
#[command(get = "/notes", data = "/items", paginate(cursor = "cursor", next = "/next"))]
struct List;

/// Show a note.
#[command(get = "/notes/{id}")]
struct Get {
    /// Its ID.
    #[arg(positional)]
    id: String,
}

#[model]
struct Place {
    shelf: u32,
}

/// Add a note.
#[command(post = "/notes")]
struct Add {
    /// Its title.
    title: String,
    /// How much it matters.
    #[arg(default = 3, max = 5)]
    stars: u32,
    /// Whether it stays on top.
    pinned: bool,
    /// Its labels.
    tags: Vec<String>,
    /// Where it is kept.
    place: Option<Place>,
}

/// Delete a note.
#[command(delete = "/notes/{id}")]
struct Delete {
    /// Its ID.
    #[arg(positional)]
    id: String,
}

/// Follow new notes.
#[command(get = "/feed", stream)]
struct Tail;

/// Store a sheet, and its scan if there is one.
#[command(post = "/sheets", body = "multipart")]
struct Store {
    /// The scan.
    scan: Option<Upload>,
}

/// Save the archive.
#[command(get = "/archive", download)]
struct Save;

/// Show the first line of a file.
#[command(effect = "read")]
struct Peek {
    /// The file.
    path: String,
}

impl Run for Peek {
    type Output = String;

    async fn run(self, cx: &Context) -> Result<String> {
        let text = cx.read_text(&self.path)?;
        // An empty file makes this panic, which must not end the server.
        Ok(text.lines().collect::<Vec<_>>()[0].to_owned())
    }
}

fn main() -> ExitCode {
    let cli = Cli::new("notes", "1.0.0")
        .limits(|limits| limits.input_bytes = 4096)
        .plugin(Auth::bearer())
        .group("notes", "Keep notes", commands![List, Get, Add, Delete, Tail])
        .group("files", "Move files", commands![Store, Save, Peek]);
    match std::env::var("CATALOG") {
        Ok(catalog) => cli.catalog(catalog).run(),
        Err(_) => cli.run(),
    }
}
