//! MCP's way into the pipeline: from a tool's arguments to an envelope.

use std::pin::{Pin, pin};
use std::sync::Arc;

use agent_cli_codegen::text::one_line;
use agent_cli_codegen::tools::{Job, Tool, effect};
use futures_util::TryStreamExt;
use futures_util::future::{Either, select};
use futures_util::stream::BoxStream;
use serde_json::{Map, Value};
use tokio::time::{Instant, timeout_at};

use super::arguments::{split, typed};
use super::server::Offer;
use crate::base::json::{List, parse_input};
use crate::base::{Error, Json, Result};
use crate::call::options::{Flags, Options};
use crate::call::reply::{Payload, Record};
use crate::call::validate::{Given, Problem};
use crate::call::{Args, Context};
use crate::engine;
use crate::ext::builtin::discover;
use crate::manifest::{Command, Effect, Flag, Returns};
use crate::present::{Envelope, Format, View};

/// How many records a stream gives unless the caller asks for more.
const USUAL_RECORDS: usize = 100;

pub(super) struct Caller<'a> {
    pub(super) offer: &'a Offer,
    pub(super) tool: &'a Tool,
}

impl Caller<'_> {
    pub(super) async fn answer(
        &self,
        arguments: Args,
        cancelled: Pin<&mut impl Future>,
    ) -> Result<String> {
        let (mut args, flags) = split(self.tool, arguments)?;
        let cx = &self.offer.cx;
        let mut text = |key: &str| match args.remove(key) {
            Some(Value::String(text)) => Ok(text),
            _ => {
                Err(Error::validation("missing_required", format!("{key} is required")).param(key))
            }
        };
        let found = match &self.tool.job {
            Job::Run(name) => return self.run(name, args, flags, cancelled).await,
            Job::Call => {
                let command = self.served(&text("command")?)?;
                return self
                    .run(&command.name, self.inner_args(command, args)?, flags, cancelled)
                    .await;
            }
            Job::Search => {
                Json::new(&discover::matches(&self.offer.manifest.commands, &text("query")?))?
            }
            Job::Explain => {
                discover::explain(cx, &self.served(&text("command")?)?.name, false)?.into()
            }
        };
        Ok(Envelope::new(cx, &found, &Map::new()).to_string())
    }

    fn served(&self, words: &str) -> Result<&Command> {
        let name = one_line(words);
        self.offer
            .manifest
            .command(&name)
            .ok_or_else(|| discover::unknown(&self.offer.manifest, &name))
    }

    /// The `args` of a general tool.
    fn inner_args(&self, command: &Command, mut outer: Args) -> Result<Args> {
        let is_read = effect(command) == Effect::Read;
        if is_read != (self.tool.effect == Effect::Read) {
            let (kind, other) =
                if is_read { ("a read", "call_read") } else { ("a write", "call_write") };
            let error = Error::invalid(format!("`{}` is {kind}", command.name));
            return Err(error.hint(format!("Use {other}")).param("command"));
        }
        let inner = match outer.remove("args") {
            Some(Value::String(text)) => parse_input(&text, self.offer.cx.limits()).ok(),
            None | Some(Value::Null) => Some(Args::new().into()),
            other => other,
        };
        match (inner, outer.keys().next()) {
            (_, Some(key)) => Err(Error::invalid(format!("`{key}` is unknown here"))
                .hint("A command's arguments go in `args`")),
            (Some(Value::Object(args)), None) => Ok(args),
            _ => Err(Error::invalid("args must be an object").param("args")),
        }
    }

    async fn run(
        &self,
        name: &str,
        args: Args,
        mut flags: Flags,
        cancelled: Pin<&mut impl Future>,
    ) -> Result<String> {
        let (app, host) = (self.offer.cx.app(), self.offer.cx.host());
        let loaded =
            app.registry.load(name)?.ok_or_else(|| Error::contract(format!("`{name}` is gone")))?;
        let command = &loaded.definition.command;
        let mut inherited = self.offer.cx.options().flags.clone();
        inherited.retain(|flag, _| matches!(flag, Flag::Profile | Flag::RequestTimeout));
        flags.append(&mut inherited);
        let mut given = Given { args: typed(args, &loaded, &app.limits), ..Given::default() };
        let most =
            (command.returns == Returns::Stream).then(|| flags.remove(&Flag::MaxItems)).flatten();
        let most =
            most.map_or(Some(USUAL_RECORDS), |text| text.parse().ok().filter(|most| *most > 0));
        given.problems.extend(
            most.is_none().then(|| Problem::invalid("max_items", "must be a whole number above 0")),
        );

        let pick = View::new(Format::Json, &flags, &loaded)?.pick;
        let mut options = Options::parse(flags, command, &mut given.problems);
        (options.keeps_notices, options.is_remote) = (true, self.offer.is_remote);
        let cx = Context::new(Arc::clone(app), Arc::clone(host), loaded, options);
        let work = engine::guarded(async {
            let mut outcome = engine::run(&cx, given).await?;
            let mut data = match outcome.payload {
                Payload::Json(data) => data,
                Payload::Text(text) => Json::new(&text)?,
                Payload::Stream(records) => {
                    gather(&cx, records, most.unwrap_or(0), &mut outcome.meta).await?
                }
                Payload::File(_) | Payload::Pages(_) => {
                    return Err(Error::contract("This result needs a file"));
                }
            };
            if let Some(pick) = &pick {
                data = pick.apply(&data)?;
                pick.warn_of_unmatched(&cx);
            }
            Ok(Envelope::new(&cx, &data, &outcome.meta).to_string())
        });
        let result = match select(pin!(work), cancelled).await {
            Either::Left((result, _)) => result,
            Either::Right(_) => Err(Error::internal("unknown", "The caller cancelled the call")),
        };
        cx.finish(result)
    }
}

/// A tool has one answer, so a stream ends at `most` records or at the request timeout.
async fn gather(
    cx: &Context,
    mut records: BoxStream<'static, Result<Record>>,
    most: usize,
    meta: &mut Map<String, Value>,
) -> Result<Json> {
    let deadline = Instant::now() + cx.request_timeout();
    let mut list = List::default();
    let mut is_complete = false;
    // Stopping a command that writes would leave its work half done.
    let may_stop = cx.effect() == Effect::Read;
    for _ in 0..if may_stop { most } else { usize::MAX } {
        let next = if may_stop {
            timeout_at(deadline, records.try_next()).await.ok()
        } else {
            Some(records.try_next().await)
        };
        match next.transpose()? {
            Some(Some(_)) if list.bytes() > cx.limits().response_bytes => {
                return Err(cx.limits().too_large("The stream"));
            }
            Some(Some(record)) => list.push(&record.data),
            end => {
                is_complete = end.is_some();
                break;
            }
        }
    }
    meta.insert("complete".to_owned(), is_complete.into());
    Ok(list.finish())
}
