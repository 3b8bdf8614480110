//! Help, for the CLI, a group and a command.

use insta::assert_snapshot;

use super::shop::{cli, shop, transcripts};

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
        format!("{}----\n", help.split_once("Framework flags:").unwrap().0)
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
    let mut lines = plain.lines().filter(|line| !line.starts_with("Usage"));
    assert!(lines.all(|line| line.len() <= 60 && !line.contains('\x1b')), "{plain}");
}
