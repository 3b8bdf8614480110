//! `skills sync` and `skills remove` reach every agent, and touch only what they installed.

use std::fs;

use agent_cli_sdk::skills::Target;
use agent_cli_sdk::testing::Harness;

use super::{bundled, failure, outcomes, read, shop, successor, tree, write};

const COPY: &str = ".agents/skills/shop/SKILL.md";

#[test]
fn a_sync_installs_once_and_a_removal_leaves_no_file() {
    let shop = Harness::new(shop());
    assert_eq!(outcomes(&shop.run("skills sync")), "agents/shop installed");
    assert_eq!(read(shop.home().join(COPY)), shop.run("skills read").stdout);
    assert_eq!(outcomes(&shop.run("skills sync")), "agents/shop unchanged");
    assert_eq!(outcomes(&shop.run("skills remove")), "agents/shop removed");
    assert_eq!(outcomes(&shop.run("skills remove")), "");
    assert_eq!(shop.home().join(".agents/skills").read_dir().unwrap().count(), 0);
}

#[test]
fn every_agent_that_is_present_gets_a_copy() {
    let shop = Harness::new(shop());
    for folder in [".claude", ".codex", ".cursor", ".zcode", ".openclaw", ".pi"] {
        fs::create_dir(shop.home().join(folder)).unwrap();
    }
    shop.run("skills sync").data();
    let files = tree(&shop.home());
    let roots: Vec<_> =
        files.keys().filter_map(|it| it.strip_suffix("/skills/shop/SKILL.md")).collect();
    assert_eq!(
        roots,
        [".agents", ".claude", ".codex", ".cursor", ".openclaw", ".pi/agent", ".zcode"]
    );
}

#[test]
fn variables_move_an_agents_folder() {
    for variable in ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR"] {
        let shop = Harness::new(shop());
        let moved = shop.path("moved");
        let shop = shop.env(variable, moved.to_string_lossy());
        shop.run("skills sync").data();
        assert!(moved.join("skills/shop/SKILL.md").exists(), "{variable}");
        shop.run("skills remove").data();
        assert!(tree(&moved).is_empty(), "{variable}");
    }
}

#[test]
fn targets_can_be_named_and_authors_can_add_their_own() {
    let shop = Harness::new(shop());
    let named = shop.run("skills sync --target codex --target claude");
    assert_eq!(outcomes(&named), "claude/shop installed, codex/shop installed");
    assert_eq!(outcomes(&shop.run("skills remove --target codex")), "codex/shop removed");
    assert_eq!(failure(&shop.run("skills sync --target clyde")), "2 invalid_argument");

    let own = Harness::new(super::shop().sync_targets([Target::new("robot", ".robot")]));
    fs::create_dir(own.home().join(".robot")).unwrap();
    assert_eq!(outcomes(&own.run("skills sync")), "robot/shop installed");
}

#[test]
fn a_project_gets_two_copies_and_the_home_folder_none() {
    let shop = Harness::new(shop());
    shop.run("skills sync --project").data();
    assert!(shop.path(COPY).exists() && shop.path(".claude/skills/shop/SKILL.md").exists());
    assert!(tree(&shop.home()).is_empty());
    let removed = shop.run("skills remove --project");
    assert_eq!(outcomes(&removed), "agents/shop removed, claude/shop removed");
}

#[test]
fn a_dry_run_says_what_would_happen_and_changes_nothing() {
    let shop = Harness::new(shop());
    assert_eq!(outcomes(&shop.run("skills sync --dry-run")), "agents/shop installed");
    assert!(!shop.home().join(".agents").exists());
    shop.run("skills sync").data();
    let before = tree(&shop.home());
    assert_eq!(outcomes(&shop.run("skills remove --dry-run")), "agents/shop removed");
    assert_eq!(tree(&shop.home()), before);
}

#[test]
fn a_new_release_swaps_each_skill_whole_and_drops_those_it_lost() {
    let old = Harness::new(bundled());
    old.run("skills sync").data();
    let new = successor(shop(), &old);
    assert_eq!(outcomes(&new.run("skills sync")), "agents/shop updated, agents/shop-audit removed");
    let files: Vec<_> = tree(&old.home().join(".agents/skills")).into_keys().collect();
    assert_eq!(files, ["shop/.agent-cli.json", "shop/SKILL.md"]);
}

#[test]
fn a_forced_sync_keeps_an_edited_skill_that_the_release_lost() {
    let old = Harness::new(bundled());
    old.run("skills sync").data();
    write(old.home().join(".agents/skills/shop-audit/notes.md"), "Mine");
    let forced = successor(shop(), &old).run("skills sync --force");
    assert_eq!(outcomes(&forced), "agents/shop updated, agents/shop-audit edited");
}

#[test]
fn a_skill_that_something_else_made_is_left_alone_until_forced() {
    for path in [COPY, ".agents/skills/shop"] {
        let shop = Harness::new(shop());
        write(shop.home().join(path), "Theirs");
        assert_eq!(outcomes(&shop.run("skills sync")), "agents/shop foreign");
        assert_eq!(outcomes(&shop.run("skills remove --force")), "");
        assert_eq!(read(shop.home().join(path)), "Theirs");
        assert_eq!(outcomes(&shop.run("skills sync --force")), "agents/shop updated");
        assert_eq!(read(shop.home().join(COPY)), shop.run("skills read").stdout);
    }
}

#[test]
fn another_clis_skill_of_the_same_name_is_left_alone() {
    let theirs = Harness::new(bundled().name("rival"));
    theirs.run("skills sync").data();
    let (before, ours) = (tree(&theirs.home()), successor(shop(), &theirs));
    assert_eq!(outcomes(&ours.run("skills sync")), "agents/shop foreign");
    assert_eq!(outcomes(&ours.run("skills remove --force")), "");
    assert_eq!(tree(&theirs.home()), before);
}

#[test]
fn an_edited_copy_is_left_alone_until_forced() {
    for file in ["SKILL.md", "notes/mine.md", ".env"] {
        let shop = Harness::new(shop());
        shop.run("skills sync").data();
        let (fresh, path) =
            (tree(&shop.home()), shop.home().join(".agents/skills/shop").join(file));
        write(&path, "Mine");
        assert_eq!(outcomes(&shop.run("skills sync")), "agents/shop edited");
        assert_eq!(outcomes(&shop.run("skills remove")), "agents/shop edited");
        assert_eq!(read(&path), "Mine");
        assert_eq!(outcomes(&shop.run("skills sync --force")), "agents/shop updated");
        assert_eq!(tree(&shop.home()), fresh);

        write(&path, "Mine");
        assert_eq!(outcomes(&shop.run("skills remove --force")), "agents/shop removed");
    }
}

#[test]
fn litter_and_line_endings_are_no_edit() {
    let shop = Harness::new(shop());
    shop.run("skills sync").data();
    let copy = shop.home().join(COPY);
    write(&copy, read(&copy).replace('\n', "\r\n"));
    write(copy.with_file_name(".DS_Store"), "");
    write(copy.with_file_name("__pycache__/a.pyc"), "");
    assert_eq!(outcomes(&shop.run("skills sync")), "agents/shop unchanged");
}

#[test]
fn a_users_copy_under_another_name_is_theirs() {
    let shop = Harness::new(shop());
    shop.run("skills sync").data();
    let skills = shop.home().join(".agents/skills");
    fs::rename(skills.join("shop"), skills.join("shop-backup")).unwrap();
    assert_eq!(outcomes(&shop.run("skills sync")), "agents/shop installed");
    assert_eq!(outcomes(&shop.run("skills remove --force")), "agents/shop removed");
    assert!(skills.join("shop-backup/SKILL.md").exists());
}

#[test]
fn one_failed_target_does_not_stop_the_others() {
    let shop = Harness::new(shop());
    write(shop.home().join(".claude/skills"), "A file, not a folder");
    fs::create_dir(shop.home().join(".codex")).unwrap();
    let sync = shop.run("skills sync");
    assert_eq!(failure(&sync), "3 skill_sync_failed");
    assert_eq!(outcomes(&sync), "agents/shop installed, claude/shop failed, codex/shop installed");
}

#[test]
fn with_no_home_folder_only_a_project_can_be_synced() {
    let shop = Harness::new(shop()).env("HOME", "");
    assert_eq!(failure(&shop.run("skills sync")), "3 skill_sync_failed");
    assert_eq!(shop.run("skills sync --project").code, 0);
}
