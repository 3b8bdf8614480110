//! `--header` and the setting `headers`.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

/// Add a note.
#[command(post = "/notes", header = "Accept: application/vnd.notes+json", header = "X-Tier: a")]
struct Add {
    /// Its text.
    text: String,
    /// For whom.
    #[arg(header = "X-Org")]
    org: Option<String>,
}

/// Attach a file.
#[command(post = "/files", body = "multipart")]
struct Attach {
    /// Its name.
    name: String,
}

/// Print a page.
#[command(get = "/print")]
struct Print {
    /// The text at its top.
    header: Option<String>,
}

/// Start a job.
#[command(post = "/jobs", task(id = "/id", poll = "/jobs/{task}"))]
struct Start;

/// Add a note through another command.
#[command]
struct Relay;

impl Run for Relay {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.call("add", json!({"text": "a"})).await
    }
}

fn cli() -> Cli {
    shop(commands![Add, Attach, Print, Start, Relay])
}

fn serve(cli: Cli) -> Harness {
    Harness::new(cli).mock(|_| Ok(reply(200, &[], r#"{"id":1}"#)))
}

#[test]
fn it_repeats_and_beats_the_routes_own() {
    let cli = serve(cli());
    cli.run(
        "add --text a --header 'Accept: application/json' --header 'content-type:application/ld+json' \
         --header 'X-Tag: 1' --header 'X-Tag: 2'",
    );
    let request = only_request(&cli);
    assert_eq!(header(&request, "accept"), Some("application/json"));
    assert_eq!(header(&request, "content-type"), Some("application/ld+json"));
    assert_eq!(Vec::from_iter(request.headers().get_all("x-tag")), ["1", "2"]);
}

#[test]
fn a_multipart_body_keeps_its_boundary_and_a_called_command_the_header() {
    let cli = serve(cli());
    cli.run("attach --name a --header 'Content-Type: multipart/related'");
    cli.run("relay --header 'X-Tag: 1'");
    let requests = cli.requests();
    assert!(
        header(&requests[0], "content-type").unwrap().starts_with("multipart/related; boundary=")
    );
    assert_eq!(header(&requests[1], "x-tag"), Some("1"));
}

#[test]
fn the_setting_gives_way_to_an_argument_and_to_the_flag() {
    let cli = serve(cli()).env("SHOP_HEADERS", "X-Org: env\r\nX-Tier: env\nX-Tag: env\n");
    cli.run("add --text a --org arg --header 'X-Tag: flag'");
    let request = only_request(&cli);
    let values = ["x-org", "x-tier", "x-tag"].map(|name| header(&request, name).unwrap());
    assert_eq!(values, ["arg", "env", "flag"]);
}

#[test]
fn some_headers_are_never_the_callers_to_set() {
    let with_key = || cli().plugin(Auth::header("X-Shop-Pass", "{secret}"));
    for line in [
        "Authorization: Bearer hush",
        "x-shop-pass: hush",
        "Host: hush",
        "Content-Length: 1",
        "Transfer-Encoding: chunked",
        "X-HTTP-Method-Override: DELETE",
        "X_HTTP_Method_Override: DELETE",
        "hush",
        "X-A: hushé",
    ] {
        let cli = serve(with_key());
        let run = cli.run_args(["add", "--text", "a", "--header", line]);
        assert_eq!(failure(&run, 2, "invalid_argument")["param"], "--header", "{line}");
        assert!(!run.stderr.contains("hush"), "{}", run.stderr);
        assert_eq!(cli.run_args(["config", "set", "headers", line]).code, 2);
        let cli = cli.env("SHOP_HEADERS", line);
        failure(&cli.run("add --text a"), 3, "invalid_config");
        assert!(cli.requests().is_empty());
    }
    assert_eq!(serve(cli()).run_args(["add", "--text=a", "--header", "A: 1\nB: 2"]).code, 2);
}

#[test]
fn it_stays_at_the_apis_origin() {
    let cli = Harness::new(cli()).env("SHOP_HEADERS", "X-Org: a").mock(|request| {
        Ok(match request.uri().host() {
            Some("files.test") => reply(200, &[], "1"),
            _ => reply(302, &[("location", "https://files.test/1")], ""),
        })
    });
    assert_eq!(cli.run("print --cli-header 'X-Tag: 1'").data(), 1);
    let requests = cli.requests();
    let names = |index: usize| {
        requests[index].headers().keys().filter(|it| it.as_str().starts_with("x-")).count()
    };
    assert_eq!([names(0), names(1)], [2, 0]);
}

#[test]
fn an_authors_argument_or_setting_keeps_the_name() {
    let cli = serve(cli().setting("headers", "Table headers"))
        .env("SHOP_HEADERS", "id,name")
        .env("SHOP_CLI_HEADERS", "X-Org: a");
    cli.run("print --header Draft --cli-header 'X-Tag: 1'");
    let request = only_request(&cli);
    assert_eq!(request.uri().query(), Some("header=Draft"));
    assert_eq!([header(&request, "x-org"), header(&request, "x-tag")], [Some("a"), Some("1")]);
}

#[test]
fn hints_keep_it_and_nothing_shows_a_secret() {
    let cli = serve(cli());
    let flags = "--header 'X-Org: a' --header 'X-Gate-Token: hush' --header 'X-Tag: 1'";
    assert_eq!(
        cli.run(&format!("start {flags}")).envelope()["meta"]["next"][0],
        "shop start --resume-task 1 --header 'X-Org: a' --header 'X-Tag: 1' \
         # add --header X-Gate-Token as before"
    );
    for line in [
        &format!("start {flags} --dry-run"),
        &format!("start {flags} --debug"),
        "config set headers 'X-Gate-Token: hush'",
        "config list",
        "start --debug",
    ] {
        let run = cli.run(line);
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert!(!format!("{}{}", run.stdout, run.stderr).contains("hush"), "{line}");
    }
    assert_eq!(header(cli.requests().last().unwrap(), "x-gate-token"), Some("hush"));
}
