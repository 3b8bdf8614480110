//! Trusts what the system trusts, but reads the roots only when a handshake needs them.
//! Verification itself is rustls's.

use std::path::PathBuf;
use std::sync::{Arc, Once, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use rustls_native_certs::{CertificateResult, load_certs_from_paths};

use super::client_auth::Offer;
use crate::base::{Error, Result, blocking};
use crate::host::Host;

/// Whether the system's roots are files, as opposed to a store with its own verifier.
const ROOTS_ARE_FILES: bool =
    cfg!(all(unix, not(target_vendor = "apple"), not(target_os = "android")));

type Verifier = Result<Arc<dyn ServerCertVerifier>, rustls::Error>;

#[derive(Debug)]
pub(super) struct Trust {
    provider: Arc<CryptoProvider>,
    /// `SSL_CERT_FILE` and `SSL_CERT_DIR`. If either is set, they alone count.
    file: Option<PathBuf>,
    folders: Vec<PathBuf>,
    /// The bundle alone. The folders mostly repeat it, and take longer to read.
    first: OnceLock<Verifier>,
    all: OnceLock<Verifier>,
    prefetch: Once,
}

impl Trust {
    pub(super) fn new(host: &Host) -> Self {
        let folders = host.env("SSL_CERT_DIR");
        Self {
            provider: Arc::new(crypto::aws_lc_rs::default_provider()),
            file: host.env("SSL_CERT_FILE").map(|file| host.cwd.join(file)),
            folders: folders.iter().flat_map(std::env::split_paths).collect(),
            first: OnceLock::new(),
            all: OnceLock::new(),
            prefetch: Once::new(),
        }
    }

    pub(super) fn client_config(self: &Arc<Self>, offer: Offer) -> Result<ClientConfig> {
        let mut config = ClientConfig::builder_with_provider(Arc::clone(&self.provider))
            .with_safe_default_protocol_versions()
            .map_err(|cause| Error::network("ssl_error", cause))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::clone(self) as _)
            .with_client_cert_resolver(Arc::new(offer));
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(config)
    }

    /// Seeds the random generator and reads the bundle while the connection opens. Seeding takes
    /// 30 ms or more unless aws-lc was built without CPU jitter, and then serves every thread.
    pub(super) fn prefetch(self: &Arc<Self>) {
        self.prefetch.call_once(|| {
            let trust = Arc::clone(self);
            // Whatever fails here, the handshake does again.
            let _detached = std::thread::Builder::new().spawn(move || {
                let _seeded = trust.provider.secure_random.fill(&mut [0]);
                let _loaded = trust.verifier(false);
            });
        });
    }

    fn verifier(&self, with_folders: bool) -> Verifier {
        let cell = if with_folders { &self.all } else { &self.first };
        match cell.get() {
            Some(loaded) => loaded.clone(),
            None => blocking(|| cell.get_or_init(|| self.load(with_folders)).clone()),
        }
    }

    fn load(&self, with_folders: bool) -> Verifier {
        let provider = Arc::clone(&self.provider);
        let Some(found) = self.certificates(with_folders) else {
            return Ok(Arc::new(rustls_platform_verifier::Verifier::new(provider)?));
        };
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(found.certs);
        match WebPkiServerVerifier::builder_with_provider(store.into(), provider).build() {
            Ok(verifier) => Ok(verifier),
            Err(_) => {
                let why = found.errors.first().map(|cause| format!(": {cause}"));
                let message = format!("no CA certificates were found{}", why.unwrap_or_default());
                Err(rustls::Error::General(message))
            }
        }
    }

    /// `None` if the platform's own verifier has them.
    fn certificates(&self, with_folders: bool) -> Option<CertificateResult> {
        let (file, folders) = if self.file.is_some() || !self.folders.is_empty() {
            (self.file.clone(), self.folders.clone())
        } else if ROOTS_ARE_FILES {
            let system = openssl_probe::probe();
            (system.cert_file, system.cert_dir)
        } else {
            return None;
        };
        let mut found = load_certs_from_paths(file.as_deref(), None);
        for folder in folders.iter().filter(|_| with_folders) {
            let mut more = load_certs_from_paths(None, Some(folder));
            found.certs.append(&mut more.certs);
            found.errors.append(&mut more.errors);
        }
        Some(found)
    }

    /// Accepts a server's certificate that is itself one of the roots, and has the server's name.
    fn verify_self_signed(
        &self,
        leaf: &CertificateDer<'_>,
        name: &ServerName<'_>,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let roots = blocking(|| self.certificates(true)).unwrap_or_default();
        if !roots.certs.iter().any(|root| root.as_ref() == leaf.as_ref()) {
            return Err(CertificateError::UnknownIssuer.into());
        }
        verify_server_name(&ParsedCertificate::try_from(leaf)?, name)?;
        Ok(ServerCertVerified::assertion())
    }
}

/// `openssl req -x509` marks a self-signed certificate as an authority, and webpki refuses those as
/// a server's own. It has checked the dates by then.
fn is_authority_as_leaf(error: &rustls::Error) -> bool {
    let rustls::Error::InvalidCertificate(CertificateError::Other(other)) = error else {
        return false;
    };
    matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let verify = |with_folders| {
            self.verifier(with_folders)?.verify_server_cert(leaf, chain, name, ocsp, now)
        };
        match verify(false).or_else(|_| verify(true)) {
            Err(error) if is_authority_as_leaf(&error) => self.verify_self_signed(leaf, name),
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(
            message,
            cert,
            signed,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(
            message,
            cert,
            signed,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
