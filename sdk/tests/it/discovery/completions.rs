//! What the completion scripts are told. The test kit runs them in real shells.

use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::{cli, shop};

fn answer(shell: &str, line: &str) -> String {
    let answer = shop().env("AGENT_CLI_COMPLETE", line).run(&format!("completions {shell}"));
    assert_eq!((answer.code, answer.stderr.as_str()), (0, ""), "{line}");
    answer.stdout
}

fn offers(line: &str) -> String {
    let answer = answer("fish", line);
    answer.lines().map(|it| it.split('\t').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn commands_flags_and_values_are_offered_where_they_fit() {
    for (line, expected) in [
        ("shop or", "orders"),
        ("shop orders ", "list move"),
        ("./bin/shop --json --profile work orders l", "list"),
        ("shop --output-format ", "json text ndjson csv"),
        ("shop orders list --st", "--status"),
        ("shop orders list --a", "--all-pages"),
        ("shop orders move --a", ""),
        ("shop orders move --y", "--yes"),
        ("shop orders list --status ", "open paid"),
        ("shop orders list -s p", "paid"),
        ("shop orders list --status=o", "--status=open"),
        ("shop orders list --status 'o", "open"),
        ("shop orders list --status open ", ""),
        ("shop orders move ", ""),
        ("shop orders move 7 ", "open paid"),
        ("shop orders move --courier 'Fast Co' --notify 7 ", "open paid"),
        ("shop orders move 7 --courier ", ""),
        ("shop orders move -- -7 ", "open paid"),
        ("shop completions ", "bash zsh fish powershell"),
    ] {
        assert_eq!(offers(line), expected, "{line}");
    }
}

#[test]
fn a_line_that_leads_nowhere_gets_no_offers_and_no_error() {
    for line in ["shop", " ", "shop nothing ", "shop --wrong ", "shop # or", "shop é"] {
        assert_eq!(offers(line), "", "{line}");
    }
}

#[test]
fn each_shell_is_answered_in_its_own_form() {
    let line = "shop orders list --status ";
    assert_eq!(answer("bash", "shop orders list --status=o"), "pen\n");
    assert_eq!(answer("zsh", line), "open:Not yet paid.\npaid:Settled.\n");
    assert_eq!(answer("powershell", line), "open\tNot yet paid.\npaid\tSettled.\n");
}

#[test]
fn the_powershell_script_calls_the_cli_by_its_own_names() {
    let cli = cli().name("my-shop").rename("completions", "tab");
    let script = Harness::new(cli).run("tab powershell").stdout;
    let named: Vec<_> = script.lines().map(str::trim).filter(|it| it.contains("my-shop")).collect();
    assert_snapshot!(named.join("\n"), @r"
    Register-ArgumentCompleter -Native -CommandName 'my-shop', ('my-shop' + '.exe') -ScriptBlock {
    $offers = & 'my-shop' tab powershell
    ");
}
