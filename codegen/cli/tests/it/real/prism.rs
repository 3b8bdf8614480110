//! Prism checks each request that we build against the document that it came from.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use agent_cli_codegen::manifest::Returns;
use agent_cli_sdk::http::{Request, Response};
use agent_cli_sdk::plugin::{Next, Order};
use agent_cli_sdk::serde_json::{self, Value};
use agent_cli_sdk::testing::Harness;
use agent_cli_sdk::{Context, Plugin, Result};
use agent_cli_testkit::{tool, tools};

use crate::support::{cli, import};

struct Prism(Child, String);

impl Prism {
    fn start(document: &std::path::Path) -> Self {
        let port = std::net::TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port()
            .to_string();
        let mut prism = Command::new(tools().join("recent-node/bin/node"));
        prism
            .arg(tool("prism"))
            .args(["mock", "-h", "127.0.0.1", "-p", &port, "--multiprocess=false"])
            .arg(document);
        let mut prism =
            Self(prism.stdout(Stdio::piped()).spawn().unwrap(), format!("http://127.0.0.1:{port}"));
        let mut lines =
            BufReader::new(prism.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        assert!(lines.any(|line| line.contains("Prism is listening")), "Prism did not start");
        std::thread::spawn(move || lines.count());
        prism
    }
}

impl Drop for Prism {
    fn drop(&mut self) {
        let _ended = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Keeps Prism's verdict on the last request: `None` if it had no objection.
#[derive(Clone, Default)]
struct Verdict(Arc<Mutex<Option<Option<String>>>>);

impl Plugin for Verdict {
    fn order(&self) -> Order {
        Order::Late
    }

    async fn request(&self, cx: &Context, request: Request, next: Next<'_>) -> Result<Response> {
        let response = next.run(request).await?;
        let violations = response
            .headers()
            .get("sl-violations")
            .map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
        let listed: Vec<Value> =
            violations.as_deref().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        // It also finds fault with its own responses, which are no concern of ours.
        let objection =
            listed.iter().find(|it| it["location"][0] == "request").map(Value::to_string);
        let status = response.status();
        let (head, content) = response.into_parts();
        let body = content.bytes(cx).await?;
        let refusal = status
            .is_client_error()
            .then(|| format!("{status} {}", String::from_utf8_lossy(&body[..body.len().min(300)])));
        let failure = (status.is_server_error()).then(|| {
            format!("Prism failed: {}", String::from_utf8_lossy(&body[..body.len().min(200)]))
        });
        *self.0.lock().unwrap() = Some(objection.or(refusal).or(failure));
        Ok(Response::from_parts(head, body.into()))
    }
}

/// Prism is asked about requests alone. Without the responses it need not invent any, which for
/// cyclic schemas takes it minutes.
fn without_responses(mut document: Value) -> Value {
    for item in
        document["paths"].as_object_mut().unwrap().values_mut().filter_map(Value::as_object_mut)
    {
        for operation in item.values_mut().filter(|it| it.get("responses").is_some()) {
            operation["responses"] = serde_json::json!({"204": {"description": "Accepted"}});
        }
    }
    document
}

fn accepts(name: &str) {
    let text = super::text(name);
    let mut manifest = import(&text).manifest;
    // Every request must go to Prism.
    manifest
        .commands
        .iter_mut()
        .flat_map(|command| &mut command.route)
        .for_each(|route| route.server = None);
    let verdict = Verdict::default();
    let shop =
        Harness::new(cli(&manifest).plugin(verdict.clone()).limits(|limits| limits.attempts = 1))
            .network();
    std::fs::write(shop.path("file"), "content").unwrap();
    std::fs::write(
        shop.path("document.json"),
        without_responses(yaml_serde::from_str(&text).unwrap()).to_string(),
    )
    .unwrap();
    let prism = Prism::start(&shop.path("document.json"));
    let shop = shop
        .env("SHOP_BASE_URL", &prism.1)
        .env("SHOP_TOKEN", "user:secret")
        .env("SHOP_API_KEY", "key");

    let mut refused = Vec::new();
    for command in &manifest.commands {
        let example =
            shop.run(&format!("{} --input-example", command.name)).data()["example"].to_string();
        let saving = if command.returns == Returns::File { "--output-file out" } else { "" };
        let run = shop.run(&format!(
            "{} --input {} --yes {saving}",
            command.name,
            agent_cli_sdk::quote(&example)
        ));
        let cause = verdict
            .0
            .lock()
            .unwrap()
            .take()
            .unwrap_or_else(|| Some(format!("not sent: {}", run.stderr.trim())));
        refused.extend(cause.map(|cause| format!("  {}: {cause}", command.name)));
    }
    let (total, accepted) = (manifest.commands.len(), manifest.commands.len() - refused.len());
    println!("{name}: Prism accepts {accepted} of {total}\n{}", refused.join("\n"));
    assert!(accepted * 100 >= total * 95);
}

macro_rules! documents {
    ($($test:ident $name:literal,)*) => {$(
        #[test]
        #[ignore = "needs Prism and real documents"]
        fn $test() {
            accepts($name);
        }
    )*};
}

documents! {
    museum "museum.yaml",
    petstore "petstore.yaml",
    box_platform "box.json",
    stripe "stripe.yaml",
}
