//! The command line: from words to an invocation, and from its result to an exit code.

mod api_values;
mod completions;
mod document;
mod expect;
mod fields;
mod from_file;
mod grammar;
mod headings;
mod help;
mod help_arguments;
mod help_brief;
mod help_page;
mod input;
mod long_list;
mod parse;
mod positionals;
mod records;
mod refusal;
mod resolve;
mod setting_flags;
mod update_hook;
mod values;

use std::ffi::OsString;
use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::future::select;
use serde_json::json;
use tokio::runtime::{Builder, Handle};
use tokio_util::sync::CancellationToken;

pub(crate) use completions::{completions, excludes_files};
pub(crate) use headings::Headings;
pub(crate) use parse::parse;
pub(crate) use update_hook::{UPDATE_CHECK_FLAG, UpdateHook, update_hook};

use self::resolve::Intent;
use super::sdk;
use crate::base::{Error, Reporter, Result, panic};
use crate::call::app::App;
use crate::call::command::{Loaded, Role};
use crate::call::{Context, Invocation};
use crate::engine::Session;
use crate::host::{Caller, Host, load_env_file};
use crate::manifest::Flag;
use crate::present::{
    Budget, Envelope, Format, Presenting, Printing, Stderr, View, print_error, print_text,
};
use crate::transport::Transport;

/// What a main thread has on Unix. The limits on nesting count on it.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// An SDK's calls take a thread for each handler. At tokio's own limit, they would stall the rest.
const MOST_THREADS: usize = 1 << 20;

/// One run of a CLI.
pub(crate) struct CommandLine {
    pub(crate) app: Arc<App>,
    pub(crate) host: Host,
    /// What a test puts in place of the network.
    pub(crate) mock: Option<Arc<dyn Transport>>,
    /// The author's runtime, if the CLI runs inside one.
    pub(crate) runtime: Option<Handle>,
    pub(crate) cancel: CancellationToken,
    /// The budget, for an error. Only the parser can tell the flag from an argument of its name.
    pub(crate) max_bytes: OnceLock<usize>,
}

impl CommandLine {
    pub(crate) fn new(app: Arc<App>, host: Host) -> Self {
        Self {
            app,
            host,
            mock: None,
            runtime: None,
            cancel: CancellationToken::new(),
            max_bytes: OnceLock::new(),
        }
    }

    /// Runs `args`, which lack the program's name, and returns the exit code. It blocks.
    pub(crate) fn run(&self, args: &[OsString]) -> u8 {
        let words: Vec<String> =
            args.iter().map(|arg| arg.to_string_lossy().into_owned()).collect();
        // Known first, since even a command line that cannot be parsed gets its error in this format.
        let flags = resolve::scan(&words);
        let asked = Format::asked(&flags);
        let format = asked.clone().ok().flatten().unwrap_or_else(|| self.usual_format());
        let run = || {
            #[cfg(feature = "jq")]
            if self.host.is_process && words == [crate::present::jq::apart::FLAG] {
                let answer = crate::present::jq::apart::answer(std::io::stdin(), &self.app.limits)?;
                return print_text(&self.host, &answer).map(|()| 0);
            }
            if words == [UPDATE_CHECK_FLAG]
                && let Some(hook) = update_hook(&self.app)
            {
                hook.check(self, &self.host);
                return Ok(0);
            }
            asked?;
            if let Some(index) = args.iter().position(|arg| arg.to_str().is_none()) {
                return Err(Error::invalid(format!("Argument {} is not valid UTF-8", index + 1)));
            }
            if let Some(expected) = flags.get(&Flag::ExpectCli) {
                expect::check(&self.app.about, expected)?;
            }
            match words.first().and_then(|word| word.strip_prefix(sdk::FLAG)) {
                Some(version) => self.serve_sdk(version),
                None => self.dispatch(&words, format),
            }
        };
        let shows_place = || flags.contains_key(&Flag::Debug) || self.host.wants_backtraces();
        panic::catch(shows_place, run).flatten().unwrap_or_else(|error| {
            match self.max_bytes.get().copied() {
                Some(max_bytes) => {
                    let budget = Budget::new(&self.app, &self.host, Caller::Program, max_bytes);
                    self.host.write_stderr(&(budget.fit(Envelope::failure(&error)) + "\n"));
                }
                None => print_error(&self.host, caller_of(format), &error),
            }
            error.exit_code()
        })
    }

    fn usual_format(&self) -> Format {
        let for_reader = if self.host.terminal.stdout { Format::Text } else { Format::Json };
        self.app.extensions.get().copied().unwrap_or(for_reader)
    }

    fn dispatch(&self, words: &[String], format: Format) -> Result<u8> {
        let app = &self.app;
        let extent = || help::Extent::asked(words);
        let text = match resolve::intent(app, words, format)? {
            Intent::Run(loaded, rest) => return self.call(*loaded, words, &rest, format),
            Intent::Version => format!("{} {}\n", app.about.name, app.about.version),
            Intent::CommandHelp(loaded) => help::of_command(app, &self.host, &loaded, extent()),
            Intent::GroupHelp(group) => help::of_group(app, &self.host, &group, extent())?,
        };
        print_text(&self.host, &text).map(|()| 0)
    }

    /// `words` is what follows the command's name in `line`.
    fn call(
        &self,
        loaded: Loaded,
        line: &[String],
        words: &[String],
        format: Format,
    ) -> Result<u8> {
        let caller = caller_of(format);
        let (input, flags, settings) = parse(&self.app, &loaded, words, caller)?;
        let mut host = self.host.clone();
        if let Some(path) = flags.get(&Flag::EnvFile) {
            load_env_file(&mut host, path, &self.app.limits)?;
        }
        // Only the envelope can say what a budget has cut.
        let needs_envelope =
            flags.contains_key(&Flag::MaxBytes) && Format::asked(&flags)?.is_none();
        let format = if needs_envelope { Format::Json } else { format };
        let is_server = loaded.role == Role::Server;
        let is_traced = flags.contains_key(&Flag::Debug);
        let reporter = Arc::new(Stderr::new(host.clone(), caller, is_traced));
        let mut invocation =
            Invocation::new(Arc::new(loaded), input, flags.clone(), caller, reporter);
        invocation.options.settings = settings;
        invocation.options.streams_lists = format == Format::Ndjson;
        let view = View::new(format, &flags, &invocation.options, &invocation.command)?;
        if let Some(max_bytes) = invocation.options.max_bytes {
            self.max_bytes.get_or_init(|| max_bytes);
        }
        let mut records = None;
        if !invocation.options.describes_input() {
            let sources = input::JsonSources::new(&self.app, &host, &invocation.command, &flags);
            records = sources.add_to(&mut invocation.input)?;
        }

        let options = &invocation.options;
        let is_local = invocation.command.definition.command.local;
        let is_ordinary = !is_local && !options.is_from_sdk && !options.dry_run;
        let updates = update_hook(&self.app)
            .filter(|_| update_hook::is_for_a_reader(&invocation, format, &host))
            .map(|hook| (hook, host.clone()));
        let session = Session::new(Arc::clone(&self.app), host, self.mock.clone());
        let signals = &self.host.signals;
        let stop = |cx: &Context| {
            let cx = cx.clone();
            signals.set_last_resort(move |error| {
                if let Err(error) = cx.finish::<()>(Err(error)) {
                    print_error(cx.host(), caller, &error);
                }
            });
            self.stop()
        };
        let code = self.block_on(is_server, async {
            let sink = Presenting::new(view, Printing);
            let result = match records {
                Some(records) => session.call_each(invocation, records, sink, stop).await,
                None => session.call(invocation, sink, stop).await,
            };
            signals.cancel_last_resort();
            signals.holds_released().await;
            result
        })??;
        // Only after a success, so that an error stays the last line of stderr.
        if is_ordinary && code == 0 {
            self.remind_of_skill(caller);
        }
        if let Some((hook, host)) = updates.filter(|_| code == 0) {
            self.tell_of_update(hook, host, line);
        }
        Ok(code)
    }

    fn remind_of_skill(&self, caller: Caller) {
        let reminder = self.app.skill_reminder.and_then(|it| it(&self.app, &self.host));
        if let Some(message) = reminder {
            let stderr = Stderr::new(self.host.clone(), caller, false);
            stderr.notice(json!({"type": "stale_skill", "message": message}));
        }
    }

    fn serve_sdk(&self, version: &str) -> Result<u8> {
        let session = Session::new(Arc::clone(&self.app), self.host.clone(), self.mock.clone());
        self.block_on(true, sdk::serve(session, version))?
    }

    /// Waits until a signal or the author's program ends the call early.
    async fn stop(&self) -> Error {
        let signals = &self.host.signals;
        select(pin!(signals.arrived()), pin!(self.cancel.cancelled())).await;
        signals.early_end()
    }

    /// One call has a thread to itself. A server's calls share a worker, which one of them can
    /// leave in order to block, and only a multi-thread runtime allows that.
    pub(crate) fn block_on<T>(&self, is_server: bool, work: impl Future<Output = T>) -> Result<T> {
        let runtime = if is_server {
            Builder::new_multi_thread()
                .worker_threads(1)
                .max_blocking_threads(MOST_THREADS)
                .thread_stack_size(STACK_BYTES)
                .enable_all()
                .build()
        } else if let Some(authors) = &self.runtime {
            return Ok(authors.block_on(work));
        } else {
            Builder::new_current_thread().enable_all().build()
        };
        let runtime = runtime.map_err(|cause| Error::io("start", "the runtime", cause))?;
        let result = runtime.block_on(work);
        // A server's unfinished calls are dropped here, and get the time to be logged. Nothing
        // else is waited for, or a name lookup that has timed out would hold up the exit.
        runtime.shutdown_timeout(if is_server { Duration::from_secs(1) } else { Duration::ZERO });
        Ok(result)
    }
}

fn caller_of(format: Format) -> Caller {
    if format == Format::Text { Caller::Person } else { Caller::Program }
}
