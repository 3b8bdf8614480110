//! `auth login`, `auth status` and `auth logout`.

use std::time::{Duration, SystemTime};

use agent_cli_codegen::text::plain;
use serde_json::Value;

use super::Auth;
use super::attach::how_to_log_in;
use super::login::{self, Saved, api_origin};
use super::resolve::{Credential, in_environment};
use crate::{Commands, Context, Error, Result, Run, command, model};

/// The `auth` group, around the commands that differ between plugins.
pub(super) fn group(own: Commands) -> Commands {
    Commands::default().group("auth", "Log in and out", own.with::<Status>().with::<Logout>())
}

/// Who is logged in. It holds no secret.
#[model]
#[derive(Default)]
#[serde(default)]
pub(super) struct Session {
    logged_in: bool,
    profile: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    user: Option<String>,
    /// Where the credential comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scopes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<String>,
    /// Whether it is renewed when it expires.
    #[serde(skip_serializing_if = "Option::is_none")]
    renewable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Session {
    pub(super) fn of(cx: &Context, credential: Credential) -> Result<Self> {
        const YEAR_9999: u64 = 253_402_300_799;
        let grant = credential.grant.as_ref();
        let time =
            |seconds: u64| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.min(YEAR_9999));
        let renewable = grant.map(|it| {
            it.refresh_token.is_some() || it.flow == crate::manifest::Flow::ClientCredentials
        });
        let has_lapsed = renewable == Some(false)
            && grant.and_then(|it| it.expires_at).is_some_and(|at| at <= login::now());
        Ok(Self {
            logged_in: !credential.secrets.is_empty() && !has_lapsed,
            profile: cx.profile()?,
            user: grant.and_then(|grant| grant.user.clone()),
            scopes: grant.map(|grant| grant.scopes.clone()),
            expires_at: grant
                .and_then(|it| it.expires_at)
                .map(|at| humantime::format_rfc3339_seconds(time(at)).to_string()),
            renewable,
            note: credential.withheld_for.map(|origin| {
                format!("The stored login is for {origin}, which is not the base URL")
            }),
            source: credential.source,
        })
    }
}

/// Stores `login`, in place of any earlier or pending one.
pub(super) async fn complete(cx: &Context, auth: &Auth, login: login::Login) -> Result<Session> {
    Saved::update(cx, auth, |saved| (saved.login, saved.pending) = (Some(login.clone()), None))
        .await?;
    warn_of_environment(cx, auth);
    let mut credential = Credential::default();
    credential.adopt(login, cx, auth);
    Session::of(cx, credential)
}

fn warn_of_environment(cx: &Context, auth: &Auth) {
    for (_, variable) in
        auth.secret_names().into_iter().filter_map(|name| in_environment(cx, auth, name))
    {
        cx.notice("overridden", format!("{variable} is set, and is used whatever is stored"));
    }
}

/// Reads each secret from a hidden prompt, or from a line of stdin.
pub(super) async fn with_token(cx: &Context, auth: &Auth) -> Result<Session> {
    let (origin, names) = (api_origin(cx)?, auth.secret_names());
    let lines: Vec<String> = match cx.host().terminal.stdin {
        true => names
            .iter()
            .map(|it| crate::output::ask(cx, &format!("{}: ", cx.env_name(it)), true))
            .collect::<Result<_>>()?,
        false => cx.read_text("-")?.lines().map(|line| line.trim().to_owned()).collect(),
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
    type Output = Session;

    async fn run(self, cx: &Context) -> Result<Session> {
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

/// Show who is logged in, and from which source.
#[command(effect = "read", local)]
struct Status;

impl Run for Status {
    type Output = Session;

    async fn run(self, cx: &Context) -> Result<Session> {
        let auth = Auth::of(cx)?;
        let credential = Credential::find(cx, auth).await?;
        #[cfg(feature = "oauth")]
        let credential = super::oauth::for_status(cx, credential).await?;
        let mut session = Session::of(cx, credential)?;
        if let Some((path, pointer)) = auth.whoami.as_ref().filter(|_| session.logged_in) {
            match cx.get::<Value>(path).data(pointer).await {
                Ok(user) => session.user = Some(cx.redact(&plain(&user))),
                Err(error) => {
                    session.logged_in = error.category() != crate::Category::Authentication;
                    session.note = Some(cx.redact(&error.to_string()));
                }
            }
        }
        if !session.logged_in {
            let why = session
                .note
                .map(|note| format!("{}. ", note.trim_end_matches('.')))
                .unwrap_or_default();
            session.note = Some(format!("{why}To log in: {}", how_to_log_in(cx, auth)));
        }
        Ok(session)
    }
}

#[model]
struct Farewell {
    was_logged_in: bool,
    /// Whether the server also withdrew the token.
    revoked: bool,
}

/// Forget the stored login, and revoke it where the server can.
#[command(local)]
struct Logout;

impl Run for Logout {
    type Output = Farewell;

    async fn run(self, cx: &Context) -> Result<Farewell> {
        let auth = Auth::of(cx)?;
        let login =
            Saved::update(cx, auth, |saved| (saved.login.take(), saved.pending.take()).0).await?;
        warn_of_environment(cx, auth);
        #[cfg(feature = "oauth")]
        let revoked = super::oauth::revoke(cx, login.as_ref()).await;
        #[cfg(not(feature = "oauth"))]
        let revoked = false;
        Ok(Farewell { was_logged_in: login.is_some(), revoked })
    }
}
