//! What an import reports, as data and as text.

use std::collections::HashMap;

use agent_cli_codegen::import::Import;
use agent_cli_codegen::text::{one_line, plain};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::serde::Serialize;
use agent_cli_sdk::serde_json::from_value;
use agent_cli_sdk::{Exit, Plugin};

use crate::project::SETTINGS;

/// What every import reports.
#[model]
#[derive(Clone, Default)]
pub struct Findings {
    /// How many commands there are.
    commands: usize,
    /// The operations that could not be expressed, by reason.
    skipped: Vec<Skipped>,
    /// Each loss or doubt, with the settings that would settle it.
    warnings: Vec<Warning>,
}

#[model]
#[derive(Clone)]
struct Skipped {
    reason: String,
    operations: Vec<String>,
}

#[model]
#[derive(Clone)]
struct Warning {
    message: String,
    /// None if it is about the whole document.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    operations: Vec<String>,
    /// Lines for the end of agent-cli.toml.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    settings: String,
}

impl From<&Import> for Findings {
    fn from(import: &Import) -> Self {
        let mut skipped: Vec<Skipped> = Vec::new();
        let mut positions = HashMap::new();
        for remark in &import.skipped {
            let position = *positions.entry(&remark.reason).or_insert_with(|| {
                skipped.push(Skipped { reason: remark.reason.clone(), operations: Vec::new() });
                skipped.len() - 1
            });
            skipped[position].operations.push(remark.name.clone());
        }
        let warnings = import.warnings.iter().map(|warning| Warning {
            message: warning.message.clone(),
            operations: warning.operations.clone(),
            settings: warning.settings.clone(),
        });
        Self { commands: import.manifest.commands.len(), skipped, warnings: warnings.collect() }
    }
}

/// Holds the report for [`Show`].
impl Plugin for Findings {}

/// Show the report of an import.
#[command(name = "report", effect = "read", local, text = describe)]
struct Show;

impl Run for Show {
    type Output = Findings;

    async fn run(self, cx: &Context) -> Result<Findings> {
        cx.plugin::<Findings>().cloned()
    }
}

/// Prints the report for `run`, whose output is always that of another CLI. That one gets `args`,
/// and this tool's own `--json` or `--no-json`.
pub async fn show(cx: &Context, import: &Import, args: &[String]) -> Result<Exit> {
    let own = std::env::args_os().take_while(|word| word != "--");
    let format = own.filter(|word| word == "--json" || word == "--no-json");
    let words = ["report".into()].into_iter().chain(format).chain(args.iter().map(Into::into));
    let cli = Cli::new(cx.name(), env!("CARGO_PKG_VERSION")).env_prefix("AGENT_CLI");
    let cli = cli.plugin(Findings::from(import)).commands(commands![Show]);
    cli.run_within(cx, words.collect::<Vec<std::ffi::OsString>>()).await
}

/// A report for people: a value to a line, a list item by item, and the warnings as TOML.
pub fn describe(report: &impl Serialize) -> String {
    let mut lines = Vec::new();
    for (key, value) in json!(report).as_object().into_iter().flatten() {
        let Some(items) = value.as_array() else {
            lines.push(format!("{key}: {}", line(value)));
            continue;
        };
        if items.is_empty() {
            continue;
        }
        lines.push(format!("{key}:"));
        match key.as_str() {
            "skipped" => {
                describe_skipped(from_value(value.clone()).unwrap_or_default(), &mut lines)
            }
            "warnings" => {
                describe_warnings(from_value(value.clone()).unwrap_or_default(), &mut lines)
            }
            _ => lines.extend(items.iter().map(|item| format!("  {}", line(item)))),
        }
    }
    lines.join("\n") + "\n"
}

/// A document's text may hold line breaks, with which it could pass for settings.
fn line(value: &Value) -> String {
    match value.as_object() {
        Some(fields) => fields.values().map(line).collect::<Vec<_>>().join(": "),
        None => one_line(&plain(value)),
    }
}

fn describe_skipped(skipped: Vec<Skipped>, lines: &mut Vec<String>) {
    for Skipped { reason, operations } in skipped {
        lines.push(format!("  {}", one_line(&reason)));
        lines.extend(operations.iter().map(|operation| format!("    {}", one_line(operation))));
    }
}

/// All but the settings is in comments, so that a warning can be copied whole.
fn describe_warnings(warnings: Vec<Warning>, lines: &mut Vec<String>) {
    if warnings.iter().any(|warning| !warning.settings.is_empty()) {
        lines.push(format!(
            "# To settle one, check its lines and add them to the end of {SETTINGS}."
        ));
    }
    for Warning { message, operations, settings } in warnings {
        lines.push(format!("\n# {}", one_line(&message)));
        let is_rule = settings.starts_with("[[commands]]") || settings.starts_with("[[params]]");
        // A rule lists its operations itself.
        if !is_rule {
            lines.extend(operations.iter().map(|it| format!("#   {}", one_line(it))));
        }
        lines.extend(settings.lines().map(str::to_owned));
    }
}
