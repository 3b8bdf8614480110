//! Notices, once a day at most, that the installed skill is not this binary's.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::install::{Destination, RECORD, Status};
use super::{Bundle, Target};
use crate::base::files::{self, Access};
use crate::base::stored::{from_stored, to_stored};
use crate::call::app::App;
use crate::host::{Host, Settings};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Each target costs every run a `stat` while no skill is installed. A sync always fills the first.
const MOST_TARGETS: usize = 2;

/// What the last look found. Its file's time says when that was.
#[derive(Serialize, Deserialize)]
struct LastCheck {
    /// The CLI's version, so that an upgrade need not wait for the next day.
    version: String,
    was_stale: bool,
}

/// What to tell the caller, if anything. Whatever fails here only means that nothing is said.
pub(crate) fn reminder(app: &App, host: &Host) -> Option<String> {
    let bundle = Bundle::of(app);
    let name = bundle.main_name(&app.about.name);
    let targets = Target::of(app);
    let mut folders = targets.iter().take(MOST_TARGETS).filter_map(|it| it.home_folder(host));
    let folder = folders.find(|folder| folder.join(&name).join(RECORD).exists())?;

    let settings =
        Settings::new(Arc::new(host.clone()), Arc::new(app.about.clone()), app.folders.clone());
    let path = settings.state_dir().ok()?.join("skill-check.json");
    let version = &app.about.version;
    if recent_check(&path).is_some_and(|last| last.was_stale || last.version == *version) {
        return None;
    }
    let save = |was_stale| {
        let check = to_stored(&LastCheck { version: version.clone(), was_stale }).ok()?;
        files::replace(&path, check.as_bytes(), Access::Private).ok()
    };
    // First, so that no run pays for the comparison where it cannot be remembered.
    save(false)?;

    let sync = app.registry.builtin("skills sync")?;
    let skills = bundle.render(&app.manifest().ok()?).ok()?;
    let skill = skills.iter().find(|skill| skill.name == name)?;
    if Destination::new(&app.about.name, &folder, &name).plan(skill, false).ok()? != Status::Updated
    {
        return None;
    }
    save(true)?;
    Some(format!("The installed skill is out of date; `{} {sync}` updates it", app.program()))
}

fn recent_check(path: &Path) -> Option<LastCheck> {
    // A time in the future, from a clock that was wrong, counts as long ago.
    let age = path.metadata().ok()?.modified().ok()?.elapsed().ok()?;
    if age >= DAY {
        return None;
    }
    from_stored(&files::read(path).ok()??).ok()
}
