//! Switches the update notice on.

use std::sync::Arc;

use super::Cli;
use crate::ext::updates::{SETTING, UpdateNotice};
use crate::front::argv::UpdateHook;

impl Cli {
    /// Tells people when the [`repository`](Cli::repository) has a newer release on GitHub, and how
    /// to upgrade to it.
    ///
    /// The notice follows a result, at a terminal only and once a day at most. No command waits for
    /// the check. Users switch both off with the setting `update_notice`.
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!().repository("https://github.com/acme/cli").update_notice();
    /// # cli.check().unwrap();
    /// ```
    pub fn update_notice(self) -> Self {
        self.with_update_notice(None)
    }

    /// Like [`update_notice`](Cli::update_notice), but asks `url`. That answers with a version such
    /// as `1.4.0`, or with JSON that has one as `version` or `tag_name`.
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!().update_notice_from("https://example.com/cli/latest.txt");
    /// # cli.check().unwrap();
    /// ```
    pub fn update_notice_from(self, url: impl Into<String>) -> Self {
        self.with_update_notice(Some(url.into()))
    }

    fn with_update_notice(mut self, url: Option<String>) -> Self {
        let package = self.package.as_ref().unwrap_or(&self.app.about.name).clone();
        let hook: Arc<dyn UpdateHook> = Arc::new(UpdateNotice { url, package });
        self.app.extensions.insert(hook);
        self.app.about.settings.retain(|setting| setting.key != SETTING);
        self.setting(SETTING, "Set to false for no notice of newer releases")
    }
}
