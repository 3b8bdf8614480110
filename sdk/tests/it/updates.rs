//! When the update notice asks and speaks, and what it makes of the answer.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};
use insta::assert_snapshot;

const DAY: u64 = 24 * 60 * 60;

/// Say hello.
#[command(effect = "read")]
struct Hello;

impl Run for Hello {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Ok("Hello".to_owned())
    }
}

/// Show the opening hours.
#[command(get = "/hours")]
struct Hours;

fn cli(version: &str) -> Cli {
    Cli::new("shop-cli", version)
        .name("shop")
        .repository("https://github.com/corner/shop.git")
        .base_url("https://api.shop.test")
        .commands(commands![Hello, Hours])
}

fn asking(cli: Cli) -> Harness {
    Harness::new(cli).env("SHOP_UPDATE_NOTICE", "true").env("SHOP_HOME", "state")
}

/// At a terminal, with a server that always gives `answer`.
fn shop(answer: &'static str) -> Harness {
    asking(cli("1.2.0").update_notice()).terminal(80).mock(move |_| Ok(response(200, answer)))
}

fn state_path(shop: &Harness) -> PathBuf {
    shop.path("state/update-check.json")
}

fn store(shop: &Harness, text: impl ToString) {
    fs::create_dir_all(shop.path("state")).unwrap();
    fs::write(state_path(shop), text.to_string()).unwrap();
}

fn stored(shop: &Harness) -> Value {
    fs::read_to_string(state_path(shop)).unwrap().parse().unwrap()
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

fn let_pass(shop: &Harness, seconds: u64) {
    let mut state = stored(shop);
    for key in ["checked_at", "notified_at"] {
        state[key] = state[key].as_u64().unwrap().saturating_sub(seconds).into();
    }
    store(shop, state);
}

/// The version that the run after a check offers.
fn offered(shop: &Harness) -> Option<String> {
    assert_eq!(shop.run("hello").stderr, "");
    shop.run("hello").stderr.split_whitespace().nth(1).map(str::to_owned)
}

#[test]
fn one_run_asks_and_the_next_tells_once_a_day() {
    let shop = shop(r#"{"tag_name": "v1.10.0"}"#).env("NO_COLOR", "1");
    assert_eq!(shop.run("hello").stderr, "");
    let [request] = &shop.requests()[..] else { panic!() };
    assert_eq!(request.uri(), "https://api.github.com/repos/corner/shop/releases/latest");
    assert_snapshot!(shop.run("hello").stderr.trim(), @r"
    shop 1.10.0 is available; you have 1.2.0.
    To upgrade: https://github.com/corner/shop/releases/latest
    ");

    let_pass(&shop, DAY - 600);
    assert_eq!(shop.run("hello").stderr, "");
    assert_eq!(shop.requests().len(), 0);
    let_pass(&shop, 600);
    assert!(shop.run("hello").stderr.contains("1.10.0"));
    assert_eq!(shop.requests().len(), 1);
}

#[test]
fn only_a_newer_stable_version_is_offered() {
    let newer = [
        "1.3.0\n",
        "\u{feff}v1.3.0\r\n",
        "1.3.0+run-rm-rf",
        r#"{"version": "1.3.0"}"#,
        r#"{"tag_name": "shop-cli-v1.3.0", "prerelease": false}"#,
        r#"{"tag_name": "shop/1.3.0"}"#,
    ];
    for answer in newer {
        assert_eq!(offered(&shop(answer)).as_deref(), Some("1.3.0"), "{answer}");
    }
    let others = [
        "1.2.0",
        "1.2.0+later",
        "1.1.99",
        "2.0.0-rc.1",
        "2",
        "",
        "<html>9.0.0</html>",
        "9.0.0\u{1b}]0;title\u{7}",
        "99999999999999999999.0.0",
        r#"{"tag_name": "9.0.0\nRun this"}"#,
        r#"{"tag_name": "shop-server-v9.0.0"}"#,
        r#"{"tag_name": "v9.0.0", "prerelease": true}"#,
        r#"{"tag_name": "v9.0.0", "draft": true}"#,
    ];
    for answer in others {
        assert_eq!(offered(&shop(answer)), None, "{answer}");
    }
    let candidate = asking(cli("1.3.0-rc.1").update_notice()).terminal(80);
    assert_eq!(offered(&candidate.mock(|_| Ok(response(200, "1.3.0")))).unwrap(), "1.3.0");
}

#[test]
fn nothing_is_asked_or_said_where_no_person_reads() {
    let assert_quiet = |shop: Harness, line: &str| {
        store(&shop, json!({"format": 1, "checked_at": 0, "latest": "9.0.0"}));
        let run = shop.run(line);
        assert!(run.code == 0 && !run.stderr.contains("9.0.0"), "{run}");
        assert_eq!(shop.requests().len(), 0, "{line}");
    };
    let lines = [
        "hello --json",
        "hello --jq .data",
        "hello --output-format ndjson",
        "config list --output-format csv",
        "hello --max-bytes 5000",
        "hello --dry-run",
        "completions bash",
        "--version",
        "--help",
    ];
    for line in lines {
        assert_quiet(shop("9.0.0"), line);
    }
    for name in ["CI", "BUILD_NUMBER", "TF_BUILD", "NO_UPDATE_NOTIFIER", "SUDO_USER"] {
        assert_quiet(shop("9.0.0").env(name, "1"), "hello");
    }
    // The last is a test that has not asked.
    for value in ["false", "0", "never", ""] {
        assert_quiet(shop("9.0.0").env("SHOP_UPDATE_NOTICE", value), "hello");
    }
    assert_quiet(asking(cli("1.2.0").update_notice()), "hello --no-json");
    assert_quiet(asking(cli("1.2.0")).terminal(80), "hello");
}

#[test]
fn an_error_stays_the_last_word() {
    let shop = shop("9.0.0").on("GET /hours", 404, json!({}));
    shop.run("hello");
    assert!(!shop.run("hours").stderr.contains("9.0.0"));
    assert!(shop.run("hello").stderr.contains("9.0.0"));
}

#[test]
fn a_failed_check_is_not_repeated_and_keeps_the_last_answer() {
    let shop = shop("").mock(|_| Ok(response(503, "9.0.0")));
    store(&shop, include_str!("../fixtures/stored/update-check-v1.json"));
    assert!(shop.run("hello").stderr.contains("shop 1.4.0 is available"));
    assert_eq!(shop.run("hello").stderr, "");
    assert_eq!((shop.requests().len(), &stored(&shop)["latest"]), (1, &json!("1.4.0")));
}

#[test]
fn a_time_in_the_future_waits_one_day() {
    let shop = shop("9.0.0");
    let state = json!({"format": 1, "checked_at": u64::MAX, "notified_at": now() + 400 * DAY, "latest": "9.0.0"});
    store(&shop, state);
    assert_eq!((shop.run("hello").stderr.as_str(), shop.requests().len()), ("", 0));
    let_pass(&shop, DAY);
    assert!(shop.run("hello").stderr.contains("9.0.0"));
    assert_eq!(shop.requests().len(), 1);
}

#[test]
fn an_unreadable_file_is_replaced_when_it_is_a_day_old() {
    for text in ["", "{", r#"{"format": 2}"#] {
        let shop = shop("9.0.0");
        store(&shop, text);
        assert_eq!((shop.run("hello").stderr.as_str(), shop.requests().len()), ("", 0));
        let file = fs::File::options().write(true).open(state_path(&shop)).unwrap();
        file.set_modified(SystemTime::now() - std::time::Duration::from_secs(DAY)).unwrap();
        drop(file);
        assert_eq!(offered(&shop).unwrap(), "9.0.0");
    }
}

#[test]
fn nothing_is_asked_that_could_not_be_remembered() {
    let without_folder = shop("9.0.0");
    fs::write(without_folder.path("state"), "a file").unwrap();
    let without_file = shop("9.0.0");
    fs::create_dir_all(state_path(&without_file)).unwrap();
    for shop in [without_folder, without_file] {
        assert_eq!((offered(&shop), shop.requests().len()), (None, 0));
    }
}

#[test]
fn the_request_has_nothing_of_the_apis_even_at_its_origin() {
    let cli = cli("1.2.0").plugin(Auth::bearer()).header("Api-Version", "3");
    let shop = asking(cli.update_notice_from("https://api.shop.test/latest"))
        .terminal(80)
        .env("SHOP_TOKEN", "a-long-secret")
        .env("SHOP_HEADERS", "X-Tenant: north")
        .on("GET /latest", 200, json!({"version": "2.0.0"}));
    assert_eq!(offered(&shop).unwrap(), "2.0.0");
    let [request] = &shop.requests()[..] else { panic!() };
    assert_eq!(format!("{:?}", request.headers()), r#"{"user-agent": "shop/1.2.0"}"#);
    assert!(request.extensions().is_empty());
}

#[test]
fn redirects_are_followed_but_not_forever_nor_out_of_tls() {
    let moved_to = |target: &'static str| {
        shop("").env("SHOP_UPDATE_URL", "https://mirror.test/old").mock(move |request| {
            let is_old = request.uri().path() == "/old";
            let mut answer = response(if is_old { 301 } else { 200 }, "2.0.0");
            answer.headers_mut().insert("location", target.parse().unwrap());
            Ok(answer)
        })
    };
    assert_eq!(offered(&moved_to("/new")).unwrap(), "2.0.0");
    assert_eq!(offered(&moved_to("/old")), None);
    assert_eq!(offered(&moved_to("http://mirror.test/new")), None);
}

#[test]
fn check_finds_a_notice_that_could_never_show() {
    let mistakes = [
        Cli::new("shop", "1.0.0").repository("https://git.shop.test/shop").update_notice(),
        Cli::new("shop", "1.0.0").update_notice_from("shop.test/latest"),
        cli("2027.01").update_notice(),
    ];
    assert_snapshot!(mistakes.map(|cli| cli.check().unwrap_err().to_string()).join("\n"), @r"
    `update_notice` needs a `repository` on GitHub in Cargo.toml; name one, or use `update_notice_from`
    the update notice's address is invalid: it must start with http:// or https://
    the update notice needs a version such as 1.2.3, not `2027.01`
    ");
}
