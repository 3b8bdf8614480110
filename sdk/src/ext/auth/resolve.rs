//! Finds the credential for a call, in the order of its sources.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use super::Auth;
use super::login::{Grant, Login, Saved, api_origin};
use crate::base::{Error, Result, blocking};
use crate::call::Context;
use crate::manifest::Binding;

/// Long enough to unlock a password manager.
const HELPER_PATIENCE: Duration = Duration::from_secs(120);

const TOKEN_ALIASES: &[&str] = &["API_KEY", "BEARER_TOKEN"];

#[derive(Clone, Default)]
pub(super) struct Credential {
    pub(super) secrets: BTreeMap<String, String>,
    /// Where the first secret came from.
    pub(super) source: Option<String>,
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
    pub(super) async fn find(cx: &Context, auth: &Auth) -> Result<Self> {
        let mut credential = Self::default();
        for name in auth.secret_names() {
            if let Some(SourcedSecret { secret, source }) = supplied(cx, auth, name).await? {
                auth.conceal(cx, &secret);
                credential.secrets.insert(name.to_owned(), secret);
                credential.source.get_or_insert(source);
            }
        }
        if !credential.is_complete(auth)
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

    pub(super) fn stored(cx: &Context, auth: &Auth, login: Login) -> Self {
        let mut credential = Self::default();
        credential.adopt(cx, auth, login);
        credential
    }

    /// For a call that did not find it itself, and so does not know its secrets yet.
    pub(super) fn conceal(&self, cx: &Context, auth: &Auth) {
        self.secrets.values().for_each(|secret| auth.conceal(cx, secret));
        if let Some(token) = self.grant.as_ref().and_then(|grant| grant.refresh_token.as_ref()) {
            cx.conceal(token);
        }
    }

    pub(super) fn is_complete(&self, auth: &Auth) -> bool {
        auth.scheme.bindings.iter().all(|binding| self.secrets.contains_key(&binding.secret))
    }

    /// A sentence on why the stored login was passed over, if it was.
    pub(super) fn withholding(&self) -> Option<String> {
        let origin = self.withheld_for.as_ref()?;
        Some(format!("The stored login is for {origin}, so it is not sent to this address"))
    }

    /// Takes from `login` what no other source has supplied.
    fn adopt(&mut self, cx: &Context, auth: &Auth, login: Login) {
        for (name, secret) in login.secrets {
            self.secrets.entry(name).or_insert(secret);
        }
        self.source.get_or_insert_with(|| auth.store.location(cx));
        self.grant = login.grant;
    }
}

/// The secret from the first source that has it, the store aside.
async fn supplied(cx: &Context, auth: &Auth, name: &str) -> Result<Option<SourcedSecret>> {
    if let Some(found) = in_environment(cx, auth, name) {
        return Ok(Some(found));
    }
    let variable = token_file_variable(cx, name);
    if let Some(path) = cx.env(&variable) {
        let secret = cx.host().read_text(&path, cx.limits()).and_then(|text| first_line(&text));
        let secret = secret.map_err(|cause| {
            let message = format!("Cannot use {path}, which {variable} names: {cause}");
            Error::config("invalid_config", message)
                .hint(format!("Put the credential in that file, or unset {variable}"))
        })?;
        return Ok(Some(SourcedSecret { secret, source: variable }));
    }
    // Only from the profile, so that no variable names a program to run.
    let key = helper_key(name);
    if let Some(line) = cx.settings().stored(&key)? {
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

pub(super) fn in_environment(cx: &Context, auth: &Auth, name: &str) -> Option<SourcedSecret> {
    let read = |key: &str| {
        let source = cx.env_name(key);
        let secret = cx.env(&source)?.trim().to_owned();
        (!secret.is_empty()).then_some(SourcedSecret { secret, source })
    };
    let bindings = &auth.scheme.bindings;
    let under_alias = || {
        let is_free = |alias: &&str| bindings.iter().all(|binding| binding.secret != *alias);
        let aliases = if name == Binding::TOKEN { TOKEN_ALIASES } else { &[] };
        aliases.iter().copied().filter(is_free).find_map(read)
    };
    let as_user_and_password = || {
        bindings.iter().find(|binding| binding.base64 && binding.secret == name)?;
        let SourcedSecret { secret: user, source } = read("USERNAME")?;
        let password = cx.env(&cx.env_name("PASSWORD")).unwrap_or_default();
        Some(SourcedSecret { secret: format!("{user}:{password}"), source })
    };
    read(name).or_else(under_alias).or_else(as_user_and_password)
}

pub(super) fn token_file_variable(cx: &Context, name: &str) -> String {
    cx.env_name(&format!("{name}_FILE"))
}

pub(super) fn helper_key(name: &str) -> String {
    format!("{}_helper", name.to_ascii_lowercase())
}

/// Password managers print the secret first, and notes after it.
fn first_line(text: &str) -> Result<String, String> {
    Ok(text.trim().lines().next().ok_or("it is empty")?.trim().to_owned())
}

/// What it prints is never quoted, as that may be the secret.
async fn run_helper(cx: &Context, line: &str) -> Result<String, String> {
    let words = shlex::split(line).unwrap_or_default();
    let (program, args) = words.split_first().ok_or("it is not a command line")?;
    let mut command = tokio::process::Command::new(program);
    // A real run passes on nothing from `--env-file`, whose PATH could choose the program.
    if !cx.host().is_process {
        command.env_clear().envs(&cx.host().vars).current_dir(&cx.host().cwd);
    }
    let prompts = if cx.is_interactive() { Stdio::inherit() } else { Stdio::null() };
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
