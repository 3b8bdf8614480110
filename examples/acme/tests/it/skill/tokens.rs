//! What an agent pays, in tokens of the o200k encoding. `--nocapture` shows the figures.

use agent_cli_sdk::manifest::{Command, Group, Manifest};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::{Sandbox, tool, tools};

const COUNT: &str = "console.log(String(require(`gpt-tokenizer/encoding/o200k_base`)\
                     .countTokens(fs.readFileSync(0, `utf8`))))";

#[track_caller]
#[expect(clippy::print_stdout, reason = "the figures are for the manual")]
fn assert_within(budget: usize, what: &str, text: &str) {
    let modules = tools().join("npm/node_modules");
    let node = Sandbox::new(tool("node")).env("NODE_PATH", modules.to_string_lossy());
    let count = node.run_with_stdin(&format!("-e '{COUNT}'"), text);
    let tokens: usize = count.stdout.trim().parse().unwrap_or_else(|_| panic!("{count}"));
    println!("{what}: {tokens} tokens, of {budget}");
    assert!((1..=budget).contains(&tokens), "{what} takes {tokens} tokens");
}

#[test]
#[ignore = "needs Node and gpt-tokenizer"]
fn acmes_skill_is_cheap() {
    let acme = Harness::new(acme::cli());
    assert_eq!(acme.run("skills list").data()[0]["files"], json!(["SKILL.md"]));
    let skill = acme.run("skills read").stdout;
    assert_within(75, "Always loaded", skill.split("---").nth(1).unwrap());
    assert_within(1200, "All skill files", &skill);
}

/// Puts 1,234 commands in 50 groups into the manifest, from which a skill is rendered.
struct Crowd;

impl Plugin for Crowd {
    fn describe(&self, manifest: &mut Manifest) {
        let owners = ["enterprise", "organization", "repository", "team", "user"];
        let topics = "actions billing code-scanning dependabot deployments issues migrations \
                      packages secret-scanning webhooks";
        let names = owners.map(|owner| topics.split(' ').map(move |it| format!("{owner}-{it}")));
        let groups: Vec<_> = names.into_iter().flatten().collect();
        for (number, group) in groups.iter().cycle().take(1234).enumerate() {
            let name = format!("{group} list-selected-items-{number}");
            let summary = "List the selected items that belong to an organization".to_owned();
            manifest.commands.push(Command { name, summary, ..Command::default() });
        }
        let summary = "Endpoints to manage these resources through the REST API";
        manifest
            .groups
            .extend(groups.into_iter().map(|name| Group { name, summary: summary.into() }));
    }
}

#[test]
#[ignore = "needs Node and gpt-tokenizer"]
fn a_huge_clis_skill_is_cheap() {
    let cli = Cli::new("hub", "1.0.0").plugin(Auth::bearer()).plugin(Crowd);
    let skill = Harness::new(cli).run("skills read").stdout;
    assert!(skill.contains("There are 1234 commands"), "{skill}");
    assert_within(2000, "SKILL.md for 1,234 commands", &skill);
}

/// List orders.
#[command(get = "/orders")]
struct Orders;

#[test]
#[ignore = "needs Node and gpt-tokenizer"]
fn a_hundred_rows_are_cheap() {
    let row = |n: usize| {
        let name = ["Ada Lovelace", "Grace Hopper", "Alan Turing", "Mary Shelley"][n % 4];
        let (status, currency) = (["open", "paid", "refunded"][n % 3], ["usd", "eur"][n % 2]);
        json!({
            "id": format!("ord_{}", 1000 + n),
            "status": status,
            "cents": 100 + n * 7919 % 50_000,
            "currency": currency,
            "gift": n.is_multiple_of(5),
            "created_at": format!("2025-{:02}-{:02}T{:02}:30:00Z", n % 12 + 1, n % 28 + 1, n % 24),
            "name": name,
            "email": format!("customer{n}@example.com"),
        })
    };
    let cli = Cli::new("acme", "1.0.0").base_url("https://api.test").commands(commands![Orders]);
    let acme = Harness::new(cli).on("GET /orders", 200, (0..100).map(row).collect());
    let (csv, envelope) = (acme.run("orders --output-format csv"), acme.run("orders"));
    assert_eq!((csv.stdout.lines().count(), &envelope.data()[99]), (101, &row(99)));
    assert_within(3800, "100 rows of 8 fields as csv", &csv.stdout);
    assert_within(5800, "The same as the envelope", &envelope.stdout);
}
