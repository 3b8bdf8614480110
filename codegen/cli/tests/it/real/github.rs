//! The largest API: can a command be found, and does its skill stay small?

use agent_cli_testkit::tokens::assert_within;

use crate::support::{harness, import};

/// Tasks in plain words, each with the command that does it. They are model-labelled.
const TASKS: &str = include_str!("../../fixtures/github-tasks.tsv");

#[test]
#[ignore = "needs GitHub's document"]
fn plain_words_find_the_command_among_the_first_five() {
    let import = import(&super::text("github"));
    let github = harness(&import);
    let tasks: Vec<_> = TASKS.lines().map(|line| line.split_once('\t').unwrap()).collect();
    let is_found = |(task, command): &&(&str, &str)| {
        assert!(import.manifest.command(command).is_some(), "there is no `{command}`");
        let found = github.run_args(["commands", task, "--jq", ".data[:5][].command"]).stdout;
        let is_found = found.lines().any(|line| line == *command);
        if !is_found {
            println!("missed: {task} -> {command}; got {}", found.replace('\n', ", "));
        }
        is_found
    };
    let found = tasks.iter().filter(is_found).count();
    println!("found {found} of {}", tasks.len());
    assert!(tasks.len() >= 30 && found * 10 >= tasks.len() * 9);
}

#[test]
#[ignore = "needs GitHub's document, Node and gpt-tokenizer"]
fn its_skill_is_cheap() {
    let skill = harness(&import(&super::text("github"))).run("skills read").stdout;
    assert!(skill.contains("There are 1234 commands"), "{skill}");
    assert_within(2000, "SKILL.md for GitHub", &skill);
}
