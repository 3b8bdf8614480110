//! `next_token`: a place in a list, bound to the request that made the list.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use url::Url;

use super::end::Trail;
use super::read::Position;
use super::seal::Seal;
use crate::base::{Error, Json, Result};
use crate::client::{Client, Plan};
use crate::host::Caller;
use crate::manifest::{Paging, Place};
use crate::transport::parse_address;

/// A place in a list.
#[derive(Clone, Debug, Default)]
pub(super) struct Bookmark {
    pub(super) position: Position,
    /// How many items from there on were already delivered.
    pub(super) skip: usize,
    /// What came before that page.
    pub(super) trail: Trail,
}

impl Bookmark {
    /// This bookmark without the secrets that a later run adds again; `None` if it has others, or
    /// leads where no token may.
    pub(super) fn for_token(&self, client: &Client, plan: &Plan) -> Option<Self> {
        let Position::Url(text) = &self.position else { return Some(self.clone()) };
        let is_added_again = |name: &str| {
            let mut bindings = client.api.manifest.auth.iter().flat_map(|auth| &auth.bindings);
            plan.has_secret_in_query(name)
                || bindings.any(|it| it.place == Place::Query && it.name == name)
        };
        let url = within_reach(text, client, plan)?;
        let url = String::from(client.without_secrets(url, is_added_again));
        (client.secrets.redact(&url) == url)
            .then(|| Self { position: Position::Url(url), ..self.clone() })
    }

    pub(super) fn to_token(&self, client: &Client, plan: &Plan) -> Result<String> {
        let content = Json::new(&(&self.position, self.skip, &self.trail))?;
        let seal = Seal::new(client, plan, content.as_str())?.into_text();
        Ok(BASE64_URL_SAFE_NO_PAD.encode(Json::new(&(seal, content))?.as_str()))
    }

    pub(super) fn from_token(
        token: &str,
        client: &Client,
        plan: &Plan,
        paging: &Paging,
    ) -> Result<Self> {
        let refuse = |why: &str| {
            Error::bad_argument("--next-token", why)
                .hint("Pass `meta.pagination.next_token` with the same arguments as the call that gave it")
        };
        let opened = Opened::read(token).ok_or_else(|| refuse("is not a token of this CLI"))?;
        let Opened { seal, content, bookmark } = opened;
        let fits = match &bookmark.position {
            Position::Start => true,
            Position::At(_) => paging.param().is_some(),
            Position::Url(url) => {
                paging.param().is_none() && within_reach(url, client, plan).is_some()
            }
        };
        if !fits || !Seal::new(client, plan, content.as_str())?.matches(&seal) {
            return Err(refuse("belongs to other arguments or another server"));
        }
        Ok(bookmark)
    }
}

/// A token's parts, before its seal is checked.
struct Opened {
    seal: String,
    content: Json,
    bookmark: Bookmark,
}

impl Opened {
    fn read(token: &str) -> Option<Self> {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(token).ok()?;
        let (seal, content): (String, Json) = serde_json::from_slice(&bytes).ok()?;
        let (position, skip, trail): (Position, u32, Trail) = content.decode().ok()?;
        Some(Self { seal, content, bookmark: Bookmark { position, skip: skip as usize, trail } })
    }
}

/// Text that is the same for two tokens of one list if they lead to the same page.
pub(crate) fn position_in_token(token: &str) -> Option<String> {
    serde_json::to_string(&Opened::read(token)?.bookmark.position).ok()
}

/// The URL, if a token may lead there. One on the command line can be forged, so it stays within
/// the API. A remote caller knows the bearer token that signs it, so it stays at the list's path.
fn within_reach(text: &str, client: &Client, plan: &Plan) -> Option<Url> {
    let url = parse_address(text).ok().filter(|url| client.trusts(url))?;
    if client.rules.caller != Caller::RemoteTool {
        return Some(url);
    }
    let list = plan.address(client).ok()?;
    (list.origin() == url.origin() && list.path() == url.path()).then_some(url)
}
