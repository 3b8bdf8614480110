//! Binds a token to its request and, for an MCP client or under a policy, proves that this CLI made it.

use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::base::files::{Access, create_parent};
use crate::base::{Error, Result, blocking};
use crate::client::{Client, Plan};
use crate::host::Caller;

const TAG_BYTES: usize = 12;

pub(in crate::client) enum Seal {
    /// Guards only against slips. Whoever has the command line can send any request anyway.
    Fingerprint(String),
    /// A restricted caller must not steer the credential to a URL of its own choice.
    Signature(Box<Hmac<Sha256>>),
}

impl Client {
    /// Whether the caller may reach only some of the API, and so must not be able to forge a token.
    pub(in crate::client) fn signs_tokens(&self) -> bool {
        self.rules.caller.is_confined() || self.hooks.refusal_of("A token").is_some()
    }
}

impl Seal {
    /// The seal for `content` in a token of `plan`.
    pub(in crate::client) fn new(client: &Client, plan: &Plan, content: &str) -> Result<Self> {
        let fingerprint = plan.fingerprint(client)?;
        if !client.signs_tokens() {
            return Ok(Self::Fingerprint(fingerprint[..8].to_owned()));
        }
        let mac = Hmac::<Sha256>::new_from_slice(&key(client)?).map_err(Error::contract)?;
        let mac = mac.chain_update("next_token").chain_update(fingerprint).chain_update(content);
        Ok(Self::Signature(Box::new(mac)))
    }

    pub(in crate::client) fn into_text(self) -> String {
        match self {
            Self::Fingerprint(text) => text,
            Self::Signature(mac) => {
                BASE64_URL_SAFE_NO_PAD.encode(&mac.finalize().into_bytes()[..TAG_BYTES])
            }
        }
    }

    pub(in crate::client) fn matches(self, text: &str) -> bool {
        match self {
            Self::Fingerprint(expected) => expected == text,
            Self::Signature(mac) => BASE64_URL_SAFE_NO_PAD
                .decode(text)
                .is_ok_and(|tag| tag.len() == TAG_BYTES && mac.verify_truncated_left(&tag).is_ok()),
        }
    }
}

/// Replicas behind one address share their bearer token. Any other server has a key of its own.
fn key(client: &Client) -> Result<Vec<u8>> {
    static OWN_KEY: LazyLock<Result<[u8; 32], getrandom::Error>> = LazyLock::new(|| {
        let mut key = [0; 32];
        getrandom::fill(&mut key).map(|()| key)
    });

    let shared = client.host.env(&client.api.manifest.env_name("mcp_token"));
    if let Some(token) = shared.filter(|_| client.rules.caller == Caller::RemoteTool) {
        return Ok(token.trim().into());
    }
    // A command line's token is for a later process.
    if !client.rules.caller.is_confined()
        && let Some(path) = client.hooks.key_path()
        && let Ok(own) = &*OWN_KEY
        && let Ok(stored) = blocking(|| stored_key(&path, own))
    {
        return Ok(stored);
    }
    OWN_KEY.map(Vec::from).map_err(|cause| Error::io("read", "random bytes", cause))
}

/// The key in the file at `path`, which is made with `new` if there is none.
fn stored_key(path: &Path, new: &[u8]) -> io::Result<Vec<u8>> {
    if let Some(folder) = path.parent().filter(|_| !path.exists()) {
        create_parent(path, Access::Private)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(new)?;
        let _another_process_was_first = file.persist_noclobber(path);
    }
    let key = std::fs::read(path)?;
    if key.len() < new.len() { Err(io::ErrorKind::InvalidData.into()) } else { Ok(key) }
}
