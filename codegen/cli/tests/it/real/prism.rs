//! Prism checks each request that we build against the document that it came from.

use std::io::{BufRead, BufReader};
use std::process::{self, Child, Stdio};
use std::sync::{Arc, Mutex};

use agent_cli_codegen::manifest::{Command, Manifest, Returns};
use agent_cli_codegen::schema::{Kind, Schema};
use agent_cli_sdk::http::{Request, Response};
use agent_cli_sdk::plugin::{Next, Order};
use agent_cli_sdk::serde_json::{self, Value};
use agent_cli_sdk::testing::Harness;
use agent_cli_sdk::{Context, Plugin, Result};
use agent_cli_testkit::{free_address, tool, tools};

use crate::support::{cli, import};

struct Prism(Child, String);

impl Prism {
    fn start(document: &std::path::Path) -> Self {
        let port = free_address().port().to_string();
        let mut prism = process::Command::new(tools().join("recent-node/bin/node"));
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
        let (head, content) = response.into_parts();
        let body = content.bytes(cx).await?;
        let problem: Value = serde_json::from_slice(&body).unwrap_or_default();
        let refusal = || {
            format!("{} {}", head.status, problem.get("validation").unwrap_or(&problem["title"]))
        };
        // Lesser objections, such as to a deprecated parameter, come in this header.
        let violations = head
            .headers
            .get("sl-violations")
            .and_then(|it| serde_json::from_slice::<Vec<Value>>(it.as_bytes()).ok());
        let objection = violations.into_iter().flatten().find(|it| it["location"][0] == "request");
        *self.0.lock().unwrap() =
            Some((!head.status.is_success()).then(refusal).or(objection.map(|it| it.to_string())));
        Ok(Response::from_parts(head, body.into()))
    }
}

/// Prism is asked about requests alone. Without the responses and their schemas it need not load them, which for
/// cyclic schemas takes it minutes.
fn without_responses(mut document: Value) -> Value {
    for item in
        document["paths"].as_object_mut().unwrap().values_mut().filter_map(Value::as_object_mut)
    {
        for operation in item.values_mut().filter(|it| it.get("responses").is_some()) {
            operation["responses"] = serde_json::json!({"204": {"description": "Accepted"}});
        }
    }
    if let Some(schemas) = document["components"]["schemas"].as_object_mut().map(std::mem::take) {
        let is_used =
            |name: &str, text: &str| text.contains(&format!("\"#/components/schemas/{name}\""));
        let mut pending = vec![document.to_string()];
        while let Some(text) = pending.pop() {
            for (name, schema) in schemas.iter().filter(|(name, _)| is_used(name, &text)) {
                if document["components"]["schemas"].get(name).is_none() {
                    document["components"]["schemas"][name] = schema.clone();
                    pending.push(schema.to_string());
                }
            }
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

    let fuller = Harness::new(cli(&with_objects_required(manifest.clone())));
    let objection = |command: &Command, examples: &Harness| {
        let example = examples.run(&format!("{} --input-example", command.name)).data()["example"]
            .to_string();
        let saving = if command.returns == Returns::File { "--output-file out" } else { "" };
        let run = shop.run(&format!(
            "{} --input {} --yes {saving}",
            command.name,
            agent_cli_sdk::quote(&example)
        ));
        verdict
            .0
            .lock()
            .unwrap()
            .take()
            .unwrap_or_else(|| Some(format!("not sent: {}", run.stderr.trim())))
    };
    let doubted: Vec<_> =
        manifest.commands.iter().filter(|command| objection(command, &shop).is_some()).collect();
    let refused = doubted
        .iter()
        .filter_map(|it| Some(format!("  {}: {:.300}\n", it.name, objection(it, &fuller)?)));
    let refused: Vec<_> = refused.collect();

    let total = manifest.commands.len();
    let (at_once, accepted) = (total - doubted.len(), total - refused.len());
    println!(
        "{name}: Prism accepts {accepted} of {total}, {at_once} with the fewest arguments\n{}",
        refused.concat()
    );
    assert!(accepted * 100 >= total * 95);
}

/// In a form, Prism takes an optional object that was left out for an empty one, and then misses its
/// required keys. The examples of this manifest have all such objects filled in.
fn with_objects_required(mut manifest: Manifest) -> Manifest {
    let is_object =
        |schema: &Schema| matches!(&schema.kind, Kind::Object { fields, .. } if !fields.is_empty());
    for param in manifest.commands.iter_mut().flat_map(|command| &mut command.params) {
        param.required |= is_object(&param.schema);
        param.schema.walk_mut(&mut |part| {
            if let Kind::Object { fields, .. } = &mut part.kind {
                fields.iter_mut().for_each(|field| field.required |= is_object(&field.schema));
            }
        });
    }
    manifest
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
