//! The files of a new project.

use agent_cli_codegen::manifest::{AuthScheme, Binding, Flow, Place};
use askama::Template;

use super::origin::Origin;
use crate::project::{COMMANDS, SETTINGS};

pub struct Project<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub env_prefix: &'a str,
    pub sdk: Origin,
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
}

macro_rules! templates {
    ($($name:ident $source:literal => $path:expr,)*) => {
        $(
            #[derive(Template)]
            #[template(path = $source, escape = "none")]
            struct $name<'a> {
                #[allow(dead_code, reason = "some files are the same in every project")]
                project: &'a Project<'a>,
            }
        )*

        impl Project<'_> {
            pub fn files(&self) -> Vec<(String, String)> {
                vec![$(($path.to_owned(), text(&$name { project: self }))),*]
            }
        }
    };
}

templates! {
    CargoManifest "project/manifest.toml.in" => "Cargo.toml",
    CargoConfig "project/config.toml.in" => ".cargo/config.toml",
    Ignore "project/gitignore.in" => ".gitignore",
    Readme "project/README.md" => "README.md",
    Build "project/build.rs.in" => "build.rs",
    Main "project/main.rs.in" => "src/main.rs",
    Tests "project/tests.rs.in" => "src/tests.rs",
    Registry "project/commands.rs.in" => COMMANDS,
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

/// Rust for the plugin, of a scheme that `--auth` gave.
fn plugin(scheme: &AuthScheme) -> String {
    match (&scheme.oauth, scheme.bindings.first()) {
        (Some(oauth), _) => {
            let flow = match oauth.flow {
                Flow::Device => "device",
                Flow::AuthorizationCode => "authorization_code",
                Flow::ClientCredentials => "client_credentials",
            };
            format!("OAuth::{flow}({:?})", oauth.issuer)
        }
        (None, Some(binding)) if *binding == Binding::basic() => "Auth::basic()".to_owned(),
        (None, Some(binding @ Binding { name, format, .. })) if *binding != Binding::bearer() => {
            match binding.place {
                Place::Header => format!("Auth::header({name:?}, {format:?})"),
                Place::Query => format!("Auth::query({name:?}, {format:?})"),
                Place::Cookie => format!("Auth::cookie({name:?})"),
            }
        }
        (None, _) => "Auth::bearer()".to_owned(),
    }
}
