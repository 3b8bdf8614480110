//! Tells a person, once a day at most, that a newer release exists.
//!
//! A command ends long before a request could. So a run only starts the check, as a process of its
//! own, and a later run shows what that has stored. Whatever fails only means that nothing is said.

mod child;
mod release;
mod state;
mod upgrade;

use std::path::Path;
use std::sync::Arc;

use semver::Version;

use self::release::Source;
use self::state::State;
use crate::call::app::App;
use crate::front::argv::{CommandLine, UpdateHook};
use crate::host::{CallSettings, Host, Profile, Settings, truth};
use crate::transport::Network;

/// The key of the setting that switches the notice off.
pub(crate) const SETTING: &str = "update_notice";

/// With any of these set there is no check and no notice.
const QUIET_VARIABLES: &[&str] = &[
    "NO_UPDATE_NOTIFIER",
    // Most services set `CI`. The others are for Jenkins, Taskcluster, Azure and TeamCity.
    "CI",
    "BUILD_NUMBER",
    "RUN_ID",
    "TF_BUILD",
    "TEAMCITY_VERSION",
    // sudo may keep the user's home folder, where root's files would lock that user out.
    "SUDO_USER",
];

/// What the builder was told.
pub(crate) struct UpdateNotice {
    /// The author's address, in place of GitHub's.
    pub(crate) url: Option<String>,
    /// The name in `Cargo.toml`, which tags and installers have. The CLI's may differ.
    pub(crate) package: String,
}

impl UpdateHook for UpdateNotice {
    fn after_result(&self, run: &CommandLine, host: &Host, words: &[String]) -> Option<String> {
        if QUIET_VARIABLES.iter().any(|name| host.env(name).is_some()) {
            return None;
        }
        // On Windows a child cannot be kept from inheriting stdin, and would hold its pipe open.
        if cfg!(windows) && !host.terminal.stdin {
            return None;
        }
        let app = &*run.app;
        let settings = Arc::new(settings(app, host));
        let folder = settings.state_dir().ok()?;
        let current = Version::parse(&app.about.version).ok()?;
        if !is_wanted(host, settings) || Source::of(self, app, host).is_err() {
            return None;
        }
        let due = State::claim(&folder, &current)?;
        if due.check && host.is_process {
            let _tried_again_tomorrow = child::start(app, host, words, &folder);
        } else if due.check {
            // A test has no process to start again, and wants the answer when the run returns.
            self.check(run, host);
        }
        let latest = due.notice?;
        let news = format!("{} {latest} is available; you have {current}.", app.about.name);
        Some(match upgrade::advice(&app.about, &self.package, host) {
            Some(advice) => format!("{news}\n{advice}"),
            None => news,
        })
    }

    fn check(&self, run: &CommandLine, host: &Host) {
        let app = &*run.app;
        let Ok(folder) = settings(app, host).state_dir() else { return };
        let Ok(source) = Source::of(self, app, host) else { return };
        let check = ask_and_store(run, host, &source, &folder);
        let _tried_again_tomorrow =
            run.block_on(false, async { tokio::time::timeout(child::TIME_LIMIT, check).await });
    }

    fn mistakes(&self, app: &App) -> Vec<String> {
        let version = &app.about.version;
        let mut mistakes = Vec::from_iter(release::address(self, &app.about).err());
        if Version::parse(version).is_err() {
            mistakes
                .push(format!("the update notice needs a version such as 1.2.3, not `{version}`"));
        }
        mistakes
    }
}

/// The request goes straight to the transport, below everything that adds a credential, a
/// configured header or a client certificate.
async fn ask_and_store(
    run: &CommandLine,
    host: &Host,
    source: &Source<'_>,
    folder: &Path,
) -> Option<()> {
    let network = Network::new(Arc::new(host.clone()));
    let latest = source.latest(run.mock.as_deref().unwrap_or(&network)).await?;
    State::store_latest(folder, &latest).await
}

fn settings(app: &App, host: &Host) -> Settings {
    Settings::new(Arc::new(host.clone()), Arc::new(app.about.clone()), app.folders.clone())
}

/// The variable decides, or else any profile can say no, since all of them share one binary. A test
/// has to ask with the variable.
fn is_wanted(host: &Host, settings: Arc<Settings>) -> bool {
    let is_on = |value: String| truth(&value) == Some(true);
    if let Some(value) = settings.variable(SETTING) {
        return is_on(value);
    }
    let profile = Profile::new(settings, None, CallSettings::new());
    host.is_process
        && profile.stored_in_any(SETTING).is_ok_and(|values| values.into_iter().all(is_on))
}
