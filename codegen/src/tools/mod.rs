//! Commands as MCP tools. The server offers these, and a clictl spec lists the same ones.

mod general;
mod portable;

use serde_json::Value;

use self::portable::portable;
use crate::manifest::{Command, Effect, Flag, Idempotency, Location, Param, Returns};
use crate::schema::{Extra, Field, Kind, Range, Schema, Types};
use crate::text::{Names, join_paragraphs, sha256, shorten};

/// With more commands than this, a few general tools stand in for them all.
pub const MOST_TOOLS: usize = 40;
/// The most bytes in the answer of a tool, unless the call or the server names another number.
pub const USUAL_MAX_BYTES: usize = 24_000;
/// The tool that gives what a budget has left out.
const READ_MORE: &str = "read_more";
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
    /// Whether it may replace or remove what exists, which is what MCP calls destructive.
    pub may_overwrite: bool,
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
    /// Give the part of an earlier result that `token` stands for.
    More,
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
    if commands.len() > MOST_TOOLS {
        return general::tools(&commands);
    }
    let mut names = Names::default();
    let tool = |command: &Command| own_tool(claim_name(&command.name, &mut names), command, types);
    commands.into_iter().map(tool).collect()
}

/// What a server lists: the tools for `commands`, and one that reads the rest of a cut result.
pub fn served_tools<'a>(
    commands: impl IntoIterator<Item = &'a Command>,
    types: &Types,
) -> Vec<Tool> {
    let mut tools = tools(commands, types);
    let mut names = Names::default();
    for tool in &tools {
        names.claim(&tool.name, "_");
    }
    tools.push(general::read_more(names.claim(READ_MORE, "_")));
    tools
}

/// Whether `null` for `param` is sent. Otherwise it stands for leaving the argument out, as many
/// clients mean it. A Rust `Option` allows `null` without the API's saying so, so there it counts
/// only in an update.
pub fn sends_null(command: &Command, param: &Param, types: &Types) -> bool {
    let updates = command.route.as_ref().is_some_and(|route| route.method.updates());
    let schema = types.resolve(&param.schema);
    let is_nullable =
        param.schema.nullable || schema.nullable || (updates && schema.kind == Kind::Any);
    param.location == Some(Location::Body) && is_nullable && (updates || command.is_imported())
}

/// What `command` may do as a tool. A download writes a local file, so it is no read: clients let
/// those run unasked.
pub fn effect(command: &Command) -> Effect {
    match command.returns {
        Returns::File => command.effect.max(Effect::Write),
        _ => command.effect,
    }
}

fn may_overwrite(command: &Command) -> bool {
    let updates = command.route.as_ref().is_some_and(|route| route.method.updates());
    command.effect == Effect::Destructive
        || (command.effect == Effect::Write && updates)
        || command.returns == Returns::File
}

/// Whether `command` cannot run without reading or writing a local file, which a remote caller may
/// not do.
pub fn needs_local_file(command: &Command) -> bool {
    let is_file = |schema: &Schema| match &schema.kind {
        Kind::Array { items, .. } => items.kind == Kind::File,
        kind => *kind == Kind::File,
    };
    command.returns == Returns::File
        || command.params.iter().any(|it| it.required && !it.or_url && is_file(&it.schema))
}

/// `orders_list` for `orders list`.
pub(crate) fn claim_name(command: &str, names: &mut Names) -> String {
    claim_short(&command.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"), names)
}

/// An argument's name if every client accepts that, or else its flag.
fn claim_key(param: &Param, keys: &mut Names) -> String {
    let is_portable = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    let has_portable_name = !param.name.is_empty() && param.name.chars().all(is_portable);
    claim_short(if has_portable_name { &param.name } else { &param.flag }, keys)
}

/// A free name that clients do not find too long. A long one is cut, and a hash keeps it stable.
fn claim_short(wanted: &str, names: &mut Names) -> String {
    // Room for the number that tells equal names apart.
    const ROOM: usize = LONGEST_NAME - 3;
    if wanted.len() <= ROOM {
        return names.claim(wanted, "_");
    }
    let start = &wanted[..wanted.floor_char_boundary(ROOM - 9)];
    names.claim(&format!("{start}_{}", &sha256(wanted)[..8]), "_")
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

fn own_tool(name: String, command: &Command, types: &Types) -> Tool {
    let mut keys = Names::default();
    let mut inputs = Vec::new();
    for param in &command.params {
        let mut schema = Schema { default: param.shown_default().cloned(), ..param.schema.clone() };
        if let Some(key) = &param.setting {
            let note = format!("{} By default the setting `{key}`.", schema.description);
            note.trim_start().clone_into(&mut schema.description);
        }
        if let Some(advice) = &param.deprecated {
            schema.description = format!("{} Deprecated: {advice}", schema.description);
        }
        schema.nullable = sends_null(command, param, types);
        inputs.push(Input {
            key: claim_key(param, &mut keys),
            role: Role::Param(param.name.clone()),
            schema: portable(&schema, types),
            required: param.must_be_given(),
        });
    }
    for &flag in Flag::ALL.iter().filter(|flag| offers(command, **flag)) {
        let is_required = flag == Flag::OutputFile
            || (flag == Flag::IdempotencyKey && command.idempotency == Some(Idempotency::Required));
        inputs.push(flag_input(flag, is_required, &mut keys));
    }
    let deprecation = command.deprecated.as_ref().map(|advice| format!("Deprecated: {advice}"));
    let (details, deprecation) =
        (shorten(&command.description, 600), deprecation.unwrap_or_default());
    let key_of = |param: &Param| {
        let input =
            inputs.iter().find(|it| matches!(&it.role, Role::Param(name) if *name == param.name));
        format!("`{}`", input.map_or(&param.name, |it| &it.key))
    };
    let rules = command.relation_sentences(key_of).join(" ");
    Tool {
        name,
        description: join_paragraphs([&*command.summary, &details, &rules, &deprecation]),
        effect: effect(command),
        may_overwrite: may_overwrite(command),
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
        Flag::Jq => !matches!(command.returns, Returns::File | Returns::Text),
        Flag::MaxBytes => command.returns != Returns::File,
        // A tool has one answer, so a stream needs an end.
        Flag::MaxItems => command.returns == Returns::Pages || command.may_stream(),
        // A download needs it to replace a file.
        Flag::Yes => command.needs_confirmation() || command.returns == Returns::File,
        Flag::DryRun
        | Flag::IdempotencyKey
        | Flag::AllPages
        | Flag::NextToken
        | Flag::Await
        | Flag::NoValidate
        | Flag::ResumeTask => flag.is_shown_for(command),
        _ => false,
    }
}

fn flag_input(flag: Flag, required: bool, keys: &mut Names) -> Input {
    let kind = match flag.value_name() {
        None => Kind::Boolean,
        Some(_) if matches!(flag, Flag::MaxItems | Flag::MaxBytes) => {
            Kind::Integer(Range::default())
        }
        Some(_) => Schema::string().kind,
    };
    let description = match flag {
        Flag::Yes => "Set only once the user has agreed to this call",
        Flag::MaxItems => "Return up to this many items",
        // Nearly every tool has these, so the server's instructions describe them once.
        Flag::Jq | Flag::MaxBytes => "",
        _ => flag.help(),
    };
    Input {
        key: keys.claim(&flag.name().replace('-', "_"), "_"),
        role: Role::Flag(flag),
        schema: Schema { description: description.to_owned(), ..kind.into() },
        required,
    }
}
