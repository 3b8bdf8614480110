//! What people type out of habit from other CLIs, and what they are told.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

/// Add notes.
#[command(post = "/notes")]
struct Add {
    #[arg(pattern = ":(asc|desc)$")]
    sort: Vec<String>,
    #[schemars(extend("format" = "date-time"))]
    due: Option<String>,
    copies: Option<u32>,
}

/// Attach a file.
#[command(post = "/files", body = "raw")]
struct Attach {
    #[arg(positional, whole_body)]
    file: Upload,
}

/// Open a folder.
#[command(local)]
struct Open {
    #[arg(positional)]
    folder: String,
}

impl Run for Open {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Ok(self.folder)
    }
}

fn notes() -> Harness {
    let cli = Cli::new("notes", "1.0.0").base_url("https://notes.example");
    let added = json!([{"id": 7, "title": null}]);
    Harness::new(cli.commands(commands![Add, Attach, Open])).on("POST /notes", 200, added)
}

#[test]
fn a_flags_only_value_is_named_without_an_index() {
    for (line, subject, param) in [
        ("add --sort year", "--sort", "--sort[0]"),
        ("add --sort year --sort id:asc", "--sort[0]", "--sort[0]"),
        (r#"add --input '{"sort":["year"]}'"#, "sort[0]", "sort[0]"),
    ] {
        let error = notes().run(line).error();
        assert_eq!(error["message"], format!("{subject} must match :(asc|desc)$"));
        assert_eq!(error["param"], param);
    }
}

#[test]
fn a_filter_that_was_written_for_data_is_told_of_the_envelope() {
    let run = |filter: &str| notes().run(&format!("add --jq '{filter}'"));
    let null = run(".[0].id");
    assert_eq!((null.code, null.stdout.as_str()), (0, "null\n"));
    assert!(null.stderr.contains("null_jq"), "{null}");
    assert!(run(".[].id").error()["hint"].as_str().unwrap().contains("envelope"));
    for right in [".data[0].id", ".data[0].title", ".meta.absent", "empty"] {
        assert_eq!(run(right).stderr, "", "{right}");
    }
}

#[test]
fn an_absent_upload_is_named_in_plain_words() {
    let error = notes().run("attach nope.json").error();
    assert_eq!(error["message"], "FILE cannot be read: there is no file nope.json");
}

#[test]
fn the_hint_completes_the_date_that_was_typed() {
    for (typed, meant) in [
        ("2030-01-01", "2030-01-01T00:00:00Z"),
        ("2030-01-01 09:15", "2030-01-01T09:15:00Z"),
        ("2030-01-01T09:15+02:00", "2030-01-01T09:15:00+02:00"),
        ("tomorrow", "2027-01-31T09:30:00Z"),
    ] {
        let error = notes().run(&format!("add --due '{typed}'")).error();
        let hint = error["hint"].as_str().unwrap();
        assert!(hint.starts_with(&format!("Write it like {meant},")), "{hint}");
        notes().run(&format!("add --due {meant}")).data();
    }
}

#[test]
fn files_are_offered_only_where_a_path_may_go() {
    for (line, expected) in [
        ("notes add --sort ", "no"),
        ("notes add --sort=ye", "no"),
        ("notes add --copies ", "no"),
        ("notes add --input-file ", "yes"),
        ("notes attach ", "yes"),
        ("notes open ", "yes"),
    ] {
        let cli = notes().env("AGENT_CLI_COMPLETE", line).env("AGENT_CLI_COMPLETE_FILES", "1");
        assert_eq!(cli.run("completions bash").stdout.trim_end(), expected, "{line}");
    }
}

#[test]
fn completion_is_completions() {
    let script = notes().run("completion zsh").stdout;
    assert!(script.starts_with("#compdef notes"), "{script}");
}
