//! The files of a new project.

use agent_cli_codegen::Error;
use agent_cli_codegen::manifest::{AuthScheme, Binding, Place};
use agent_cli_codegen::text::plain;
use agent_cli_sdk::prelude::json;
use askama::Template;

use crate::project::{COMMANDS, SETTINGS};
use crate::sdk_source::SdkSource;

pub struct Project<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub env_prefix: &'a str,
    pub sdk: &'a SdkSource,
    /// Whether its commands come from a document.
    pub is_imported: bool,
    pub base_url: &'a str,
    pub auth: Option<&'a AuthScheme>,
}

#[derive(Template)]
#[template(path = "project/agent-cli.toml.in", escape = "none")]
pub struct SettingsFile<'a> {
    pub document: &'a str,
    pub base_url: Option<&'a str>,
    pub auth: Option<&'a str>,
    /// Patterns of the POSTs that seem only to read.
    pub reads: &'a [String],
}

agent_cli_codegen::templates! {
    fn render(project: Project);

    #[derive(Template)]
    CargoManifest "project/manifest.toml.in" => "Cargo.toml",
    CargoConfig "project/config.toml.in" => ".cargo/config.toml",
    Ignore "project/gitignore.in" => ".gitignore",
    Readme "project/README.md" => "README.md",
    Build "project/build.rs.in" => "build.rs",
    Main "project/main.rs.in" => "src/main.rs",
    Tests "project/tests.rs.in" => "src/tests.rs",
    Registry "project/commands.rs.in" => COMMANDS,
}

impl Project<'_> {
    pub fn files(&self) -> Result<Vec<(String, String)>, Error> {
        Ok(render(self)?.iter().map(|file| (file.path.clone(), file.text().into_owned())).collect())
    }
}

impl SettingsFile<'_> {
    pub fn file(&self) -> (String, String) {
        (SETTINGS.to_owned(), text(self))
    }
}

fn text(template: &impl Template) -> String {
    format!("{}\n", template.to_string().replace("\r\n", "\n").trim_end())
}

fn toml(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

/// The Rust expression that makes the auth plugin for a scheme from `--auth`.
fn plugin(scheme: &AuthScheme) -> String {
    if let Some(oauth) = &scheme.oauth {
        // Each constructor has the name that its flow has in the manifest.
        return format!("OAuth::{}({:?})", plain(&json!(oauth.flow)), oauth.issuer);
    }
    let bearer = Binding::bearer();
    let binding = scheme.bindings.first().unwrap_or(&bearer);
    if *binding == bearer {
        return "Auth::bearer()".to_owned();
    }
    if *binding == Binding::basic() {
        return "Auth::basic()".to_owned();
    }
    let Binding { name, format, .. } = binding;
    match binding.place {
        Place::Query => format!("Auth::query({name:?}, {format:?})"),
        Place::Cookie => format!("Auth::cookie({name:?})"),
        _ => format!("Auth::header({name:?}, {format:?})"),
    }
}
