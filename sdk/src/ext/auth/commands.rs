//! `auth login` and `auth logout`.

use std::collections::BTreeMap;

use super::attach::require_sendable;
use super::cache::Candidate;
use super::login::{self, Saved, api_origin};
use super::refusal::how_to_log_in;
use super::resolve::Credential;
use super::status::{LoginStatus, Status, ask_who, is_refusal};
use super::variables::Variable;
use super::{Auth, choice};
use crate::base::{Error, Result};
use crate::call::{Commands, Context, Run};
use crate::host::Echo;
use crate::host::Source;
use crate::{command, model};

/// The `auth` group, around the commands that differ between plugins.
pub(super) fn group(own: Commands) -> Commands {
    Commands::default().group("auth", "Log in and out", own.with::<Status>().with::<Logout>())
}

/// Stores `login`, in place of a pending one and of the earlier values of its secrets.
pub(super) async fn complete(
    cx: &Context,
    auth: &Auth,
    login: login::Login,
) -> Result<LoginStatus> {
    let replace = |saved: &mut Saved| {
        saved.put(auth, login.clone());
        saved.pending = None;
    };
    Saved::update(cx, auth, replace).await?;
    let names: Vec<_> = login.secrets.keys().cloned().collect();
    warn_of_variables(cx, auth, &names, Source::EnvFile);
    if !cx.settings().is_chosen() {
        warn_of_variables(cx, auth, &names, Source::Exported);
    }
    LoginStatus::of(cx, Credential::stored(cx, auth, &names, login))
}

/// A profile holds one login. A call that `--base-url` has pointed at another server is not about
/// that login, and so must neither replace nor forget it.
pub(super) fn spare_other_login(cx: &Context, auth: &Auth) -> Result<()> {
    if !cx.settings().leaves_profile()? {
        return Ok(());
    }
    let origin = api_origin(cx)?;
    // A damaged login is no loss.
    let stored = Saved::load(cx, auth).ok().and_then(|saved| saved.login);
    let Some(login) = stored.filter(|login| login.origin != origin) else { return Ok(()) };
    let message = format!(
        "The profile `{}` is logged in at {}, not at {origin}; that login is kept",
        cx.profile()?,
        login.origin
    );
    Err(Error::config("invalid_config", message)
        .hint("Pass --profile NAME, to give the other server a profile of its own"))
}

fn warn_of_variables(cx: &Context, auth: &Auth, names: &[impl AsRef<str>], source: Source) {
    for name in names.iter().map(AsRef::as_ref) {
        if let Ok(Some(variable)) = Variable::find(cx, auth, name, source) {
            let message = format!("{} is set, and is used whatever is stored", variable.name());
            cx.notice("overridden", message);
        }
    }
}

/// Stores the secrets that the user gives, unless the `whoami` route refuses them.
pub(super) async fn with_token(cx: &Context, auth: &Auth, named: &[String]) -> Result<LoginStatus> {
    spare_other_login(cx, auth)?;
    let origin = api_origin(cx)?;
    let secrets = read_secrets(cx, auth, named)?;
    // The `whoami` route takes the usual credential, so it can judge no other.
    let usual = auth.scheme.asked_for(&[]);
    let is_usual = usual.iter().all(|name| secrets.contains_key(name));
    let mut candidate = Credential {
        secrets: secrets.clone(),
        source: Some("--with-token".to_owned()),
        ..Credential::empty(&usual)
    };
    require_sendable(auth, &candidate)?;
    candidate.secrets.retain(|name, _| usual.contains(name));
    cx.slot::<Candidate>().0.get_or_init(|| candidate);

    let answer = if is_usual { ask_who(cx, auth).await } else { Ok(None) };
    let answer = match answer {
        Err(error) if is_refusal(&error) => {
            return Err(error.noting("The credential was not stored"));
        }
        answer => answer,
    };
    if is_usual && matches!(answer, Ok(None)) {
        try_health_route(cx).await?;
    }
    let mut status = complete(cx, auth, login::Login { origin, secrets, grant: None }).await?;
    status.record_answer(cx, answer);
    Ok(status)
}

/// Tells a person of a mistyped credential. One with few rights may be refused too, so they decide.
async fn try_health_route(cx: &Context) -> Result<()> {
    let Some(path) = cx.app().health_route.as_deref().filter(|_| cx.is_interactive()) else {
        return Ok(());
    };
    let Some(error) = cx.get(path).download().await.err().filter(is_refusal) else { return Ok(()) };
    cx.notice("refused", cx.redact(&format!("GET {path} refused it: {error}")));
    match cx.host().ask_yes_or_no("Store it anyway?")? {
        Some(true) => Ok(()),
        Some(false) | None => Err(error.noting("The credential was not stored")),
    }
}

/// Reads each secret from a hidden prompt, or from a line of stdin.
fn read_secrets(cx: &Context, auth: &Auth, named: &[String]) -> Result<BTreeMap<String, String>> {
    let mut names = choice::for_login(auth, named)?;
    let mut lines = Vec::new();
    if cx.host().terminal.stdin {
        for name in &names {
            let words = name.to_lowercase().replace('_', " ");
            let what = if auth.takes_password(name) { "USER:PASSWORD" } else { &words };
            let question = format!("Paste your {what}");
            let answer = cx.host().ask(&question, Echo::Hidden)?;
            lines.extend(answer.map(|secret| secret.trim().to_owned()));
        }
    } else {
        lines.extend(cx.read_text("-")?.lines().map(|line| line.trim().to_owned()));
    }
    lines.retain(|line| !line.is_empty());
    for secret in &lines {
        auth.conceal(cx, secret);
    }
    // A line for every secret that the CLI has stores them all.
    if named.is_empty() && lines.len() != names.len() && lines.len() == auth.secret_names().len() {
        names = auth.secret_names().into_iter().map(str::to_owned).collect();
    }
    if lines.len() != names.len() {
        let message =
            format!("Expected one line for each of: {}; got {}", names.join(", "), lines.len());
        return Err(Error::invalid(message).param("--with-token"));
    }
    Ok(names.into_iter().zip(lines).collect())
}

/// Store a credential.
#[command(local, render = LoginStatus::show)]
pub(super) struct Login {
    /// Read it from stdin, or from a hidden prompt.
    with_token: bool,
    /// Store the secret of this name, if the CLI has several.
    credential: Vec<String>,
}

impl Run for Login {
    type Output = LoginStatus;

    async fn run(self, cx: &Context) -> Result<LoginStatus> {
        let auth = Auth::of(cx)?;
        if !self.with_token && !cx.is_interactive() {
            let error = Error::validation(
                "missing_required",
                "Without a terminal, --with-token is required",
            );
            return Err(error.hint(how_to_log_in(cx, auth)).param("--with-token"));
        }
        with_token(cx, auth, &self.credential).await
    }
}

#[model]
struct LoggedOut {
    was_logged_in: bool,
    /// Whether the server also withdrew the token.
    revoked: bool,
}

impl LoggedOut {
    fn sentence(&self) -> String {
        let sentence = if self.revoked {
            "Logged out, and revoked the token."
        } else if self.was_logged_in {
            "Logged out."
        } else {
            "No login was stored."
        };
        sentence.to_owned()
    }
}

/// Forget the stored login, and revoke it where the server can.
#[command(local, text = LoggedOut::sentence)]
struct Logout;

impl Run for Logout {
    type Output = LoggedOut;

    async fn run(self, cx: &Context) -> Result<LoggedOut> {
        let auth = Auth::of(cx)?;
        spare_other_login(cx, auth)?;
        let forget = |saved: &mut Saved| {
            saved.pending = None;
            saved.login.take()
        };
        // With nothing stored no lock is taken, as its file would make a mistyped profile exist.
        let login = match auth.active_store().load(cx)? {
            Some(_) => Saved::update(cx, auth, forget).await?,
            None => None,
        };
        warn_of_variables(cx, auth, &auth.secret_names(), Source::EnvFile);
        warn_of_variables(cx, auth, &auth.secret_names(), Source::Exported);
        let revoked = super::oauth::revoke(cx, login.as_ref()).await;
        Ok(LoggedOut { was_logged_in: login.is_some(), revoked })
    }
}
