//! Calls through a treg server, which holds the team's credentials. It uses only the SDK's public
//! API.

use std::sync::OnceLock;

use agent_cli_sdk::http::{HeaderValue, Request, Response, Uri};
use agent_cli_sdk::manifest::{Manifest, Setting};
use agent_cli_sdk::plugin::{Next, NextCommand, Order};
use agent_cli_sdk::serde_json::{self, Value};
use agent_cli_sdk::{Args, Category, Context, Error, Outcome, Plugin, Result};

/// Sends API calls through treg when the setting `via` is `treg`, and types its refusals.
///
/// The server is named by `TREG_URL`, `TREG_TOKEN` and `TREG_ORG`, or else by treg's own config
/// file. No local credential is read or sent.
///
/// ```
/// # use agent_cli_sdk::{cli, plugin::Treg};
/// let cli = cli!().plugin(Treg);
/// ```
#[derive(Debug)]
pub struct Treg;

#[derive(Clone)]
struct Server {
    url: String,
    token: Option<String>,
    org: Option<String>,
}

impl Plugin for Treg {
    fn describe(&self, manifest: &mut Manifest) {
        manifest
            .settings
            .push(Setting::new("via", "`treg` to call through a treg server, or `direct`"));
    }

    /// Last, so that other plugins see the API's own URL.
    fn order(&self) -> Order {
        Order::Late
    }

    fn reads_args(&self) -> bool {
        false
    }

    async fn command(&self, cx: &Context, args: Args, next: NextCommand<'_>) -> Result<Outcome> {
        // A bad setting is reported by the first request, so that `config` can still repair it.
        if is_on(cx).unwrap_or(false) {
            cx.set_anonymous();
        }
        next.run(args).await
    }

    async fn request(
        &self,
        cx: &Context,
        mut request: Request,
        next: Next<'_>,
    ) -> Result<Response> {
        if !is_on(cx)? || !cx.is_api_origin(request.uri()) {
            return next.run(request).await;
        }
        let server = cx.slot::<OnceLock<Result<Server>>>().get_or_init(|| server(cx)).clone()?;
        *request.uri_mut() = format!("{}/call/{}", server.url, request.uri())
            .parse()
            .map_err(|_| invalid("treg's URL"))?;
        for (name, value) in [("x-treg-token", &server.token), ("x-treg-org", &server.org)] {
            let Some(value) = value else { continue };
            let mut value = HeaderValue::try_from(value).map_err(|_| {
                invalid(name).hint("It holds a line break or another control character")
            })?;
            value.set_sensitive(name == "x-treg-token");
            request.headers_mut().insert(name, value);
        }
        let response = next.run(request).await?;
        if response.headers().contains_key("x-treg-error") {
            return Err(refusal(cx.error_for(response).await, &server));
        }
        Ok(response)
    }
}

fn is_on(cx: &Context) -> Result<bool> {
    match cx.setting("via")?.as_deref() {
        None | Some("direct") => Ok(false),
        Some("treg") => Ok(true),
        Some(_) => Err(invalid("The setting `via`").hint("Set it to `treg` or `direct`")),
    }
}

fn server(cx: &Context) -> Result<Server> {
    let config = config(cx)?;
    let stored = |key: &str| config[key].as_str().filter(|it| !it.is_empty()).map(str::to_owned);
    let url = cx.env("TREG_URL").or_else(|| stored("base_url")).ok_or_else(|| {
        Error::config("missing_config", "No treg server is set up")
            .hint("Run `treg login`, or set TREG_URL and TREG_TOKEN")
    })?;
    let url = url.trim_end_matches('/');
    let origin = origin_of(url).ok_or_else(|| invalid("treg's URL"))?;
    // What treg has stored for one server is not sent to another.
    let is_same = stored("base_url").is_none_or(|own| origin_of(&own) == Some(origin));
    let value = |variable, key| {
        cx.env_for(variable, "TREG_URL").or_else(|| stored(key).filter(|_| is_same))
    };
    let token = value("TREG_TOKEN", "token").inspect(|token| cx.conceal(token));
    Ok(Server { url: url.to_owned(), token, org: value("TREG_ORG", "active_org") })
}

/// treg's own config file, or `null` if there is none.
fn config(cx: &Context) -> Result<Value> {
    let usual = || Some(cx.home_dir()?.join(".treg/config.json"));
    let path = cx.env("TREG_CONFIG").map(|path| cx.path(path)).or_else(usual);
    let Some(path) = path.filter(|path| path.exists()) else { return Ok(Value::Null) };
    let text = cx.blocking(|| std::fs::read_to_string(&path)).ok();
    let config =
        text.and_then(|text| serde_json::from_str(text.trim_start_matches('\u{feff}')).ok());
    config.ok_or_else(|| invalid(&path.to_string_lossy()).hint("Run `treg login`"))
}

/// `None` unless `url` is absolute and holds no password, which traces would show.
fn origin_of(url: &str) -> Option<String> {
    let uri: Uri = url.parse().ok()?;
    let authority = uri.authority().filter(|it| !it.as_str().contains('@'))?;
    Some(format!("{}://{authority}", uri.scheme()?).to_ascii_lowercase())
}

/// treg's own refusal means something else than the same status from the API.
fn refusal(error: Error, server: &Server) -> Error {
    let detail =
        error.get_details().and_then(|body| body.get::<Value>("/detail")).unwrap_or_default();
    match error.get_code() {
        Some(401) => {
            let subtype = if server.token.is_some() { "invalid_token" } else { "no_credentials" };
            error
                .recast(Category::Authentication, subtype)
                .hint("Run `treg login`, or set TREG_TOKEN")
        }
        Some(402) => {
            let path =
                detail["topup_url"].as_str().filter(|it| it.starts_with('/')).unwrap_or_default();
            error
                .recast(Category::Api, "payment_required")
                .hint(format!("Top up treg's balance at {}{path}", server.url))
        }
        Some(403) => error
            .recast(Category::Policy, "access_denied")
            .hint("Ask your treg admin for access to this API"),
        Some(404) => {
            error.recast(Category::Config, "missing_config").hint("Register this API with treg")
        }
        _ => match detail["resets_at"].as_str() {
            Some(time) => error.hint(format!("treg's provider is at capacity until {time}")),
            None => error,
        },
    }
}

fn invalid(what: &str) -> Error {
    Error::config("invalid_config", format!("{what} is not valid"))
}
