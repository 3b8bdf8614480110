//! Profiles and `config`.

use insta::assert_snapshot;

use super::*;

#[test]
fn a_flag_wins_over_the_environment() {
    let acme = acme(Auth::bearer());
    let host = |acme: &Harness, line| sent(acme, line).uri().host().unwrap().to_owned();
    acme.run("config set base_url https://one.test --profile one").data();
    acme.run("config set base-url https://two.test --profile two").data();
    assert_eq!(host(&acme, "me"), "api.test");
    let acme = acme.env("ACME_PROFILE", "one");
    assert_eq!(host(&acme, "me"), "one.test");
    assert_eq!(host(&acme, "me --profile two"), "two.test");
    assert_eq!(
        host(&acme.env("ACME_BASE_URL", "https://env.test"), "me --profile two"),
        "two.test"
    );
}

#[test]
fn each_profile_has_its_own_login() {
    let acme = acme(Auth::bearer());
    log_in(&acme, "mine");
    log_in(&acme.clone().env("ACME_PROFILE", "bot"), "bots");
    acme.run("auth logout").data();
    assert_eq!(token_of(&acme, "me"), None);
    assert_eq!(token_of(&acme, "me --profile bot").as_deref(), Some("bots"));
}

#[test]
fn a_profile_name_cannot_be_a_path() {
    let acme = acme(Auth::bearer()).stdin("abc");
    for name in ["../x", "/tmp/x", "a.b", "a\\b", &"x".repeat(65)] {
        let by_flag = acme.run_args(["auth", "login", "--with-token", "--profile", name]);
        let by_variable = acme.clone().env("ACME_PROFILE", name).run("auth login --with-token");
        assert_eq!((by_flag.code, by_variable.code), (2, 2), "{name}");
    }
    assert_eq!(acme.run("me --profile ''").code, 2);
    assert_eq!(acme.home().read_dir().unwrap().count(), 0);
}

#[test]
fn a_mistyped_profile_never_reaches_the_default_address() {
    let acme = acme(Auth::bearer()).env("ACME_TOKEN", "abc");
    acme.run("config set base_url https://staging.test --profile staging").data();
    for harmless in ["auth status", "auth logout", "config unset base_url"] {
        acme.run(&format!("{harmless} --profile stagign")).data();
    }
    assert_snapshot!(acme.run("pay --profile stagign"), @r#"
    $ acme pay --profile stagign
    ! {"ok":false,"error":{"type":"config","subtype":"missing_config","message":"There is no profile `stagign`","hint":"Did you mean `staging`? Create it with `acme config set base_url URL --profile stagign` or `acme auth login --profile stagign`"}}
    exit 3
    "#);
    assert!(acme.requests().is_empty());
}

#[test]
fn set_get_list_and_unset() {
    let acme = served(cli().setting("region", "Where the shop is"));
    let lines = ["config set region eu", "config list", "config unset region", "config get region"];
    assert_snapshot!(lines.map(|line| shown(&acme, line)).concat(), @r#"
    $ acme config set region eu
    {"ok":true,"source":"acme","data":{"key":"region","value":"eu","source":"profile","description":"Where the shop is"}}
    $ acme config list
    {"ok":true,"source":"acme","data":[{"key":"base_url","value":"https://api.test","source":"default","description":"The API's address"},{"key":"region","value":"eu","source":"profile","description":"Where the shop is"},{"key":"headers","value":null,"source":"unset","description":"More headers for the API, a 'Name: value' on each line"},{"key":"client_cert","value":null,"source":"unset","description":"A PEM file with the certificate for mutual TLS"},{"key":"client_key","value":null,"source":"unset","description":"A PEM file with its key, if that file lacks it"},{"key":"read_only","value":null,"source":"unset","description":"Refuse every command that writes"},{"key":"allow","value":null,"source":"unset","description":"Run only these commands, as in 'orders,users get'"},{"key":"deny","value":null,"source":"unset","description":"Never run these commands"}],"meta":{"count":8}}
    $ acme config unset region
    {"ok":true,"source":"acme","data":{"key":"region","was_set":true}}
    $ acme config get region
    {"ok":true,"source":"acme","data":{"key":"region","value":null,"source":"unset","description":"Where the shop is"}}
    "#);
}

#[test]
fn config_neither_takes_nor_shows_a_password() {
    let acme = acme(device_flow());
    let url = "https://ada:hunter2@api.test";
    for line in ["token hunter2".to_owned(), format!("base_url {url}"), format!("issuer {url}")] {
        let refused = acme.run(&format!("config set {line}"));
        assert_eq!(failure(&refused), "2 invalid_argument");
        assert!(!refused.stderr.contains("hunter2"), "{refused}");
    }
    let listed = acme.env("ACME_BASE_URL", url).env("ACME_ISSUER", url).run("config list");
    assert!(!listed.data().to_string().contains("hunter2"), "{listed}");
}

#[test]
fn a_change_keeps_what_it_does_not_know() {
    let acme = served(cli());
    let path = state(&acme, "config.json");
    write(
        &path,
        "\u{feff}{\"format\":1,\r\n\"later\":[1],\"profiles\":{\"default\":{\"x\":\"y\"}}}",
    );
    acme.run("config set base_url https://new.test").data();
    assert_eq!(read(&path).matches("format").count(), 1);
    let profiles = json!({"default": {"base_url": "https://new.test", "x": "y"}});
    assert_eq!(
        read(path).parse::<Value>().unwrap(),
        json!({"format": 1, "later": [1], "profiles": profiles})
    );
}

#[test]
fn a_damaged_or_newer_config_is_refused_and_left_alone() {
    let acme = served(cli());
    let path = state(&acme, "config.json");
    for (content, why) in [
        ("{\"format\":1,\n}", "trailing comma at line 2"),
        ("{\"format\":1,\n\"profiles\":{\"default\":{\"port\":80}}\n}", "wrong type at line 2"),
        ("{\"format\":2}", "a newer release"),
    ] {
        write(&path, content);
        for line in ["me", "config set base_url https://new.test"] {
            let refused = acme.run(line);
            assert_eq!(failure(&refused), "3 invalid_config");
            assert!(refused.stderr.contains(why), "{refused}");
        }
        assert_eq!(read(&path), content);
    }
}
