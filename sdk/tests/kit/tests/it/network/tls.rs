//! Trust: a private authority counts only when it is named, and only for the right host.

use std::fs;
use std::sync::Arc;

use agent_cli_testkit::Sandbox;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivatePkcs8KeyDer;

use super::origins::{assert_got_no_secret, moving_to};
use super::server::{Script, Server};
use super::{courier, failure};

pub struct Authority(pub(super) CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new() -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, "Test authority");
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    /// A server on 127.0.0.1, with a certificate for that address.
    pub(super) fn server(&self, script: impl Script) -> Server {
        Server::start(Some(self.config()), script)
    }

    /// The TLS side of such a server.
    pub fn config(&self) -> Arc<ServerConfig> {
        self.config_with(named("127.0.0.1"))
    }

    fn config_with(&self, params: CertificateParams) -> Arc<ServerConfig> {
        let key = KeyPair::generate().unwrap();
        config_of(&params.signed_by(&key, &self.0).unwrap(), &key)
    }

    /// The same CLI, with this authority in its `SSL_CERT_FILE`.
    pub fn trusted_by(&self, cli: Sandbox) -> Sandbox {
        fs::write(cli.path("ca.pem"), self.0.pem()).unwrap();
        cli.env("SSL_CERT_FILE", "ca.pem")
    }
}

fn config_of(certificate: &rcgen::Certificate, key: &KeyPair) -> Arc<ServerConfig> {
    let chain = vec![certificate.der().clone()];
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, PrivatePkcs8KeyDer::from(key.serialize_der()).into());
    Arc::new(config.unwrap())
}

fn named(name: &str) -> CertificateParams {
    CertificateParams::new([name.to_owned()]).unwrap()
}

fn seven() -> impl Script {
    |it| it.answer(200, "", "7")
}

#[test]
fn a_private_authority_is_trusted_through_a_file_or_a_folder() {
    let authority = Authority::new();
    let api = authority.server(seven());
    assert_eq!(authority.trusted_by(courier(&api.origin)).run("get").data(), 7);

    let by_folder = courier(&api.origin).env("SSL_CERT_DIR", "certs");
    fs::create_dir(by_folder.path("certs")).unwrap();
    fs::write(by_folder.path("certs/0a1b2c3d.0"), authority.0.pem()).unwrap();
    assert_eq!(by_folder.run("get").data(), 7);
    assert_eq!(Authority::new().trusted_by(by_folder).run("get").data(), 7);
}

#[test]
fn an_unknown_authority_is_refused_before_anything_is_sent() {
    let api = Authority::new().server(seven());
    let couriers = [
        courier(&api.origin),
        Authority::new().trusted_by(courier(&api.origin)),
        courier(&api.origin).env("SSL_CERT_FILE", "absent.pem"),
    ];
    for courier in couriers {
        let error = failure(&courier.run("post"), 4, "ssl_error");
        assert!(error["hint"].to_string().contains("SSL_CERT_FILE"), "{error}");
        assert!(!error["message"].to_string().contains("write"), "{error}");
    }
    assert_eq!(api.heads(), [""; 0]);
}

#[test]
fn a_certificate_for_another_name_or_time_is_refused() {
    let authority = Authority::new();
    let mut expired = named("127.0.0.1");
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    for (params, reason) in [(named("other.test"), "not valid for name"), (expired, "expired")] {
        let api = Server::start(Some(authority.config_with(params)), seven());
        let error = failure(&authority.trusted_by(courier(&api.origin)).run("get"), 4, "ssl_error");
        assert!(error["message"].to_string().contains(reason), "{error}");
        assert_eq!(api.heads(), [""; 0]);
    }
}

#[test]
fn plain_http_needs_no_certificates() {
    let courier = courier(&Server::saying("7").origin).env("SSL_CERT_FILE", "absent.pem");
    assert_eq!(courier.run("get").data(), 7);
}

#[test]
fn a_redirect_from_https_to_http_takes_no_credential() {
    let (authority, plain) = (Authority::new(), Server::saying("7"));
    let api = authority.server(moving_to(&plain.origin, 302));
    assert_eq!(authority.trusted_by(courier(&api.origin)).run("get").data(), 7);
    assert_got_no_secret(&plain);
}

#[test]
fn a_self_signed_certificate_is_trusted_if_it_is_named_and_fits() {
    let mut expired = named("127.0.0.1");
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    let mut early = named("127.0.0.1");
    early.not_before = rcgen::date_time_ymd(3001, 1, 1);
    let cases = [
        (named("127.0.0.1"), None),
        (named("other.test"), Some("not valid for name")),
        (expired, Some("xpired")),
        (early, Some("not valid yet")),
    ];
    for (params, reason) in cases {
        for is_ca in [IsCa::NoCa, IsCa::Ca(BasicConstraints::Unconstrained)] {
            let key = KeyPair::generate().unwrap();
            let mut params = params.clone();
            params.is_ca = is_ca;
            let certificate = params.self_signed(&key).unwrap();
            let api = Server::start(Some(config_of(&certificate, &key)), seven());
            let stranger = Authority::new().trusted_by(courier(&api.origin));
            failure(&stranger.run("get"), 4, "ssl_error");

            fs::write(stranger.path("ca.pem"), certificate.pem()).unwrap();
            let run = stranger.run("get");
            match reason {
                Some(reason) => assert!(run.code == 4 && run.stderr.contains(reason), "{run}"),
                None => assert_eq!(run.data(), 7),
            }
        }
    }
}
