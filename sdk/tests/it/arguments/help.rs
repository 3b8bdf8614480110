//! Help, for the CLI, a group and a command.

use agent_cli_sdk::manifest::Flag;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::shop::{cli, offline, shop, transcripts};

#[test]
fn the_shop_has_no_mistakes() {
    cli().check().unwrap();
}

#[test]
fn a_group_lists_what_is_inside() {
    assert_snapshot!(transcripts(&shop(), &["orders --help", "orders parcels -h"]));
    let top = shop().run("").stdout;
    assert!(
        top.starts_with("Run the shop\n\nUsage: shop <COMMAND>\n\nCommands:\n  orders "),
        "{top}"
    );
}

#[test]
fn a_command_shows_values_defaults_limits_and_examples() {
    assert_snapshot!(transcripts(&shop(), &["orders list --help"]));
}

#[test]
fn a_command_shows_its_own_arguments_first() {
    let own = |command: &str| {
        let help = shop().run(&format!("{command} --help")).stdout;
        format!("{}----\n", help.split_once("Common options:").unwrap().0)
    };
    let commands = ["orders create", "orders cancel", "orders parcels duplicate", "build"];
    assert_snapshot!(commands.map(own).concat());
}

#[test]
fn only_the_framework_flags_that_apply_are_shown() {
    let shows = |command: &str| {
        let help = shop().run(&format!("orders {command} -h")).stdout;
        ["--dry-run", "--yes", "--all-pages"].map(|flag| help.contains(flag))
    };
    assert_eq!(shows("get"), [false, false, false]);
    assert_eq!(shows("create"), [true, false, false]);
    assert_eq!(shows("refund"), [true, true, false]);
}

#[test]
fn every_way_to_ask_gives_the_same_help_and_runs_nothing() {
    let shop = shop();
    let expected = shop.run("orders get --help").stdout;
    for line in ["help orders get", "orders help get", "-h orders get", "orders get 1 --bad -h"] {
        assert_eq!(shop.run(line).stdout, expected, "{line}");
    }
    assert!(shop.requests().is_empty());
}

#[test]
fn help_wraps_and_has_colour_only_on_a_terminal() {
    let terminal = shop().terminal(60);
    assert!(terminal.run("orders list -h").stdout.contains('\x1b'));
    let plain = terminal.env("NO_COLOR", "1").run("orders list -h").stdout;
    assert!(plain.lines().all(|line| line.len() <= 60 && !line.contains('\x1b')), "{plain}");
}

/// 注文を検索する。名前と住所のどちらでも探すことができ、結果は新しいものから順に並びます。倉庫にある注文も含まれます。
///
/// This paragraph was broken for the width of a source file, which is wider than some terminals
/// and narrower than others. See https://docs.example.com/search/orders/by-name-and-address.
///
/// - A list item keeps its own line, and when it is too long for the terminal it goes on below its first word.
/// - So does the next.
#[command(get = "/search", paginate(link), example = "--words 東京 --all-pages")]
struct Search {
    /// What to look for, in the name of the customer or in any line of the address that it goes to.
    #[arg(short = 'w')]
    words: String,
    /// Mark the words that match.
    attributes_to_highlight_in_each_result: Vec<String>,
}

#[test]
fn help_is_laid_out_for_the_terminal() {
    let shop = Harness::new(cli().commands(commands![Search]).plugin(Auth::bearer()));
    for width in [80, 100, 120] {
        let terminal = shop.clone().terminal(width).env("NO_COLOR", "1");
        let lines = ["--help", "search --help", "orders create --help", "help orders refund --all"];
        let help = transcripts(&terminal, &lines);
        assert!(help.lines().all(|line| console::measure_text_width(line) <= width), "{help}");
        assert_snapshot!(format!("at_{width}_columns"), help);
    }
}

#[test]
fn every_flag_that_applies_is_named_and_all_describes_it() {
    let shop = shop();
    for command in &cli().manifest().unwrap().commands {
        let usual = shop.run(&format!("help {}", command.name)).stdout;
        let all = shop.run(&format!("help {} --all", command.name)).stdout;
        assert_eq!(shop.run(&format!("{} --help --all", command.name)).stdout, all);
        for flag in Flag::ALL.iter().filter(|it| it.is_shown_for(command) && **it != Flag::Help) {
            assert!(usual.contains(&*flag.name_for(command)), "{flag} in {usual}");
            assert!(all.contains(flag.help()), "{flag} in {all}");
        }
        assert!(!usual.contains(Flag::Json.help()), "{usual}");
    }
}

#[test]
fn authors_tools_are_listed_only_on_request() {
    let shop = Harness::new(cli().rename("codegen", "generate").rename("config", "settings"));
    for (group, tool) in [("", "\n  generate "), ("skills", "\n  gen ")] {
        assert!(!shop.run(&format!("help {group}")).stdout.contains(tool));
        assert!(shop.run(&format!("help {group} --all")).stdout.contains(tool));
    }
    let help = shop.run("help").stdout;
    let mut sections = help.split("\n\n");
    assert!(
        sections.any(|it| it.starts_with("Account and setup:") && it.contains("\n  settings "))
    );
    assert!(shop.run("generate --help").stdout.starts_with("Generate"));
}

#[test]
fn an_author_chooses_headings() {
    let cli = cli()
        .heading("Selling", ["orders", "doctor"])
        .heading("Account and setup", ["mcp"])
        .heading("Money back", ["orders cancel", "orders refund"]);
    cli.check().unwrap();
    assert_snapshot!(transcripts(&Harness::new(cli), &["help", "help orders"]));

    let mistaken = offline().heading("A", ["ordrs", "doctor"]).heading("B", ["doctor"]);
    assert_snapshot!(mistaken.check().unwrap_err(), @r"
    the heading `A` lists `ordrs`, which is no command or group
    `doctor` is listed under two headings
    ");
}

#[test]
fn a_mounted_cli_always_gives_the_whole_command_line() {
    let cli = cli().commands(commands![Search]).plugin(Auth::bearer()).mounted_as("corp store");
    let corp = Harness::new(cli).on("GET /orders/1", 401, json!({}));
    let skill = "skills gen --init";
    for line in [
        "help",
        "help orders",
        "help search",
        "orders lsit",
        "search",
        "orders get 1",
        "explain",
        "explain search",
        "doctor",
        skill,
    ] {
        let run = corp.run(line);
        let mut printed = run.stdout + &run.stderr;
        if line == skill {
            printed = std::fs::read_to_string(corp.path("skills/shop/SKILL.md")).unwrap();
        }
        assert!(printed.contains("corp store "), "{line}: {printed}");
        assert!(!printed.contains("`shop ") && !printed.contains("  shop "), "{line}: {printed}");
    }
    let server = corp.run("mcp config").data()["config"]["mcpServers"]["shop"].take();
    assert_eq!(server, json!({"command": "corp", "args": ["store", "mcp", "serve"]}));
    assert_eq!(corp.run("completions bash").code, 2);
}
