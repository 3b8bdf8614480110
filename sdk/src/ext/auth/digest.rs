//! The hashes that most signatures are made of, so that a hook needs no further dependency.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest as _, Sha256};

use crate::base::{Error, Result};
use crate::transport::Body;

/// A SHA-256 hash or HMAC. As bytes, it can be the key of the next one.
///
/// ```
/// use agent_cli_sdk::auth::Digest;
///
/// // RFC 4231, test case 2.
/// let signature = Digest::hmac_sha256("Jefe", "what do ya want for nothing?")?;
/// assert!(signature.hex().starts_with("5bdcc146bf60754e"));
/// # Ok::<(), agent_cli_sdk::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Digest([u8; 32]);

impl Digest {
    /// The SHA-256 of `message`.
    pub fn sha256(message: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(message).into())
    }

    /// The HMAC-SHA-256 of `message` under `key`.
    pub fn hmac_sha256(key: impl AsRef<[u8]>, message: impl AsRef<[u8]>) -> Result<Self> {
        let mac = Hmac::<Sha256>::new_from_slice(key.as_ref()).map_err(Error::contract)?;
        Ok(Self(mac.chain_update(message).finalize().into_bytes().into()))
    }

    /// In lower-case hex.
    pub fn hex(&self) -> String {
        self.0.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// In standard base64, with padding.
    pub fn base64(&self) -> String {
        BASE64_STANDARD.encode(self.0)
    }

    /// Files are read a piece at a time.
    pub(super) fn of_body(body: &Body) -> Result<Self> {
        let mut hash = Sha256::new();
        for chunk in body.chunks() {
            hash.update(chunk.map_err(|cause| Error::io("read", "the upload", cause))?);
        }
        Ok(Self(hash.finalize().into()))
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Without its bytes, which may be a derived key.
impl std::fmt::Debug for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Digest").finish_non_exhaustive()
    }
}
