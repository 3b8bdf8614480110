//! `update-check.json`, which keeps checks and notices to one a day. This is a released format.

use std::path::Path;
use std::time::SystemTime;

use semver::Version;
use serde::{Deserialize, Serialize};

use super::release::stable_version;
use crate::base::files::{self, Access, Lock};
use crate::base::stored::{from_stored, to_stored};

const FILE: &str = "update-check.json";
const DAY: u64 = 24 * 60 * 60;

/// Times are in seconds since 1970, and 0 stands for never.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    /// When the last check was started, whatever became of it.
    checked_at: u64,
    #[serde(default)]
    notified_at: u64,
    /// The answer of the last check that got one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    latest: Option<String>,
}

/// What this run, and no other, has to do.
pub(super) struct Due {
    pub(super) check: bool,
    pub(super) notice: Option<Version>,
}

impl State {
    /// Records what is due as done before it is, so that nothing is done that cannot be remembered.
    /// It never waits: whoever holds the lock is seeing to the same.
    pub(super) fn claim(folder: &Path, current: &Version) -> Option<Due> {
        let path = folder.join(FILE);
        // Nearly every run ends here, having written and locked nothing.
        Self::load(&path)?.advanced(current)?;
        let _lock = Lock::try_beside(&path)?;
        let (state, due) = Self::load(&path)?.advanced(current)?;
        state.save(&path).map(|()| due)
    }

    pub(super) async fn store_latest(folder: &Path, latest: &Version) -> Option<()> {
        let path = folder.join(FILE);
        let _lock = Lock::beside(&path).await.ok()?;
        Self { latest: Some(latest.to_string()), ..Self::load(&path)? }.save(&path)
    }

    /// The state once all that is due has been done, unless that is the same.
    fn advanced(&self, current: &Version) -> Option<(Self, Due)> {
        let now = seconds(SystemTime::now())?;
        let is_due = |last: u64| now.saturating_sub(last) >= DAY;
        // A time in the future is from a clock that was wrong. Its day starts now.
        let next = |last: u64, is_done: bool| if is_done { now } else { last.min(now) };

        let latest = self.latest.as_deref().and_then(stable_version);
        let newer = latest.filter(|latest| latest.cmp_precedence(current).is_gt());
        let due = Due {
            check: is_due(self.checked_at),
            notice: newer.filter(|_| is_due(self.notified_at)),
        };
        let state = Self {
            checked_at: next(self.checked_at, due.check),
            notified_at: next(self.notified_at, due.notice.is_some()),
            latest: self.latest.clone(),
        };
        (state != *self).then_some((state, due))
    }

    /// `None` for something that would not keep what is written to it, such as the null device.
    fn load(path: &Path) -> Option<Self> {
        let Ok(metadata) = path.metadata() else { return Some(Self::default()) };
        if !metadata.is_file() {
            return None;
        }
        let stored = files::read(path).ok().flatten().and_then(|text| from_stored(&text).ok());
        // A damaged file, or a later release's, still says when it was written.
        let by_its_age = || {
            let checked_at = seconds(metadata.modified().ok()?)?;
            Some(Self { checked_at, ..Self::default() })
        };
        stored.or_else(by_its_age)
    }

    /// It holds nothing private, and a private file's flush to disk would hold up the command.
    fn save(&self, path: &Path) -> Option<()> {
        files::replace(path, to_stored(self).ok()?.as_bytes(), Access::Usual).ok()
    }
}

fn seconds(time: SystemTime) -> Option<u64> {
    Some(time.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs())
}
