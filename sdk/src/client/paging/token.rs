//! `next_token`: a place in a list, bound to the request that made the list.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::base::{Error, Json, Result};
use crate::client::{Client, Plan};
use crate::host::Caller;
use crate::manifest::{Paging, Place};
use crate::transport::parse_address;

/// Which page to ask for.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(super) enum Position {
    #[default]
    #[serde(rename = "s")]
    Start,
    /// The value of the paging parameter.
    #[serde(rename = "a")]
    At(Value),
    #[serde(rename = "u")]
    Url(String),
}

/// A place in a list.
#[derive(Clone, Debug, Default)]
pub(super) struct Bookmark {
    pub(super) position: Position,
    /// How many items from there on were already delivered.
    pub(super) skip: usize,
    /// How many items come before that page.
    pub(super) items_before: usize,
}

impl Bookmark {
    /// This bookmark without the secrets that a later run adds again; `None` if it has others. A local
    /// token can be forged, so one never points beyond the API.
    pub(super) fn for_token(&self, client: &Client, plan: &Plan) -> Option<Self> {
        let Position::Url(text) = &self.position else { return Some(self.clone()) };
        let is_added_again = |name: &str| {
            let mut bindings = client.api.manifest.auth.iter().flat_map(|auth| &auth.bindings);
            plan.has_secret_in_query(name)
                || bindings.any(|it| it.place == Place::Query && it.name == name)
        };
        let url = String::from(client.without_secrets(within_api(text, client)?, is_added_again));
        (client.secrets.redact(&url) == url)
            .then_some(Self { position: Position::Url(url), ..*self })
    }

    pub(super) fn to_token(&self, client: &Client, plan: &Plan) -> Result<String> {
        let fields = Json::new(&(
            seal(client, plan, &self.position)?,
            &self.position,
            self.skip,
            self.items_before,
        ))?;
        Ok(BASE64_URL_SAFE_NO_PAD.encode(fields.as_str()))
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
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(token).unwrap_or_default();
        let (made_for, position, skip, items_before): (String, Position, u32, u32) =
            serde_json::from_slice(&bytes).map_err(|_| refuse("is not a token of this CLI"))?;
        let fits = match &position {
            Position::Start => true,
            Position::At(_) => paging.param().is_some(),
            Position::Url(url) => paging.param().is_none() && within_api(url, client).is_some(),
        };
        if !fits || made_for != seal(client, plan, &position)? {
            return Err(refuse("belongs to other arguments or another server"));
        }
        Ok(Self { position, skip: skip as usize, items_before: items_before as usize })
    }
}

/// Binds a token to its request. Agents pay for each character, so it guards only against slips,
/// unless the caller is remote: that one must not steer the credential to a URL of its own choice.
fn seal(client: &Client, plan: &Plan, position: &Position) -> Result<String> {
    /// Keyed at random by the operating system, once for the process.
    static KEYED_HASH: LazyLock<RandomState> = LazyLock::new(RandomState::new);

    let fingerprint = plan.fingerprint(client)?;
    if client.rules.caller != Caller::RemoteTool {
        return Ok(fingerprint[..8].to_owned());
    }
    Ok(format!("{:016x}", KEYED_HASH.hash_one((fingerprint, Json::new(position)?.as_str()))))
}

fn within_api(text: &str, client: &Client) -> Option<Url> {
    parse_address(text).ok().filter(|url| client.trusts(url))
}
