//! `next_token`: a place in a list, bound to the request that made the list.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::http::{Plan, parse_address};
use crate::manifest::{Paging, Place};
use crate::{Context, Error, Json, Result};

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
pub(super) struct Mark {
    pub(super) position: Position,
    /// How many items from there on were already delivered.
    pub(super) skip: usize,
    /// How many items come before that page.
    pub(super) before: usize,
}

impl Mark {
    /// This mark without the secrets that a later run adds again; `None` if it has others. Anyone
    /// can forge a token, so one never points beyond the API.
    pub(super) fn for_token(&self, cx: &Context, plan: &Plan) -> Option<Self> {
        let Position::Url(text) = &self.position else { return Some(self.clone()) };
        let is_added_again = |name: &str| {
            let mut bindings = cx.app().header().auth.into_iter().flat_map(|auth| auth.bindings);
            plan.has_secret_in_query(name)
                || bindings.any(|it| it.place == Place::Query && it.name == name)
        };
        let url = String::from(cx.without_secrets(within_api(text, cx)?, is_added_again));
        (cx.redact(&url) == url).then_some(Self { position: Position::Url(url), ..*self })
    }

    pub(super) fn to_token(&self, cx: &Context, plan: &Plan) -> Result<String> {
        let fields = Json::new(&(owner(cx, plan)?, &self.position, self.skip, self.before))?;
        Ok(BASE64_URL_SAFE_NO_PAD.encode(fields.as_str()))
    }

    pub(super) fn from_token(
        token: &str,
        cx: &Context,
        plan: &Plan,
        paging: &Paging,
    ) -> Result<Self> {
        let refuse = |why: &str| {
            Error::invalid(format!("--next-token {why}"))
                .hint("Pass `meta.pagination.next_token` with the same arguments as the call that gave it")
                .param("--next-token")
        };
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(token).unwrap_or_default();
        let (made_for, position, skip, before): (String, Position, u32, u32) =
            serde_json::from_slice(&bytes).map_err(|_| refuse("is not a token of this CLI"))?;
        let fits = match &position {
            Position::Start => true,
            Position::At(_) => paging.param().is_some(),
            Position::Url(url) => paging.param().is_none() && within_api(url, cx).is_some(),
        };
        if !fits || made_for != owner(cx, plan)? {
            return Err(refuse("belongs to other arguments or another server"));
        }
        Ok(Self { position, skip: skip as usize, before: before as usize })
    }
}

/// Short, as agents pay for each character; it guards against slips, not attacks.
fn owner(cx: &Context, plan: &Plan) -> Result<String> {
    plan.fingerprint(cx).map(|hash| hash[..8].to_owned())
}

fn within_api(text: &str, cx: &Context) -> Option<Url> {
    parse_address(text).ok().filter(|url| cx.trusts(url))
}
