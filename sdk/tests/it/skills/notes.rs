//! A user's notes outlive every copy of a skill, and the skill says what it needs to be used.

use agent_cli_sdk::testing::Harness;

use super::{large, outcomes, read, shop, successor, tree, write};

const NOTES: &str = ".agents/skills/shop/NOTES.md";

#[test]
fn notes_are_no_edit_and_survive_upgrades_force_and_removal() {
    let old = Harness::new(shop());
    old.run("skills sync").data();
    assert!(old.run("skills read").stdout.contains("`NOTES.md`"));
    write(old.home().join(NOTES), "Mine");
    assert_eq!(outcomes(&old.run("skills sync")), "agents/shop unchanged");

    let new = successor(large(&["red"]), &old);
    assert_eq!(outcomes(&new.run("skills sync")), "agents/shop updated");
    write(old.home().join(".agents/skills/shop/SKILL.md"), "Edited");
    assert_eq!(outcomes(&new.run("skills sync --force")), "agents/shop updated");
    assert_eq!(outcomes(&new.run("skills remove --force")), "agents/shop removed");
    assert_eq!(tree(&old.home()).into_keys().collect::<Vec<_>>(), [NOTES]);

    assert_eq!(outcomes(&new.run("skills sync")), "agents/shop installed");
    assert_eq!(read(old.home().join(NOTES)), "Mine");
}

#[test]
fn notes_come_back_from_a_sync_that_was_killed() {
    let shop = Harness::new(shop());
    write(shop.home().join(".agents/skills/.shop.partial-old-shop/NOTES.md"), "Mine");
    assert_eq!(outcomes(&shop.run("skills sync")), "agents/shop installed");
    assert_eq!(read(shop.home().join(NOTES)), "Mine");
}

#[test]
fn the_skill_says_how_to_install_the_binary() {
    let skill = |cli| Harness::new(cli).run("skills read").stdout;
    let hosted = || shop().repository("https://git.test/shop");
    assert!(!skill(shop()).contains("is missing"));
    assert!(skill(hosted()).contains("install it: `https://git.test/shop`."));
    assert!(skill(hosted().install("get shop | sh")).contains("install it: `get shop | sh`."));
    assert!(shop().install("one\ntwo").check().is_err());
}
