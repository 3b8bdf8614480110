//! Output for people.

use agent_cli_sdk::Text;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use console::measure_text_width;
use insta::assert_snapshot;

use super::{ORDERS, showing, shown};
use crate::arguments::shop::{answering, offline, transcripts};

pub(super) fn plain_terminal(cli: Harness, width: usize) -> Harness {
    cli.terminal(width).env("NO_COLOR", "1")
}

#[test]
fn each_shape_of_data_has_its_view() {
    let record =
        r#"{"id":7,"customer":{"name":"Ada"},"note":"two\nlines","gone":null,"tags":["a"]}"#;
    let bodies = [ORDERS, record, r#"["a",1]"#, r#""text""#, "[]", "null"];
    assert_snapshot!(bodies.map(|body| shown(body, "--no-json")).join("\n"));
}

#[test]
fn a_read_that_finds_an_empty_object_claims_no_deed() {
    assert_eq!(shown("{}", "--no-json"), "No results.\n");
}

#[test]
fn a_table_fits_the_terminal() {
    let body = json!([
        {"id": "ord_1", "name": "東京の大きな倉庫と小さな店", "note": "word ".repeat(30), "cents": 5},
        {"id": "ord_22", "name": "Zoë", "note": "a\nb", "cents": 1250},
    ]);
    let at = |width| plain_terminal(showing(&body.to_string()), width).run("show").stdout;
    for width in "ord_22".len()..100 {
        let table = at(width);
        assert!(table.lines().take(3).all(|row| measure_text_width(row) <= width), "{table}");
    }
    assert_snapshot!([80, 45, 30].map(at).join("\n"));
    assert!(shown(&body.to_string(), "--no-json").contains("word ".repeat(30).as_str()));
}

#[test]
fn colour_shows_only_where_it_is_welcome() {
    let terminal = showing(ORDERS).terminal(80);
    for line in ["show --no-json", "shwo --no-json"] {
        let has_colour = |cli: Harness| cli.run(line).to_string().contains("\x1b[");
        assert!(has_colour(terminal.clone()) && has_colour(terminal.clone().env("NO_COLOR", "")));
        assert!(!has_colour(terminal.clone().env("NO_COLOR", "1")));
        assert!(!has_colour(terminal.clone().env("TERM", "dumb")));
        assert!(!has_colour(showing(ORDERS)));
    }
}

#[test]
fn errors_are_sentences() {
    let cli = showing("").on("GET /", 404, json!({"message": "Order not found"}));
    assert_snapshot!(transcripts(&plain_terminal(cli, 80), &["show", "shwo", "show --all-pages"]));
}

#[model]
struct Note {
    text: String,
}

/// Show a note.
#[command(get = "/", output = Note, text = framed)]
struct Framed;

fn framed(note: &Note) -> String {
    format!("<{}>", note.text)
}

/// Copy notes.
#[command(post = "/", output = Note, text = counted)]
struct Counted {
    #[arg(piped)]
    notes: Vec<Note>,
}

fn counted(notes: &[Note]) -> String {
    format!("{} copied", notes.len())
}

/// Print a note as it is.
#[command(effect = "read")]
struct Bare;

impl Run for Bare {
    type Output = Text;

    async fn run(self, cx: &Context) -> Result<Text> {
        let note: Note = cx.get("/").await?;
        Ok(Text(note.text))
    }
}

fn notes(text: &str) -> Harness {
    let cli = offline().commands(commands![Framed, Counted, Bare]);
    answering(cli, &json!({"text": text}).to_string())
}

#[test]
fn the_authors_formatter_gets_the_usual_data_only() {
    let cli = notes("hi").stdin(r#"[{"text":"a"},{"text":"b"}]"#);
    assert_eq!(cli.run("framed --no-json").stdout, "<hi>\n");
    assert_eq!(cli.run("counted --no-json").stdout, "2 copied\n");
    assert_eq!(cli.run("framed --no-json --pick text").stdout, "text  hi\n");
    assert!(cli.run("framed --no-json --dry-run").stdout.contains("https://api.test/"));
    assert_eq!(cli.run("framed").data(), json!({"text": "hi"}));
}

#[test]
fn a_servers_text_cannot_steer_the_terminal() {
    const HOSTILE: &str = "a\x1b[2J\x1b]0;t\x07\r\u{9b}\u{202e}z";
    let record = json!({HOSTILE: HOSTILE, "list": [HOSTILE]});
    let mut runs = vec![
        (showing("").on("GET /", 400, json!({"message": HOSTILE})), "show"),
        (showing(&record.to_string()), "show --output-format csv"),
        (showing(&record.to_string()), "show --jq .data.list[]"),
        (notes(HOSTILE), "framed"),
        (notes(HOSTILE), "bare"),
    ];
    for body in [json!([record]), record, json!([HOSTILE]), json!(HOSTILE)] {
        runs.push((showing(&body.to_string()), "show"));
    }
    for (cli, line) in runs {
        let run = plain_terminal(cli, 200).run(line);
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("[2J"), "{printed:?}");
        assert!(!printed.contains(['\x1b', '\x07', '\r', '\u{9b}', '\u{202e}']), "{printed:?}");
    }
    assert_eq!(notes(HOSTILE).run("bare").stdout, HOSTILE);
}
