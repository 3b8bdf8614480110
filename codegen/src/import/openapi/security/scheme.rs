//! Reads one security scheme: where its secret goes.

use serde_json::Value;

use crate::import::text;
use crate::manifest::{Binding, Place};

/// A security scheme that the SDK can send.
pub(super) struct Scheme<'a> {
    pub(super) json: &'a Value,
    pub(super) binding: Binding,
}

/// Kinds of scheme, from the least to the most preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Preference {
    /// A key in a URL ends up in logs.
    QueryOrCookie,
    OtherHeader,
    /// A leaked password costs more than a leaked token.
    Password,
    /// It needs a registered client, which a plain token does not.
    OAuth,
    Token,
}

impl<'a> Scheme<'a> {
    /// `None` for a kind that the SDK cannot send, such as digest auth.
    pub(super) fn read(json: &'a Value) -> Option<Self> {
        let binding = match text(json, "type").to_ascii_lowercase().as_str() {
            "basic" => Binding::basic(),
            "bearer" | "oauth2" | "openidconnect" => Binding::bearer(),
            "http" => match text(json, "scheme").to_ascii_lowercase().as_str() {
                "basic" => Binding::basic(),
                "bearer" => Binding::bearer(),
                _ => return None,
            },
            "apikey" => api_key(json)?,
            _ => return None,
        };
        Some(Self { json, binding })
    }

    pub(super) fn preference(&self) -> Preference {
        if self.binding.base64 {
            Preference::Password
        } else if self.binding.place != Place::Header {
            Preference::QueryOrCookie
        } else if self.binding.name != "Authorization" {
            Preference::OtherHeader
        } else if self.is_oauth() {
            Preference::OAuth
        } else {
            Preference::Token
        }
    }

    pub(super) fn is_oauth(&self) -> bool {
        matches!(text(self.json, "type"), "oauth2" | "openIdConnect")
    }
}

fn api_key(json: &Value) -> Option<Binding> {
    let name = text(json, "name");
    match text(json, "in") {
        "header" if name.eq_ignore_ascii_case("authorization") => {
            let binding = Binding::new(Place::Header, "Authorization");
            match described_prefix(text(json, "description")) {
                Some(prefix) => Some(binding.formatted(format!("{prefix} {{secret}}"))),
                None => Some(binding),
            }
        }
        "header" => Some(Binding::new(Place::Header, name)),
        "query" => Some(Binding::new(Place::Query, name)),
        "cookie" => Some(Binding::new(Place::Cookie, name)),
        _ => None,
    }
}

/// The word that goes before a key in `Authorization`, which only a scheme's description can give.
fn described_prefix(description: &str) -> Option<&'static str> {
    if description.contains("Bearer") {
        return Some("Bearer");
    }
    // These are everyday words too, so they count only at the start of a quotation.
    let is_quoted = |word: &&str| {
        ['"', '`', '\''].iter().any(|quote| description.contains(&format!("{quote}{word}")))
    };
    ["token", "Token", "Bot"].into_iter().find(is_quoted)
}
