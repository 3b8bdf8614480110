//! OAuth's `auth login` and `auth register`.

use http::header::{AUTHORIZATION, CONTENT_TYPE};
use serde_json::json;

use super::discovery::{Server, endpoint};
use super::exchange::{self, Answer, refusal};
use super::{OAuth, browser, device, renew};
use crate::base::{Error, Result};
use crate::call::{Context, Reply, Run};
use crate::ext::auth::commands::{complete, spare_other_login, with_token};
use crate::ext::auth::login::{Pending, Registered, Saved, now};
use crate::ext::auth::refusal::how_to_supply;
use crate::ext::auth::status::LoginStatus;
use crate::manifest::{Binding, Flow};
use crate::{command, model};

/// Log in.
///
/// Without a terminal, a device login prints a URL and a code for the user, and exits. Finish it
/// with --resume.
#[command(local)]
pub(super) struct Login {
    /// Start a device login, and do not wait for the user.
    no_wait: bool,
    /// Finish the device login that was started earlier.
    resume: bool,
    /// How many seconds --resume waits for the user.
    #[arg(default = 20, max = 3600)]
    wait: u64,
    /// Ask for this scope as well.
    scope: Vec<String>,
    /// Only print the URL; do not open it.
    no_browser: bool,
    /// Store a token from stdin or a hidden prompt instead.
    with_token: bool,
    /// Store the secret of this name instead, if the CLI has several.
    credential: Vec<String>,
}

#[model]
#[serde(untagged)]
pub(super) enum Step {
    Waiting {
        logged_in: bool,
        verification_url: String,
        user_code: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        verification_url_complete: Option<String>,
        expires_in: u64,
    },
    Done(LoginStatus),
}

impl Run for Login {
    type Output = Reply<Step>;

    async fn run(self, cx: &Context) -> Result<Reply<Step>> {
        let oauth = cx.plugin::<OAuth>()?;
        let flow = oauth.scheme().flow;
        self.check_flags(flow)?;
        if self.with_token || !self.credential.is_empty() {
            return Ok(Reply::new(Step::Done(
                with_token(cx, &oauth.auth, &self.credential).await?,
            )));
        }
        spare_other_login(cx, &oauth.auth)?;
        let scopes = oauth.scopes_with(&self.scope);
        let login = match flow {
            Flow::ClientCredentials => renew::as_client(cx, oauth, self.scope).await?,
            Flow::AuthorizationCode => browser::log_in(cx, oauth, scopes, !self.no_browser).await?,
            Flow::Device if self.resume => device::resume(cx, oauth, self.wait).await?,
            Flow::Device => {
                let (pending, url_with_code) = device::start(cx, oauth, scopes).await?;
                if self.no_wait || !cx.is_interactive() {
                    return Ok(waiting(cx, oauth, pending, url_with_code));
                }
                self.show_code(cx, &pending, url_with_code.as_deref());
                device::finish(cx, oauth, pending, u64::MAX).await?
            }
            _ => return Err(Error::unsupported("login flow")),
        };
        Ok(Reply::new(Step::Done(complete(cx, &oauth.auth, login).await?)))
    }
}

impl Login {
    fn check_flags(&self, flow: Flow) -> Result<()> {
        let modes = [self.no_wait, self.resume, self.with_token || !self.credential.is_empty()];
        if modes.into_iter().filter(|is_set| *is_set).count() > 1 {
            return Err(Error::invalid("--no-wait, --resume and --with-token exclude each other"));
        }
        if (self.no_wait || self.resume) && flow != Flow::Device {
            return Err(Error::invalid(
                "--no-wait and --resume are for a device login, which this CLI does not use",
            ));
        }
        Ok(())
    }

    fn show_code(&self, cx: &Context, pending: &Pending, url_with_code: Option<&str>) {
        let Pending { verification_url, user_code, .. } = pending;
        cx.notice("login", format!("Open {verification_url} and enter {user_code}"));
        if !self.no_browser {
            browser::open(cx, url_with_code.unwrap_or(verification_url));
        }
    }
}

/// What an agent needs in order to relay a device login, and to finish it.
fn waiting(
    cx: &Context,
    oauth: &OAuth,
    pending: Pending,
    url_with_code: Option<String>,
) -> Reply<Step> {
    let step = Step::Waiting {
        logged_in: false,
        verification_url: pending.verification_url,
        user_code: pending.user_code,
        verification_url_complete: url_with_code,
        expires_in: pending.expires_at.saturating_sub(now()),
    };
    let login = how_to_supply(cx, &oauth.auth, &[Binding::TOKEN.to_owned()]);
    Reply::new(step).next(format!("{login} --resume"))
}

/// Register this installation as an OAuth client (RFC 7591).
///
/// If the server wants an initial access token, put it in the variable REGISTRATION_TOKEN, under
/// this CLI's prefix.
#[command(local)]
pub(super) struct Register {
    /// The name that users see when they approve it.
    client_name: Option<String>,
}

#[model]
pub(super) struct Registration {
    client_id: String,
}

impl Run for Register {
    type Output = Registration;

    async fn run(self, cx: &Context) -> Result<Registration> {
        let oauth = cx.plugin::<OAuth>()?;
        let scheme = oauth.scheme();
        let server = Server::find(cx, oauth, true).await?;
        let token_url = endpoint(cx, server.token_endpoint.as_deref(), "token")?;
        let confidential = if server.takes_secret_in_body(oauth) {
            "client_secret_post"
        } else {
            "client_secret_basic"
        };
        let (grants, method): (&[_], _) = match scheme.flow {
            Flow::Device => (&[device::GRANT_TYPE, "refresh_token"], "none"),
            Flow::AuthorizationCode => (&["authorization_code", "refresh_token"], "none"),
            Flow::ClientCredentials => (&["client_credentials"], confidential),
            _ => return Err(Error::unsupported("login flow")),
        };
        let uses_browser = scheme.flow == Flow::AuthorizationCode;
        let mut metadata = json!({
            "client_name": self.client_name.as_deref().unwrap_or(cx.name()),
            "application_type": "native",
            "grant_types": grants,
            "token_endpoint_auth_method": method,
            "response_types": uses_browser.then_some("code").as_slice(),
            "redirect_uris": uses_browser.then(|| oauth.callback()).as_slice(),
        });
        if !scheme.scopes.is_empty() {
            metadata["scope"] = scheme.scopes.join(" ").into();
        }
        let mut request = http::Request::post(endpoint(
            cx,
            server.registration_endpoint.as_deref(),
            "registration",
        )?);
        if let Some((token, _)) = cx.settings().secret_variable("registration_token")? {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        let request = request
            .header(CONTENT_TYPE, "application/json")
            .body(metadata.to_string().into_bytes());
        let reply = match exchange::send(cx, request.map_err(Error::invalid)?).await? {
            Answer::Accepted(reply) => reply,
            Answer::Refused(reply) => return Err(refusal(cx, oauth, &reply)),
        };
        let id = reply["client_id"].as_str().ok_or_else(|| refusal(cx, oauth, &reply))?;
        // The server may choose another method than was asked for (RFC 7591, section 3.2.1).
        let method = &reply["token_endpoint_auth_method"];
        let registered = Registered {
            token_url,
            id: id.to_owned(),
            secret: reply["client_secret"].as_str().filter(|_| method != "none").map(str::to_owned),
            secret_in_body: method == "client_secret_post",
        };
        Saved::update(cx, &oauth.auth, |saved| saved.registered = Some(registered)).await?;
        Ok(Registration { client_id: id.to_owned() })
    }
}
