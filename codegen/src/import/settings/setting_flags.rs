//! `setting_flags`: the settings that every command also takes as a flag.

use super::Settings;
use super::from_settings::key_for;
use crate::Error;
use crate::import::report::{Finding, Findings};
use crate::manifest::{Manifest, Setting};
use crate::text::split_summary;

impl Settings {
    /// Runs once the parameters have their settings, since a flag is described as they are.
    pub(super) fn apply_setting_flags(
        &self,
        manifest: &mut Manifest,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        for key in self.setting_flags.iter().map(|name| key_for(name)) {
            if manifest.setting_flags.iter().any(|known| known.key == key) {
                continue;
            }
            let params = manifest.commands.iter().flat_map(|command| &command.params);
            let filled: Vec<_> = params.filter(|it| it.setting.as_ref() == Some(&key)).collect();
            // The framework reads those that no argument may take.
            if filled.is_empty() && manifest.check_argument_setting(&key).is_ok() {
                findings.add(Finding::new(format!(
                    "`{key}` in `setting_flags` fills no parameter, so only your own code reads it"
                )));
            }
            let mut summaries = filled.iter().map(|it| split_summary(&it.schema.description).0);
            let description = summaries
                .find(|summary| !summary.is_empty())
                .unwrap_or_else(|| format!("The setting {key}, for this call"));
            let setting = Setting::new(key, description);
            manifest.check_setting_flag(&setting).map_err(Error::new)?;
            manifest.setting_flags.push(setting);
        }
        Ok(())
    }
}
