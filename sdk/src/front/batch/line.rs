//! From one line of a batch to a call, and from that to its envelope.

use std::collections::HashMap;
use std::sync::Arc;

use agent_cli_codegen::text::one_line;
use agent_cli_codegen::tools::{Tool, tools};

use crate::base::error::Field;
use crate::base::{Error, Json, Result};
use crate::call::Context;
use crate::call::command::Loaded;
use crate::call::options::Flags;
use crate::client::ledger::Ledger;
use crate::engine::Session;
use crate::front::tool::ToolCall;
use crate::front::tool::arguments::{read, read_inner, respell, split, take_text};
use crate::host::Caller;
use crate::manifest::{Effect, Flag, Surface};
use crate::present::explain;

pub(super) struct Reader {
    session: Session,
    /// The flags of `batch` that hold for every call.
    flags: Flags,
    /// For each line that has none of its own.
    max_bytes: Option<usize>,
    /// The commands that lines have named.
    commands: HashMap<String, Arc<Callable>>,
}

struct Callable {
    loaded: Arc<Loaded>,
    /// Says which keys of `args` are framework flags.
    tool: Tool,
}

pub(super) struct Call {
    pub(super) is_write: bool,
    session: Session,
    command: Arc<Callable>,
    call: ToolCall,
}

impl Reader {
    pub(super) fn new(cx: &Context) -> Result<Self> {
        let options = cx.options();
        if options.output_file.is_some() {
            return Err(Error::bad_argument("--output-file", "does not apply; redirect stdout"));
        }
        let mut flags = options.echo.inherited();
        let switches = [
            (Flag::Yes, options.yes),
            (Flag::DryRun, options.dry_run),
            (Flag::Debug, options.debug),
        ];
        flags.extend(switches.iter().filter(|it| it.1).map(|it| (it.0, String::new())));
        Ok(Self {
            session: Session::of(cx),
            flags,
            max_bytes: options.max_bytes,
            commands: HashMap::new(),
        })
    }

    pub(super) fn call(&mut self, line: &str) -> Result<Call> {
        let session = self.session.clone();
        let app = session.app();
        let mut fields = read("line", line, &app.limits)?;
        let command = self.command(&take_text(&mut fields, "command")?)?;
        let call = read_inner(fields, &app.limits).and_then(|args| {
            let (args, mut flags) = split(&command.tool, args)?;
            flags.extend(self.flags.clone());
            if let Some(max_bytes) = self.max_bytes {
                flags.entry(Flag::MaxBytes).or_insert_with(|| max_bytes.to_string());
            }
            ToolCall::new(&session, Arc::clone(&command.loaded), args, flags, Caller::Batch)
        });
        let mut call = call.map_err(|error| respell(&command.tool, app.program(), error))?;
        // The batch's own concurrency is the limit for all its requests.
        call.invocation.options.concurrency = Some(1);
        Ok(Call {
            is_write: command.tool.effect > Effect::Read && !call.invocation.options.dry_run,
            session: self.session.clone(),
            command,
            call,
        })
    }

    fn command(&mut self, words: &str) -> Result<Arc<Callable>> {
        let name = one_line(words);
        if let Some(known) = self.commands.get(&name) {
            return Ok(Arc::clone(known));
        }
        let app = self.session.app();
        let Some(loaded) = app.registry.load(&name)?.map(Arc::new) else {
            return Err(explain::unknown(&app.outline()?, &name, Surface::Cli));
        };
        loaded.require_on(Surface::Cli)?;
        let command = &loaded.definition.command;
        let Some(tool) = tools([command], &loaded.types).pop().filter(|_| !command.local) else {
            let message = format!("`{name}` works on this machine, so a batch cannot run it");
            return Err(Error::invalid(message).param("command"));
        };
        let callable = Arc::new(Callable { loaded, tool });
        self.commands.insert(name, Arc::clone(&callable));
        Ok(callable)
    }
}

impl Callable {
    fn is_one_request(&self) -> bool {
        let command = &self.loaded.definition.command;
        command.route.is_some() && command.piped_param().is_none()
    }
}

impl Call {
    pub(super) fn max_bytes(&self) -> Option<usize> {
        self.call.invocation.options.max_bytes
    }

    pub(super) fn is_one_write(&self) -> bool {
        self.is_write && self.command.is_one_request()
    }

    pub(super) fn is_repeatable(&self) -> bool {
        !self.is_write || self.call.invocation.options.idempotency_key.is_some()
    }

    /// The envelope of a success. A failure has `writes` if it may have changed anything.
    pub(super) async fn answer(self) -> Result<Json> {
        let ToolCall { invocation, sink } = self.call;
        let ledger = Arc::<Ledger>::default();
        let call = self.session.call(invocation, sink, |_| std::future::pending());
        let mut error = match Ledger::watch([Arc::clone(&ledger)], call).await {
            Ok(envelope) => return Ok(Json::trusted(envelope)),
            Err(error) => respell(&self.command.tool, self.session.app().program(), error),
        };
        if ledger.has_writes() {
            error = error.with(Field::Writes(ledger.writes()));
        }
        Err(error)
    }
}
