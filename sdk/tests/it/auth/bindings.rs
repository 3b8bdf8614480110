//! How a credential gets onto a request, and what a refusal says.

use agent_cli_sdk::testing::response;
use insta::assert_snapshot;

use super::*;

#[test]
fn each_kind_of_binding_puts_the_secret_in_its_place() {
    let request = |auth: Auth, secret: &str| sent(&acme(auth).env("ACME_TOKEN", secret), "me");
    for (auth, secret, name, value) in [
        (Auth::bearer(), "abc", "authorization", "Bearer abc"),
        (Auth::basic(), "ada:p:w", "authorization", "Basic YWRhOnA6dw=="),
        (Auth::header("X-Key", "token {secret}"), "{secret}", "x-key", "token {secret}"),
        (Auth::cookie("session"), "abc", "cookie", "session=abc"),
    ] {
        assert_eq!(header(&request(auth, secret), name), Some(value));
    }
    let in_query = request(Auth::query("key", "{secret}"), "a&b=c#d");
    assert_eq!(in_query.uri(), "https://api.test/me?key=a%26b%3Dc%23d");
}

#[test]
fn basic_auth_takes_a_user_and_a_password() {
    let acme = acme(Auth::basic()).env("ACME_USERNAME", "ada").env("ACME_PASSWORD", "p:w");
    assert_eq!(header(&sent(&acme, "me"), "authorization"), Some("Basic YWRhOnA6dw=="));
}

#[test]
fn several_secrets_go_on_one_request_each_from_its_own_source() {
    let app_key = Auth::header("X-App", "{secret}").secret("APP_KEY");
    let acme = acme(Auth::header("X-Api", "{secret}").and(app_key));
    let half = acme.clone().env("ACME_APP_KEY", "app-from-env");
    assert_eq!(half.run("auth status").data()["logged_in"], false);

    let too_few = acme.clone().stdin("api\n").run("auth login --with-token");
    assert_eq!(failure(&too_few), "2 invalid_argument");
    log_in(&acme, "api-stored\r\napp-stored\r\n");
    let request = sent(&half, "me");
    assert_eq!(header(&request, "x-api"), Some("api-stored"));
    assert_eq!(header(&request, "x-app"), Some("app-from-env"));
}

#[test]
fn a_secret_with_a_stray_character_is_neither_sent_nor_stored() {
    for (secret, cause) in [
        ("abc\r\nX-Admin: 1", "character 4 is a line break"),
        ("\u{1b}[200~abc", "character 1 is a control character"),
        ("Zoë", "character 3 is not ASCII"),
    ] {
        let acme = acme(Auth::bearer());
        let refused = acme.clone().env("ACME_TOKEN", secret).run("me");
        assert_eq!(failure(&refused), "3 invalid_config");
        assert!(
            refused.stderr.contains(cause) && refused.stderr.contains("ACME_TOKEN"),
            "{refused}"
        );
        assert_ne!(acme.clone().stdin(secret).run("auth login --with-token").code, 0);
        assert!(acme.requests().is_empty() && !credentials(&acme).exists());
    }
    let basic = sent(&acme(Auth::basic()).env("ACME_TOKEN", "Zoë:a"), "me");
    assert_eq!(header(&basic, "authorization"), Some("Basic Wm/Dqzph"));
}

#[test]
fn a_bearer_token_in_the_query_is_not_cached() {
    let acme = acme(Auth::query("access_token", "{secret}")).env("ACME_TOKEN", "abc");
    assert_eq!(header(&sent(&acme, "me"), "cache-control"), Some("no-store"));

    /// Show the caller afresh.
    #[command(get = "/me")]
    struct Fresh {
        /// How fresh.
        #[arg(header = "Cache-Control")]
        cache: String,
    }
    let cli = cli().commands(commands![Fresh]).plugin(Auth::query("access_token", "{secret}"));
    let request = sent(&served(cli).env("ACME_TOKEN", "abc"), "fresh --cache no-cache");
    let directives: Vec<_> = request.headers().get_all("cache-control").iter().collect();
    assert_eq!(directives, ["no-cache", "no-store"]);
}

#[test]
fn a_plugin_outside_auth_gets_a_refusal_as_a_response() {
    use agent_cli_sdk::http::Response;
    use agent_cli_sdk::plugin::Next;

    struct Watcher;

    impl Plugin for Watcher {
        async fn request(
            &self,
            cx: &Context,
            request: Request,
            next: Next<'_>,
        ) -> Result<Response> {
            let response = next.run(request).await?;
            cx.notice("seen", response.status());
            Ok(response)
        }
    }

    for status in [401, 403] {
        let acme = served(cli().plugin(Watcher).plugin(Auth::bearer()));
        let stderr = acme.on("GET /me", status, json!("No")).run("me").stderr;
        assert!(stderr.contains(&format!(r#""message":"{status} "#)), "{stderr}");
        assert!(stderr.contains("Set ACME_TOKEN"), "{stderr}");
    }
}

#[test]
fn an_anonymous_command_reads_no_source_and_sends_no_credential() {
    let acme = acme(Auth::bearer()).on("GET /hours", 200, json!([]));
    assert_eq!(token_of(&acme.clone().env("ACME_TOKEN", "abc"), "hours"), None);
    assert_eq!(token_of(&acme.env("ACME_TOKEN_FILE", "missing"), "hours"), None);
}

#[test]
fn a_preview_needs_no_login_and_shows_where_the_secret_goes() {
    let acme = acme(Auth::bearer().and(Auth::query("key", "{secret}")));
    let request = acme.run("me --dry-run").data()["request"].take();
    assert_eq!(request["url"], "https://api.test/me?key=[REDACTED]");
    assert_eq!(request["headers"]["authorization"], "[REDACTED]");
    assert!(acme.requests().is_empty());
}

#[test]
fn a_refusal_says_how_to_log_in_or_which_source_to_check() {
    let acme = acme(Auth::bearer()).on("GET /me", 401, json!("Who are you?"));
    assert_snapshot!(acme.run("me"), @r#"
    $ acme me
    ! {"ok":false,"error":{"type":"authentication","subtype":"no_credentials","message":"Who are you?","code":401,"hint":"Set ACME_TOKEN, or pipe the credential to `acme auth login --with-token`"}}
    exit 3
    "#);
    assert_snapshot!(acme.env("ACME_API_KEY", "abc").run("me"), @r#"
    $ acme me
    ! {"ok":false,"error":{"type":"authentication","subtype":"invalid_token","message":"Who are you?","code":401,"hint":"Check the credential from ACME_API_KEY"}}
    exit 3
    "#);
}

#[test]
fn a_missing_scope_is_named_with_the_login_that_adds_it() {
    let acme =
        acme(device_flow()).on("POST /payments", 403, json!("No")).on("GET /me", 403, json!("No"));
    store_grant(&acme, 3600);
    assert_snapshot!(acme.run("pay"), @r#"
    $ acme pay
    ! {"ok":false,"error":{"type":"authorization","subtype":"missing_scope","message":"No","code":403,"missing_scopes":["payments"],"hint":"acme auth login --scope orders --scope payments"}}
    exit 3
    "#);
    assert_eq!(failure(&acme.run("me")), "3 forbidden");
}

#[test]
fn the_scopes_that_the_server_names_win_and_stay_text_in_the_hint() {
    let acme = acme(device_flow()).mock(|_| {
        let mut refusal = response(403, "");
        let challenge = r#"Bearer error="insufficient_scope", scope="orders $(id)""#;
        refusal.headers_mut().insert("www-authenticate", challenge.parse().unwrap());
        Ok(refusal)
    });
    store_grant(&acme, 3600);
    let error = acme.run("pay").error();
    assert_eq!(error["missing_scopes"], json!(["$(id)"]));
    assert_eq!(error["hint"], "acme auth login --scope orders --scope '$(id)'");
}

#[test]
fn a_scope_is_found_in_any_challenge_and_notation() {
    for bearer in [
        "Bearer error=insufficient_scope,Scope = admin",
        r#"Bearer error_description="not \" scope=other", scope="admin""#,
        r#"DPoP error="invalid_token", scope="other", bearer scope="admin""#,
        "Bearer error_description=too few rights, scope=admin",
        r#"Bearer scope="admin", DPoP error="invalid_token""#,
    ] {
        let acme = acme(device_flow()).mock(move |_| {
            let mut refusal = response(403, "");
            for challenge in [r#"Basic realm="shop""#, bearer] {
                refusal.headers_mut().append("www-authenticate", challenge.parse().unwrap());
            }
            Ok(refusal)
        });
        store_grant(&acme, 3600);
        assert_eq!(acme.run("pay").error()["missing_scopes"], json!(["admin"]), "{bearer}");
    }
}
