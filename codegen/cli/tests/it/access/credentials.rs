//! Each operation is sent its own credential, and no other.

use agent_cli_codegen::import::to_rust;
use agent_cli_codegen::manifest::{AuthScheme, Binding, Manifest, Place};
use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::response;

use super::{proposal, refusal, reimport, secured, sent, shop};
use crate::support::{harness, import, import_with, preview, warnings};

const BEARER: &str = "bearer: {type: http, scheme: bearer}";
const ANN: &str = "Basic YW5uOnB3";

fn two_schemes() -> String {
    secured(
        &format!("{BEARER}, basic: {{type: http, scheme: basic}}"),
        "
  /orders: {get: {security: [{bearer: []}]}}
  /items: {get: {security: [{bearer: []}]}}
  /users: {get: {security: [{basic: []}, {bearer: []}]}}
  /sessions: {get: {security: [{basic: []}]}}
  /hours: {get: {security: [{}]}}",
    )
}

/// What 0.1.0 left in a catalog's header.
fn released(bindings: impl IntoIterator<Item = Binding>) -> Manifest {
    let mut manifest = Manifest::new("shop", "0");
    manifest.auth = Some(AuthScheme::new(bindings));
    manifest
}

#[test]
fn two_schemes_in_one_header_each_go_to_their_own_operations() {
    let import = import(&two_schemes());
    assert_eq!(warnings(&import), [""; 0]);
    let all = |variables: &[_]| {
        let shop = shop(&import, variables);
        ["orders", "users", "sessions", "hours"]
            .map(|group| sent(&shop, &format!("{group} list"), "authorization"))
    };
    let token = ("SHOP_TOKEN", "tok-12345");
    let bearer = "Bearer tok-12345";
    assert_eq!(all(&[token, ("SHOP_BASIC", "ann:pw")]), [bearer, bearer, ANN, ""]);
    assert_eq!(all(&[token]), [bearer, bearer, "", ""]);
    assert_eq!(all(&[("SHOP_USERNAME", "ann"), ("SHOP_PASSWORD", "pw")]), ["", ANN, ANN, ""]);
    let shown = preview(&shop(&import, &[token]), "sessions list");
    assert!(shown["headers"]["authorization"].is_string());
}

#[test]
fn logins_for_several_credentials_are_stored_side_by_side() {
    let shop = shop(&import(&two_schemes()), &[]).stdin("tok-12345\n");
    let status = shop.run("auth login --with-token").data();
    assert_eq!(status["logged_in"], true);
    let other = &shop.run("auth status").data()["others"][0];
    assert_eq!((&other["name"], other.get("source")), (&json!("BASIC"), None));
    let doctor = shop.run("doctor").data();
    assert_eq!(doctor["healthy"], true);
    assert!(doctor.to_string().contains("There is no BASIC"));

    let shop = shop.stdin("ann:pw\n");
    shop.run("auth login --credential basic --with-token").data();
    assert_eq!(sent(&shop, "sessions list", "authorization"), ANN);
    assert_eq!(sent(&shop, "orders list", "authorization"), "Bearer tok-12345");
    assert!(shop.run("auth status").data()["others"][0]["source"].is_string());
    assert_eq!(
        shop.run("auth login --credential nope --with-token").error()["param"],
        "--credential"
    );

    shop.run("auth logout").data();
    assert_eq!(sent(&shop, "sessions list", "authorization"), "");
}

#[test]
fn a_refusal_names_the_credential_of_that_command() {
    let shop = harness(&import(&two_schemes())).mock(|_| Ok(response(401, "{}")));
    let shop = shop.env("SHOP_TOKEN", "tok-12345");
    assert_eq!(
        shop.run("sessions list").error()["hint"],
        "Set SHOP_USERNAME and SHOP_PASSWORD, or pipe USER:PASSWORD to \
         `shop auth login --credential BASIC --with-token`"
    );
    assert_eq!(shop.run("orders list").error()["hint"], "Check the credential from SHOP_TOKEN");
}

#[test]
fn a_broken_source_of_another_credential_does_no_harm() {
    let shop =
        shop(&import(&two_schemes()), &[("SHOP_TOKEN", "tok-12345"), ("SHOP_BASIC_FILE", "gone")]);
    assert_eq!(sent(&shop, "orders list", "authorization"), "Bearer tok-12345");
    assert_eq!(shop.run("sessions list").error()["subtype"], "invalid_config");
}

#[test]
fn django_rest_framework_gets_a_token_or_else_a_password() {
    let session = "cookieAuth: {type: apiKey, in: cookie, name: sessionid}, basicAuth: {type: http, scheme: basic}";
    let token = r#"tokenAuth: {type: apiKey, in: header, name: Authorization, description: 'Token-based authentication with required prefix "Token"'}"#;
    let any = "{get: {security: [{cookieAuth: []}, {basicAuth: []}, {tokenAuth: []}, {}]}}";
    let paths = format!(
        "  /notes: {any}\n  /tags: {any}\n  /tabs: {{get: {{security: [{{cookieAuth: []}}]}}}}"
    );

    let with_token = shop(
        &import(&secured(&format!("{session}, {token}"), &paths)),
        &[("SHOP_TOKEN", "tok-12345")],
    );
    assert_eq!(sent(&with_token, "notes list", "authorization"), "Token tok-12345");
    assert_eq!(sent(&with_token, "notes list", "cookie"), "");

    let variables = [("SHOP_USERNAME", "ann"), ("SHOP_PASSWORD", "pw")];
    let without = shop(&import(&secured(session, &paths)), &variables);
    assert_eq!(sent(&without, "notes list", "authorization"), ANN);
}

#[test]
fn a_scheme_that_is_lacking_is_reported_and_gets_no_token() {
    let paths = "
  /orders: {get: {security: [{bearer: []}]}}
  /cameras: {get: {security: [{odd: []}]}}";
    let token = [("SHOP_TOKEN", "tok-12345")];
    for odd in ["type: http, scheme: Digest", "type: http, scheme: negotiate", "type: mutualTLS"] {
        let mixed = import(&secured(&format!("{BEARER}, odd: {{{odd}}}"), paths));
        assert_eq!(mixed.warnings[0].operations, ["GET /cameras"], "{odd}");
        assert_eq!(sent(&shop(&mixed, &token), "cameras list", "authorization"), "");

        let alone = import(&secured(&format!("odd: {{{odd}}}"), "  /cameras: {get: {}}"));
        assert_eq!(alone.warnings.len(), 1, "{odd}");
        assert_eq!(sent(&shop(&alone, &token), "cameras list", "authorization"), "");
    }

    let document = secured(&format!("{BEARER}, odd: {{type: http, scheme: ApiKey}}"), paths);
    let settled = import_with(&document, &proposal(&import(&document), "not supported"));
    assert_eq!(warnings(&settled), [""; 0]);
    let shop = shop(&settled, &[("SHOP_ODD", "key-12345")]);
    assert_eq!(sent(&shop, "cameras list", "authorization"), "ApiKey key-12345");
}

#[test]
fn a_key_that_goes_with_a_certificate_is_still_sent() {
    let schemes = format!("{BEARER}, tls: {{type: mutualTLS}}");
    let import =
        import(&secured(&schemes, "  /orders: {get: {security: [{bearer: [], tls: []}]}}"));
    assert!(import.warnings[0].message.contains("`client_cert`"));
    let shop = shop(&import, &[("SHOP_TOKEN", "tok-12345")]);
    assert_eq!(sent(&shop, "orders list", "authorization"), "Bearer tok-12345");
}

#[test]
fn a_reimport_keeps_what_each_variable_meant() {
    // The main secret stays the main one, though more operations now take another.
    let again = reimport(&two_schemes(), "", &released([Binding::basic()]));
    let old = shop(&again, &[("SHOP_TOKEN", "ann:pw")]);
    assert_eq!(sent(&old, "sessions list", "authorization"), ANN);
    assert_eq!(sent(&old, "orders list", "authorization"), "");
    assert_eq!(reimport(&two_schemes(), "", &again.manifest).manifest, again.manifest);

    // One token served two bearer schemes, and does until the settings part them.
    let twins = secured(
        &format!("{BEARER}, admin: {{type: http, scheme: bearer}}"),
        "
  /orders: {get: {security: [{bearer: []}]}}
  /items: {get: {security: [{bearer: []}]}}
  /users: {get: {security: [{admin: []}]}}",
    );
    let variables = [("SHOP_TOKEN", "tok-12345"), ("SHOP_ADMIN", "adm-12345")];
    let users = |import| sent(&shop(import, &variables), "users list", "authorization");
    let fresh = import(&twins);
    let shared = reimport(&twins, "", &released([Binding::bearer()]));
    let parted = reimport(&twins, &proposal(&shared, "shares the secret"), &shared.manifest);
    assert_eq!(
        [&fresh, &shared, &parted].map(users),
        ["Bearer adm-12345", "Bearer tok-12345", "Bearer adm-12345"]
    );
    assert_eq!(reimport(&twins, "", &fresh.manifest).manifest, fresh.manifest);
}

#[test]
fn a_login_for_every_secret_at_once_still_works() {
    let document = secured(
        &format!("{BEARER}, app: {{type: apiKey, in: header, name: X-App}}"),
        "
  /orders: {get: {security: [{bearer: []}]}}
  /items: {get: {security: [{bearer: []}], parameters: [{name: X-App, in: header}]}}
  /apps: {get: {security: [{app: []}]}}",
    );
    let mut app = Binding::new(Place::Header, "X-App");
    app.secret = "APP".to_owned();
    let shop = shop(&reimport(&document, "", &released([Binding::bearer(), app])), &[]);
    let shop = shop.stdin("tok-12345\napp-12345\n");
    shop.run("auth login --with-token").data();
    let keys = ["orders list", "items list", "apps list"].map(|line| sent(&shop, line, "x-app"));
    assert_eq!(keys, ["", "app-12345", "app-12345"]);
    assert_eq!(sent(&shop, "apps list", "authorization"), "");
}

#[test]
fn a_scheme_cannot_name_a_variable_that_means_something_else() {
    let document = secured(
        &format!("{BEARER}, clientSecret: {{type: apiKey, in: header, name: X-Key}}"),
        "
  /orders: {get: {security: [{bearer: []}]}}
  /apps: {get: {security: [{clientSecret: []}]}}",
    );
    let shop = shop(&import(&document), &[("SHOP_CLIENT_SECRET", "secret-12345")]);
    assert_eq!(sent(&shop, "apps list", "x-key"), "");
}

#[test]
fn the_settings_choose_a_commands_credential() {
    let settings = "
whoami = { path = '/me', pointer = '/name' }
credentials.ADMIN.auth = 'header:X-Admin'
commands = [
  { match = 'orders list', credential = 'TOKEN ADMIN', scopes = ['read', 'audit'] },
  { match = 'items list', anonymous = true },
]";
    let import = import_with(&two_schemes(), settings);
    let shop = shop(&import, &[("SHOP_TOKEN", "tok-12345"), ("SHOP_ADMIN", "adm-12345")]);
    assert_eq!(sent(&shop, "orders list", "x-admin"), "adm-12345");
    assert_eq!(sent(&shop, "users list", "x-admin"), "");
    assert_eq!(sent(&shop, "items list", "authorization"), "");
    assert_eq!(shop.run("explain orders list").data()["scopes"], json!(["read", "audit"]));
    let shop = shop.on("GET /me", 200, json!({"name": "Ann"}));
    assert_eq!(shop.run("auth status").data()["user"], "Ann");

    let orders = import.manifest.command("orders list").unwrap();
    let source = to_rust(orders, &import.manifest.types).unwrap().source;
    assert!(source.contains(r#"credential = "TOKEN ADMIN""#), "{source}");
    let unknown = refusal(&two_schemes(), "commands = [{match = '*', credential = 'ADMN'}]");
    assert!(unknown.contains("choose among TOKEN, BASIC"), "{unknown}");
}

#[test]
fn auth_in_the_settings_stands_for_every_scheme() {
    let shop =
        shop(&import_with(&two_schemes(), "auth = 'header:X-Key'"), &[("SHOP_TOKEN", "tok-12345")]);
    assert_eq!(sent(&shop, "sessions list", "x-key"), "tok-12345");
}

#[test]
fn a_projects_own_signer_signs_imported_commands() {
    use agent_cli_sdk::auth::{Auth, Digest};
    use agent_cli_sdk::testing::{Harness, response};

    let schemes = "id: {type: apiKey, in: header, name: X-Key-Id}, \
                   proof: {type: apiKey, in: header, name: X-Signature}";
    let document = secured(schemes, "  /orders: {get: {security: [{id: [], proof: []}]}}");
    let import = import_with(&document, "auth = 'none'");
    let signer = Auth::signer(&["SECRET"], |_, request| {
        let signature = Digest::hmac_sha256(request.secret("SECRET")?, request.path_and_query())?;
        request.set_header("X-Signature", signature.base64())
    });
    let auth = Auth::header("X-Key-Id", "{secret}").secret("KEY_ID").and(signer);
    let cli = crate::support::cli(&import.manifest).plugin(auth);
    cli.check().unwrap();
    let shop = Harness::new(cli).mock(|_| Ok(response(200, "{}")));
    let shop = shop.env("SHOP_KEY_ID", "key-7").env("SHOP_SECRET", "only-signs");
    let expected = Digest::hmac_sha256("only-signs", "/orders").unwrap().base64();
    assert_eq!(sent(&shop, "orders list", "x-signature"), expected);
    assert_eq!(sent(&shop, "orders list", "x-key-id"), "key-7");
}
