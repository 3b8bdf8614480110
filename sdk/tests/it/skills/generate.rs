//! `skills gen` changes what it generated, and nothing of the author's.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{failure, large, read, shop, tree, write};

const MAIN: &str = "skills/shop/SKILL.md";
const START: &str = "<!-- AUTO-GEN:START commands -->";
const END: &str = "<!-- AUTO-GEN:END -->";

/// Runs another CLI's `skills gen` on the skills in `author`'s working folder.
fn regenerate(cli: Cli, author: &Harness, flags: &str) -> agent_cli_sdk::testing::Transcript {
    let folder = agent_cli_sdk::quote(&author.path("skills").to_string_lossy());
    Harness::new(cli).run(&format!("skills gen --dir {folder} {flags}"))
}

#[test]
fn init_writes_the_default_skill() {
    let shop = Harness::new(shop());
    assert_eq!(shop.run("skills gen --init").data()["written"], json!(["SKILL.md"]));
    assert_eq!(read(shop.path(MAIN)), shop.run("skills read").stdout);
    assert_eq!(shop.run("skills gen --check").data()["written"], json!([]));
}

#[test]
fn a_name_and_a_folder_can_be_chosen() {
    let shop = Harness::new(shop());
    shop.run("skills gen refunds --init --dir docs/agents").data();
    assert!(read(shop.path("docs/agents/refunds/SKILL.md")).starts_with("---\nname: refunds\n"));
    for name in ["../x", "Refunds", "a--b", &"a".repeat(65)] {
        assert_eq!(shop.run_args(["skills", "gen", "--init", name]).code, 2, "{name}");
    }
}

#[test]
fn init_over_an_existing_file_needs_force() {
    let shop = Harness::new(shop());
    write(shop.path(MAIN), b"Mine, caf\xe9");
    assert_eq!(failure(&shop.run("skills gen --init")), "1 already_exists");
    assert_eq!(std::fs::read(shop.path(MAIN)).unwrap(), b"Mine, caf\xe9");
    shop.run("skills gen --init --force").data();
    assert_eq!(read(shop.path(MAIN)), shop.run("skills read").stdout);
}

#[test]
fn a_file_without_one_clear_block_is_left_untouched() {
    let shop = Harness::new(shop());
    let pair = format!("{START}\n{END}\n");
    for content in [
        format!("Mine\n{START}\nAlso mine").into_bytes(),
        format!("Mine\n{END}\nAlso mine").into_bytes(),
        format!("{END}\nMine\n{START}").into_bytes(),
        format!("{pair}Mine\n{pair}").into_bytes(),
        b"Mine".to_vec(),
        [b"caf\xe9\n", pair.as_bytes()].concat(),
    ] {
        write(shop.path(MAIN), &content);
        for line in ["skills gen", "skills gen --force"] {
            assert_eq!(failure(&shop.run(line)), "3 invalid_config");
            assert_eq!(std::fs::read(shop.path(MAIN)).unwrap(), content);
        }
    }
}

#[test]
fn check_and_dry_run_write_nothing() {
    let shop = Harness::new(shop());
    assert_eq!(failure(&shop.run("skills gen")), "3 missing_config");
    assert_eq!(failure(&shop.run("skills gen --check")), "3 out_of_date");
    shop.run("skills gen --init --dry-run").data();
    assert!(!shop.path("skills").exists());

    let stale = format!("{START}\nold\n{END}");
    write(shop.path(MAIN), &stale);
    assert_eq!(failure(&shop.run("skills gen --check")), "3 out_of_date");
    assert_eq!(shop.run("skills gen --dry-run").data()["preview"]["written"], json!(["SKILL.md"]));
    assert_eq!(read(shop.path(MAIN)), stale);
}

#[test]
fn a_checkout_with_crlf_is_current() {
    let shop = Harness::new(large(&["red", "blue"]));
    shop.run("skills gen --init").data();
    for path in tree(&shop.path("")).into_keys().map(|path| shop.path(path)) {
        write(&path, read(&path).replace('\n', "\r\n"));
    }
    assert_eq!(shop.run("skills gen --check").code, 0);
}

#[test]
fn references_follow_the_groups_and_the_authors_own_are_kept() {
    let author = Harness::new(large(&["red", "blue"]));
    author.run("skills gen --init").data();
    write(author.path("skills/shop/references/notes.md"), "Mine");

    let next = || large(&["red", "green"]);
    assert_eq!(failure(&regenerate(next(), &author, "--check")), "3 out_of_date");
    let report = regenerate(next(), &author, "").data();
    assert_eq!(report["written"], json!(["SKILL.md", "references/green.md"]));
    assert_eq!(report["removed"], json!(["references/blue.md"]));

    regenerate(shop(), &author, "").data();
    let files: Vec<_> = tree(&author.path("skills/shop")).into_keys().collect();
    assert_eq!(files, ["SKILL.md", "references/notes.md"]);
}

#[test]
fn an_authors_file_in_the_place_of_a_reference_needs_force() {
    let shop = Harness::new(large(&["red", "blue"]));
    write(shop.path(MAIN), format!("{START}{END}"));
    write(shop.path("skills/shop/references/red.md"), "Mine");
    let before = tree(&shop.path(""));
    assert_eq!(failure(&shop.run("skills gen")), "1 already_exists");
    assert_eq!(tree(&shop.path("")), before);
    shop.run("skills gen --force").data();
    assert!(read(shop.path("skills/shop/references/red.md")).contains("`red task-0 "));
}

#[test]
fn a_package_that_would_miss_new_files_is_told() {
    let shop = Harness::new(shop());
    write(shop.path("Cargo.toml"), "");
    assert!(shop.run("skills gen --init").stderr.contains("cargo::rerun-if-changed=skills"));
    write(shop.path("build.rs"), "");
    assert_eq!(shop.run("skills gen").stderr, "");
}

fn prose() -> impl Strategy<Value = String> {
    let awkward =
        ["\n", "\r\n", "\r", "---", "\u{feff}", "$&", "| a |", "<!--", "-->", "\t ", "\0"];
    let piece = prop_oneof![
        prop::sample::select(awkward.to_vec()).prop_map(str::to_owned),
        prop::sample::select(vec![START, END]).prop_map(|marker| format!("`{marker}` ")),
        "[^`]{0,12}",
    ];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn gen_is_idempotent_and_keeps_every_byte_outside_the_markers(
        before in prose(), stale in prose(), after in prose(),
    ) {
        let shop = Harness::new(shop());
        let (before, after) = (before + START, format!("{END}{after}"));
        write(shop.path(MAIN), format!("{before}{stale}{after}"));
        shop.run("skills gen").data();
        let once = read(shop.path(MAIN));
        let block = once.strip_prefix(&before).and_then(|rest| rest.strip_suffix(&after));
        prop_assert!(block.is_some_and(|it| it.contains("| `orders get <id>` |")), "{once:?}");

        prop_assert_eq!(shop.run("skills gen").data()["written"].take(), json!([]));
        prop_assert_eq!(read(shop.path(MAIN)), once);
    }
}
