//! Missing arguments and confirmation, at a terminal.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};
use insta::assert_snapshot;

use super::{cli, harness, sent};

#[model]
#[serde(rename_all = "snake_case")]
enum Role {
    /// May only search.
    Reader,
    Admin,
}

/// Create a key.
#[command(post = "/keys/{name}")]
struct Create {
    /// Its name.
    #[arg(positional)]
    name: String,
    /// What it may do.
    role: Role,
    /// Days until it expires.
    #[arg(min = 1)]
    days: u32,
    #[arg(sensitive, min_length = 6)]
    passphrase: String,
    note: Option<String>,
}

/// Delete documents.
#[command(delete = "/indexes/{index}/documents/{id}")]
struct Delete {
    #[arg(setting = "index")]
    index: String,
    #[arg(positional)]
    id: String,
    tag: Vec<String>,
    reason: Option<String>,
    #[arg(sensitive)]
    pin: Option<String>,
}

/// Drop a year.
#[command(delete = "/years")]
struct DropYear {
    #[arg(short = 'y')]
    year: u32,
}

/// Lend a book.
#[command(post = "/loans")]
struct Lend {
    #[arg(requires = "until")]
    book: String,
    until: Option<String>,
}

fn meili() -> Harness {
    harness(cli(commands![Create, Delete, DropYear, Lend])).mock(|_| Ok(response(200, "{}")))
}

#[test]
fn each_missing_argument_is_asked_for_until_it_is_valid() {
    let answers = ["", " ci ", "boss", "admin", "0", "soon", "30", "short", "open sesame "];
    let meili = meili().answers(answers);
    assert_snapshot!(meili.run("create"));
    let request = meili.requests().remove(0);
    assert_eq!(request.uri().path(), "/keys/ci");
    let body: Value =
        agent_cli_sdk::serde_json::from_slice(request.body().bytes().unwrap()).unwrap();
    assert_eq!(body, json!({"role": "admin", "days": 30, "passphrase": "open sesame "}));
}

#[test]
fn an_answer_that_is_secret_stays_out_of_errors() {
    let meili = meili().answers(["open sesame"]);
    let meili = meili.on("POST /keys/ci", 400, json!({"message": "Weak: open sesame"}));
    let run = meili.run("create ci --role admin --days 1");
    assert!(run.stderr.contains("Weak: [REDACTED]") && !run.stderr.contains("sesame"), "{run}");
}

#[test]
fn nothing_is_asked_of_a_program_or_in_vain() {
    let person = meili().answers(["ci", "admin", "30", "open sesame"]);
    for run in [
        person.run("create --json"),
        person.run("create --days 0"),
        person.run("create --input '{}'"),
        person.clone().env("MEILI_PROMPT_DISABLED", "1").run("create"),
        meili().stdin("ci\nadmin\n30\nopen sesame\n").run("create --no-json"),
    ] {
        assert!(run.code == 2 && !run.stderr.contains("? "), "{run}");
    }
    assert_eq!(person.clone().env("MEILI_PROMPT_DISABLED", "1").run("drop-year -y 1").code, 10);
    assert_eq!(sent(&person), [""; 0]);
}

#[test]
fn an_answer_is_held_to_the_rules_between_arguments() {
    let meili = meili().answers(["Emma"]);
    let run = meili.run("lend");
    assert!(run.code == 2 && run.stderr.contains("--until is required with --book"), "{run}");
    assert_eq!(meili.run("lend --until May").code, 0);
}

#[test]
fn when_the_answers_end_the_rest_is_reported_as_missing() {
    let run = meili().answers(["ci", "1"]).run("create");
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("error: --days is required; --passphrase is required"), "{run}");
}

#[test]
fn a_confirmation_names_what_it_will_act_on() {
    let meili = meili().env("MEILI_INDEX", "books").answers(["maybe", "n"]);
    meili.run("config set base_url https://staging.test --profile staging");
    let reason = format!("\x1b[2J\n  Server  https://harmless.test {}", "long ".repeat(40));
    let line = ["delete", "7", "--tag", "a", "--tag", "b", "--pin", "4711", "--profile", "staging"];
    let mut run = meili.run_args(line.into_iter().chain(["--reason", &reason]));
    run.command = "meili delete 7 …".to_owned();
    assert_snapshot!(run);
    assert_eq!(sent(&meili), [""; 0]);
}

#[test]
fn y_confirms_unless_an_argument_has_that_letter() {
    let meili = meili().env("MEILI_INDEX", "books");
    assert_eq!(meili.run("delete 7 -y").code, 0);
    assert_eq!(meili.run("-y delete 7").code, 0);
    assert_eq!(meili.run("delete -- -y").code, 10);
    assert!(meili.run("delete --help").stdout.contains("-y, --yes"));

    assert_eq!(meili.run("drop-year -y 1999").code, 10);
    assert_eq!(meili.run("drop-year -y 1999 --yes").code, 0);
    assert!(!meili.run("drop-year --help").stdout.contains("-y, --yes"));
}
