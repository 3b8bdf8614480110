//! `api METHOD PATH`, for endpoints that have no command yet.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::base::{Error, Json, Result};
use crate::call::{Call, Context, Outcome, Run};
use crate::manifest::{Command, Effect, Method, Secrets};
use crate::{command, model};

#[model]
#[derive(Clone, Copy, Debug)]
#[serde(rename_all = "UPPERCASE")]
enum Verb {
    Get,
    Head,
    Post,
    Put,
    Patch,
    Delete,
}

/// Call an endpoint that has no command.
///
/// It has the same login and envelope as the others. Any method but GET and HEAD needs --yes.
#[command(effect = "destructive", example = "GET /PATH --query NAME=VALUE")]
#[derive(Debug)]
pub struct Api {
    /// The HTTP method. A command line with only a path means GET.
    #[arg(positional)]
    method: Verb,
    /// The path under the base URL.
    #[arg(positional, pattern = "^/[^{}]*$")]
    path: String,
    /// A query parameter, as NAME=VALUE.
    #[arg(pattern = "^[^=]+=")]
    query: Vec<String>,
    /// The JSON body.
    body: Option<Json>,
}

impl Api {
    fn method(&self) -> Method {
        match self.method {
            Verb::Get => Method::Get,
            Verb::Head => Method::Head,
            Verb::Post => Method::Post,
            Verb::Put => Method::Put,
            Verb::Patch => Method::Patch,
            Verb::Delete => Method::Delete,
        }
    }

    /// Whether `command` is for this endpoint, as a lenient server would read the path.
    fn is_endpoint_of(&self, command: &Command) -> bool {
        let Some(route) = command.route.as_ref().filter(|it| it.method == self.method()) else {
            return false;
        };
        let own = segments(&self.path);
        let theirs = segments(&route.path);
        own.len() == theirs.len()
            && own.iter().zip(&theirs).all(|(own, theirs)| own == theirs || theirs.contains('{'))
    }

    /// Many spellings of a path lead to one record, so a read masks the secret fields of all
    /// commands by their names. A write may issue a secret, so it does only if its command would.
    fn mask_secrets(&self, cx: &Context) -> Result<()> {
        let secrets = cx.secrets_of_cli()?;
        let mut twins = secrets.commands.iter().filter(|command| self.is_endpoint_of(command));
        let masks = if self.effect() == Effect::Read {
            !secrets.commands.is_empty()
        } else {
            twins.clone().next().is_some() && twins.all(|it| it.secrets == Some(Secrets::Masked))
        };
        if masks {
            cx.adopt_mask(Arc::clone(&secrets.mask));
        }
        Ok(())
    }

    /// Refuses the endpoint of a command that is denied, or that writes although it is a GET.
    fn respect_policy(&self, cx: &Context) -> Result<()> {
        let permissions = cx.permissions()?;
        if permissions.any_layer().is_none() {
            return Ok(());
        }
        for command in cx.app().outline()?.commands.iter().filter(|it| self.is_endpoint_of(it)) {
            if let Some(refusal) = permissions.denial(command, command.effect) {
                return Err(refusal.error(format!("The endpoint of `{}`", command.name)));
            }
        }
        Ok(())
    }

    fn call(self, cx: &Context) -> Result<Call<()>> {
        if self.path.starts_with("//") {
            return Err(Error::invalid("PATH must stay under the base URL").param("PATH"));
        }
        let mut call = cx.request(self.method(), &self.path);
        for (name, value) in self.query.iter().filter_map(|pair| pair.split_once('=')) {
            call = call.query(name, value);
        }
        Ok(match self.body {
            Some(body) => call.json(body),
            None => call,
        })
    }
}

fn segments(path: &str) -> Vec<String> {
    let path = path.split(['?', '#']).next().unwrap_or_default();
    let segments = path.split('/').filter(|segment| !segment.is_empty());
    segments.map(|it| percent_decode_str(it).decode_utf8_lossy().to_lowercase()).collect()
}

impl Run for Api {
    type Output = Outcome;

    const ANY_ENDPOINT: bool = true;

    async fn run(self, cx: &Context) -> Result<Outcome> {
        self.respect_policy(cx)?;
        self.mask_secrets(cx)?;
        self.call(cx)?.forward().await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        self.call(cx)?.preview().await.map(|()| Value::Null)
    }

    /// Nothing is known of the endpoint, so any write may be destructive.
    fn effect(&self) -> Effect {
        if self.method().effect() == Effect::Read { Effect::Read } else { Effect::Destructive }
    }
}
