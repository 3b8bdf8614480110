//! Uploads from stdin and from pipes, and `--output-file -` at a terminal.

use std::sync::atomic::{AtomicBool, Ordering};

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};
use insta::assert_snapshot;

use super::shop::{answering, offline, refusals};

/// Add documents.
#[command(post = "/indexes/{index}/documents", body = "raw")]
struct Add {
    #[arg(positional)]
    index: String,
    #[arg(positional, whole_body, content_type = "application/json")]
    #[arg(content_type = "application/x-ndjson", content_type = "text/csv")]
    file: Upload,
}

/// Attach files.
#[command(post = "/attachments", body = "multipart")]
struct Attach {
    file: Vec<Upload>,
    note: Option<String>,
}

/// Store a file, through a handler.
#[command]
struct Store {
    file: Upload,
}

impl Run for Store {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.put("/blob").raw(&self.file).await
    }
}

/// Fetch a file.
#[command(get = "/blob", download)]
struct Fetch;

fn cli() -> Cli {
    offline().commands(commands![Add, Attach, Store, Fetch])
}

/// The content type and the body of each request that `line` makes.
#[track_caller]
fn uploads(cli: &Harness, line: &str) -> Vec<(String, String)> {
    let run = cli.run(line);
    assert_eq!(run.code, 0, "{run}");
    let upload = |request: agent_cli_sdk::http::Request| {
        let body: Vec<u8> = request.body().chunks().flat_map(Result::unwrap).collect();
        assert_eq!(body.len() as u64, request.body().len());
        let content_type = request.headers()["content-type"].to_str().unwrap().to_owned();
        (content_type, String::from_utf8(body).unwrap())
    };
    cli.requests().into_iter().map(upload).collect()
}

#[test]
fn one_struct_takes_each_format_from_a_file_or_a_pipe() {
    let cli = answering(cli(), "{}").stdin("piped");
    for name in ["docs.csv", "docs.ndjson", "docs.json"] {
        std::fs::write(cli.path(name), "saved").unwrap();
    }
    for (words, content_type, body) in [
        ("docs.csv", "text/csv", "saved"),
        ("docs.ndjson", "application/x-ndjson", "saved"),
        ("docs.json", "application/json", "saved"),
        ("docs.json --content-type ndjson", "application/x-ndjson", "saved"),
        ("- --content-type csv", "text/csv", "piped"),
        ("- --content-type 'text/csv; charset=utf-8'", "text/csv; charset=utf-8", "piped"),
        ("--file - --file-name a.jsonl", "application/x-ndjson", "piped"),
        ("/dev/stdin --header 'Content-Type: text/csv'", "text/csv", "piped"),
        ("--from-file file=- --content-type json", "application/json", "piped"),
    ] {
        let expected = [(content_type.to_owned(), body.to_owned())];
        assert_eq!(uploads(&cli, &format!("add movies {words}")), expected, "{words}");
    }
}

#[cfg(target_os = "linux")] // It names a pipe by its descriptor.
#[test]
fn a_process_substitution_is_a_pipe() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"id\n1\n").unwrap();
    drop(writer);
    let line = format!("add movies /dev/fd/{} --content-type csv", reader.as_raw_fd());
    assert_eq!(uploads(&answering(cli(), "{}"), &line), [("text/csv".into(), "id\n1\n".into())]);
}

#[test]
fn a_retry_sends_all_of_a_large_pipe_again() {
    let has_failed = AtomicBool::new(false);
    let content = "0123456789".repeat(300_000);
    let cli = Harness::new(cli()).stdin(content.clone()).mock(move |_| {
        Ok(response(if has_failed.swap(true, Ordering::Relaxed) { 200 } else { 429 }, "{}"))
    });
    let expected = ("text/plain".to_owned(), content);
    assert!(uploads(&cli, "store --file - --content-type txt") == [expected.clone(), expected]);
}

#[test]
fn among_several_files_the_name_is_the_pipes() {
    let cli = answering(cli(), "{}").stdin("piped");
    std::fs::write(cli.path("a.txt"), "saved").unwrap();
    let (_, body) = uploads(&cli, "attach --file a.txt --file - --file-name b.png").remove(0);
    assert!(body.contains("filename=\"a.txt\"\r\nContent-Type: text/plain\r\n\r\nsaved"), "{body}");
    assert!(body.contains("filename=\"b.png\"\r\nContent-Type: image/png\r\n\r\npiped"), "{body}");
}

#[test]
fn a_mistake_is_named_before_anything_is_sent() {
    let cli = answering(cli(), "{}");
    std::fs::write(cli.path("a.txt"), "saved").unwrap();
    assert_snapshot!(refusals(
        &cli,
        &[
            "add movies -",
            "add movies - --content-type csv",
            "add movies - --content-type cvs",
            "add movies - --input-file -",
            "attach --file - --file -",
            "attach --file - --from-file note=-",
            "attach --file-name a.txt",
            "attach --file a.txt --file a.txt --file-name b.txt",
            "fetch --output-file a --content-type csv",
        ]
    ));
}

#[test]
fn a_terminal_gets_only_text() {
    let fetch = |body: &str| answering(cli(), body).terminal(80).run("fetch --output-file -");
    assert_eq!(fetch("Grüße\x1b[2J\n").stdout, "Grüße\\u{1b}[2J\n");
    let binary = fetch("PNG\0");
    assert_eq!((binary.code, binary.stdout.as_str()), (2, ""), "{binary}");
    assert_eq!(answering(cli(), "PNG\0\x1b").run("fetch --output-file -").stdout, "PNG\0\x1b");
}
