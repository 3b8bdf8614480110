//! Text that would be sent as it is, although it stands for something else.

use agent_cli_sdk::prelude::*;
use insta::assert_snapshot;

use super::parcels::{assert_sends, parcels, sent};
use super::shop::{answering, offline, refusal, refusals};

/// Each line, with the text in it.
const SLIPS: &[(&str, &str)] = &[
    (r#"update 1 --tags '["a","b"]'"#, r#"["[\"a\",\"b\"]"]"#),
    ("update 1 --tags []", r#"["[]"]"#),
    ("update 1 --tags ''", r#"[""]"#),
    ("update 1 --note null", r#""null""#),
    ("update 1 --to.city null", r#""null""#),
    ("update 1 --photo cat.png", r#""cat.png""#),
    ("update 1 --due 2027-01-01", r#""2027-01-01""#),
    ("resize --since 2027-01-01", "since=2027-01-01"),
    ("find --tags [1]", "tags=%5B1%5D"),
];

#[test]
fn the_error_names_what_was_meant() {
    let mut lines: Vec<_> = SLIPS.iter().map(|(line, _)| *line).collect();
    lines.push("update 1 --key null");
    assert_snapshot!(refusals(&parcels(), &lines));
}

#[test]
fn the_hint_and_no_validate_send_that_very_text() {
    let cli = parcels();
    for (line, text) in SLIPS {
        let error = refusal(&cli, line);
        let (_, input) = error["hint"].as_str().unwrap().rsplit_once(" pass ").unwrap();
        let (command, _) = line.split_once(" --").unwrap();
        for line in [format!("{command} {input}"), format!("{line} --no-validate")] {
            assert!(sent(&cli, &line).contains(text), "{line}");
        }
    }
}

#[test]
fn text_that_only_looks_similar_is_sent() {
    assert_sends(
        &parcels(),
        &[
            ("update 1 --tags '[wip] a' --tags ''", r#"{"tags":["[wip] a",""]}"#),
            ("update 1 --note @note.txt", r#"{"note":"@note.txt"}"#),
            ("update 1 --photo _-8", r#"{"photo":"_-8"}"#),
            (
                "update 1 --due 2027-01-01T09:30:00.5+01:00",
                r#"{"due":"2027-01-01T09:30:00.5+01:00"}"#,
            ),
            ("find --owner null", "?owner=null"),
            (
                "resize --owner null --since 2027-01-01T09:30",
                r#"?since=2027-01-01T09%3A30{"owner":"null"}"#,
            ),
        ],
    );
}

/// Run a program on the server.
#[command(post = "/runs")]
struct Exec {
    #[arg(positional)]
    words: Vec<String>,
}

#[test]
fn words_after_two_dashes_are_taken_as_they_are() {
    let cli = answering(offline().commands(commands![Exec]), "{}");
    assert_eq!(refusal(&cli, "exec []")["param"], "WORDS");
    assert_eq!(sent(&cli, "exec -- echo []"), r#"{"words":["echo","[]"]}"#);
}

#[test]
fn an_answer_to_a_question_is_judged_as_a_flag_is() {
    /// List events.
    #[command(get = "/events")]
    struct Events {
        #[schemars(extend("format" = "date-time"))]
        since: String,
    }

    let cli = answering(offline().commands(commands![Events]), "[]");
    let cli = cli.answers(["2027-01-01", "2027-01-01T00:00:00Z"]);
    let run = cli.run("events");
    assert!(run.to_string().contains("--since must be a date and time"), "{run}");
    assert_eq!(cli.requests()[0].uri().query(), Some("since=2027-01-01T00%3A00%3A00Z"));
}
