//! A server that asks for client certificates, and the certificates to give it.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{io, thread};

use axum::Router;
use axum::extract::connect_info::Connected;
use axum::serve::{IncomingStream, Listener};
use rcgen::{CertificateParams, DnType, Issuer, KeyPair};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, SupportedProtocolVersion};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::tls::Authority;

/// The names for which a test may issue a certificate.
const USERS: [&str; 2] = ["user-ada", "user-grace"];

/// A client's certificate and key, in PEM.
pub struct Identity {
    pub certificate: String,
    pub key: String,
}

impl Identity {
    pub fn new(user: &str, issuer: &Issuer<'_, KeyPair>) -> Self {
        Self::with(params(user), &KeyPair::generate().unwrap(), issuer)
    }

    pub fn with(params: CertificateParams, key: &KeyPair, issuer: &Issuer<'_, KeyPair>) -> Self {
        Self { certificate: params.signed_by(key, issuer).unwrap().pem(), key: key.serialize_pem() }
    }

    pub fn both(&self) -> String {
        format!("{}{}", self.certificate, self.key)
    }
}

pub fn params(name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params
}

/// The user whose certificate a connection has, or `nobody`.
#[derive(Clone)]
pub struct Peer(pub &'static str);

impl Connected<IncomingStream<'_, Acceptor>> for Peer {
    fn connect_info(stream: IncomingStream<'_, Acceptor>) -> Self {
        let chain = stream.io().get_ref().1.peer_certificates().unwrap_or_default();
        let own = chain.first().map(|der| String::from_utf8_lossy(der)).unwrap_or_default();
        Self(USERS.into_iter().find(|user| own.contains(user)).unwrap_or("nobody"))
    }
}

#[derive(Clone, Copy)]
pub struct Terms {
    pub version: &'static SupportedProtocolVersion,
    pub protocol: &'static str,
    pub is_required: bool,
}

impl Terms {
    pub const REQUIRED: Self =
        Self { version: &rustls::version::TLS13, protocol: "http/1.1", is_required: true };
    pub const OPTIONAL: Self = Self { is_required: false, ..Self::REQUIRED };
}

pub struct Gate {
    pub origin: String,
    connections: Arc<AtomicUsize>,
}

impl Gate {
    /// Serves `router`. `authority` has issued its certificate, and must have issued its clients'.
    pub fn start(authority: &Authority, terms: Terms, router: Router) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let socket = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let origin = format!("https://{}", socket.local_addr().unwrap());
        let connections = Arc::<AtomicUsize>::default();
        let tls = Arc::new(config(authority, terms)).into();
        let acceptor = Acceptor { socket, tls, connections: Arc::clone(&connections) };
        let service = router.into_make_service_with_connect_info::<Peer>();
        thread::spawn(move || runtime.block_on(async { axum::serve(acceptor, service).await }));
        Self { origin, connections }
    }

    /// How many there have been since the last look.
    pub fn connections(&self) -> usize {
        self.connections.swap(0, SeqCst)
    }
}

fn config(authority: &Authority, terms: Terms) -> ServerConfig {
    let provider = Arc::new(aws_lc_rs::default_provider());
    let mut roots = RootCertStore::empty();
    roots.add(authority.0.der().clone()).unwrap();
    let mut verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
    if !terms.is_required {
        verifier = verifier.allow_unauthenticated();
    }
    let key = KeyPair::generate().unwrap();
    let own = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    let chain = vec![own.signed_by(&key, &authority.0).unwrap().der().clone()];
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_protocol_versions(&[terms.version])
        .unwrap()
        .with_client_cert_verifier(verifier.build().unwrap())
        .with_single_cert(chain, PrivatePkcs8KeyDer::from(key.serialize_der()).into())
        .unwrap();
    config.alpn_protocols = vec![terms.protocol.into()];
    config
}

pub struct Acceptor {
    socket: TcpListener,
    tls: TlsAcceptor,
    connections: Arc<AtomicUsize>,
}

impl Listener for Acceptor {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (socket, address) = self.socket.accept().await.unwrap();
            self.connections.fetch_add(1, SeqCst);
            if let Ok(stream) = self.tls.accept(socket).await {
                return (stream, address);
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}
