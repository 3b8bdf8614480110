//! `api METHOD PATH`, for endpoints that have no command yet.

use serde_json::Value;

use crate::base::{Error, Json, Result};
use crate::call::{Call, Context, Outcome, Run};
use crate::manifest::{Effect, Method};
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
#[command(effect = "destructive", example = "GET /orders --query limit=5")]
#[derive(Debug)]
pub struct Api {
    /// The HTTP method.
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

impl Run for Api {
    type Output = Outcome;

    async fn run(self, cx: &Context) -> Result<Outcome> {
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
