//! [`Context::call`]: one command running another through the same pipeline.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::gather::gather;
use super::{Session, Sink, gates, pipeline};
use crate::base::{Error, Json, Result};
use crate::call::options::{Flags, Options};
use crate::call::validate::Input;
use crate::call::{Args, Context, Invocation, Outcome};
use crate::manifest::{Command, Flag};

/// Ends a command that calls itself before the stack does.
const MAX_DEPTH: usize = 16;

pub(super) fn run(parent: Context, name: String, args: Args) -> BoxFuture<'static, Result<Json>> {
    Box::pin(async move {
        if std::iter::successors(Some(&parent), |cx| cx.parent()).count() > MAX_DEPTH {
            let message = format!("Commands call each other deeper than the limit of {MAX_DEPTH}");
            return Err(Error::contract(message));
        }
        let loaded = Session::of(&parent).command(&name)?;
        let command = &loaded.definition.command;
        let mut input = Input::new(args);
        let options = Options::parse(flags_for(command, &parent), command, &mut input.problems);
        let invocation = Invocation {
            command: loaded,
            input,
            options,
            caller: parent.caller(),
            reporter: parent.notices().reporter(),
        };
        let (cx, input) = Context::new(Arc::clone(parent.shared()), invocation, Some(parent));
        let finisher = FinishOnDrop(&cx);
        let result = pipeline::run(&cx, input, Data).await;
        finisher.0.finish(result)
    })
}

fn flags_for(command: &Command, parent: &Context) -> Flags {
    let options = parent.options();
    let mut flags = options.echo.inherited();
    let switches = [
        (Flag::Yes, options.yes || gates::needs_confirmation(parent)),
        (Flag::Debug, options.debug),
        (Flag::AllPages, true),
        (Flag::Await, true),
    ];
    flags.extend(
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| (flag, String::new())),
    );
    flags.extend(options.idempotency_key.clone().map(|key| (Flag::IdempotencyKey, key)));
    flags.retain(|flag, _| flag.is_accepted_by(command));
    flags
}

/// Tells the observers of a call that is dropped midway, as it is when its parent is stopped. After
/// a call has finished, no observer is left to tell.
struct FinishOnDrop<'a>(&'a Context);

impl Drop for FinishOnDrop<'_> {
    fn drop(&mut self) {
        let _nobody_waits = self.0.finish::<()>(Err(Error::cancelled()));
    }
}

/// Gives the result to the calling handler.
struct Data;

impl Sink for Data {
    type Delivered = Json;

    async fn deliver(self, cx: &Context, outcome: Outcome) -> Result<Json> {
        Ok(gather(cx, outcome.payload, None).await?.data)
    }
}
