//! Sets a CLI up from what `cargo agent-cli import` wrote.

use std::borrow::Cow;

use agent_cli_codegen::Catalog;

use super::Cli;
use crate::base::{Error, Result};
use crate::call::plugin::NextCommand;
use crate::call::{Args, Context, Outcome, Plugin};
use crate::ext::auth::Auth;
use crate::manifest::AuthScheme;

impl Cli {
    /// Adds an imported API: the commands of a [catalog](Cli::catalog), and also its base URL,
    /// headers, status rules, trusted origins and auth plugin. A base URL or a header that you set
    /// yourself wins, before or after this. To install your own auth plugin, import with
    /// `auth = "none"`.
    ///
    /// ```no_run
    /// # use agent_cli_sdk::prelude::*;
    /// # macro_rules! include_str { ($path:literal) => { "" } }
    /// fn main() -> ExitCode {
    ///     cli!().imported(include_str!("api.catalog")).run()
    /// }
    /// ```
    pub fn imported(self, catalog: impl Into<Cow<'static, str>>) -> Self {
        let catalog = catalog.into();
        let header = Catalog::new(first_line(&catalog)).header();
        let mut cli = self.catalog(catalog);
        let header = match header {
            Ok(header) => header,
            Err(cause) => return cli.plugin(UnreadableCatalog(Error::contract(cause))),
        };
        cli.app.about.base_url = cli.app.about.base_url.take().or(header.base_url);
        for origin in header.trusted_origins {
            cli = cli.trust_origin(origin);
        }
        for (name, value) in &header.headers {
            if !cli.app.about.headers.contains_key(&name.to_ascii_lowercase()) {
                cli = cli.header(name, value);
            }
        }
        for setting in &header.setting_flags {
            cli = cli.setting_flag(&setting.key, &setting.description);
        }
        cli.app.about.status_rules.extend(header.status_rules);
        cli.app.about.error_rules.extend(header.error_rules);
        cli.app.about.install = cli.app.about.install.take().or(header.install);
        cli.app.about.api_code = cli.app.about.api_code.take().or(header.api_code);
        match header.auth {
            Some(scheme) => cli.authenticated(scheme),
            None => cli,
        }
    }

    fn authenticated(self, mut scheme: AuthScheme) -> Self {
        #[cfg(feature = "oauth")]
        if scheme.oauth.is_some() {
            return self.plugin(crate::ext::auth::OAuth::from_scheme(scheme));
        }
        if scheme.bindings.is_empty() {
            return self;
        }
        scheme.oauth = None;
        self.plugin(Auth::from(scheme))
    }
}

/// Refuses every command, as the author's own would also run without the API's auth and headers.
struct UnreadableCatalog(Error);

impl Plugin for UnreadableCatalog {
    async fn command(&self, _: &Context, _: Args, _: NextCommand<'_>) -> Result<Outcome> {
        Err(self.0.clone())
    }
}

fn first_line(text: &str) -> String {
    text.lines().next().unwrap_or_default().to_owned()
}
