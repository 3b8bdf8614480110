//! Finds the credential for a call, in the order of its sources.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use super::Auth;
use super::login::{Grant, Login, Saved, api_origin};
use super::variables::Variable;
use crate::base::shell::split_command;
use crate::base::{Error, Result, blocking};
use crate::call::Context;
use crate::host::Source;
use crate::manifest::{Binding, Flow};

/// Long enough to unlock a password manager.
const HELPER_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Default)]
pub(super) struct Credential {
    /// The secrets that it consists of.
    pub(super) names: Vec<String>,
    /// Those of them that were found.
    pub(super) secrets: BTreeMap<String, String>,
    /// Where the first secret came from.
    pub(super) source: Option<String>,
    /// Where the others came from, if that is neither there nor the store.
    pub(super) further_sources: Vec<String>,
    /// Present if it is a stored OAuth token.
    pub(super) grant: Option<Grant>,
    /// The origin of a stored login that was passed over because it is not the API's.
    pub(super) withheld_for: Option<String>,
}

/// A secret, and what `auth status` calls its source.
pub(super) struct SourcedSecret {
    pub(super) secret: String,
    pub(super) source: String,
}

impl Credential {
    /// Reads the sources in order, and renews nothing.
    pub(super) async fn find(cx: &Context, auth: &Auth, names: &[String]) -> Result<Self> {
        let mut credential = Self::empty(names);
        require_own_server(cx, auth)?;
        for name in names {
            if let Some(SourcedSecret { secret, source }) = supplied(cx, auth, name).await? {
                auth.conceal(cx, &secret);
                credential.secrets.insert(name.to_owned(), secret);
                credential.add_source(source);
            }
        }
        if !credential.is_complete()
            && let Some(login) = Saved::load(cx, auth)?.login
        {
            if login.origin == api_origin(cx)? {
                credential.adopt(cx, auth, login);
            } else {
                credential.withheld_for = Some(login.origin);
            }
        }
        Ok(credential)
    }

    pub(super) fn empty(names: &[String]) -> Self {
        Self { names: names.to_vec(), ..Self::default() }
    }

    pub(super) fn stored(cx: &Context, auth: &Auth, names: &[String], login: Login) -> Self {
        let mut credential = Self::empty(names);
        credential.adopt(cx, auth, login);
        credential
    }

    /// The same, with the OAuth token of `login` in place of its own.
    #[cfg(feature = "oauth")]
    pub(super) fn with_token_of(mut self, cx: &Context, auth: &Auth, login: Option<Login>) -> Self {
        self.secrets.remove(Binding::TOKEN);
        self.grant = None;
        self.withheld_for = None;
        if self.secrets.is_empty() {
            self.source = None;
        }
        if let Some(login) = login {
            self.adopt(cx, auth, login);
        }
        self
    }

    /// For a call that did not find it itself, and so does not know its secrets yet.
    pub(super) fn conceal(&self, cx: &Context, auth: &Auth) {
        self.secrets.values().for_each(|secret| auth.conceal(cx, secret));
        if let Some(token) = self.grant.as_ref().and_then(|grant| grant.refresh_token.as_ref()) {
            cx.conceal(token);
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.names.iter().all(|name| self.secrets.contains_key(name))
    }

    /// The sources to check when it does not work, since any of its secrets may be the wrong one.
    pub(super) fn suspects(&self) -> String {
        let first = self.source.as_deref().unwrap_or("its source");
        let further = self.further_sources.iter().map(String::as_str);
        [first].into_iter().chain(further).collect::<Vec<_>>().join(" and ")
    }

    fn add_source(&mut self, source: String) {
        let first = self.source.get_or_insert_with(|| source.clone());
        if *first != source && !self.further_sources.contains(&source) {
            self.further_sources.push(source);
        }
    }

    /// A sentence on why the stored login was passed over, if it was.
    pub(super) fn withholding(&self) -> Option<String> {
        let origin = self.withheld_for.as_ref()?;
        Some(format!("The stored login is for {origin}, so it is not sent to this address"))
    }

    /// Takes from `login` what no other source has supplied.
    fn adopt(&mut self, cx: &Context, auth: &Auth, mut login: Login) {
        for (name, secret) in login.secrets {
            if !self.names.contains(&name) || self.secrets.contains_key(&name) {
                continue;
            }
            if name == Binding::TOKEN {
                self.grant = login.grant.take();
            }
            self.secrets.insert(name, secret);
            self.source.get_or_insert_with(|| auth.active_store().location(cx));
        }
    }
}

/// The secret from the first source that has it, the store aside.
async fn supplied(cx: &Context, auth: &Auth, name: &str) -> Result<Option<SourcedSecret>> {
    let named = Variable::find(cx, auth, name, Source::EnvFile)?;
    let named = named.map(|variable| variable.read(cx)).transpose()?;
    if cx.host().is_tenant {
        return Ok(named.map(|it| SourcedSecret { source: "the client's options".into(), ..it }));
    }
    if named.is_some() {
        return Ok(named);
    }
    if let Some(variable) = Variable::find(cx, auth, name, Source::Exported)? {
        if !has_named_credential(cx, auth, name)? {
            return variable.read(cx).map(Some);
        }
        cx.report_ignored(variable.name(), "as the profile or env file has its own credential");
    }
    let key = helper_key(name);
    if let Some(line) = helper(cx, name)? {
        let secret = run_helper(cx, &line).await.map_err(|cause| {
            Error::config("invalid_config", format!("The profile's {key} failed: {cause}"))
                .hint("Run that command in a terminal to see why")
        })?;
        return Ok(Some(SourcedSecret { secret, source: key }));
    }
    for (label, find) in &auth.sources {
        if let Some(secret) = blocking(|| find(cx, name))?.filter(|secret| !secret.is_empty()) {
            return Ok(Some(SourcedSecret { secret, source: label.clone() }));
        }
    }
    Ok(None)
}

/// Whether the profile or env file that the caller chose has its own way to the secret `name`.
fn has_named_credential(cx: &Context, auth: &Auth, name: &str) -> Result<bool> {
    let logs_in_as_client =
        auth.scheme.oauth.as_ref().is_some_and(|oauth| oauth.flow == Flow::ClientCredentials);
    let client_secret = cx.settings().secret_variable("client_secret")?;
    if logs_in_as_client
        && name == Binding::TOKEN
        && matches!(client_secret, Some((_, Source::EnvFile)))
    {
        return Ok(true);
    }
    if cx.settings().is_chosen() && helper(cx, name)?.is_some() {
        return Ok(true);
    }
    let Some(login) = login_of_chosen_profile(cx, auth)? else { return Ok(false) };
    Ok(login.origin == api_origin(cx)? && login.secrets.contains_key(name))
}

/// A profile that has no address takes the exported one, unless its login shows that it stands for
/// another server.
fn require_own_server(cx: &Context, auth: &Auth) -> Result<()> {
    if !matches!(cx.settings().setting("base_url")?, Some((_, Source::Exported))) {
        return Ok(());
    }
    let Some(login) = login_of_chosen_profile(cx, auth)? else { return Ok(()) };
    let origin = api_origin(cx)?;
    if login.origin == origin {
        return Ok(());
    }
    let variable = cx.env_name("base_url");
    let message = format!(
        "The profile `{}` is logged in at {}, but {variable} leads to {origin}",
        cx.profile()?,
        login.origin
    );
    Err(Error::config("invalid_config", message)
        .hint(format!("Unset {variable}, or give the profile its own base_url")))
}

/// The store is asked only if it may have one, since a container has no keychain to ask. A client's
/// cached token is no login.
fn login_of_chosen_profile(cx: &Context, auth: &Auth) -> Result<Option<Login>> {
    if !cx.settings().is_chosen() || !cx.settings().has_had_login() {
        return Ok(None);
    }
    Ok(Saved::load(cx, auth)?.login.filter(|login| login.flow() != Some(Flow::ClientCredentials)))
}

/// The helper's command line. It comes only from the profile, so that no variable names a program
/// to run, and like a login it serves only the profile's own address.
fn helper(cx: &Context, name: &str) -> Result<Option<String>> {
    let Some(line) = cx.settings().stored(&helper_key(name))? else { return Ok(None) };
    Ok(cx.is_at_profiles_server()?.then_some(line))
}

pub(super) fn helper_key(name: &str) -> String {
    format!("{}_helper", name.to_ascii_lowercase())
}

/// Password managers print the secret first, and notes after it.
pub(super) fn first_line(text: &str) -> Result<String, String> {
    Ok(text.trim().lines().next().ok_or("it is empty")?.trim().to_owned())
}

/// By itself Windows finds only an `.exe`, while npm and many others install a `.cmd`.
#[cfg(windows)]
fn find_program(cx: &Context, name: &str) -> PathBuf {
    let folder = std::path::absolute(cx.path(".")).unwrap_or_default();
    which::which_in(name, cx.host().exported("PATH"), folder).unwrap_or_else(|_| name.into())
}

#[cfg(not(windows))]
fn find_program(_: &Context, name: &str) -> PathBuf {
    name.into()
}

/// What it prints is never quoted, as that may be the secret.
async fn run_helper(cx: &Context, line: &str) -> Result<String, String> {
    let words = split_command(line, cfg!(windows)).unwrap_or_default();
    let (program, args) = words.split_first().ok_or("it is not a command line")?;
    let mut command = tokio::process::Command::new(find_program(cx, program));
    // Nothing is passed on from `--env-file`, whose PATH could choose the program.
    if !cx.host().is_process {
        command.env_clear().envs(&cx.host().vars).current_dir(&cx.host().cwd);
    }
    let prompts = if cx.is_interactive() { Stdio::inherit() } else { Stdio::null() };
    let _no_progress_over_its_prompt = cx.host().pause_status();
    command.args(args).kill_on_drop(true);
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(prompts).spawn();
    let child = child.map_err(|cause| format!("cannot run {program}: {cause}"))?;
    let output = tokio::time::timeout(HELPER_PATIENCE, child.wait_with_output()).await;
    match output.map_err(|_| format!("it took over {} s", HELPER_PATIENCE.as_secs()))? {
        Ok(output) if output.status.success() => {
            first_line(&crate::base::text::decode_text(&output.stdout)?)
        }
        Ok(output) => Err(format!("{program} ended with {}", output.status)),
        Err(cause) => Err(cause.to_string()),
    }
}
