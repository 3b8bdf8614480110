//! Finds the credential for a call, in the order of its sources.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use super::Auth;
use super::login::{Grant, Login, Saved, api_origin};
use crate::host::lock;
use crate::manifest::Binding;
use crate::{Context, Error, Result};

/// Long enough to unlock a password manager.
const HELPER_PATIENCE: Duration = Duration::from_secs(120);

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

impl Credential {
    /// Reads every source, and renews nothing.
    pub(super) async fn find(cx: &Context, auth: &Auth) -> Result<Self> {
        let mut credential = Self::default();
        let names = auth.secret_names();
        for &name in &names {
            if let Some((secret, source)) = supplied(cx, auth, name).await? {
                cx.conceal(&secret);
                credential.secrets.insert(name.to_owned(), secret);
                credential.source.get_or_insert(source);
            }
        }
        if credential.secrets.len() < names.len()
            && let Some(login) = Saved::load(cx, auth)?.login
        {
            match login.origin == api_origin(cx)? {
                true => credential.adopt(login, cx, auth),
                false => credential.withheld_for = Some(login.origin),
            }
        }
        Ok(credential)
    }

    /// Takes from `login` what no other source has supplied.
    pub(super) fn adopt(&mut self, login: Login, cx: &Context, auth: &Auth) {
        for (name, secret) in login.secrets {
            self.secrets.entry(name).or_insert(secret);
        }
        self.source.get_or_insert_with(|| auth.store.location(cx));
        (self.grant, self.withheld_for) = (login.grant, None);
    }
}

async fn supplied(cx: &Context, auth: &Auth, name: &str) -> Result<Option<(String, String)>> {
    if let Some(found) = in_environment(cx, auth, name) {
        return Ok(Some(found));
    }
    let variable = cx.env_name(&format!("{name}_FILE"));
    if let Some(path) = cx.env(&variable) {
        let secret = cx.host().read_text(&path, cx.limits()).and_then(|text| first_line(&text));
        let refuse = |cause| {
            Error::config(
                "invalid_config",
                format!("Cannot use {path}, which {variable} names: {cause}"),
            )
        };
        return Ok(Some((secret.map_err(refuse)?, variable)));
    }
    // Never from the environment, or an `--env-file` could run a program.
    let key = helper_key(name);
    if let Some(line) = crate::settings::in_profile(cx, &key)? {
        let refuse =
            |cause| Error::config("invalid_config", format!("The profile's {key} failed: {cause}"));
        return Ok(Some((run_helper(cx, &line).await.map_err(refuse)?, key)));
    }
    let found =
        auth.sources.iter().find_map(|(label, find)| Some((find(cx, name).transpose()?, label)));
    found.map(|(secret, label)| Ok((secret?, label.clone()))).transpose()
}

/// The secret, and the variable that has it.
pub(super) fn in_environment(cx: &Context, auth: &Auth, name: &str) -> Option<(String, String)> {
    let aliases = ["API_KEY", "BEARER_TOKEN"]
        .into_iter()
        .filter(|it| name == Binding::TOKEN && !auth.secret_names().contains(it));
    let found =
        [name].into_iter().chain(aliases).map(|key| cx.env_name(key)).find_map(|variable| {
            Some((
                Some(cx.env(&variable)?.trim().to_owned()).filter(|secret| !secret.is_empty())?,
                variable,
            ))
        });
    found.or_else(|| {
        auth.scheme.bindings.iter().find(|binding| binding.base64 && binding.secret == name)?;
        let (variable, password) =
            (cx.env_name("username"), cx.env(&cx.env_name("password")).unwrap_or_default());
        Some((format!("{}:{password}", cx.env(&variable)?), variable))
    })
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
    if !cx.host().is_process {
        command.env_clear().current_dir(&cx.host().cwd);
    }
    let prompts = if cx.is_interactive() { Stdio::inherit() } else { Stdio::null() };
    command.args(args).envs(lock(&cx.host().vars).iter()).kill_on_drop(true);
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(prompts).spawn();
    let child = child.map_err(|cause| format!("cannot run {program}: {cause}"))?;
    let output = tokio::time::timeout(HELPER_PATIENCE, child.wait_with_output()).await;
    match output.map_err(|_| format!("it took over {} s", HELPER_PATIENCE.as_secs()))? {
        Ok(output) if output.status.success() => {
            first_line(&crate::json::decode_text(&output.stdout)?)
        }
        Ok(output) => Err(format!("{program} ended with {}", output.status)),
        Err(cause) => Err(cause.to_string()),
    }
}
