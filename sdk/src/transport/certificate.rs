//! Reads the client's certificate and key for mutual TLS, and says what is wrong with their files.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use rustls::crypto::aws_lc_rs::sign::any_supported_type;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use rustls::sign::{CertifiedKey, SigningKey};

use crate::base::files::Stamp;
use crate::base::text::decode_text;
use crate::base::{Error, Result, blocking, quote};

/// Far more than any chain, so that a wrong file is not read to its end.
const MOST_BYTES: u64 = 1 << 20;

/// A file that a setting names.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PemFile {
    pub(crate) path: PathBuf,
    /// The flag, variable or setting, for messages.
    pub(crate) named_by: String,
}

/// On a request, it has the connection offer this certificate.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct CertificateFiles {
    pub(crate) chain: PemFile,
    /// Without one, the key is in the file of the chain.
    pub(crate) key: Option<PemFile>,
    /// The setting that would name the key's file.
    pub(crate) key_setting: String,
}

/// A chain, and the key that belongs to its first certificate.
#[derive(Clone, Debug)]
pub(crate) struct Certificate(pub(super) Arc<CertifiedKey>);

impl CertificateFiles {
    pub(crate) fn load(&self) -> Result<Certificate> {
        let text = self.chain.read()?;
        let mut chain = self.chain.certificates_in(&text)?;
        let key = match &self.key {
            Some(file) => file.key()?,
            None => self.chain.key_in(&text)?.ok_or_else(|| {
                let hint = format!("Name the key's file in the setting {}", self.key_setting);
                self.chain.unusable("it holds no private key").hint(hint)
            })?,
        };
        // rustls's own comparison refuses X.509 version 1, which `openssl x509 -req` long wrote.
        let public_key = key.public_key();
        let is_own = |certificate: &CertificateDer<'_>| {
            public_key.as_ref().is_none_or(|it| memchr::memmem::find(certificate, it).is_some())
        };
        let own = chain.iter().position(is_own).ok_or_else(|| self.mismatch())?;
        // Some tools write the authority first, and TLS wants the client's own there.
        chain[..=own].rotate_right(1);
        Ok(Certificate(Arc::new(CertifiedKey::new(chain, key))))
    }

    /// Tells this version of the files from a renewed one.
    pub(super) fn stamps(&self) -> [Stamp; 2] {
        [&self.chain, self.key_file()].map(|file| Stamp::of(&file.path))
    }

    fn key_file(&self) -> &PemFile {
        self.key.as_ref().unwrap_or(&self.chain)
    }

    fn mismatch(&self) -> Error {
        let cause =
            format!("its key does not match the certificate in {}", self.chain.path.display());
        let hint =
            format!("Name the key that it was issued for in the setting {}", self.key_setting);
        self.key_file().unusable(cause).hint(hint)
    }
}

impl Certificate {
    /// Why any server would refuse it, as the rest of a sentence about it.
    pub(crate) fn flaw(&self) -> Option<&'static str> {
        let own = webpki::EndEntityCert::try_from(self.0.cert.first()?).ok()?;
        let usage = webpki::KeyUsage::client_auth();
        // With no authority to trust this always fails, but only after the certificate's own checks.
        match own.verify_for_usage(&[], &[], &[], UnixTime::now(), usage, None, None).err()? {
            webpki::Error::CertExpired { .. } => Some("has expired"),
            webpki::Error::CertNotValidYet { .. } => Some("is not valid yet"),
            webpki::Error::RequiredEkuNotFoundContext(_) => Some("was not issued for a client"),
            _ => None,
        }
    }
}

impl PemFile {
    pub(crate) fn certificates(&self) -> Result<Vec<CertificateDer<'static>>> {
        self.certificates_in(&self.read()?)
    }

    pub(crate) fn key(&self) -> Result<Arc<dyn SigningKey>> {
        self.key_in(&self.read()?)?.ok_or_else(|| {
            let cause = "it holds no private key in PEM, as PKCS#8, PKCS#1 or SEC1";
            self.unusable(cause).hint("Name the file that has a line `-----BEGIN PRIVATE KEY-----`")
        })
    }

    fn read(&self) -> Result<String> {
        let mut bytes = Vec::new();
        blocking(|| File::open(&self.path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| self.unusable(cause).hint(format!("Correct {}", self.named_by)))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(self.unusable("it has over 1 MiB, so it is no certificate or key"));
        }
        // An ASN.1 sequence with a long length; that of PKCS#12 opens with its version, 3.
        let text = match bytes[..] {
            [0x30, 0x82, _, _, 2, 1, 3, ..] | [0x30, 0x80, 2, 1, 3, ..] => {
                return Err(self.to_convert("it is PKCS#12, and must be PEM", "pkcs12 -nodes"));
            }
            [0x30, 0x82, _, _, 0x30, 0x82, ..] => {
                return Err(self.to_convert("it is DER, and must be PEM", "x509 -inform der"));
            }
            _ => {
                decode_text(&bytes).map_err(|_| self.unusable("it is not text, and must be PEM"))?
            }
        };
        // Files that were joined may each have had a byte order mark, or no last line break.
        let text = text.replace('\u{feff}', "").replace("-----BEGIN ", "\n-----BEGIN ");
        Ok(text.lines().flat_map(|line| [line.trim(), "\n"]).collect())
    }

    fn certificates_in(&self, text: &str) -> Result<Vec<CertificateDer<'static>>> {
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text.as_bytes()).collect();
        match chain {
            Ok(chain) if chain.is_empty() => Err(self
                .unusable("it holds no certificate")
                .hint("Name the file that has a line `-----BEGIN CERTIFICATE-----`")),
            Ok(chain) => Ok(chain),
            Err(_) => Err(self.unreadable(text)),
        }
    }

    fn key_in(&self, text: &str) -> Result<Option<Arc<dyn SigningKey>>> {
        match PrivateKeyDer::from_pem_slice(text.as_bytes()) {
            Ok(key) => any_supported_type(&key).map(Some).map_err(|_| {
                self.unusable(
                    "its key is damaged, or is none of RSA with 2048 to 8192 bits, ECDSA on P-256, \
                     P-384 or P-521, and Ed25519",
                )
            }),
            Err(pem::Error::NoItemsFound) if !is_encrypted(text) => Ok(None),
            Err(_) => Err(self.unreadable(text)),
        }
    }

    /// The parser's own error is left out, since it may quote a line of a key.
    fn unreadable(&self, text: &str) -> Error {
        if is_encrypted(text) {
            return self.to_convert("its key is encrypted, and no passphrase is asked for", "pkey");
        }
        self.unusable("its PEM is damaged or cut short")
    }

    fn to_convert(&self, cause: &str, openssl_args: &str) -> Error {
        let path = quote(&self.path.to_string_lossy());
        self.unusable(cause).hint(format!(
            "Run `openssl {openssl_args} -in {path} -out converted.pem`, and name that file"
        ))
    }

    fn unusable(&self, cause: impl std::fmt::Display) -> Error {
        let (path, setting) = (self.path.display(), &self.named_by);
        Error::config(
            "invalid_config",
            format!("Cannot use {path}, which {setting} names: {cause}"),
        )
    }
}

/// As PKCS#8, or in OpenSSL's older way.
fn is_encrypted(pem: &str) -> bool {
    pem.contains("BEGIN ENCRYPTED PRIVATE KEY") || pem.contains("Proc-Type: 4,ENCRYPTED")
}
