//! Values stay values in paths, queries and headers.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

/// Read a file.
#[command(name = "read", get = "/repos/{repo}/files/{path}")]
struct Read {
    /// One segment.
    repo: String,
    /// Several segments.
    #[arg(slashes, default = "a")]
    path: String,
    /// Repeated.
    tag: Vec<String>,
    /// A header.
    #[arg(header = "X-Org")]
    org: Option<String>,
}

/// Read a file.
#[command(name = "read", effect = "read")]
struct ReadByHand {
    /// One segment.
    repo: String,
    /// Several segments.
    #[arg(default = "a")]
    path: String,
    /// Repeated.
    tag: Vec<String>,
    /// A header.
    org: Option<String>,
}

impl Run for ReadByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        let call = cx.get("/repos/{repo}/files/{path}").param("repo", self.repo);
        let call = call.param_with_slashes("path", self.path);
        call.query("tag", self.tag).header("X-Org", self.org).await
    }
}

fn clis() -> [Harness; 3] {
    three_ways::<Read, ReadByHand>().map(|cli| cli.mock(serving("application/json", "{}")))
}

#[test]
fn a_path_value_is_one_segment_and_is_substituted_once() {
    let cases = [
        ("a/b?c#d", "a%2Fb%3Fc%23d"),
        ("50%", "50%25"),
        ("{path}", "%7Bpath%7D"),
        ("é", "%C3%A9"),
        ("%2e%2e", "%252e%252e"),
        (r"..\x", "..%5Cx"),
    ];
    for cli in clis() {
        for (value, segment) in cases {
            cli.run_args(["read", "--repo", value]).data();
            assert_eq!(sent(&cli), [format!("GET /repos/{segment}/files/a")]);
        }
    }
}

#[test]
fn a_value_that_would_name_another_resource_is_refused_unsent() {
    let segments = ["--repo ..", "--repo .", "--repo ''"].map(str::to_owned);
    let paths = ["..", "a/../b", "a/./b", "/a", "a//b"].map(|it| format!("--repo r --path {it}"));
    for cli in clis() {
        for arguments in segments.iter().chain(&paths) {
            failure(&cli.run(&format!("read {arguments}")), 2, "invalid_argument");
        }
        assert_eq!(sent(&cli), [""; 0]);
    }
}

#[test]
fn declared_slashes_are_kept() {
    for cli in clis() {
        cli.run("read --repo r --path 'docs/a b%2F?.md'").data();
        assert_eq!(sent(&cli), ["GET /repos/r/files/docs/a%20b%252F%3F.md"]);
    }
}

#[test]
fn a_header_is_sent_unless_it_holds_a_line_break() {
    for cli in clis() {
        for value in ["a\r\nX-Admin: 1", "a\nb"] {
            failure(&cli.run_args(["read", "--repo", "r", "--org", value]), 2, "invalid_argument");
        }
        cli.run("read --repo r --org 'Acme Inc'").data();
        assert_eq!(header(&only_request(&cli), "x-org"), Some("Acme Inc"));
    }
}

#[test]
fn an_error_names_the_flag_as_it_was_typed() {
    let [route, _, data] = clis();
    for cli in [route, data] {
        let error = cli.run("read --repo ''").error();
        assert_eq!(error["message"], "--repo must not be empty");
        assert_eq!(error["param"], "--repo");
    }
}

#[test]
fn the_base_url_keeps_its_prefix() {
    for cli in clis() {
        for base in ["https://host.test/api/v1", "https://host.test/api/v1/"] {
            cli.clone().env("SHOP_BASE_URL", base).run("read --repo r").data();
            assert_eq!(sent(&cli), ["GET https://host.test/api/v1/repos/r/files/a"]);
        }
    }
}

#[test]
fn a_bad_base_url_is_a_config_error_that_repeats_no_password() {
    let [cli, ..] = clis();
    for base in ["host.test", "localhost:80", "ftp://host.test", "https://me:hunter2@host.test"] {
        let run = cli.clone().env("SHOP_BASE_URL", base).run("read --repo r");
        assert_says(&failure(&run, 3, "invalid_config")["hint"], "SHOP_BASE_URL");
        assert!(!run.stderr.contains("hunter2"), "{run}");
    }
}

#[test]
fn a_list_repeats_its_query_key() {
    for cli in clis() {
        cli.run("read --repo r --tag 'a&b=c' --tag 'd +e'").data();
        assert_eq!(sent(&cli), ["GET /repos/r/files/a?tag=a%26b%3Dc&tag=d%20%2Be"]);
    }
}

#[model]
struct Span {
    from: u32,
    to: u32,
}

/// Search.
#[command(get = "/search?v=2", header = "Api-Version: 7")]
struct Search {
    /// Its fields are keys.
    spread: Option<Span>,
    /// Joined with commas.
    #[arg(explode = false)]
    comma: Vec<String>,
    /// Joined with spaces.
    #[arg(style = "spaceDelimited")]
    space: Vec<String>,
    /// Joined with pipes.
    #[arg(style = "pipeDelimited")]
    pipe: Vec<String>,
    /// In brackets.
    #[arg(style = "deepObject")]
    deep: Option<Span>,
    /// As JSON text.
    #[arg(style = "json")]
    text: Option<Span>,
}

#[test]
fn style_and_explode_are_honoured() {
    let cli = Harness::new(shop(commands![Search])).on("GET /v1/search", 200, json!([]));
    let span = json!({"from": 1, "to": 2});
    let cases = [
        (json!({"spread": span}), "from=1&to=2"),
        (json!({"comma": ["a,b", "c"]}), "comma=a%2Cb,c"),
        (json!({"space": ["a", "b"]}), "space=a%20b"),
        (json!({"pipe": ["a", "b"]}), "pipe=a%7Cb"),
        (json!({"deep": span}), "deep%5Bfrom%5D=1&deep%5Bto%5D=2"),
        (json!({"text": span}), "text=%7B%22from%22%3A1%2C%22to%22%3A2%7D"),
    ];
    for (input, query) in cases {
        cli.run_args(["search", "--input", &input.to_string()]).data();
        let request = only_request(&cli);
        assert_eq!(request.uri().query().unwrap(), format!("v=2&{query}"));
        assert_eq!(header(&request, "api-version"), Some("7"));
    }
}

#[test]
fn an_item_that_holds_its_delimiter_is_refused_unsent() {
    let cli = Harness::new(shop(commands![Search])).on("GET /v1/search", 200, json!([]));
    for (line, flag) in [("search --space 'a b'", "--space"), ("search --pipe 'a|b'", "--pipe")] {
        assert_eq!(failure(&cli.run(line), 2, "invalid_argument")["param"], flag);
    }
    assert_eq!(sent(&cli), [""; 0]);
}

#[test]
fn a_path_and_a_header_keep_their_delimiter_and_leave_out_null() {
    let list = |name: &str, place: &str| json!({"name": name, "flag": name, "in": place, "style": "pipeDelimited", "schema": {"type": "array"}});
    let cli = imported(json!({
        "name": "read",
        "route": {"method": "GET", "path": "/things/{ids}"},
        "params": [list("ids", "path"), list("tags", "header")],
    }));
    let cli = cli.mock(serving("application/json", "{}"));
    cli.run(r#"read --input '{"ids":[1,null,2],"tags":[" a","b "]}'"#).data();
    let request = only_request(&cli);
    assert_eq!(request.uri().path(), "/v1/things/1%7C2");
    assert_eq!(header(&request, "tags"), Some("a|b"));
}

/// Add a thing.
#[command(post = "/things", header = "Content-Language: de")]
struct Add;

#[test]
fn a_303_drops_the_headers_of_the_body() {
    let answers = in_turn(|turn| reply([303, 200][turn], &[("location", "things/1#top")], ""));
    let cli = Harness::new(shop(commands![Add])).mock(answers);
    cli.run("add").data();
    let [post, get] = cli.requests().try_into().unwrap();
    assert_eq!([&post, &get].map(|it| header(it, "content-language")), [Some("de"), None]);
    assert_eq!(get.uri().to_string(), "https://api.test/v1/things/1");
}

#[test]
fn the_clis_own_header_goes_to_the_api_and_no_further() {
    use agent_cli_sdk::testing::{Harness, response};

    let cli = Cli::new("acme", "1").base_url("https://api.test").header("Api-Version", "2");
    let acme = Harness::new(cli.commands(commands![agent_cli_sdk::builtin::Api])).mock(|request| {
        let mut answer = response(if request.uri().path() == "/old" { 302 } else { 204 }, "");
        answer.headers_mut().insert("location", "https://other.test/new".parse().unwrap());
        Ok(answer)
    });
    acme.run("api GET /old").data();
    let has_it =
        |request: &agent_cli_sdk::http::Request| request.headers().contains_key("api-version");
    assert_eq!(acme.requests().iter().map(has_it).collect::<Vec<_>>(), [true, false]);
    assert!(Cli::new("acme", "1").header("Api Version", "2").check().is_err());
}
