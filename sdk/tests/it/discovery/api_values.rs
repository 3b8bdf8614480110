//! `#[arg(complete(…))]`: values that the API lists.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};
use insta::assert_snapshot;

use crate::arguments::shop::offline;

#[args]
struct Place {
    #[arg(positional, setting = "index", complete(command = "indexes", list = "/results"))]
    index: String,
}

/// List indexes.
#[command(get = "/indexes")]
struct Indexes;

/// List keys.
#[command(
    get = "/indexes/{index}/keys",
    data = "/keys",
    paginate(cursor = "after", next = "/next")
)]
struct Keys {
    #[arg(flatten)]
    place: Place,
    state: Option<String>,
    team: Option<String>,
}

/// Change a key.
#[command(patch = "/indexes/{index}/keys/{key}")]
struct Edit {
    #[arg(flatten)]
    place: Place,
    #[arg(
        positional,
        complete(command = "keys", value = "/id", description = "/name", pass = "team=owner")
    )]
    key: String,
    #[arg(complete(command = "indexes", list = "/results"))]
    copy_to: Vec<String>,
    state: Option<String>,
    owner: Option<String>,
}

fn tab(shell: &str, line: &str) -> (String, Vec<String>) {
    tab_with(|cli| cli, shell, line)
}

/// The offers and the requests, from a server whose second page of keys fails.
fn tab_with(prepare: fn(Harness) -> Harness, shell: &str, line: &str) -> (String, Vec<String>) {
    let cli =
        offline().commands(commands![Indexes, Keys, Edit]).setting_flag("base_url", "The address");
    cli.check().unwrap();
    let indexes =
        json!({"results": ["books", "books", "bo x'; $(id)", "--yes", "a\nb", "\u{202e}c", null]});
    let keys = r#"{"keys":[{"id":12345678901234567890123,"name":"One\n\u001b[2J"},{"id":"k2"}],"next":"p2"}"#;
    let shop = Harness::new(cli).mock(move |request| {
        Ok(match request.uri().path() {
            "/indexes" => response(200, indexes.to_string()),
            _ if request.uri().to_string().contains("after=") => response(400, "{}"),
            _ => response(200, keys),
        })
    });
    let shop = prepare(shop).env("AGENT_CLI_COMPLETE", line);
    let run = shop.run(&format!("completions {shell}"));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{line}");
    (run.stdout, shop.requests().iter().map(|it| it.uri().to_string()).collect())
}

#[test]
fn values_are_offered_wherever_the_argument_can_stand() {
    for (line, expected) in [
        ("shop keys boo", "books\t\n"),
        ("shop keys --index boo", "books\t\n"),
        ("shop edit boo", "books\t\n"),
        ("shop edit books k", "k2\t\n"),
        ("shop edit --index books k", "k2\t\n"),
        ("shop edit books k2 --copy-to a --copy-to=boo", "--copy-to=books\t\n"),
    ] {
        assert_eq!(tab("fish", line).0, expected, "{line}");
    }
    for line in ["shop edit books k2 --sta", "shop edit books k2 --state ", "shop indexes "] {
        assert_eq!(tab("fish", line).1, [""; 0], "{line}");
    }
}

#[test]
fn the_words_so_far_say_where_to_look() {
    let (_, urls) = tab("fish", "shop edit films --state closed --owner ann ");
    assert_eq!(urls[0], "https://api.test/indexes/films/keys?team=ann");

    let with_profile = |cli: Harness| {
        cli.run("config set base_url https://staging.test --profile staging").data();
        cli.run("config set index drafts --profile staging").data();
        std::fs::write(cli.path("test.env"), "SHOP_BASE_URL=https://env.test").unwrap();
        cli
    };
    let urls = |line| tab_with(with_profile, "fish", line).1;
    assert_eq!(urls("shop --profile staging edit ")[0], "https://staging.test/indexes/drafts/keys");
    assert_eq!(urls("shop --base-url https://flag.test keys "), ["https://flag.test/indexes"]);
    assert_eq!(urls("shop keys --env-file test.env "), ["https://env.test/indexes"]);
    for line in
        ["shop keys --profile stagign ", "shop keys --profile '$P' ", "shop keys --env-file no "]
    {
        assert_eq!(urls(line), [""; 0], "{line}");
    }
}

#[test]
fn the_servers_text_stays_text() {
    assert_eq!(tab("fish", "shop keys ").0, "books\t\nbo x'; $(id)\t\n");
    assert_eq!(tab("zsh", "shop edit books 1").0, "12345678901234567890123:One \\\\u{1b}[2J\n");
    assert_eq!(tab("bash", "shop keys bo").0, "oks\n x'; $(id)\n");
    for line in ["shop keys 'bo", "shop keys \"bo", "shop keys bo\\"] {
        assert_eq!(tab("bash", line).0, "oks\n", "{line}");
    }
}

/// Never ends.
#[command(effect = "read")]
struct Hang;

impl Run for Hang {
    type Output = Value;

    async fn run(self, _: &Context) -> Result<Value> {
        std::future::pending().await
    }
}

/// Names commands that cannot list its values.
#[command(get = "/")]
struct Broken {
    #[arg(complete(command = "reset"))]
    write: Option<String>,
    #[arg(complete(command = "hang"))]
    slow: Option<String>,
    #[arg(complete(command = "lost"))]
    unknown: Option<String>,
    #[arg(complete(command = "search"))]
    unfilled: Option<String>,
    #[arg(complete(command = "search", pass = "query=text"))]
    misnamed: Option<String>,
}

/// Start again.
#[command(post = "/reset")]
struct Reset;

/// Search.
#[command(get = "/search")]
struct Search {
    query: String,
}

#[test]
fn a_command_that_writes_fails_or_hangs_gives_no_offers_and_no_error() {
    let cli = || offline().commands(commands![Broken, Reset, Hang, Search]);
    assert_snapshot!(cli().check().unwrap_err());
    for flag in ["write", "slow", "unknown", "unfilled"] {
        let shop = Harness::new(cli()).mock(|_| Ok(response(200, r#"["a"]"#)));
        let shop = shop.env("AGENT_CLI_COMPLETE", format!("shop broken --{flag} "));
        let run = shop.run("completions fish");
        assert_eq!((run.code, &*run.stdout, &*run.stderr, shop.requests().len()), (0, "", "", 0));
    }
}

#[test]
fn a_command_that_the_policy_refuses_is_not_asked_for_values() {
    let denying = |shop: Harness| shop.env("SHOP_DENY", "indexes");
    assert_eq!(tab_with(denying, "fish", "shop keys boo"), (String::new(), Vec::new()));
}
