//! `#[arg(setting = "…")]` and `#[command(credential = "…")]`.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

/// Show a key.
#[command(get = "/indexes/{index}/keys/{key}", credential = "LOGIN", example = "k1")]
struct Show {
    #[arg(positional, setting = "index")]
    index: String,
    #[arg(positional)]
    key: String,
}

/// Delete an index.
#[command(delete = "/indexes/{index}")]
struct Remove {
    #[arg(setting = "index")]
    index: String,
}

/// Show a key through another command.
#[command(effect = "read")]
struct Nested;

impl Run for Nested {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.call("show", json!({"key": "k2"})).await
    }
}

/// Names a credential's variable.
#[command(get = "/leak", credential = "NOBODY")]
struct Leak {
    #[arg(setting = "login")]
    who: Option<String>,
}

fn cli(commands: Commands) -> Cli {
    let auth = Auth::bearer().besides(Auth::basic().secret("LOGIN"));
    Cli::new("shop", "1.0.0").base_url("https://api.test").plugin(auth).commands(commands)
}

#[test]
fn the_attribute_declares_the_setting_and_fills_every_way_in() {
    let cli = cli(commands![Show, Remove, Nested]);
    cli.check().unwrap();
    let shop = Harness::new(cli).mock(|_| Ok(response(200, "{}")));
    let shop = shop.env("SHOP_TOKEN", "tok-12345").env("SHOP_LOGIN", "ann:pw");
    for line in ["config set index books", "show k1", "nested"] {
        shop.run(line).data();
    }
    let requests = shop.requests();
    let paths: Vec<_> = requests.iter().map(|request| request.uri().path()).collect();
    assert_eq!(paths, ["/indexes/books/keys/k1", "/indexes/books/keys/k2"]);
    assert_eq!(requests[1].headers()["authorization"], "Basic YW5uOnB3");
    assert_eq!(shop.run("remove --yes").error()["param"], "--index");
}

#[test]
fn a_setting_never_reads_a_credentials_variable() {
    let mistakes = cli(commands![Leak]).check().unwrap_err().to_string();
    assert!(mistakes.contains("SHOP_LOGIN is for a credential"), "{mistakes}");
    assert!(mistakes.contains("no auth plugin has a secret called `NOBODY`"), "{mistakes}");

    let shop = Harness::new(cli(commands![Leak])).env("SHOP_LOGIN", "ann:secret");
    assert_ne!(shop.run("leak").code, 0);
    assert!(shop.requests().is_empty());
    assert!(!shop.run("config list").stdout.contains("ann:secret"));
}
