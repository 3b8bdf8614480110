//! Asks the API for the values of the argument at the cursor, by the command that lists them.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agent_cli_codegen::text::is_bidi_control;
use futures_util::TryStreamExt;
use serde_json::Value;
use tokio::time::{Instant, sleep_until};

use super::completions::Candidate;
use super::parse;
use crate::base::text::harmless;
use crate::base::{Error, Json, Reporter, Result, lock};
use crate::call::command::Loaded;
use crate::call::options::{Flags, Options};
use crate::call::reply::{Payload, Streamed};
use crate::call::validate::Input;
use crate::call::{Context, Invocation, Outcome};
use crate::client::paging::Goal;
use crate::engine::{Session, Sink};
use crate::host::{CallSettings, Caller, Host, load_env_file};
use crate::manifest::{Command, Completion, Flag, Param};

/// How long a shell may be kept waiting. What has arrived by then is offered.
const PATIENCE: Duration = Duration::from_secs(2);
/// No further page or record is fetched after this many items.
const MOST_ITEMS: usize = 200;

/// Stand-ins for the word at the cursor, and for a positional after it. No shell can pass a NUL.
const CURSOR: &str = "\0";
const LATER: &str = "\0later";

/// One reading of the words so far.
struct Line<'a> {
    command: &'a Command,
    input: Input,
    flags: Flags,
    settings: CallSettings,
}

/// The values for `typed`, the word at the cursor. `before` has the command's earlier words.
pub(super) async fn offers(
    cx: &Context,
    loaded: &Loaded,
    before: &[String],
    typed: &str,
) -> Vec<Candidate> {
    let params = &loaded.definition.command.params;
    let flag = match typed.split_once('=') {
        Some((flag, _)) if typed.starts_with('-') => format!("{flag}="),
        None if typed.starts_with('-') => return Vec::new(),
        _ => String::new(),
    };
    if params.iter().all(|param| param.complete.is_none()) {
        return Vec::new();
    }
    let deadline = Instant::now() + PATIENCE;
    let mut words = [before, &[format!("{flag}{CURSOR}")]].concat();
    // A short line leaves positionals to their settings, but it may also be the start of a longer
    // one. So if it has no offers, it is read again with one more word.
    let mut asked = Vec::new();
    for _ in 0..=params.iter().filter(|it| it.position.is_some() && it.setting.is_some()).count() {
        let Ok((input, flags, settings)) = parse(cx.app(), loaded, &words, Caller::Program) else {
            break;
        };
        words.push(LATER.to_owned());
        let at_cursor = |it: &&Param| input.args.get(&it.name).is_some_and(|it| holds(it, CURSOR));
        let Some(param) = params.iter().find(at_cursor).filter(|it| !asked.contains(it)) else {
            continue;
        };
        asked.push(param);
        let Some(completion) = &param.complete else { continue };
        let items = Items { pointer: completion.list.clone(), found: Arc::default() };
        let found = Arc::clone(&items.found);
        let line = Line { command: &loaded.definition.command, input, flags, settings };
        // There is nowhere to show an error, and the items before it are still good.
        let _unshown = list(cx, completion, line, items, deadline).await;
        let mut offers: Vec<_> =
            lock(&found).iter().filter_map(|item| candidate(item, completion, &flag)).collect();
        let mut seen = HashSet::new();
        offers.retain(|offer| offer.word.starts_with(typed) && seen.insert(offer.word.clone()));
        if !offers.is_empty() {
            return offers;
        }
    }
    Vec::new()
}

pub(super) fn holds(value: &Value, word: &str) -> bool {
    value == word || value.as_array().is_some_and(|items| items.iter().any(|item| item == word))
}

/// Runs the listing command where the typed line would run, as a program that cannot be asked.
async fn list(
    cx: &Context,
    completion: &Completion,
    line: Line<'_>,
    items: Items,
    deadline: Instant,
) -> Result<()> {
    let host = host_for(cx, &line.flags)?;
    let session = Session::new(Arc::clone(&cx.shared().app), host, cx.shared().mock.clone());
    let lister = session.command(&completion.command)?;
    let command = &lister.definition.command;
    if !Completion::may_run(command) {
        return Ok(());
    }
    let mut input = Input::default();
    for param in command.params.iter().filter(|param| !param.takes_files(&lister.types)) {
        let Some(name) = completion.filler_of(param) else { continue };
        let value = line.input.args.get(name).filter(|it| !holds(it, CURSOR) && !holds(it, LATER));
        input.args.extend(value.map(|value| (param.name.clone(), value.clone())));
    }
    let flags = Options::parse(line.flags, line.command, &mut Vec::new()).echo.inherited();
    let mut invocation = Invocation::new(lister, input, flags, Caller::Program, Arc::new(Silent));
    invocation.options.settings = line.settings;
    invocation.options.settings.retain(|_, value| value != CURSOR && value != LATER);
    invocation.options.streams_lists = true;
    invocation.options.list_goal = Goal::Items(MOST_ITEMS);
    let stop = |_: &Context| async move {
        sleep_until(deadline).await;
        Error::network("timeout", "Completion has run out of time")
    };
    session.call(invocation, items, stop).await
}

fn host_for(cx: &Context, flags: &Flags) -> Result<Host> {
    let mut host = cx.host().clone();
    if let Some(path) = flags.get(&Flag::EnvFile) {
        // A pipe would block the shell, and lose its content to this run.
        if !cx.path(path).is_file() {
            return Err(Error::invalid("The env file is not a regular file"));
        }
        load_env_file(&mut host, path, cx.limits())?;
    }
    Ok(host)
}

/// A value that the CLI would read as a flag, or a shell as a home folder, is not offered.
fn candidate(item: &Json, completion: &Completion, flag: &str) -> Option<Candidate> {
    let scalar = |pointer: &str| item.at(pointer).filter(|it| !it.is_null() && !it.is_container());
    let value = scalar(&completion.value)?;
    let value = value.plain();
    if value.is_empty() || value.starts_with(['-', '~']) || value.contains(is_bidi_control) {
        return None;
    }
    let about = completion.description.as_deref().and_then(scalar);
    let about = about.as_ref().map(Json::plain).unwrap_or_default();
    Some(Candidate::new(format!("{flag}{value}"), &harmless(&about)))
}

/// Keeps a list's items as they arrive, so that they outlive a call that fails or is stopped.
struct Items {
    /// To the list, in data that is not paged.
    pointer: String,
    found: Arc<Mutex<Vec<Json>>>,
}

impl Sink for Items {
    type Delivered = ();

    async fn deliver(self, _: &Context, outcome: Outcome) -> Result<()> {
        match outcome.payload {
            Payload::Json(data) => {
                *lock(&self.found) =
                    data.at(&self.pointer).map(|it| it.items()).unwrap_or_default();
            }
            Payload::Stream(mut stream) => {
                for _ in 0..MOST_ITEMS {
                    let Some(Streamed::Record(record)) = stream.try_next().await? else { break };
                    lock(&self.found).push(record.data);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

struct Silent;

impl Reporter for Silent {
    fn notice(&self, _: Value) {}
}
