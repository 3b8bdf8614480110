//! The settings `client_cert` and `client_key`.

use std::collections::HashMap;
use std::fs;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use axum::extract::{ConnectInfo, Query};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, Redirect};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use rcgen::{BasicConstraints, CertifiedIssuer, IsCa, KeyPair};
use rustls::version::{TLS12, TLS13};

use super::failure;
use super::mutual_tls::{Gate, Identity, Peer, Terms, params};
use super::tls::Authority;

/// Say who the server takes the caller for.
#[command(get = "/me")]
struct Me;

/// The same, as a write.
#[command(post = "/me")]
struct Touch;

/// Follow a redirect.
#[command(get = "/away")]
struct Away {
    to: String,
}

/// Ask who the caller is before and after the certificate is renewed.
#[command(effect = "read")]
struct Renew;

impl Run for Renew {
    type Output = Vec<Value>;

    async fn run(self, cx: &Context) -> Result<Vec<Value>> {
        let mut users = vec![cx.get("/me").await?, cx.get("/me").await?];
        fs::rename(cx.path("renewed.pem"), cx.path("both.pem")).unwrap();
        users.push(cx.get("/me").await?);
        Ok(users)
    }
}

fn api() -> Router {
    let me = async |ConnectInfo(Peer(user)): ConnectInfo<Peer>| Json(user);
    let away =
        async |Query(query): Query<HashMap<String, String>>| Redirect::temporary(&query["to"]);
    Router::new().route("/me", any(me)).route("/away", get(away))
}

fn cli(gate: &Gate) -> Cli {
    let cli = Cli::new("acme", "1.0.0").base_url(&gate.origin).state_dir(".acme");
    cli.commands(commands![Me, Touch, Away, Renew])
}

fn trusting(authority: &Authority, cli: Cli) -> Harness {
    let acme = Harness::new(cli).network().env("SSL_CERT_FILE", "ca.pem");
    fs::write(acme.path("ca.pem"), authority.0.pem()).unwrap();
    acme
}

/// The same CLI, with `pem` as its one file.
fn holding(acme: &Harness, pem: impl AsRef<[u8]>) -> Harness {
    fs::write(acme.path("both.pem"), pem).unwrap();
    acme.clone().env("ACME_CLIENT_CERT", "both.pem")
}

fn start() -> (Authority, Gate, Harness) {
    let authority = Authority::new();
    let gate = Gate::start(&authority, Terms::REQUIRED, api());
    let acme = trusting(&authority, cli(&gate));
    (authority, gate, acme)
}

fn pem(label: &str, der: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", BASE64_STANDARD.encode(der))
}

#[test]
fn a_demand_and_a_rejection_are_named_and_not_retried_in_any_protocol() {
    let authority = Authority::new();
    let mut expired = params("user-ada");
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    let expired = Identity::with(expired, &KeyPair::generate().unwrap(), &authority.0);
    let foreign = Identity::new("user-ada", &Authority::new().0);
    for (version, protocol) in
        [(&TLS13, "http/1.1"), (&TLS13, "h2"), (&TLS12, "http/1.1"), (&TLS12, "h2")]
    {
        let gate = Gate::start(&authority, Terms { version, protocol, is_required: true }, api());
        let acme = trusting(&authority, cli(&gate));
        for line in ["me", "touch"] {
            let error = failure(&acme.run(line), 3, "certificate_required");
            assert!(error["hint"].to_string().contains("client_cert and client_key"), "{error}");
            failure(&holding(&acme, foreign.both()).run(line), 3, "certificate_rejected");
            let error =
                failure(&holding(&acme, expired.both()).run(line), 3, "certificate_rejected");
            assert!(error["message"].to_string().contains("has expired"), "{error}");
            assert_eq!(gate.connections(), 3);
        }
        let ada = Identity::new("user-ada", &authority.0);
        assert_eq!(holding(&acme, ada.both()).run("touch").data(), "user-ada");
    }
}

#[test]
fn files_work_in_each_form_that_tools_and_editors_save() {
    let (authority, _gate, acme) = start();
    let ada = Identity::new("user-ada", &authority.0);
    let utf16 =
        format!("\u{feff}{}", ada.both()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut files: Vec<Vec<u8>> = vec![
        format!("{}{}", ada.key, ada.certificate).into(),
        format!("\u{feff}{}\u{feff}{}", ada.certificate, ada.key).replace('\n', "\r\n").into(),
        format!("{}{}", ada.certificate.trim_end(), ada.key.trim_end()).into(),
        format!("Bag Attributes\n  localKeyID: 01\n{}", ada.both()).replace('\n', " \n  ").into(),
        utf16,
    ];

    // PKCS#8 is the older form of the key behind a header of this many bytes.
    for (algorithm, label, header) in [
        (&rcgen::PKCS_RSA_SHA256, "RSA PRIVATE KEY", 26),
        (&rcgen::PKCS_ECDSA_P256_SHA256, "EC PRIVATE KEY", 29),
    ] {
        let key = KeyPair::generate_for(algorithm).unwrap();
        let own = Identity::with(params("user-ada"), &key, &authority.0);
        files.push((own.certificate + &pem(label, &key.serialize_der()[header..])).into());
    }

    let mut team = params("Team authority");
    team.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let team =
        CertifiedIssuer::signed_by(team, KeyPair::generate().unwrap(), &authority.0).unwrap();
    let member = Identity::new("user-ada", &team);
    files.push((member.both() + &team.pem()).into());
    files.push((team.pem() + &member.both()).into());

    for file in files {
        assert_eq!(holding(&acme, file).run("me").data(), "user-ada");
    }
}

#[test]
fn a_file_that_cannot_work_is_explained_before_any_connection() {
    let (authority, gate, acme) = start();
    let ada = Identity::new("user-ada", &authority.0);
    let grace = Identity::new("user-grace", &authority.0);
    let older = "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-256-CBC,00\n\n\
                 AAAA\n-----END RSA PRIVATE KEY-----\n";
    let with_ada = |key: &str| Vec::from(format!("{}{key}", ada.certificate));
    for (file, cause) in [
        (with_ada(""), "holds no private key"),
        (with_ada(&grace.key), "does not match"),
        (with_ada(&pem("ENCRYPTED PRIVATE KEY", &[7; 30])), "is encrypted"),
        (with_ada(older), "is encrypted"),
        (with_ada(&ada.key[..100]), "cut short"),
        (with_ada(&pem("PRIVATE KEY", &[7; 30])), "key is damaged"),
        (ada.key.clone().into(), "holds no certificate"),
        (vec![0x30, 0x82, 4, 0, 2, 1, 3, 0x30], "PKCS#12"),
        (authority.0.der().to_vec(), "DER"),
    ] {
        let error = failure(&holding(&acme, file).run("touch"), 3, "invalid_config");
        let message = error["message"].as_str().unwrap();
        assert!(message.contains(cause) && message.contains("ACME_CLIENT_CERT"), "{error}");
    }
    let missing = holding(&acme, &ada.certificate).env("ACME_CLIENT_KEY", "absent.pem").run("me");
    let error = failure(&missing, 3, "invalid_config");
    assert!(error["message"].to_string().contains("absent.pem, which ACME_CLIENT_KEY names"));
    assert_eq!(gate.connections(), 0);
}

#[test]
fn a_key_in_place_of_its_path_is_never_shown() {
    let (authority, _gate, acme) = start();
    let ada = Identity::new("user-ada", &authority.0);
    let acme = holding(&acme, &ada.certificate).env("ACME_CLIENT_KEY", &ada.key);
    assert!(acme.run("me").stderr.contains("not its content"));
    for line in ["me", "config list", "doctor", "mcp config"] {
        let run = acme.run(line).to_string();
        assert!(!run.contains(ada.key.lines().nth(1).unwrap()), "{run}");
    }
}

#[test]
fn each_profile_has_its_own_and_stores_a_path_that_holds_from_any_folder() {
    let (authority, gate, acme) = start();
    for user in ["user-ada", "user-grace"] {
        let own = Identity::new(user, &authority.0);
        fs::write(acme.path(format!("{user}.crt")), own.certificate).unwrap();
        fs::write(acme.path(format!("{user}.key")), own.key).unwrap();
        acme.run(&format!("config set client_cert {user}.crt --profile {user}")).data();
        acme.run(&format!("config set client_key {user}.key --profile {user}")).data();
    }
    for line in ["config set client_cert absent.pem", "config set client_key user-ada.crt"] {
        failure(&acme.run(line), 2, "invalid_argument");
    }
    let in_other_folder =
        trusting(&authority, cli(&gate)).env("HOME", acme.home().to_str().unwrap());
    for user in ["user-ada", "user-grace"] {
        assert_eq!(in_other_folder.run(&format!("me --profile {user}")).data(), user);
    }
    failure(&acme.run("me"), 3, "certificate_required");
    assert_eq!(acme.run("profile list").data()[1]["login"], "certificate");
}

#[test]
fn a_session_keeps_its_connection_until_the_file_is_renewed() {
    let (authority, gate, acme) = start();
    let acme = holding(&acme, Identity::new("user-ada", &authority.0).both());
    fs::write(acme.path("renewed.pem"), Identity::new("user-grace", &authority.0).both()).unwrap();
    assert_eq!(acme.run("renew").data(), json!(["user-ada", "user-ada", "user-grace"]));
    assert_eq!(gate.connections(), 2);
}

#[test]
fn it_is_offered_only_where_a_credential_may_go() {
    let (authority, gate, acme) = start();
    let ada = Identity::new("user-ada", &authority.0).both();
    let other = Gate::start(&authority, Terms::OPTIONAL, api());
    let away = |gate: &Gate| format!("away --to {}/me", gate.origin);
    assert_eq!(holding(&acme, &ada).run(&away(&gate)).data(), "user-ada");
    assert_eq!(holding(&acme, &ada).run(&away(&other)).data(), "nobody");

    let strict = Gate::start(&authority, Terms::REQUIRED, api());
    let error = failure(&holding(&acme, &ada).run(&away(&strict)), 3, "certificate_required");
    assert!(error["message"].to_string().contains("another origin"), "{error}");

    let trusted = trusting(&authority, cli(&gate).trust_origin(&other.origin));
    assert_eq!(holding(&trusted, &ada).run(&away(&other)).data(), "user-ada");

    let flagged = trusting(&authority, cli(&gate).setting_flag("base_url", "The address"));
    fs::write(flagged.path("ada.pem"), &ada).unwrap();
    flagged.run("config set client_cert ada.pem").data();
    assert_eq!(flagged.run(&format!("me --base-url {}", other.origin)).data(), "nobody");
}

#[test]
fn it_is_never_offered_to_a_proxy() {
    let (authority, _gate, acme) = start();
    let proxy = Gate::start(&authority, Terms::OPTIONAL, api());
    let ada = Identity::new("user-ada", &authority.0).both();
    let acme = holding(&acme, &ada).env("HTTPS_PROXY", &proxy.origin);
    let error = acme.run("me").error();
    assert!(error["message"].to_string().contains("HTTPS_PROXY names an https://"), "{error}");
    assert_eq!(proxy.connections(), 0);
    assert_eq!(acme.env("NO_PROXY", "127.0.0.1").run("me").data(), "user-ada");
}

#[test]
fn an_oauth_server_gets_it_at_the_endpoint_that_it_names_for_that() {
    let authority = Authority::new();
    let token = async |ConnectInfo(Peer(user)): ConnectInfo<Peer>| {
        Json(json!({"access_token": format!("for-{user}"), "token_type": "Bearer"}))
    };
    let alias =
        Gate::start(&authority, Terms::REQUIRED, Router::new().route("/token", post(token)));
    let metadata = json!({
        "token_endpoint": format!("{}/usual", alias.origin),
        "mtls_endpoint_aliases": {"token_endpoint": format!("{}/token", alias.origin)},
    });
    let published = get(move || std::future::ready(Json(metadata.clone())));
    let published = Router::new().route("/.well-known/oauth-authorization-server", published);
    let issuer = Gate::start(&authority, Terms::REQUIRED, published);
    let echo = async |headers: HeaderMap| Json(headers["authorization"] == "Bearer for-user-ada");
    let gate = Gate::start(&authority, Terms::REQUIRED, Router::new().route("/me", get(echo)));

    let acme = trusting(&authority, cli(&gate).plugin(OAuth::client_credentials(&issuer.origin)));
    let acme = acme.env("ACME_CLIENT_ID", "ci").env("ACME_CLIENT_SECRET", "client-secret");
    let acme = holding(&acme, Identity::new("user-ada", &authority.0).both());
    assert_eq!(acme.run("me").data(), true);
}

#[test]
fn a_gateway_that_refuses_with_a_page_gets_the_same_advice() {
    let authority = Authority::new();
    let page = async || (StatusCode::BAD_REQUEST, Html("<html>No required SSL certificate</html>"));
    let gate = Gate::start(&authority, Terms::OPTIONAL, Router::new().route("/me", get(page)));
    let error = trusting(&authority, cli(&gate)).run("me").error();
    assert!(error["hint"].to_string().contains("client_cert"), "{error}");
}

#[test]
fn status_and_doctor_tell_the_truth_about_a_certificate_alone() {
    let (authority, gate, _) = start();
    let ada = Identity::new("user-ada", &authority.0);
    let foreign = Identity::new("user-ada", &Authority::new().0);
    for auth in [Auth::certificate(), Auth::bearer()] {
        let acme = trusting(&authority, cli(&gate).plugin(auth.whoami("/me", "")));
        let verdicts = |acme: &Harness| {
            let status = acme.run("auth status").data();
            json!([status["logged_in"], status["user"], acme.run("doctor").data()["healthy"]])
        };
        assert_eq!(verdicts(&acme), json!([false, null, false]));
        assert_eq!(verdicts(&holding(&acme, foreign.both())), json!([false, null, false]));
        assert_eq!(verdicts(&holding(&acme, ada.both())), json!([true, "user-ada", true]));

        let report = holding(&acme, &ada.certificate).run("doctor").data();
        let failed =
            report["findings"].as_array().unwrap().iter().find(|it| it["status"] == "fail");
        assert_eq!(failed.unwrap()["check"], "certificate");
    }
}

#[test]
fn an_authors_secret_of_that_name_keeps_its_variable() {
    let (authority, gate, _) = start();
    let auth = Auth::header("X-Client-Key", "{secret}").secret("CLIENT_KEY");
    let acme = trusting(&authority, cli(&gate).plugin(auth)).env("ACME_CLIENT_KEY", "own-secret");
    let acme = holding(&acme, Identity::new("user-ada", &authority.0).both());
    assert_eq!(acme.run("me").data(), "user-ada");
    let settings = acme.run("config list").stdout;
    assert!(settings.contains("cli_client_key") && !settings.contains("own-secret"), "{settings}");
}
