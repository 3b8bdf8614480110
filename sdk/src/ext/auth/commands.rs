//! `auth login` and `auth logout`.

use super::Auth;
use super::login::{self, Saved, api_origin};
use super::refusal::how_to_log_in;
use super::resolve::{Credential, in_environment};
use super::status::{LoginStatus, Status};
use crate::base::{Error, Result};
use crate::call::{Commands, Context, Run};
use crate::{command, model};

/// The `auth` group, around the commands that differ between plugins.
pub(super) fn group(own: Commands) -> Commands {
    Commands::default().group("auth", "Log in and out", own.with::<Status>().with::<Logout>())
}

/// Stores `login`, in place of any earlier or pending one.
pub(super) async fn complete(
    cx: &Context,
    auth: &Auth,
    login: login::Login,
) -> Result<LoginStatus> {
    let replace = |saved: &mut Saved| {
        saved.login = Some(login.clone());
        saved.pending = None;
    };
    Saved::update(cx, auth, replace).await?;
    warn_of_environment(cx, auth);
    LoginStatus::of(cx, auth, Credential::stored(cx, auth, login))
}

fn warn_of_environment(cx: &Context, auth: &Auth) {
    for found in auth.secret_names().into_iter().filter_map(|name| in_environment(cx, auth, name)) {
        cx.notice("overridden", format!("{} is set, and is used whatever is stored", found.source));
    }
}

/// Reads each secret from a hidden prompt, or from a line of stdin.
pub(super) async fn with_token(cx: &Context, auth: &Auth) -> Result<LoginStatus> {
    let (origin, names) = (api_origin(cx)?, auth.secret_names());
    let lines: Vec<String> = if cx.host().terminal.stdin {
        names
            .iter()
            .map(|it| cx.host().ask_secret(&format!("{}: ", cx.env_name(it))))
            .collect::<Result<_>>()?
    } else {
        cx.read_text("-")?.lines().map(|line| line.trim().to_owned()).collect()
    };
    let secrets: Vec<_> =
        lines.into_iter().filter(|line| !line.is_empty()).inspect(|it| cx.conceal(it)).collect();
    if secrets.len() != names.len() {
        let message =
            format!("Expected one line for each of: {}; got {}", names.join(", "), secrets.len());
        return Err(Error::invalid(message).param("--with-token"));
    }
    let secrets = names.into_iter().map(str::to_owned).zip(secrets).collect();
    complete(cx, auth, login::Login { origin, secrets, grant: None }).await
}

/// Store a credential.
#[command(local)]
pub(super) struct Login {
    /// Read it from stdin, or from a hidden prompt.
    with_token: bool,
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
        with_token(cx, auth).await
    }
}

#[model]
struct LoggedOut {
    was_logged_in: bool,
    /// Whether the server also withdrew the token.
    revoked: bool,
}

/// Forget the stored login, and revoke it where the server can.
#[command(local)]
struct Logout;

impl Run for Logout {
    type Output = LoggedOut;

    async fn run(self, cx: &Context) -> Result<LoggedOut> {
        let auth = Auth::of(cx)?;
        let forget = |saved: &mut Saved| {
            saved.pending = None;
            saved.login.take()
        };
        // With nothing stored no lock is taken, as its file would make a mistyped profile exist.
        let login = match auth.store.load(cx)? {
            Some(_) => Saved::update(cx, auth, forget).await?,
            None => None,
        };
        warn_of_environment(cx, auth);
        let revoked = super::oauth::revoke(cx, login.as_ref()).await;
        Ok(LoggedOut { was_logged_in: login.is_some(), revoked })
    }
}
