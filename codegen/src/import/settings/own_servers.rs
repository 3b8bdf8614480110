//! Checks and reports the commands that do not simply follow the base URL.

use std::collections::BTreeSet;

use url::Url;

use super::Settings;
use crate::Error;
use crate::import::base_url;
use crate::import::report::{Finding, Findings, toml_list, toml_text};
use crate::manifest::Manifest;
use crate::text::shorten;

impl Settings {
    pub(super) fn review_servers(
        &self,
        manifest: &Manifest,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let origin = |url: &String| Some(Url::parse(url).ok()?.origin().ascii_serialization());
        let trusted: Vec<_> =
            self.trust.iter().chain(&manifest.base_url).filter_map(origin).collect();
        let mut untrusted = BTreeSet::new();
        for command in &manifest.commands {
            let Some(server) = command.route.as_ref().and_then(|it| it.server.as_ref()) else {
                continue;
            };
            if server.starts_with("./") {
                continue;
            }
            let is_on_base = server.starts_with('/') && !server.starts_with("//");
            if !is_on_base && base_url(server, None).is_none() {
                return Err(Error::new(format!(
                    "the server of `{}` must start with https://, http://, `/` or `./`, and hold no password",
                    command.name
                )));
            }
            if manifest.auth.is_some() && !command.anonymous {
                untrusted.extend(origin(server).filter(|own| !trusted.contains(own)));
            }
            if self.servers.values().any(|stated| stated == server) {
                continue;
            }
            let shown = shorten(server, 200);
            let message = if is_on_base {
                format!(
                    "Its own server is taken as {shown} on the base URL's origin; a whole URL would pin it"
                )
            } else {
                format!(
                    "It goes to {shown} even when the base URL is another, such as staging's; a \
                     `server` that starts with `./` or `/` would follow the base URL"
                )
            };
            let finding =
                Finding::new(message).fix_command(format!("server = {}", toml_text(server)));
            findings.add_for(command, finding);
        }
        if !untrusted.is_empty() {
            let origins = Vec::from_iter(untrusted);
            let message = "Some commands go to another origin, which gets no credential. One that you \
                           trust gets that of every profile, staging's too";
            findings.add(Finding::new(message).fix(format!("trust = {}", toml_list(&origins))));
        }
        Ok(())
    }
}
