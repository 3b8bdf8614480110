//! The headers that a call's flag and setting add to its requests, and those of its last response.

use std::sync::Mutex;

use http::HeaderMap;
use serde_json::Value;

use super::Context;
use super::settings::declare_yielding;
use crate::base::{Error, Json, Result, lock};
use crate::client::headers::{self, ExtraHeaders};
use crate::client::visible_headers;
use crate::host::Source;
use crate::manifest::{Flag, Manifest};

const KEY: &str = "headers";

pub(crate) fn declare_setting(cli: &mut Manifest) {
    declare_yielding(cli, KEY, "More headers for the API, a 'Name: value' on each line");
}

/// What `--show-headers` shows, already redacted.
#[derive(Default)]
struct LastHeaders(Mutex<Option<Json>>);

impl Context {
    pub(crate) fn headers_key(&self) -> String {
        self.yielding_key(KEY)
    }

    /// The headers of the API's last response, if the caller has asked for them.
    pub(crate) fn shown_headers(&self) -> Option<Json> {
        if !self.options().shows_headers {
            return None;
        }
        lock(&self.slot::<LastHeaders>().0).clone()
    }

    /// A response to a nested call is also the last one of the calls that started it.
    pub(super) fn keep_headers(&self, headers: Option<&HeaderMap>) {
        let calls = std::iter::successors(Some(self), |cx| cx.parent());
        for cx in calls.filter(|cx| cx.options().shows_headers) {
            let visible = headers.map(|headers| Value::from(visible_headers(headers)).into());
            let redacted = visible.map(|visible| self.secrets().redact_strings(&visible));
            *lock(&cx.slot::<LastHeaders>().0) = redacted;
        }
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
        let key = &self.headers_key();
        let from_flag = headers::parse(self.options().headers.as_deref().unwrap_or_default(), cli)
            .map_err(|complaint| Error::bad_argument(self.flag_name(Flag::Header), complaint))?;
        let lines = match self.optional_setting(key)? {
            Some((_, Source::Profile)) if !self.is_at_profiles_server()? => None,
            found => found.map(|(lines, _)| lines),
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
