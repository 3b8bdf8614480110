//! The headers that a call's flag and setting add to its requests.

use super::Context;
use crate::base::{Error, Result};
use crate::client::headers::{self, ExtraHeaders};
use crate::host::Source;
use crate::manifest::{Flag, Manifest, Setting};

const KEY: &str = "headers";
/// The key beside an author's own setting `headers`.
const LONG_KEY: &str = "cli_headers";

/// Declares the setting, once the author and the plugins have declared theirs.
pub(crate) fn declare_setting(cli: &mut Manifest) {
    let key = if declares(cli, KEY) { LONG_KEY } else { KEY };
    cli.settings.push(Setting::new(key, "More headers for the API, a 'Name: value' on each line"));
}

fn declares(cli: &Manifest, key: &str) -> bool {
    cli.settings.iter().any(|setting| setting.key == key)
}

impl Context {
    pub(crate) fn headers_key(&self) -> &'static str {
        if declares(&self.shared().api.manifest, LONG_KEY) { LONG_KEY } else { KEY }
    }

    /// A framework flag as it is typed after the running command.
    pub(crate) fn flag_name(&self, flag: Flag) -> String {
        format!("--{}", flag.name_for(self.command()))
    }

    /// The name of the header on this line, if its value must not be shown.
    pub(crate) fn secret_header<'a>(&self, line: &'a str) -> Option<&'a str> {
        let holds_secret = self.secrets().redact(line) != line;
        headers::secret_name(line).or(line.split(':').next().filter(|_| holds_secret))
    }

    pub(super) fn find_headers(&self) -> Result<Option<ExtraHeaders>> {
        let cli = &self.shared().api.manifest;
        let key = self.headers_key();
        let from_flag = headers::parse(self.options().headers.as_deref().unwrap_or_default(), cli)
            .map_err(|complaint| Error::bad_argument(self.flag_name(Flag::Header), complaint))?;
        // A call that is set up by variables needs no home folder that it may read.
        let lines = match self.settings().setting(key) {
            Err(_) if !self.settings().has_file() => None,
            Ok(Some((_, Source::Profile))) if self.settings().leaves_profile()? => None,
            found => found?.map(|(lines, _)| lines),
        };
        let from_setting = headers::parse(&lines.unwrap_or_default(), cli);
        let from_setting = from_setting.map_err(|complaint| {
            Error::config("invalid_config", format!("The setting `{key}` {complaint}"))
                .hint(format!("Correct it in the profile, or in {}", cli.env_name(key)))
        })?;
        for value in from_flag.values().chain(from_setting.values()).filter(|it| it.is_sensitive())
        {
            self.conceal(value.to_str().unwrap_or_default());
        }
        let is_any = !from_flag.is_empty() || !from_setting.is_empty();
        Ok(is_any.then_some(ExtraHeaders { from_flag, from_setting }))
    }
}
