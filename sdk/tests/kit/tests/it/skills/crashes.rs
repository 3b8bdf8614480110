//! Syncs that race, are killed or are interrupted never leave half a skill.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use agent_cli_testkit::Sandbox;

use super::BINARY;

const AGENTS: [&str; 4] = [".agents", ".claude", ".codex", ".cursor"];
const RELEASES: [&str; 2] = ["first", "second"];

/// The content of each file, and none for each folder.
type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

/// One home folder that two releases of a CLI take turns to sync.
struct Machine {
    releases: [Sandbox; 2],
    /// What each release leaves in an agent's `skills` folder.
    whole: [Tree; 2],
}

impl Machine {
    /// With the second release installed.
    fn new() -> Self {
        let sandbox = Sandbox::new(BINARY);
        AGENTS.iter().for_each(|agent| fs::create_dir(sandbox.home().join(agent)).unwrap());
        let releases = RELEASES.map(|release| sandbox.clone().env("RELEASE", release));
        let whole = releases.each_ref().map(|release| {
            release.run("skills sync").data();
            tree(&release.home().join(".agents/skills"))
        });
        assert_ne!(whole[0], whole[1]);
        Self { releases, whole }
    }

    fn folders(&self) -> [PathBuf; 4] {
        AGENTS.map(|agent| self.releases[0].home().join(agent).join("skills"))
    }

    fn start(&self, release: usize) -> Child {
        self.releases[release].command("skills sync").spawn().unwrap()
    }

    /// Waits until a sync is seen writing, or else returns false when it has ended.
    fn await_writing(&self, sync: &mut Child) -> bool {
        let folders = self.folders();
        let is_writing = || folders.iter().any(|it| it.read_dir().unwrap().count() != 2);
        loop {
            if is_writing() {
                return true;
            }
            if sync.try_wait().unwrap().is_some() {
                return false;
            }
            std::thread::yield_now();
        }
    }

    /// Whether every folder holds just what one of `releases` installs, with no debris.
    fn is_clean(&self, releases: &[usize]) -> bool {
        let is_whole = |found: Tree| releases.iter().any(|&it| self.whole[it] == found);
        self.folders().iter().map(|folder| tree(folder)).all(is_whole)
    }

    #[track_caller]
    fn assert_no_agent_sees_half_a_skill(&self) {
        let only_shop = |tree: &Tree| -> Tree {
            tree.clone().into_iter().filter(|(path, _)| path.starts_with("shop")).collect()
        };
        for folder in self.folders() {
            let found = only_shop(&tree(&folder));
            let is_whole = self.whole.iter().any(|whole| only_shop(whole) == found);
            assert!(found.is_empty() || is_whole, "{:?}", found.keys());
        }
    }
}

fn tree(folder: &Path) -> Tree {
    let mut found = Tree::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = PathBuf::from(path.file_name().unwrap());
        if path.is_dir() {
            found.extend(tree(&path).into_iter().map(|(inner, it)| (name.join(inner), it)));
        }
        found.insert(name, fs::read(&path).ok());
    }
    found
}

#[test]
fn syncs_at_once_all_succeed_and_leave_whole_skills() {
    let machine = Machine::new();
    for _ in 0..5 {
        let syncs: Vec<_> = (0..8).map(|number| machine.start(number % 2)).collect();
        for sync in syncs {
            let sync = machine.releases[0].transcript("", &sync.wait_with_output().unwrap());
            let changes = sync.data().to_string();
            assert!(!changes.contains(r#""note":"#), "none is foreign or edited: {changes}");
        }
        assert!(machine.is_clean(&[0, 1]));
    }
}

#[test]
fn after_a_killed_sync_the_next_leaves_whole_skills_and_no_debris() {
    const KILLS: usize = 200;
    let (machine, mut random) = (Machine::new(), fastrand::Rng::with_seed(5));
    let mut halfway = 0;
    for release in (0..KILLS).map(|round| round % 2) {
        let mut sync = machine.start(release);
        machine.await_writing(&mut sync);
        std::thread::sleep(Duration::from_micros(random.u64(..2000)));
        sync.kill().unwrap();
        sync.wait().unwrap();
        machine.assert_no_agent_sees_half_a_skill();
        halfway += usize::from(!machine.is_clean(&[0, 1]));

        machine.releases[release].run("skills sync").data();
        assert!(machine.is_clean(&[release]));
    }
    println!("{halfway} of {KILLS} kills came in the middle of a swap");
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_no_partial_file() {
    let machine = Machine::new();
    for release in (0..20).map(|round| round % 2) {
        // Started first, so that the signal is not late.
        let shell = machine.releases[0].with_binary("/bin/sh");
        let mut killer = shell.command("-c 'read id && kill -INT $id'").spawn().unwrap();
        let mut sync = machine.start(release);
        if machine.await_writing(&mut sync) {
            let id = format!("{}\n", sync.id());
            std::io::Write::write_all(killer.stdin.as_mut().unwrap(), id.as_bytes()).unwrap();
        }
        killer.wait().unwrap();
        sync.wait().unwrap();
        assert!(machine.is_clean(&[0, 1]));
    }
}
