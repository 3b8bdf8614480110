//! What a person at a terminal is told, where a program is told something else.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

/// Tag a note.
#[command(
    patch = "/notes/{id}",
    example = "7 --tags 'to do --soon' --tags urgent --tags private --order title:asc"
)]
struct Tag {
    /// The note.
    #[arg(positional)]
    id: u32,
    /// Its tags.
    tags: Option<Vec<String>>,
    /// A field and a direction, as in `title:asc`.
    #[arg(pattern = ":(asc|desc)$")]
    order: Option<String>,
}

/// List notes.
#[command(get = "/notes", data = "/notes", paginate(cursor = "from", next = "/next"))]
struct List;

fn notes() -> Harness {
    let cli = Cli::new("notes", "1.0.0").base_url("https://notes.example").health_route("/health");
    Harness::new(cli.plugin(Auth::bearer()).commands(commands![Tag, List]))
        .env("NO_COLOR", "1")
        .terminal(50)
}

#[test]
fn mistakes_and_habits_are_met_with_advice() {
    let cli = notes().on("PATCH /notes/7", 401, json!({"message": "Who are you?"})).on(
        "GET /notes",
        200,
        json!({"notes": [{"id": 7}], "next": "n2"}),
    );
    let lines = [
        "login",
        "version",
        "list",
        "list -L 5",
        "list -q .data",
        "list --json id,title",
        "tag 7 --tags a b",
        "tag 7 --tags a,b",
        "tag 7 --order title",
        "tag 7 --tags '[\"a long tag that has many spaces in it\"]'",
        "config set base_ulr x",
        "config set base_url https://staging.notes.example/a/long/path",
        "config list",
        "config unset base_url",
        "profile use default",
        "auth logout",
        "auth status",
        "tag --help",
    ];
    assert_snapshot!(lines.map(|line| cli.run(line).to_string()).join("\n"));
}

#[test]
fn a_pattern_is_in_the_full_help() {
    assert!(notes().run("help tag --all").stdout.contains(":(asc|desc)$"));
}

#[test]
fn a_credential_that_the_health_route_refuses_is_stored_only_on_request() {
    for (answer, is_stored) in [("n", false), ("y", true)] {
        let cli = notes().on("GET /health", 403, json!({"message": "Wrong key"}));
        let cli = cli.answers(["mistyped-key", answer]);
        let login = cli.run("auth login");
        assert!(login.stderr.contains("Wrong key"), "{login}");
        assert_eq!(login.code == 0, is_stored, "{login}");
        assert_eq!(cli.run("auth status --json").envelope()["data"]["logged_in"], is_stored);
    }
}
