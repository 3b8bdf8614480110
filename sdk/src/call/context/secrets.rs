//! A call's secrets, for handlers and plugins.

use super::Context;
use crate::base::secrets::REDACTED;
use crate::call::Args;

impl Context {
    /// Has `secret` replaced by `[REDACTED]` in everything that this call reports.
    pub fn conceal(&self, secret: &str) {
        self.secrets().conceal(secret);
    }

    /// `text` without the secrets that this call has met.
    pub fn redact(&self, text: &str) -> String {
        self.secrets().redact(text)
    }

    /// `args` with the value of each sensitive argument replaced, for showing or logging.
    pub fn redact_args(&self, args: &Args) -> Args {
        let mut args = args.clone();
        for (name, value) in &mut args {
            match self.command().param(name) {
                Some(param) if param.sensitive && !value.is_null() => *value = REDACTED.into(),
                _ => self.secrets().redact_strings(value),
            }
        }
        args
    }
}
