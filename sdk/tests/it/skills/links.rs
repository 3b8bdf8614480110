//! A user's symlinks survive a sync, and a script keeps its run bit.

#![cfg(unix)] // On Windows it takes a privilege to make a link.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use agent_cli_sdk::testing::Harness;

use super::{bundled, failure, outcomes, read, shop, successor, tree, write};

fn link(shop: &Harness, from: &str, to: &str) -> PathBuf {
    let path = shop.home().join(from);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(to, &path).unwrap();
    path
}

#[test]
fn two_targets_joined_by_a_link_share_one_copy() {
    for (from, to) in [
        (".claude/skills", "../.agents/skills"),
        (".agents/skills", "../.claude/skills"),
        (".claude/skills/shop", "../../.agents/skills/shop"),
    ] {
        let shop = Harness::new(shop());
        fs::create_dir(shop.home().join(".claude")).unwrap();
        let link = link(&shop, from, to);
        let sync = shop.run("skills sync");
        assert_eq!(outcomes(&sync), "agents/shop installed, claude/shop shared", "{from}");
        assert_eq!(tree(&shop.home()).keys().filter(|it| it.ends_with("SKILL.md")).count(), 1);
        assert_eq!(outcomes(&shop.run("skills remove --dry-run")), "agents/shop removed");
        assert_eq!(outcomes(&shop.run("skills remove")), "agents/shop removed");
        assert!(link.is_symlink(), "{from}");
    }
}

#[test]
fn a_copy_that_the_user_moved_and_linked_is_kept_current_there() {
    let old = Harness::new(bundled());
    old.run("skills sync").data();
    let moved = old.home().join("dotfiles");
    fs::rename(old.home().join(".agents/skills/shop"), &moved).unwrap();
    let link = link(&old, ".agents/skills/shop", "../../dotfiles");
    let new = successor(shop(), &old);
    new.run("skills sync").data();
    assert_eq!(read(moved.join("SKILL.md")), new.run("skills read").stdout);

    // As a sync leaves it that is killed between its two renames.
    let debris = old.home().join(".shop.partial-old-shop");
    fs::rename(&moved, &debris).unwrap();
    assert_eq!(outcomes(&new.run("skills sync")), "agents/shop installed");
    assert!(link.is_symlink() && moved.join("SKILL.md").exists() && !debris.exists());
}

#[test]
fn forcing_replaces_a_link_to_anothers_folder_and_never_empties_it() {
    let shop = Harness::new(shop());
    write(shop.home().join("source/SKILL.md"), "Theirs");
    let link = link(&shop, ".agents/skills/shop", "../../source");
    assert_eq!(outcomes(&shop.run("skills sync")), "agents/shop foreign");
    assert_eq!(outcomes(&shop.run("skills sync --force")), "agents/shop updated");
    assert!(!link.is_symlink());
    assert_eq!(read(shop.home().join("source/SKILL.md")), "Theirs");
}

#[test]
fn a_circle_of_links_is_a_failed_target() {
    let shop = Harness::new(shop());
    link(&shop, ".agents/skills", "skills");
    assert_eq!(failure(&shop.run("skills sync")), "3 skill_sync_failed");
}

#[test]
fn a_script_keeps_its_run_bit_and_a_lost_one_is_restored() {
    let shop = Harness::new(bundled());
    shop.run("skills sync").data();
    let script = shop.home().join(".agents/skills/shop-audit/scripts/audit.sh");
    let is_runnable = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o100 != 0;
    assert!(is_runnable(&script) && !is_runnable(&script.with_file_name("../SKILL.md")));

    fs::set_permissions(&script, fs::Permissions::from_mode(0o644)).unwrap();
    let sync = shop.run("skills sync");
    assert_eq!(outcomes(&sync), "agents/shop unchanged, agents/shop-audit updated");
    assert!(is_runnable(&script));
}
