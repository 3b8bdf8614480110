//! `commands` lists a CLI's own commands, or searches them all.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::shop;
use crate::skills::from_data;

#[test]
fn with_no_words_it_lists_the_clis_own_commands() {
    let listed = json!([
        {"command": "orders list", "summary": "List orders."},
        {"command": "orders move", "summary": "Move an order to another state."},
    ]);
    assert_eq!(shop().run("commands").data(), listed);
}

#[test]
fn words_are_found_in_names_summaries_and_parameters() {
    for (words, best) in [
        ("move", "orders move"),
        ("another state", "orders move"),
        ("courier", "orders move"),
        ("'show all orders'", "orders list"),
        ("install the skills", "skills sync"),
    ] {
        assert_eq!(shop().run(&format!("commands {words}")).data()[0]["command"], best, "{words}");
    }
}

#[test]
fn two_words_find_the_one_that_they_make() {
    let acme = Harness::new(Cli::new("acme", "1.0.0").plugin(Auth::bearer()));
    for (words, best) in [("log in", "auth login"), ("how to Log Out", "auth logout")] {
        assert_eq!(acme.run(&format!("commands {words}")).data()[0]["command"], best, "{words}");
    }
}

#[test]
fn no_match_is_an_empty_success() {
    assert_eq!(shop().run("commands zebra").data(), json!([]));
}

#[test]
fn one_of_a_thousand_commands_is_found_and_explained_in_two_calls() {
    let command = |number| {
        let summary = if number == 700 { "Archive a widget" } else { "Polish a widget" };
        json!({"name": format!("task-{number}"), "summary": summary})
    };
    let shop = Harness::new(from_data(json!([]), (0..1000).map(command).collect()));
    let matches = shop.run("commands archive the widget").data();
    assert_eq!(matches.as_array().unwrap().len(), 10);
    let explained = shop.run_args(["explain", matches[0]["command"].as_str().unwrap()]).data();
    assert_eq!(explained["usage"], "shop task-700");
}
