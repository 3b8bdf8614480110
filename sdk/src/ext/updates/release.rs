//! Asks a server for the latest release, and takes nothing from its answer but three numbers.

use http::header::{LOCATION, USER_AGENT};
use semver::{BuildMetadata, Version};
use serde::Deserialize;
use url::Url;

use super::UpdateNotice;
use crate::base::Limits;
use crate::base::text::decode_text;
use crate::call::app::App;
use crate::host::Host;
use crate::manifest::Manifest;
use crate::transport::{Body, Transport, parse_address, resolve, to_uri};

/// GitHub's answer has the release notes, and about 2 KB for each asset.
const MOST_BYTES: usize = 4 << 20;
const MOST_REDIRECTS: usize = 5;

/// Where the latest version is announced.
pub(super) struct Source<'a> {
    url: Url,
    cli: &'a Manifest,
    package: &'a str,
}

/// GitHub's release, a registry's package, or a file of the author's.
#[derive(Deserialize)]
struct Release {
    tag_name: Option<String>,
    version: Option<String>,
    #[serde(default)]
    prerelease: bool,
    #[serde(default)]
    draft: bool,
}

impl<'a> Source<'a> {
    pub(super) fn of(notice: &'a UpdateNotice, app: &'a App, host: &Host) -> Result<Self, String> {
        let url = match host.exported(&app.about.env_name("update_url")) {
            Some(mirror) => parse_address(&mirror)?,
            None => address(notice, &app.about)?,
        };
        Ok(Self { url, cli: &app.about, package: &notice.package })
    }

    pub(super) async fn latest(&self, transport: &dyn Transport) -> Option<Version> {
        let text = decode_text(&self.fetch(transport).await?).ok()?;
        let Ok(release) = serde_json::from_str::<Release>(&text) else {
            return self.version_in(text.trim());
        };
        if release.prerelease || release.draft {
            return None;
        }
        self.version_in(&release.version.or(release.tag_name)?)
    }

    async fn fetch(&self, transport: &dyn Transport) -> Option<Vec<u8>> {
        // GitHub refuses a request without one.
        let agent = format!("{}/{}", self.cli.name, self.cli.version);
        let mut url = self.url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let request = http::Request::get(to_uri(&url).ok()?).header(USER_AGENT, &agent);
            let response = transport.send(request.body(Body::default()).ok()?).await.ok()?;
            if response.status().is_success() {
                let limits = Limits { response_bytes: MOST_BYTES, ..Limits::default() };
                return response.into_body().read_all(&limits).await.ok();
            }
            let location = response.headers().get(LOCATION)?.to_str().ok()?;
            let next = resolve(&url, location).ok()?;
            let loses_tls = url.scheme() == "https" && next.scheme() != "https";
            if !response.status().is_redirection() || loses_tls {
                return None;
            }
            url = next;
        }
        None
    }

    /// Reads `1.2.3`, `v1.2.3`, `acme-v1.2.3` and `acme/v1.2.3`. A repository's other packages have
    /// such tags too, with their own names.
    fn version_in(&self, tag: &str) -> Option<Version> {
        let bare = |text: &str| stable_version(text.strip_prefix('v').unwrap_or(text));
        let after = |name: &str| bare(tag.strip_prefix(name)?.strip_prefix(['-', '/'])?);
        bare(tag).or_else(|| [self.package, &self.cli.name, "releases"].into_iter().find_map(after))
    }
}

/// The author's address. The error is a mistake for `Cli::check`.
pub(super) fn address(notice: &UpdateNotice, cli: &Manifest) -> Result<Url, String> {
    let on_github = || {
        let repository = cli.packages.github_repository()?;
        Some(format!("https://api.github.com/repos/{repository}/releases/latest"))
    };
    let url = notice.url.clone().or_else(on_github).ok_or(
        "`update_notice` needs a `repository` on GitHub in Cargo.toml; name one, or use \
         `update_notice_from`",
    )?;
    parse_address(&url).map_err(|cause| format!("the update notice's address is invalid: {cause}"))
}

/// `None` for a prerelease, and for anything that is no version.
pub(super) fn stable_version(text: &str) -> Option<Version> {
    let version = Version::parse(text).ok()?;
    version.pre.is_empty().then_some(Version { build: BuildMetadata::EMPTY, ..version })
}
