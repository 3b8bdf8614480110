//! The one description of a CLI. It is plain, versioned data, and everything else is made from it.

mod alias;
mod auth;
mod command;
mod completion;
mod error_rule;
mod flag;
mod from_settings;
mod meta;
mod nested;
mod nulls;
mod packages;
mod param;
mod relation;
mod route;
mod secrets;
mod setting_flags;
mod status;
mod surface;
mod task;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use auth::{AuthScheme, Binding, Credential, Flow, OAuthScheme, Place, Whoami};
pub use command::{Command, Effect, Idempotency, Returns};
pub use completion::Completion;
pub use error_rule::ErrorRule;
pub use flag::Flag;
#[cfg(feature = "import")]
pub(crate) use from_settings::FRAMEWORK_KEYS;
pub use packages::Packages;
pub use param::{Location, Param, Style};
pub use relation::Relation;
pub use route::{BodyKind, Method, Paging, PagingStyle, Route, Step};
pub use secrets::{SecretFinder, Secrets};
pub use status::{Category, StatusRule};
pub use surface::Surface;
pub use task::{Stage, Task};

use crate::schema::Types;

/// The version of the manifest format that this release writes.
pub const FORMAT: u32 = 1;

/// The top-level words that an imported command never takes, because built-in commands have them.
///
/// The list is closed. A built-in with any other word gives way to a command of that name.
pub const RESERVED_WORDS: &[&str] = &[
    "api",
    "auth",
    "codegen",
    "commands",
    "completions",
    "config",
    "doctor",
    "explain",
    "help",
    "mcp",
    "skills",
];

/// What a built-in command or a framework flag is prefixed with when an author has taken its name.
pub const YIELDING_PREFIX: &str = "cli-";

/// Everything about a CLI that is visible from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of this format; see [`FORMAT`].
    pub format: u32,
    /// The name of the binary.
    pub name: String,
    /// The words that start it, if it is part of another program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mounted_as: Option<String>,
    /// The CLI's own version.
    pub version: String,
    /// What the CLI is for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// How to get the binary: a command, or the address of a page that says how.
    #[serde(default, skip_serializing_if = "is_default")]
    pub install: Option<String>,
    /// What its environment variables start with, such as `ACME_`.
    pub env_prefix: String,
    /// The API's default address.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base_url: Option<String>,
    /// Other origins that may receive credentials.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trusted_origins: Vec<String>,
    /// Headers for every request to the API that does not set them itself, by lower-case name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub headers: BTreeMap<String, String>,
    /// The statuses that mean something else than usual.
    #[serde(default, skip_serializing_if = "is_default")]
    pub status_rules: Vec<StatusRule>,
    /// What marks an error in the body of any successful response.
    #[serde(default, skip_serializing_if = "is_default")]
    pub error_rules: Vec<ErrorRule>,
    /// A JSON pointer to the API's own code in the body of an error.
    #[serde(default, skip_serializing_if = "is_default")]
    pub api_code: Option<String>,
    /// How requests are authenticated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub auth: Option<AuthScheme>,
    /// What users can set per profile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Vec<Setting>,
    /// The settings that every command also takes as a flag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub setting_flags: Vec<Setting>,
    /// What the SDKs are published as.
    #[serde(default, skip_serializing_if = "is_default")]
    pub packages: Packages,
    /// The groups, parents first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    /// The commands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commands: Vec<Command>,
    /// The named types that the commands refer to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub types: Types,
}

/// A word that leads to further commands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// Its words, such as `orders refunds`.
    pub name: String,
    /// One line on what is inside.
    #[serde(default, skip_serializing_if = "is_default")]
    pub summary: String,
    /// Further words for it, each in place of its last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
}

/// Something that `config set` accepts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setting {
    /// Its name in snake case. In upper case, after the prefix, it is an environment variable.
    pub key: String,
    /// What it is for.
    pub description: String,
}

impl Group {
    /// A group with these words.
    pub fn new(name: impl Into<String>, summary: impl Into<String>) -> Self {
        Self { name: name.into(), summary: summary.into(), aliases: Vec::new() }
    }
}

impl Setting {
    /// A setting called `key`.
    pub fn new(key: impl Into<String>, description: impl Into<String>) -> Self {
        Self { key: key.into(), description: description.into() }
    }
}

impl Manifest {
    /// A CLI with no commands, whose environment prefix follows from its name.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        let name = name.into();
        let prefix = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_ascii_uppercase();
        Self {
            format: FORMAT,
            env_prefix: format!("{prefix}_"),
            name,
            mounted_as: None,
            version: version.into(),
            description: String::new(),
            install: None,
            base_url: None,
            trusted_origins: Vec::new(),
            headers: BTreeMap::new(),
            status_rules: Vec::new(),
            error_rules: Vec::new(),
            api_code: None,
            auth: None,
            settings: Vec::new(),
            setting_flags: Vec::new(),
            packages: Packages::default(),
            groups: Vec::new(),
            commands: Vec::new(),
            types: Types::default(),
        }
    }

    /// What a caller types to start the CLI.
    pub fn program(&self) -> &str {
        self.mounted_as.as_ref().unwrap_or(&self.name)
    }

    /// The name of this CLI's variable for `key`: `ACME_BASE_URL` for `base_url`.
    pub fn env_name(&self, key: &str) -> String {
        let mut name = [&self.env_prefix, key].concat();
        name[self.env_prefix.len()..].make_ascii_uppercase();
        name
    }

    /// The command with these words, such as `orders list`.
    pub fn command(&self, name: &str) -> Option<&Command> {
        self.commands.iter().find(|command| command.name == name)
    }

    /// The words of a built-in such as `auth login` in this CLI, unless it was dropped.
    pub fn builtin(&self, usual: &str) -> Option<&str> {
        let mut local = self.commands.iter().filter(|command| command.local);
        Some(&local.find(|it| it.usual_name() == usual)?.name)
    }
}

/// Splits the words of a command or group into those of its parent, and its own.
///
/// ```
/// use agent_cli_codegen::manifest::split_name;
///
/// assert_eq!(split_name("orders refunds list"), ("orders refunds", "list"));
/// assert_eq!(split_name("status"), ("", "status"));
/// ```
pub fn split_name(name: &str) -> (&str, &str) {
    name.rsplit_once(' ').unwrap_or(("", name))
}

/// The inverse of [`split_name`].
pub fn join_name(parent: &str, word: &str) -> String {
    if parent.is_empty() { word.to_owned() } else { format!("{parent} {word}") }
}

/// Whether `name` is `group` itself, or lies inside it at any depth.
///
/// ```
/// use agent_cli_codegen::manifest::is_within;
///
/// assert!(is_within("orders refunds list", "orders"));
/// assert!(is_within("orders", "orders"));
/// assert!(!is_within("orders-api list", "orders"));
/// ```
pub fn is_within(name: &str, group: &str) -> bool {
    name.strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
