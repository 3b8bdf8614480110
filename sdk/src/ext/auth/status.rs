//! `auth status`, and the account of a login that `auth login` also gives.

use std::time::{Duration, SystemTime};

use agent_cli_codegen::text::plain;
use serde_json::Value;

use super::choice::OtherCredential;
use super::refusal::how_to_log_in;
use super::resolve::Credential;
use super::{Auth, choice};
use crate::base::{Category, Error, Result};
use crate::call::screen::{Screen, Style};
use crate::call::{Context, Run};
use crate::manifest::{Flow, Whoami};
use crate::{command, model};

/// Who is logged in. It holds no secret.
#[model]
#[derive(Default)]
#[serde(default)]
pub(super) struct LoginStatus {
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
    /// The file of the client certificate.
    #[serde(skip_serializing_if = "Option::is_none")]
    certificate: Option<String>,
    /// The credentials that only some commands send.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<OtherCredential>,
}

impl LoginStatus {
    pub(super) fn of(cx: &Context, credential: Credential) -> Result<Self> {
        let mut session = Self {
            logged_in: credential.is_complete(),
            profile: cx.profile()?,
            note: credential.withholding(),
            source: credential.source,
            ..Self::default()
        };
        if let Some(grant) = credential.grant {
            let is_renewable =
                grant.refresh_token.is_some() || grant.flow == Flow::ClientCredentials;
            session.logged_in &= is_renewable || !grant.has_expired();
            session.renewable = Some(is_renewable);
            session.expires_at = grant.expires_at.map(timestamp);
            session.user = grant.user;
            session.scopes = Some(grant.scopes);
        }
        Ok(session)
    }

    /// A verdict, and then the other fields as a record.
    pub(super) fn show(&self, screen: &mut Screen) {
        if self.logged_in {
            let user = self.user.as_ref().map(|user| format!(" as {user}")).unwrap_or_default();
            screen.write(Style::Success.on("✓ ")).line(format!("Logged in{user}"));
        } else {
            screen.write(Style::Failure.on("✗ ")).line("Not logged in");
        }
        if let Ok(Value::Object(mut details)) = serde_json::to_value(self) {
            details.retain(|key, _| key != "logged_in" && (key != "user" || !self.logged_in));
            screen.data(&details);
        }
    }

    /// Only a refusal shows that a login is over; a server that is down does not.
    fn record(&mut self, cx: &Context, failure: &Error) {
        self.logged_in &= failure.category() != Category::Authentication;
        self.note = Some(cx.redact(&failure.to_string()));
    }

    /// Adds the client certificate, which may be all that the server wants.
    async fn weigh_certificate(&mut self, cx: &Context, auth: &Auth) -> Result<()> {
        let is_only_credential = auth.scheme.bindings.is_empty();
        self.logged_in &= !is_only_credential;
        let Some(files) = cx.certificate_files()? else { return Ok(()) };
        if cx.base()?.scheme() != "https" {
            return Ok(());
        }
        let flaw = files.load()?.flaw();
        self.certificate = Some(files.chain.path.display().to_string());
        if is_only_credential {
            self.logged_in = flaw.is_none();
            self.note = flaw.map(|flaw| format!("The client certificate {flaw}"));
            self.source = Some(files.chain.named_by);
        } else if self.source.is_none()
            && let Ok(Some(user)) = ask_who(cx, auth).await
        {
            self.logged_in = true;
            self.user = Some(user);
            self.source = Some(files.chain.named_by);
        }
        Ok(())
    }

    /// Takes in what [`ask_who`] gave.
    pub(super) fn record_answer(&mut self, cx: &Context, answer: Result<Option<String>>) {
        match answer {
            Ok(user) => self.user = user.or(self.user.take()),
            Err(error) => {
                self.record(cx, &error);
                self.logged_in &= !is_refusal(&error);
            }
        }
    }
}

/// The user whom the `whoami` route names, if the author gave one.
pub(super) async fn ask_who(cx: &Context, auth: &Auth) -> Result<Option<String>> {
    let Some(Whoami { path, pointer, .. }) = &auth.scheme.whoami else { return Ok(None) };
    let user = cx.get::<Value>(path).data(pointer).await?;
    Ok(Some(cx.redact(&plain(&user))))
}

/// Some servers answer a wrong key with 403.
pub(super) fn is_refusal(error: &Error) -> bool {
    matches!(error.category(), Category::Authentication | Category::Authorization)
}

fn timestamp(seconds: u64) -> String {
    const END_OF_9999: u64 = 253_402_300_799;
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.min(END_OF_9999));
    humantime::format_rfc3339_seconds(time).to_string()
}

/// Show who is logged in, and from which source.
#[command(effect = "read", local, render = LoginStatus::show)]
pub(super) struct Status;

impl Run for Status {
    type Output = LoginStatus;

    async fn run(self, cx: &Context) -> Result<LoginStatus> {
        let auth = Auth::of(cx)?;
        // As a request would get it, since only a renewal shows whether an old login still counts.
        let mut session = match choice::for_command(cx, auth).await {
            Ok(credential) => LoginStatus::of(cx, credential)?,
            Err(error) if error.category() == Category::Config => return Err(error),
            Err(error) => {
                let found = Credential::find(cx, auth, &auth.scheme.asked_for(&[])).await?;
                let mut session = LoginStatus::of(cx, found)?;
                session.record(cx, &error);
                session
            }
        };
        let had_no_secret = !session.logged_in;
        session.weigh_certificate(cx, auth).await?;
        // Without a secret, only the `whoami` route can have made it a login.
        if session.logged_in && session.note.is_none() && !had_no_secret {
            session.record_answer(cx, ask_who(cx, auth).await);
        }
        if !session.logged_in {
            let why = session.note.map(|note| format!("{}. ", note.trim_end_matches('.')));
            let how = how_to_log_in(cx, auth);
            session.note = Some(format!("{}To log in: {how}", why.unwrap_or_default()));
        }
        session.others = choice::other_credentials(cx).await;
        Ok(session)
    }
}
