//! From the frame of a call to an invocation, and from that to its result.
//!
//! The frame has three lines of JSON: the client's options, a [`Head`] and the arguments. The bytes
//! of its attachments follow.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::{Either, select};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Handle;

use super::answer::Answering;
use super::attachments::{self, Attachment};
use super::clients::Clients;
use super::iterations::Iterations;
use super::outlet::Outlet;
use super::reporter::Callbacks;
use crate::base::json::{Digits, parse_arguments, parse_input};
use crate::base::{Error, Json, Limits, Result};
use crate::call::command::Action;
use crate::call::options::Flags;
use crate::call::validate::Input;
use crate::call::{Context, Invocation};
use crate::engine::Session;
use crate::host::Caller;
use crate::manifest::{Effect, Flag, Surface};
use crate::present::{Format, Presenting, View};

/// They say where a command line's input is or what form its output has, which an SDK settles.
const COMMAND_LINE_FLAGS: &[Flag] = &[
    Flag::Json,
    Flag::NoJson,
    Flag::OutputFormat,
    Flag::Jq,
    Flag::MaxBytes,
    Flag::Input,
    Flag::InputFile,
    Flag::FromFile,
    Flag::Unset,
    Flag::Each,
    Flag::EnvFile,
    Flag::ExpectCli,
    Flag::Help,
];

#[derive(Deserialize)]
struct Head {
    command: String,
    /// Framework flags by name, in snake case.
    #[serde(default)]
    options: BTreeMap<String, Json>,
    #[serde(default)]
    attachments: Vec<Attachment>,
    #[serde(default)]
    notices: bool,
    #[serde(default)]
    progress: bool,
    /// The same for all the later pages of one iteration.
    iteration: Option<String>,
}

/// A call that has not begun.
pub(super) struct Prepared {
    session: Session,
    invocation: Invocation,
    view: View,
    outlet: Arc<Outlet>,
    /// Holds the attachments that are sent as files, until the call is over.
    folder: Option<TempDir>,
}

impl Prepared {
    pub(super) fn new(
        clients: &Clients,
        iterations: &Iterations,
        outlet: &Arc<Outlet>,
        mut frame: Bytes,
    ) -> Result<Self> {
        let session = clients.session(&take_line(&mut frame))?;
        let head: Head = serde_json::from_slice(&take_line(&mut frame))
            .map_err(|cause| Error::invalid(format!("The call's options are invalid: {cause}")))?;
        let loaded = session.find_command(&head.command)?;
        let loaded = loaded.filter(|it| it.definition.command.is_on(Surface::Sdk));
        let loaded = loaded.ok_or_else(|| {
            let name = &session.app().about.name;
            Error::invalid(format!("`{name}` has no command `{}` for an SDK", head.command))
                .hint("Generate the SDK again from this binary")
        })?;
        let mut input = arguments(&take_line(&mut frame), &head, &session.app().limits)?;
        let folder = attachments::place(head.attachments, frame, &loaded, &mut input.args)?;

        let flags = flags(head.options)?;
        if session.host().is_tenant && flags.contains_key(&Flag::Profile) {
            return Err(Error::bad_argument("profile", "cannot be used beside a token or secrets"));
        }
        if let (Some(iteration), Some(token)) = (&head.iteration, flags.get(&Flag::NextToken)) {
            iterations.visit(iteration, token)?;
        }
        let reporter = Arc::new(Callbacks {
            outlet: Arc::clone(outlet),
            wants_notices: head.notices,
            wants_progress: head.progress,
        });
        let mut invocation = Invocation::new(loaded, input, flags.clone(), Caller::Sdk, reporter);
        invocation.options.is_from_sdk = true;
        let view = View::new(Format::Json, &flags, &invocation.options, &invocation.command)?;
        Ok(Self { session, invocation, view, outlet: Arc::clone(outlet), folder })
    }

    /// Gives the payload of the last frame. `on_begin` is told of the call's context.
    pub(super) async fn run(
        self,
        on_begin: impl FnOnce(&Context) + Send + 'static,
    ) -> Result<Vec<u8>> {
        let definition = &self.invocation.command.definition;
        let options = &self.invocation.options;
        let only_reads = options.dry_run || options.resume_task.is_some();
        if definition.command.effect != Effect::Read && !only_reads {
            let begin = pin!(self.outlet.ask_to_begin());
            let cancelled = pin!(self.outlet.cancelled(&self.session.host().signals));
            if let Either::Left((error, _)) = select(cancelled, begin).await {
                return Err(error);
            }
        }
        let is_route = matches!(definition.action, Action::Route);
        let call = Box::pin(self.begin(on_begin));
        if is_route {
            return call.await;
        }
        // On a command line a handler has its thread to itself, so it may well block.
        let handler = tokio::task::spawn_blocking(|| Handle::current().block_on(call));
        handler.await.map_err(|cause| Error::internal("unknown", cause))?
    }

    async fn begin(self, on_begin: impl FnOnce(&Context)) -> Result<Vec<u8>> {
        let Self { session, invocation, view, outlet, folder: _until_the_end } = self;
        let sink = Presenting::new(view, Answering(Arc::clone(&outlet)));
        let stop = |cx: &Context| {
            on_begin(cx);
            outlet.cancelled(&session.host().signals)
        };
        session.call(invocation, sink, stop).await
    }
}

fn take_line(frame: &mut Bytes) -> Bytes {
    frame.split_to(memchr::memchr(b'\n', frame).map_or(frame.len(), |end| end + 1))
}

/// Reads them as `--input` would.
fn arguments(line: &[u8], head: &Head, limits: &Limits) -> Result<Input> {
    let refuse = |cause: String| Error::invalid(format!("The arguments are not valid: {cause}"));
    let text = str::from_utf8(line).map_err(|cause| refuse(cause.to_string()))?;
    let (parsed, digits) = if head.attachments.is_empty() {
        parse_arguments(text, limits).map_err(refuse)?
    } else {
        // A long list that is kept as text would hide the marks in it.
        let parsed = parse_input(text, limits).map_err(refuse)?;
        let digits = Digits::find(&parsed, text);
        (parsed, digits)
    };
    let Value::Object(args) = parsed else { return Err(refuse("they are no object".to_owned())) };
    let mut input = Input::new(args);
    input.digits = digits;
    Ok(input)
}

/// An option that is `null` or `false` is as if left out.
fn flags(options: BTreeMap<String, Json>) -> Result<Flags> {
    let mut flags = Flags::new();
    for (name, value) in options {
        let flag = Flag::named(&name.replace('_', "-"));
        let flag = flag.filter(|flag| !COMMAND_LINE_FLAGS.contains(flag));
        let flag = flag.ok_or_else(|| Error::bad_argument(&name, "is no option of a call"))?;
        let text = match value.as_str() {
            "null" | "false" => continue,
            "true" => String::new(),
            _ if flag.value_name().is_none() => {
                return Err(Error::bad_argument(name, "must be true or false"));
            }
            _ => value.plain().into_owned(),
        };
        flags.insert(flag, text);
    }
    Ok(flags)
}
