//! A throwaway CA, trusted beside the system's roots so that subjects pay the real cost of those.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

pub struct Certificates {
    pub certificate_pem: String,
    pub key_pem: String,
    /// What makes a subject accept that certificate.
    pub variables: Vec<(&'static str, OsString)>,
}

impl Certificates {
    /// Writes the extended bundle into `folder`.
    pub fn generate(host: &str, folder: &Path) -> Result<Self> {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "Benchmark CA");
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;
        let key = KeyPair::generate()?;
        let certificate = CertificateParams::new([host.to_owned()])?.signed_by(&key, &authority)?;

        let system = openssl_probe::probe();
        let roots = fs::read_to_string(system.cert_file.context("found no system CA bundle")?)?;
        let bundle = folder.join("bundle.pem");
        fs::write(&bundle, format!("{roots}\n{}", authority.pem()))?;
        // node has its roots built in.
        let extra = folder.join("authority.pem");
        fs::write(&extra, authority.pem())?;

        let variables = vec![
            ("SSL_CERT_FILE", bundle.clone().into()),
            ("SSL_CERT_DIR", env::join_paths(system.cert_dir.first())?),
            // Some versions of curl ignore `SSL_CERT_FILE` when `SSL_CERT_DIR` is set.
            ("CURL_CA_BUNDLE", bundle.into()),
            ("NODE_EXTRA_CA_CERTS", extra.into()),
        ];
        Ok(Self { certificate_pem: certificate.pem(), key_pem: key.serialize_pem(), variables })
    }
}
