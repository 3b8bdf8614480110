//! Commands as MCP tools. The server offers these, and a clictl spec lists the same ones.

mod portable;

use serde_json::Value;

use self::portable::portable;
use crate::manifest::{Command, Effect, Flag, Idempotency, Location, Returns};
use crate::render::sha256;
use crate::schema::{Extra, Field, Kind, Range, Schema, Types};
use crate::text::{Names, shorten};

/// With more commands than this, a few general tools stand in for them all.
pub const MOST_TOOLS: usize = 40;
const LONGEST_NAME: usize = 64;

/// One MCP tool.
#[derive(Clone, Debug)]
pub struct Tool {
    /// Up to 64 of `A-Za-z0-9_-`.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The most that it may do.
    pub effect: Effect,
    /// What calling it means.
    pub job: Job,
    /// Its arguments.
    pub inputs: Vec<Input>,
}

/// What calling a [`Tool`] means.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    /// Run the command with these words.
    Run(String),
    /// Find commands by the words in `query`.
    Search,
    /// Describe `command`.
    Explain,
    /// Run `command` with `args`, if the tool's effect allows.
    Call,
}

/// One argument of a [`Tool`].
#[derive(Clone, Debug)]
pub struct Input {
    /// Its key, in characters that every client accepts.
    pub key: String,
    /// What it stands for.
    pub role: Role,
    /// Its type, with no references.
    pub schema: Schema,
    /// Whether it must be given.
    pub required: bool,
}

/// What an [`Input`] stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// The argument with this name.
    Param(String),
    /// A framework flag.
    Flag(Flag),
}

/// The tools for `commands`.
pub fn tools<'a>(commands: impl IntoIterator<Item = &'a Command>, types: &Types) -> Vec<Tool> {
    let commands: Vec<_> = commands.into_iter().collect();
    if commands.len() <= MOST_TOOLS {
        return commands.into_iter().map(|command| own_tool(command, types)).collect();
    }
    let text = |key: &str, description: &str| Input {
        key: key.to_owned(),
        role: Role::Param(key.to_owned()),
        schema: Schema { description: description.to_owned(), ..Schema::string() },
        required: true,
    };
    let command = || text("command", "The command's words, as search_commands gives them");
    let tool = |name: &str, description: &str, effect, job, inputs| Tool {
        name: name.to_owned(),
        description: description.to_owned(),
        effect,
        job,
        inputs,
    };
    let call = |is_read: bool| {
        let served: Vec<_> =
            commands.iter().filter(|it| (it.effect == Effect::Read) == is_read).collect();
        let object = Kind::Object { fields: Vec::new(), extra: Extra::Unstated };
        let schema = Schema {
            description: "Its arguments, as explain_command names them".to_owned(),
            ..object.into()
        };
        let mut inputs = vec![command(), Input { schema, required: false, ..text("args", "") }];
        let flags = Flag::ALL.iter().filter(|flag| served.iter().any(|it| offers(it, **flag)));
        inputs.extend(flags.map(|flag| flag_input(*flag, false, &mut Names::default())));
        let (name, description) = match is_read {
            true => ("call_read", "Run a command whose effect is read."),
            false => ("call_write", "Run a command whose effect is write or destructive."),
        };
        Some(tool(name, description, served.iter().map(|it| it.effect).max()?, Job::Call, inputs))
    };
    let search =
        format!("Find the ten best of {} commands for a task. Start here.", commands.len());
    let general = [
        tool(
            "search_commands",
            &search,
            Effect::Read,
            Job::Search,
            vec![text("query", "The task, in a few words")],
        ),
        tool(
            "explain_command",
            "Show a command's arguments, result and effect.",
            Effect::Read,
            Job::Explain,
            vec![command()],
        ),
    ];
    general.into_iter().chain(call(true)).chain(call(false)).collect()
}

/// `orders_list` for `orders list`. A long name is cut, and a hash keeps it unique.
pub fn tool_name(command: &str) -> String {
    let name = command.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if name.len() <= LONGEST_NAME {
        name
    } else {
        format!("{}_{}", &name[..LONGEST_NAME - 9], &sha256(command)[..8])
    }
}

impl Tool {
    /// Its arguments as one JSON Schema object.
    pub fn input_schema(&self) -> Value {
        let field = |it: &Input| Field {
            name: it.key.clone(),
            schema: it.schema.clone(),
            required: it.required,
        };
        Schema::from(Kind::Object {
            fields: self.inputs.iter().map(field).collect(),
            extra: Extra::Unstated,
        })
        .to_json()
    }
}

fn own_tool(command: &Command, types: &Types) -> Tool {
    let mut keys = Names::default();
    let is_portable = |name: &str| {
        (1..=LONGEST_NAME).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    };
    let mut inputs = Vec::new();
    for param in &command.params {
        let key = if is_portable(&param.name) { &param.name } else { &param.flag };
        let mut schema = Schema { default: param.shown_default().cloned(), ..param.schema.clone() };
        // Only an update tells `null` from leaving an argument out.
        schema.nullable &= param.location == Some(Location::Body)
            && command.route.as_ref().is_some_and(|it| it.method.updates());
        inputs.push(Input {
            key: keys.claim(
                key.get(..LONGEST_NAME - 4).filter(|_| key.len() > LONGEST_NAME).unwrap_or(key),
                "_",
            ),
            role: Role::Param(param.name.clone()),
            schema: portable(&schema, types),
            required: param.required,
        });
    }
    for &flag in Flag::ALL.iter().filter(|flag| offers(command, **flag)) {
        let is_required = flag == Flag::OutputFile
            || (flag == Flag::IdempotencyKey && command.idempotency == Some(Idempotency::Required));
        inputs.push(flag_input(flag, is_required, &mut keys));
    }
    let deprecation = command.deprecated.as_ref().map(|advice| format!("Deprecated: {advice}"));
    let paragraphs = [
        Some(command.summary.clone()),
        Some(shorten(&command.description, 600).into()),
        deprecation,
    ];
    let paragraphs: Vec<_> =
        paragraphs.into_iter().flatten().filter(|text| !text.is_empty()).collect();
    Tool {
        name: tool_name(&command.name),
        description: paragraphs.join("\n\n"),
        effect: command.effect,
        job: Job::Run(command.name.clone()),
        inputs,
    }
}

fn offers(command: &Command, flag: Flag) -> bool {
    match flag {
        Flag::OutputFile => command.returns == Returns::File,
        Flag::Pick => {
            command.effect == Effect::Read
                && !matches!(command.returns, Returns::File | Returns::Text)
        }
        // A tool has one answer, so a stream needs an end.
        Flag::MaxItems => matches!(command.returns, Returns::Pages | Returns::Stream),
        Flag::Yes
        | Flag::DryRun
        | Flag::IdempotencyKey
        | Flag::AllPages
        | Flag::NextToken
        | Flag::Await
        | Flag::ResumeTask => flag.is_shown_for(command),
        _ => false,
    }
}

fn flag_input(flag: Flag, required: bool, keys: &mut Names) -> Input {
    let kind = match flag.value_name() {
        None => Kind::Boolean,
        Some(_) if flag == Flag::MaxItems => Kind::Integer(Range::default()),
        Some(_) => Schema::string().kind,
    };
    let description = match flag {
        Flag::Yes => "Set only once the user has agreed to this call",
        Flag::MaxItems => "Return up to this many items",
        _ => flag.help(),
    };
    Input {
        key: keys.claim(&flag.name().replace('-', "_"), "_"),
        role: Role::Flag(flag),
        schema: Schema { description: description.to_owned(), ..kind.into() },
        required,
    }
}
