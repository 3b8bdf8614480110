//! The builder that an author's `main` calls.

mod check;
mod imported;
mod run;
mod updates;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use agent_cli_codegen::Catalog;
use http::{HeaderName, HeaderValue};

pub use check::Mistakes;

use crate::base::{Category, Error, Json, Limits, Result, Statuses};
use crate::call::app::App;
use crate::call::command::Alias;
use crate::call::plugin::Installed;
use crate::call::{Commands, Plugin};
use crate::ext::skills::{Bundle, Target};
use crate::front::argv::Headings;
use crate::manifest::{ErrorRule, Manifest, Setting, StatusRule};
use crate::present::Format;

/// Starts a [`Cli`] with the name, version, description, repository and licence in `Cargo.toml`,
/// and the skills in the `skills` folder beside it.
#[macro_export]
macro_rules! cli {
    () => {
        $crate::Cli::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"))
            .description(env!("CARGO_PKG_DESCRIPTION"))
            .repository(env!("CARGO_PKG_REPOSITORY"))
            .license(env!("CARGO_PKG_LICENSE"))
            .skills($crate::skills!())
    };
}

/// A CLI in the making; start one with [`cli!`](crate::cli!).
///
/// ```no_run
/// use agent_cli_sdk::prelude::*;
///
/// /// Show the shop's opening hours.
/// #[command(get = "/hours")]
/// struct Hours;
///
/// fn main() -> ExitCode {
///     cli!().base_url("https://api.example.com").commands(commands![Hours]).run()
/// }
/// ```
#[derive(Debug)]
#[must_use]
pub struct Cli {
    app: App,
    has_own_prefix: bool,
    /// The name that it started with, once [`Cli::name`] has replaced that.
    package: Option<String>,
    /// Builder calls that had no effect, for [`Cli::check`].
    mistakes: Vec<String>,
}

impl Cli {
    /// A CLI with only the built-in commands.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        let mut app = App::new(Manifest::new(name, version), crate::ext::builtin::standard());
        app.skill_reminder = Some(crate::ext::skills::reminder);
        Self { app, has_own_prefix: false, package: None, mistakes: Vec::new() }
    }

    /// Renames the CLI, where the binary's name is not the package's. The environment prefix
    /// follows, unless [`env_prefix`](Cli::env_prefix) sets it.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        let Manifest { name, env_prefix, .. } = Manifest::new(name, "");
        self.package.get_or_insert(std::mem::replace(&mut self.app.about.name, name));
        if !self.has_own_prefix {
            self.app.about.env_prefix = env_prefix;
        }
        self
    }

    /// Says what the CLI is for, in its help and its skill.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.app.about.description = description.into();
        self
    }

    /// Says where the source is, for the SDKs' packages and for specs that point to the skill there.
    pub fn repository(mut self, url: impl Into<String>) -> Self {
        self.app.about.packages.repository = Some(url.into()).filter(|url| !url.is_empty());
        self
    }

    /// Sets the licence of the SDKs' packages, as an SPDX expression.
    pub fn license(mut self, license: impl Into<String>) -> Self {
        self.app.about.packages.license = Some(license.into()).filter(|it| !it.is_empty());
        self
    }

    /// Names the TypeScript SDK's package, in place of the CLI's name and `-sdk`.
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!().npm_package("@acme/sdk");
    /// ```
    pub fn npm_package(mut self, name: impl Into<String>) -> Self {
        self.app.about.packages.npm = Some(name.into());
        self
    }

    /// Names the Python SDK's package, in place of the CLI's name and `-sdk`.
    ///
    /// ```
    /// // Imported as `acme_client`.
    /// let cli = agent_cli_sdk::cli!().python_package("acme-client");
    /// ```
    pub fn python_package(mut self, name: impl Into<String>) -> Self {
        self.app.about.packages.python = Some(name.into());
        self
    }

    /// Says how to get the binary, for an agent that has only the skill. Without this, the skill
    /// names the [`repository`](Cli::repository).
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!().install("brew install acme/tap/acme");
    /// ```
    pub fn install(mut self, line: impl Into<String>) -> Self {
        let line = line.into();
        if line.trim().is_empty() || line.contains('\n') {
            self.mistakes.push("`install` takes one line".to_owned());
        }
        self.app.about.install = Some(line);
        self
    }

    /// Sets the API's address. A path prefix is kept. Users can override it.
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.app.about.base_url = Some(url.into());
        self
    }

    /// Lets credentials also go to this origin, such as a separate host for uploads.
    pub fn trust_origin(mut self, origin: impl Into<String>) -> Self {
        self.app.about.trusted_origins.push(origin.into());
        self
    }

    /// Sends a header, such as a version, with every request to the API that does not set it
    /// itself. It replaces an earlier or an imported one of that name. A credential belongs in
    /// [`Auth`](crate::auth::Auth).
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!().header("Api-Version", "2026-03");
    /// ```
    pub fn header(mut self, name: &str, value: &str) -> Self {
        if HeaderName::try_from(name).is_ok() && HeaderValue::try_from(value).is_ok() {
            self.app.about.headers.insert(name.to_ascii_lowercase(), value.to_owned());
        } else {
            self.mistakes.push(format!("`{name}` is not a valid header"));
        }
        self
    }

    /// Says that callers start this CLI with `words`, as a subcommand of another program. Help,
    /// hints, the skill and `mcp config` then begin with those. A shell completes only whole
    /// programs, so `completions` is dropped if there are several words.
    ///
    /// ```
    /// let cli = agent_cli_sdk::Cli::new("shop", "1.0.0").mounted_as("corp shop");
    /// ```
    pub fn mounted_as(mut self, words: impl Into<String>) -> Self {
        let words = words.into();
        if words.contains(' ') {
            self.app.registry.builtins.rename("completions", None);
        }
        self.app.about.mounted_as = Some(words);
        self
    }

    /// Sets what environment variables start with, such as `ACME_`.
    pub fn env_prefix(mut self, prefix: &str) -> Self {
        self.app.about.env_prefix = format!("{}_", prefix.trim_end_matches('_'));
        self.has_own_prefix = true;
        self
    }

    /// Sets the folder for settings and logins, in place of the platform's config folder. A
    /// relative path starts at the home folder.
    pub fn state_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.app.folders.state = Some(path.into());
        self
    }

    /// Keeps logins under this name, so that sibling CLIs with the same one share them.
    pub fn credential_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.app.folders.credential_namespace = Some(namespace.into());
        self
    }

    /// Declares a setting that `config set` accepts and [`Context::setting`](crate::Context::setting)
    /// reads. Its key is in snake case.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// // Also read from the variable REGION, under the CLI's prefix.
    /// let cli = cli!().setting("region", "Where orders are kept");
    /// ```
    pub fn setting(mut self, key: &str, description: &str) -> Self {
        self.app.about.settings.push(Setting::new(key, description));
        self
    }

    /// Has every command take the setting `key` as a flag, before or after its words. The flag
    /// beats the variable and the profile. This declares the setting too, unless it is known.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// // `acme --org north orders list`, or `acme orders list --base-url http://localhost:8080`.
    /// let cli = cli!()
    ///     .setting_flag("org", "The organisation to work in")
    ///     .setting_flag("base_url", "The API's address");
    /// ```
    pub fn setting_flag(mut self, key: &str, description: &str) -> Self {
        self.app.about.setting_flags.retain(|earlier| earlier.key != key);
        self.app.about.setting_flags.push(Setting::new(key, description));
        self
    }

    /// Names a cheap GET that needs a credential, with which `doctor` tries one.
    pub fn health_route(mut self, path: impl Into<String>) -> Self {
        self.app.health_route = Some(path.into());
        self
    }

    /// Replaces the embedded skills; see [`skills!`](crate::skills!).
    pub fn skills(mut self, skills: Bundle) -> Self {
        self.app.extensions.insert(skills);
        self
    }

    /// Replaces the places that `skills sync` installs to.
    pub fn sync_targets(mut self, targets: impl IntoIterator<Item = Target>) -> Self {
        self.app.extensions.insert(Vec::from_iter(targets));
        self
    }

    /// Adds commands at the top level.
    pub fn commands(mut self, commands: Commands) -> Self {
        self.app.registry.commands.append(commands, None);
        self.app.registry.give_way();
        self
    }

    /// Adds [`api`](crate::builtin::Api), which calls an endpoint that has no command. If a command
    /// or a group has that name, it is `cli-api`.
    pub fn api_command(mut self) -> Self {
        self.app.registry.builtins.append(crate::commands![crate::ext::builtin::Api], None);
        self.app.registry.give_way();
        self
    }

    /// Adds a group of commands.
    pub fn group(self, name: &str, summary: &str, commands: Commands) -> Self {
        self.commands(Commands::default().group(name, summary, commands))
    }

    /// Lets callers type `word` in place of the last word of a group, a built-in or a catalog's
    /// command. A struct says this with `#[command(alias = "ls")]`.
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!().alias("config", "cfg").alias("config list", "ls");
    /// # cli.check().unwrap();
    /// ```
    pub fn alias(mut self, name: &str, word: &str) -> Self {
        self.app.registry.aliases.push(Alias { name: name.to_owned(), word: word.to_owned() });
        self.app.registry.give_way();
        self
    }

    /// Lists these commands and groups under `title` in the help, in this order. They may be at any
    /// depth, and may be imported or built in.
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!()
    ///     .heading("Selling", ["orders", "invoices"])
    ///     .heading("Money back", ["orders refund", "orders cancel"]);
    /// ```
    pub fn heading(
        mut self,
        title: &str,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let Headings(headings) = self.app.extensions.get_or_insert_default();
        headings.push((title.to_owned(), names.into_iter().map(Into::into).collect()));
        self
    }

    /// Adds commands that are data, from the text of a catalog file. A run reads only the line of
    /// the command that it calls. A struct of the same name takes that command's place.
    pub fn catalog(mut self, text: impl Into<Cow<'static, str>>) -> Self {
        if self.app.registry.catalog.replace(Catalog::new(text)).is_some() {
            self.mistakes.push("a CLI has one catalog, so the earlier one is dropped".to_owned());
        }
        self.app.registry.give_way();
        self
    }

    /// Installs a plugin.
    pub fn plugin(mut self, plugin: impl Plugin) -> Self {
        let id = self.app.plugins.len();
        let order = plugin.order();
        self.app.registry.add_from_plugin(plugin.commands(), id);
        self.app.plugins.push(Installed { id, order, plugin: Box::new(plugin) });
        self.app.plugins.sort_by_key(|installed| installed.order);
        self
    }

    /// Drops a built-in command or group, or one of a plugin that is already installed.
    pub fn without(self, builtin: &str) -> Self {
        self.edit_builtin(builtin, None)
    }

    /// Gives a built-in command or group other words. Hints and skills follow.
    pub fn rename(self, builtin: &str, name: &str) -> Self {
        self.edit_builtin(builtin, Some(name))
    }

    fn edit_builtin(mut self, builtin: &str, name: Option<&str>) -> Self {
        self.app.registry.give_way_to(|word| name == Some(word) && builtin != word);
        if !self.app.registry.builtins.rename(builtin, name) {
            self.mistakes.push(format!("there is no built-in `{builtin}` to drop or rename"));
        }
        self
    }

    /// Fixes the format that is used when no flag asks for one, terminal or not.
    pub fn default_format(mut self, format: Format) -> Self {
        self.app.extensions.insert(format);
        self
    }

    /// Changes the limits.
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.app.limits);
        self
    }

    /// Says what an HTTP status, or a range of them, means. The narrowest rule wins.
    ///
    /// ```
    /// # use agent_cli_sdk::{Category, cli};
    /// let cli = cli!()
    ///     .map_status(451, Category::Policy, "content_blocked")
    ///     .map_status(500..=599, Category::Network, "upstream_down");
    /// ```
    pub fn map_status(
        mut self,
        statuses: impl Into<Statuses>,
        category: Category,
        subtype: &'static str,
    ) -> Self {
        self.app.about.status_rules.push(StatusRule::new(statuses.into().0, category, subtype));
        self
    }

    /// Says what marks an error in the body of any successful response. The first rule that
    /// matches wins.
    ///
    /// ```
    /// # use agent_cli_sdk::cli;
    /// use agent_cli_sdk::manifest::ErrorRule;
    ///
    /// let cli = cli!().error_rule(ErrorRule::at("/ok").is_not(true));
    /// ```
    pub fn error_rule(mut self, rule: ErrorRule) -> Self {
        if rule.message.iter().chain([&rule.at]).any(|it| !it.is_empty() && !it.starts_with('/')) {
            self.mistakes.push(format!("the error rule at `{}` needs JSON pointers", rule.at));
        }
        self.app.about.error_rules.push(rule);
        self
    }

    /// Recognises such errors with code, where a [rule](Cli::error_rule) cannot.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// let cli = cli!().classify(|body| Some(Error::api("http_error", body.get::<String>("/error")?)));
    /// ```
    pub fn classify(
        mut self,
        classify: impl Fn(&Json) -> Option<Error> + Send + Sync + 'static,
    ) -> Self {
        self.app.classify = Some(Arc::new(classify));
        self
    }

    /// Says where the body of an error has [the API's own code](Error::get_api_code), if that is in
    /// none of the usual places.
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!().api_code("/fault/id");
    /// ```
    pub fn api_code(mut self, pointer: &str) -> Self {
        if !pointer.starts_with('/') {
            self.mistakes.push(format!("`api_code` takes a JSON pointer, and `{pointer}` is none"));
        }
        self.app.about.api_code = Some(pointer.to_owned());
        self
    }

    /// The description from which skills, SDKs and specs are rendered.
    pub fn manifest(&self) -> Result<Manifest> {
        self.app.manifest()
    }

    /// Finds the mistakes that the compiler cannot: names used twice, a field that shadows a
    /// framework flag, an example that no longer parses. Call it from a test.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// cli!().check().unwrap();
    /// ```
    pub fn check(&self) -> Result<(), Mistakes> {
        check::check(&self.app, self.mistakes.clone())
    }
}
