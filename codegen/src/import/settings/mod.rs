//! What a document gets wrong or leaves out. This is a released format: add to it, never rename.

mod bodies;
mod checks;
mod correct;
mod credentials;
mod file;
mod from_settings;
mod own_servers;
mod paging;
mod pattern;
mod piped;
mod reads;
mod relations;
mod responses;
mod retype;
mod rules;
mod secret_fields;
mod selection;
mod setting_flags;

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

pub(super) use self::checks::value as check_value;
use self::credentials::{CredentialRule, OAuthRule};
pub(super) use self::pattern::{captures, literal, matches, selects};
pub(super) use self::reads::Proposals;
pub(super) use self::rules::CommandRule;
use self::rules::ParamRule;
pub(super) use self::selection::Selection;
use super::Import;
use super::naming::parents;
use super::report::{Finding, Findings};
use crate::Error;
use crate::manifest::{
    AuthScheme, Binding, Command, Effect, Flow, Group, Manifest, OAuthScheme, Paging, Place, Whoami,
};

/// Corrections to an import. A pattern is a command's name, an operation ID or an endpoint such as
/// `GET /orders`, in which `*` stands for anything.
///
/// ```
/// use agent_cli_codegen::import::Settings;
///
/// let settings: Settings = "[[commands]]\nmatch = 'POST /search'\neffect = 'read'".parse()?;
/// # Ok::<(), agent_cli_codegen::Error>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The version of this format.
    pub format: u32,
    /// The document's path, from the settings file, or its URL.
    pub document: Option<String>,
    /// The folder within which it may refer to files; by default its own.
    pub root: Option<String>,
    /// The paths of OpenAPI Overlays, from the settings file, which are applied in order.
    pub overlays: Vec<String>,
    /// The API's address.
    pub base_url: Option<String>,
    /// How to get the binary, for the skill.
    install: Option<String>,
    /// How to authenticate; see [`parse_auth`].
    pub auth: Option<String>,
    /// The OAuth client's ID.
    pub client_id: Option<String>,
    /// The OAuth scopes to ask for.
    pub scopes: Option<Vec<String>>,
    pub(super) oauth: Option<OAuthRule>,
    pub(super) credentials: BTreeMap<String, CredentialRule>,
    whoami: Option<Whoami>,
    from_settings: Option<Vec<String>>,
    setting_flags: Vec<String>,
    /// Other origins that may receive the credential.
    pub trust: Vec<String>,
    /// Patterns of the only operations to import.
    pub include: Vec<String>,
    /// Patterns of operations to leave out.
    pub exclude: Vec<String>,
    /// Patterns of commands that need `--yes`.
    pub confirm: Vec<String>,
    /// Patterns of commands that only read, whatever their method.
    pub read: Vec<String>,
    /// Whether each POST that seems only to read becomes a read, as in a new project. No file says this.
    #[serde(skip)]
    pub accepts_proposed_reads: bool,
    /// New names, by pattern or by group.
    pub rename: BTreeMap<String, String>,
    /// How lists are paged, by pattern.
    pub paging: BTreeMap<String, PagingRule>,
    /// Values for the variables in server addresses.
    pub variables: BTreeMap<String, String>,
    /// Replacements for the servers that single operations name.
    pub servers: BTreeMap<String, String>,
    /// Headers for every request.
    pub headers: BTreeMap<String, String>,
    commands: Vec<CommandRule>,
    params: Vec<ParamRule>,
    errors: Vec<responses::ErrorKeys>,
    /// A JSON pointer to the API's own code in the body of an error.
    api_code: Option<String>,
    /// More top-level keys, which `from_str` merges into these.
    general: Vec<Settings>,
    /// The file as it was written, to see which findings it has answered.
    #[serde(skip)]
    written: serde_json::Value,
}

/// How some lists are paged.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub enum PagingRule {
    /// `false`: they are not. With `true`, what was detected stays.
    Detected(bool),
    /// In this way.
    Given {
        /// What names the next page.
        paging: Paging,
        /// A JSON pointer to the items.
        data: String,
        /// The keys that mean nothing in this style.
        unknown_keys: Box<[String]>,
    },
}

/// Reads `none`, `bearer`, `basic`, `header:NAME[:FORMAT]`, `query:NAME`, `cookie:NAME`, or one of
/// `device`, `authorization-code` and `client-credentials` followed by `:ISSUER`.
///
/// ```
/// use agent_cli_codegen::import::parse_auth;
///
/// let scheme = parse_auth("header:Authorization:token {secret}")?.unwrap();
/// assert_eq!(scheme.bindings[0].format, "token {secret}");
/// # Ok::<(), agent_cli_codegen::Error>(())
/// ```
pub fn parse_auth(text: &str) -> Result<Option<AuthScheme>, Error> {
    let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
    let (name, format) = rest.split_once(':').unwrap_or((rest, "{secret}"));
    let placed =
        |place| (Binding { format: format.trim().to_owned(), ..Binding::new(place, name) }, None);
    let oauth = |flow| {
        (
            Binding::bearer(),
            Some(OAuthScheme { flow, issuer: rest.to_owned(), ..OAuthScheme::default() }),
        )
    };
    let is_named = !name.is_empty() && format.contains("{secret}");
    let (binding, oauth) = match (kind, rest.is_empty()) {
        ("none", true) => return Ok(None),
        ("bearer", true) => (Binding::bearer(), None),
        ("basic", true) => (Binding::basic(), None),
        ("header", false) if is_named => placed(Place::Header),
        ("query", false) if is_named => placed(Place::Query),
        ("cookie", false) if is_named => placed(Place::Cookie),
        ("device", false) => oauth(Flow::Device),
        ("authorization-code", false) => oauth(Flow::AuthorizationCode),
        ("client-credentials", false) => oauth(Flow::ClientCredentials),
        _ => {
            return Err(Error::new(format!(
                "`{text}` is no kind of auth; use none, bearer, basic, header:NAME[:FORMAT], query:NAME, cookie:NAME, \
                 device:ISSUER, authorization-code:ISSUER or client-credentials:ISSUER"
            )));
        }
    };
    Ok(Some(AuthScheme { oauth, ..AuthScheme::new([binding]) }))
}

impl Settings {
    /// Whether a rule has a key that must be known while an operation is read.
    pub(super) fn changes_reading(&self) -> bool {
        self.commands.iter().any(CommandRule::changes_reading)
    }

    /// Corrects `commands`, and completes the manifest with them.
    pub(super) fn apply(
        &self,
        mut commands: Vec<Command>,
        selection: &Selection<'_>,
        previous: Option<&Manifest>,
        import: &mut Import,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        import.accepted_reads =
            self.weigh_proposals(&mut commands, selection, &import.proposals, findings);
        let imported = commands.into_iter().zip(&selection.commands);
        let (mut commands, selected): (Vec<_>, Vec<_>) =
            imported.filter(|(_, selected)| selected.is_imported).unzip();

        self.apply_from_settings(&mut commands, findings);
        let manifest = &mut import.manifest;
        let mut paging = paging::Rules::new(previous);
        for (command, selected) in commands.iter_mut().zip(selected) {
            command.confirm |= selected.confirm;
            if selected.read {
                command.effect = Effect::Read;
            }
            if let Some(route) = &mut command.route {
                route.server =
                    route.server.take().map(|it| self.servers.get(&it).cloned().unwrap_or(it));
                route.headers.extend(
                    self.headers
                        .iter()
                        .map(|(name, value)| (name.to_ascii_lowercase(), value.clone())),
                );
            }
            bodies::relieve_headers(command, self.headers.keys());
            selected.correct(command, &manifest.types)?;
            let is_proposed = import.proposals.has(command, selected);
            paging.apply(command, selected, is_proposed, &manifest.types, findings)?;
            responses::settle(command);
            selected.finish(command, &manifest.types)?;
            command.assign_flags();
            bodies::report_doubts(command, findings);
        }

        paging.finish()?;

        manifest.base_url = self.base_url.clone().or(manifest.base_url.take());
        if manifest.base_url.is_none() {
            findings.add(
                Finding::new("The document names no server; set `base_url`")
                    .fix("base_url = \"https://api.example.com\""),
            );
        }
        // For the requests that are no route's, such as those of `api` and `whoami`.
        let headers = self.headers.iter().map(|(name, it)| (name.to_ascii_lowercase(), it.clone()));
        manifest.headers.extend(headers.filter(|(name, _)| name != "content-type"));
        responses::add_errors(&self.errors, manifest)
            .map_err(|why| Error::new(format!("the settings' [[errors]] fails: {why}")))?;
        if let Some(pointer) = &self.api_code {
            checks::pointer("api_code", pointer).map_err(Error::new)?;
            manifest.api_code = Some(pointer.clone());
        }
        manifest.install.clone_from(&self.install);
        manifest.trusted_origins.clone_from(&self.trust);
        let described = std::mem::take(&mut manifest.groups).into_iter().rev();
        let described: BTreeMap<_, _> = described.map(|it| (it.name, it.summary)).collect();
        let names: BTreeSet<_> =
            commands.iter().flat_map(|command| parents(&command.name)).collect();
        let group = |name: &str| Group::new(name, described.get(name).cloned().unwrap_or_default());
        manifest.groups = names.into_iter().map(group).collect();
        manifest.types = manifest.types.used_by(commands.iter().flat_map(Command::schemas));
        manifest.commands = commands;
        if let Some(mistake) = manifest.alias_mistakes().first() {
            return Err(Error::new(format!("in the settings' [[commands]], {mistake}")));
        }
        self.apply_credentials(manifest)?;
        self.review_from_settings(manifest, findings)?;
        self.apply_setting_flags(manifest, findings)?;
        secret_fields::review(manifest, findings);
        relations::review(manifest, findings)?;
        self.review_servers(manifest, findings)
    }
}
