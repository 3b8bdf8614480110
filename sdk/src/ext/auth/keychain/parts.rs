//! Spreads a line over several entries, for a keychain whose entries are small.
//!
//! A line that fits is the main entry itself. A longer one is cut into parts, and the main entry
//! says which set of parts counts. New parts go into the other set before the main entry changes,
//! so a write that is interrupted leaves the old line or the new one.

use agent_cli_codegen::text::sha256;

use crate::base::Result;

/// The suffix of the main entry.
pub(super) const MAIN: &str = "";
/// Starts a main entry that goes on with a set's name, a colon and the line's hash.
const IN_PARTS: &str = "parts:";
const SETS: [&str; 2] = ["a", "b"];
/// Readers hold no lock, so a writer may take the parts away from under one.
const MOST_READS: usize = 10;

/// The entries of one profile, by what follows the profile's name in theirs.
pub(super) trait Entries {
    fn get(&self, suffix: &str) -> Result<Option<String>>;

    /// `None` deletes it, if it is there.
    fn set(&self, suffix: &str, value: Option<&str>) -> Result<()>;
}

/// A line whose parts are damaged is empty, which a login repairs like any other damage.
pub(super) fn load(entries: &impl Entries) -> Result<Option<String>> {
    for _ in 0..MOST_READS {
        let main = entries.get(MAIN)?;
        let Some((set, hash)) = main.as_deref().and_then(set_and_hash) else { return Ok(main) };
        let line = parts_of(entries, set)?.concat();
        if sha256(&line) == hash {
            return Ok(Some(line));
        }
    }
    Ok(Some(String::new()))
}

/// Stores `line`, which is ASCII, in entries of up to `room` characters. `None` deletes it.
pub(super) fn save(entries: &impl Entries, line: Option<&str>, room: usize) -> Result<()> {
    let Some(line) = line.filter(|line| line.len() > room) else {
        entries.set(MAIN, line)?;
        return SETS.iter().try_for_each(|set| clear(entries, set));
    };
    let main = entries.get(MAIN)?;
    let [mut old, mut new] = SETS;
    if main.as_deref().and_then(set_and_hash).is_some_and(|(set, _)| set == new) {
        std::mem::swap(&mut old, &mut new);
    }
    clear(entries, new)?;
    for (index, part) in line.as_bytes().chunks(room).enumerate() {
        entries.set(&suffix(new, index), Some(&String::from_utf8_lossy(part)))?;
    }
    entries.set(MAIN, Some(&format!("{IN_PARTS}{new}:{}", sha256(line))))?;
    clear(entries, old)
}

fn set_and_hash(main: &str) -> Option<(&str, &str)> {
    main.strip_prefix(IN_PARTS)?.split_once(':')
}

/// No profile's name has a `#`.
fn suffix(set: &str, index: usize) -> String {
    format!("#{set}{index}")
}

fn parts_of(entries: &impl Entries, set: &str) -> Result<Vec<String>> {
    (0..).map_while(|index| entries.get(&suffix(set, index)).transpose()).collect()
}

/// From the last part, so that the next try finds what an interrupted one leaves.
fn clear(entries: &impl Entries, set: &str) -> Result<()> {
    let count = parts_of(entries, set)?.len();
    (0..count).rev().try_for_each(|index| entries.set(&suffix(set, index), None))
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::collections::BTreeMap;

    use super::*;
    use crate::base::Error;

    const ROOM: usize = 100;

    #[derive(Default)]
    struct Small {
        entries: RefCell<BTreeMap<String, String>>,
        writes_until_killed: Cell<Option<usize>>,
        /// What another process stores just before a part is read.
        rival: Cell<Option<String>>,
    }

    impl Entries for Small {
        fn get(&self, suffix: &str) -> Result<Option<String>> {
            if suffix != MAIN
                && let Some(line) = self.rival.take()
            {
                save(self, Some(&line), ROOM)?;
            }
            Ok(self.entries.borrow().get(suffix).cloned())
        }

        fn set(&self, suffix: &str, value: Option<&str>) -> Result<()> {
            assert!(value.unwrap_or_default().len() <= ROOM);
            if let Some(left) = self.writes_until_killed.get() {
                self.writes_until_killed
                    .set(Some(left.checked_sub(1).ok_or_else(Error::cancelled)?));
            }
            match value {
                Some(value) => self.entries.borrow_mut().insert(suffix.into(), value.into()),
                None => self.entries.borrow_mut().remove(suffix),
            };
            Ok(())
        }
    }

    fn line(letter: &str, len: usize) -> Option<String> {
        (len > 0).then(|| letter.repeat(len))
    }

    #[test]
    fn a_write_that_is_killed_at_any_step_leaves_a_whole_line_and_a_logout_leaves_nothing()
    -> Result<()> {
        let lengths = [0, ROOM, ROOM + 1, 4 * ROOM];
        for (old, new) in lengths.iter().flat_map(|&old| lengths.map(|new| (old, new))) {
            let (old, new) = (line("o", old), line("n", new));
            for writes in 0.. {
                let keychain = Small::default();
                save(&keychain, old.as_deref(), ROOM)?;
                keychain.writes_until_killed.set(Some(writes));
                let is_done = save(&keychain, new.as_deref(), ROOM).is_ok();
                let found = load(&keychain)?;
                assert!(found == new || (found == old && !is_done), "{found:?} after {writes}");

                keychain.writes_until_killed.set(None);
                let next = line("x", 2 * ROOM);
                save(&keychain, next.as_deref(), ROOM)?;
                assert_eq!(load(&keychain)?, next);
                save(&keychain, None, ROOM)?;
                assert_eq!(keychain.entries.take(), BTreeMap::new());
                if is_done {
                    break;
                }
            }
        }
        Ok(())
    }

    #[test]
    fn a_reader_follows_a_writer_that_overtakes_it() -> Result<()> {
        let keychain = Small::default();
        save(&keychain, line("o", 250).as_deref(), ROOM)?;
        keychain.rival.set(line("n", 350));
        assert_eq!(load(&keychain)?, line("n", 350));
        Ok(())
    }

    #[test]
    fn a_missing_part_is_damage_and_no_shorter_line() -> Result<()> {
        let keychain = Small::default();
        save(&keychain, line("o", 250).as_deref(), ROOM)?;
        keychain.entries.borrow_mut().pop_last();
        assert_eq!(load(&keychain)?.as_deref(), Some(""));
        Ok(())
    }
}
