//! A call's secrets, for handlers and plugins.

use super::Context;
use crate::base::Json;
use crate::base::secrets::REDACTED;
use crate::call::Args;
use crate::call::sensitive::{drop_undeclared, each_secret};

impl Context {
    /// Has `secret` replaced by `[REDACTED]` in everything that this call reports.
    pub fn conceal(&self, secret: &str) {
        self.secrets().conceal(secret);
    }

    /// `text` without the secrets that this call has met.
    pub fn redact(&self, text: &str) -> String {
        self.secrets().redact(text)
    }

    /// `args` without their secrets, for showing or logging. A secret is a `sensitive` argument, a
    /// password or write-only field at any depth, or a header or query value named like a credential.
    pub fn redact_args(&self, args: &Args) -> Args {
        self.shown_args(args).decode().unwrap_or_default()
    }

    /// Like [`Context::redact_args`], with each number as the caller wrote it.
    pub(crate) fn shown_args(&self, args: &Args) -> Json {
        let types = &self.loaded().types;
        let mut args = args.clone();
        for param in &self.command().params {
            let Some(value) = args.get_mut(&param.name) else { continue };
            if param.piped {
                drop_undeclared(param, value, types);
            }
            each_secret(param, value, types, &mut |secret| *secret = REDACTED.into());
        }
        self.secrets().redact_strings(&self.digits().write_fields(&args))
    }
}
