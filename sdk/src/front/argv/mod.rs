//! The command line's way into the pipeline.

mod completions;
mod convert;
mod expect;
mod grammar;
mod help;
mod input;
mod interrupt;
mod parse;
mod refusal;
mod resolve;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde_json::json;

pub(crate) use completions::completions;
#[cfg(feature = "mcp")]
pub(crate) use convert::convert;
pub(crate) use parse::parse;

use self::resolve::Target;
use crate::base::{Error, Result};
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::options::Options;
use crate::call::validate::{Given, example};
use crate::call::{Context, Outcome};
use crate::engine;
use crate::host::Host;
use crate::manifest::Flag;
use crate::present::{self, Format, View};

/// Runs one command line, less the program's name, and returns the exit code.
pub(crate) fn execute(app: &Arc<App>, host: &Arc<Host>, args: &[OsString]) -> u8 {
    let words: Vec<String> = args.iter().map(|arg| arg.to_string_lossy().into_owned()).collect();
    let for_reader = if host.terminal.stdout { Format::Text } else { Format::Json };
    let usual = app.default_format.unwrap_or(for_reader);
    // Known first, since even a command line that cannot be parsed gets its error in this format.
    let flags = resolve::scan(&words);
    let asked = Format::asked(&flags);
    let format = asked.as_ref().map_or(usual, |asked| asked.unwrap_or(usual));
    let run = || {
        asked?;
        if let Some(index) = args.iter().position(|arg| arg.to_str().is_none()) {
            return Err(Error::invalid(format!("Argument {} is not valid UTF-8", index + 1)));
        }
        if let Some(expected) = flags.get(&Flag::ExpectCli) {
            expect::check(&app.about, expected)?;
        }
        dispatch(app, host, &words, format)
    };
    let caught = catch_unwind(AssertUnwindSafe(run));
    match caught.unwrap_or_else(|panic| Err(Error::from_panic(&*panic))) {
        Ok(code) => code,
        Err(error) => {
            present::print_error(host, format == Format::Text, &error);
            error.category().exit_code()
        }
    }
}

fn dispatch(app: &Arc<App>, host: &Arc<Host>, words: &[String], format: Format) -> Result<u8> {
    let text = match resolve::target(app, words, format)? {
        Target::Run(loaded, rest) => return call(app, host, *loaded, &rest, format),
        Target::Version => format!("{} {}\n", app.about.name, app.about.version),
        Target::CommandHelp(loaded) => help::of_command(app, host, &loaded),
        Target::GroupHelp(group) => help::of_group(app, host, &group)?,
    };
    present::print_text(host, &text).map(|()| 0)
}

fn call(
    app: &Arc<App>,
    host: &Arc<Host>,
    loaded: Loaded,
    words: &[String],
    format: Format,
) -> Result<u8> {
    let (mut given, flags) = parse(app, &loaded, words)?;
    if let Some(path) = flags.get(&Flag::EnvFile) {
        crate::host::load_env_file(host, path, &app.limits)?;
    }
    let view = View::new(format, &flags, &loaded)?;
    let mut options = Options::parse(flags, &loaded.definition.command, &mut given.problems);
    options.is_text = format == Format::Text;
    options.wants_records = format == Format::Ndjson;
    let cx = Context::new(Arc::clone(app), Arc::clone(host), loaded, options);

    // Boxed, or each wrapper would copy the future, and touch fresh pages of the stack to do so.
    let work = engine::guarded(Box::pin(async {
        let outcome = outcome(&cx, given).await?;
        present::print(&cx, &view, outcome).await.map(|()| 0)
    }));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::io("start", "the runtime", cause))?;
    let result = runtime.block_on(interrupt::unless_interrupted(&cx, work));
    // A name lookup that has timed out would otherwise hold up the exit.
    runtime.shutdown_background();
    cx.finish(result)
}

async fn outcome(cx: &Context, mut given: Given) -> Result<Outcome> {
    let (command, types, flags) = (cx.command(), &cx.loaded().types, &cx.options().flags);
    let mut description = serde_json::Map::new();
    if flags.contains_key(&Flag::InputSchema) {
        description.insert("schema".to_owned(), types.document(&command.input()));
    }
    if flags.contains_key(&Flag::InputExample) {
        description.insert("example".to_owned(), json!(example(command, types)));
    }
    if !description.is_empty() {
        return Outcome::json(&description);
    }
    input::gather(cx, &mut given)?;
    engine::run(cx, given).await
}
