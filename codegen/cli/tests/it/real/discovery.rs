//! For every command of every real document, discovery stays small and the example is valid.

use agent_cli_codegen::manifest::{Command, Returns};
use agent_cli_codegen::render::skill;
use agent_cli_sdk::serde_json::Value;
use agent_cli_sdk::testing::Harness;

use crate::support::{cli, import};

/// The largest output of each kind, and whatever broke a limit.
#[derive(Default)]
struct Findings {
    largest: std::collections::BTreeMap<&'static str, usize>,
    faults: Vec<String>,
}

impl Findings {
    fn measure(&mut self, kind: &'static str, limit: usize, name: &str, text: &str) {
        let largest = self.largest.entry(kind).or_default();
        *largest = text.len().max(*largest);
        if text.is_empty() || text.len() > limit {
            self.faults.push(format!("{kind} of `{name}` has {} bytes", text.len()));
        }
    }

    fn check_command(&mut self, shop: &Harness, command: &Command) {
        let name = &command.name;
        let explained = shop.run(&format!("explain {name}"));
        self.measure("explain", 6000, name, &explained.stdout);
        if explained.data().get("folded").is_some() {
            let opened = shop.run(&format!("explain {name} --open input"));
            self.measure("open", 6000, name, &opened.stdout);
        }
        self.measure("help", 20_000, name, &shop.run(&format!("{name} --help")).stdout);

        let example = shop.run(&format!("{name} --input-example")).data()["example"].to_string();
        let mut words: Vec<_> = name.split(' ').collect();
        words.extend(["--input", &example, "--dry-run"]);
        if command.returns == Returns::File {
            words.extend(["--output-file", "saved"]);
        }
        let preview = shop.run_args(words);
        if preview.code != 0 {
            self.faults.push(format!("`{name}` refuses {example}: {}", preview.stderr));
        }
    }

    /// Follows every page and group below `group`, and returns how many commands they have.
    fn count_listed(&mut self, shop: &Harness, group: &str) -> usize {
        let mut listed: Vec<Value> = Vec::new();
        loop {
            let page = shop.run(&format!("commands {group} --skip {}", listed.len()));
            self.measure("commands", 12_000, group, &page.stdout);
            listed.extend(page.data().as_array().unwrap().iter().cloned());
            if page.envelope()["meta"]["total"].is_null() {
                break;
            }
        }
        let count = |it: &Value| match it.get("commands") {
            Some(_) => self.count_listed(shop, it["command"].as_str().unwrap()),
            None => 1,
        };
        listed.iter().map(count).sum()
    }
}

fn stays_small(document: &str) {
    let mut manifest = import(&super::text(document)).manifest;
    manifest.base_url = Some("https://api.test".to_owned());
    let shop = Harness::new(cli(&manifest));
    std::fs::write(shop.path("file"), "{}").unwrap();

    let mut findings = Findings::default();
    for command in &manifest.commands {
        findings.check_command(&shop, command);
    }
    assert!(findings.count_listed(&shop, "") >= manifest.commands.len());
    findings.measure("commands", 12_000, "a search", &shop.run("commands list all").stdout);
    for file in skill::generate(&manifest).unwrap().references {
        findings.measure("reference", 12_000, &file.path, &file.text());
    }
    println!("{document}: {} commands, {:?}", manifest.commands.len(), findings.largest);
    assert!(findings.faults.is_empty(), "{}", findings.faults.join("\n"));
}

macro_rules! documents {
    ($($test:ident $name:literal,)*) => {$(
        #[test]
        #[ignore = "needs real documents"]
        fn $test() {
            stays_small($name);
        }
    )*};
}

documents! {
    box_stays_small "box.json",
    discord_stays_small "discord.json",
    docker_stays_small "docker.yaml",
    etcd_stays_small "etcd.json",
    github_stays_small "github",
    intercom_stays_small "intercom.yaml",
    kubernetes_stays_small "kubernetes.json",
    museum_stays_small "museum.yaml",
    notion_stays_small "notion.json",
    oxide_stays_small "oxide.json",
    petstore_stays_small "petstore.yaml",
    prefect_stays_small "prefect.json",
    qdrant_stays_small "qdrant.json",
    stripe_stays_small "stripe.yaml",
    xero_stays_small "xero.yaml",
}

#[test]
#[ignore = "needs real documents"]
fn a_search_counts_what_a_path_names() {
    let kube = crate::support::harness(&crate::support::import(&super::text("kubernetes.json")));
    let found = kube.run("commands list pods in namespace --jq .data[:5][].command").stdout;
    assert!(found.lines().any(|command| command == "pods list"), "{found}");
}
