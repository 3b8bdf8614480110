//! [`Context::call`]: one command running another through the same pipeline.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::gather::gather;
use super::{Session, Sink, confirm};
use crate::base::{Error, Json, Result};
use crate::call::options::Options;
use crate::call::validate::Input;
use crate::call::{Context, Invocation, Outcome};
use crate::client::paging::Goal;
use crate::manifest::Command;

/// Ends a command that calls itself before the stack does.
const MAX_DEPTH: usize = 16;

pub(super) fn run(parent: Context, name: String, input: Input) -> BoxFuture<'static, Result<Json>> {
    Box::pin(async move {
        if std::iter::successors(Some(&parent), |cx| cx.parent()).count() > MAX_DEPTH {
            let message = format!("Commands call each other deeper than the limit of {MAX_DEPTH}");
            return Err(Error::contract(message));
        }
        let loaded = Session::of(&parent).command(&name)?;
        let flags = parent.options().echo.inherited();
        let reporter = parent.notices().reporter();
        let mut invocation = Invocation::new(loaded, input, flags, parent.caller(), reporter);
        let command = &invocation.command.definition.command;
        invocation.options = options_for(command, &parent, invocation.options);
        let (cx, input) = Context::new(Arc::clone(parent.shared()), invocation, Some(parent));
        super::run(&cx, input, Data, std::future::pending()).await
    })
}

/// A handler wants the whole result, and has been confirmed itself.
fn options_for(command: &Command, parent: &Context, inherited: Options) -> Options {
    let outer = parent.options();
    Options {
        yes: outer.yes || confirm::is_needed(parent),
        debug: outer.debug,
        settings: outer.settings.clone(),
        list_goal: Goal::Everything,
        concurrency: outer.concurrency.filter(|most| *most == 1),
        awaits: command.task.is_some(),
        idempotency_key: outer.idempotency_key.clone().filter(|_| command.idempotency.is_some()),
        ..inherited
    }
}

/// Gives the result to the calling handler.
struct Data;

impl Sink for Data {
    type Delivered = Json;

    async fn deliver(self, cx: &Context, outcome: Outcome) -> Result<Json> {
        if let Some(pagination) = &outcome.pagination {
            pagination.require_whole()?;
        }
        Ok(gather(cx, outcome.payload, None).await?.data)
    }
}
