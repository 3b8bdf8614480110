//! The few tools that stand in for all the commands of a large CLI.

use super::{Input, Job, Role, Tool, effect, flag_input, may_overwrite, offers};
use crate::manifest::{Command, Effect, Flag};
use crate::schema::{Extra, Kind, Schema};
use crate::text::Names;

/// Reads and writes have a tool each, so that a client can allow the one and ask about the other.
pub(super) fn tools(commands: &[&Command]) -> Vec<Tool> {
    let search = Tool {
        name: "search_commands".to_owned(),
        description: format!(
            "Find the ten best of {} commands for a task. Start here.",
            commands.len()
        ),
        effect: Effect::Read,
        may_overwrite: false,
        job: Job::Search,
        inputs: vec![input("query", "The task, in a few words", Schema::string())],
    };
    let open = input("open", "A folded part or field, such as input.a.b", Schema::string());
    let explain = Tool {
        name: "explain_command".to_owned(),
        description: "Show a command's arguments, result and effect.".to_owned(),
        effect: Effect::Read,
        may_overwrite: false,
        job: Job::Explain,
        inputs: vec![command_input(), Input { required: false, ..open }],
    };
    let (reads, writes): (Vec<_>, Vec<_>) =
        commands.iter().partition(|it| effect(it) == Effect::Read);
    let callers = [
        caller("call_read", "Run a command whose effect is read.", &reads),
        caller("call_write", "Run a command that writes, deletes or saves a file.", &writes),
    ];
    [search, explain].into_iter().chain(callers.into_iter().flatten()).collect()
}

/// The tool that runs any of `commands`, unless there are none.
fn caller(name: &str, description: &str, commands: &[&Command]) -> Option<Tool> {
    let object = Kind::Object { fields: Vec::new(), extra: Extra::Unstated };
    let args = input("args", "Its arguments, as explain_command names them", object.into());
    let flags = Flag::ALL.iter().filter(|flag| commands.iter().any(|it| offers(it, **flag)));
    let flags = flags.map(|flag| flag_input(*flag, false, &mut Names::default()));
    Some(Tool {
        name: name.to_owned(),
        description: description.to_owned(),
        effect: commands.iter().map(|it| effect(it)).max()?,
        may_overwrite: commands.iter().any(|it| may_overwrite(it)),
        job: Job::Call,
        inputs: [command_input(), Input { required: false, ..args }]
            .into_iter()
            .chain(flags)
            .collect(),
    })
}

pub(super) fn read_more(name: String) -> Tool {
    let max_bytes = flag_input(Flag::MaxBytes, false, &mut Names::default());
    Tool {
        name,
        description: "Get what was cut from a result, without repeating its call.".to_owned(),
        effect: Effect::Read,
        may_overwrite: false,
        job: Job::More,
        inputs: vec![input("token", "From meta.truncated", Schema::string()), max_bytes],
    }
}

fn command_input() -> Input {
    input("command", "The command's words, as search_commands gives them", Schema::string())
}

fn input(key: &str, description: &str, schema: Schema) -> Input {
    Input {
        key: key.to_owned(),
        role: Role::Param(key.to_owned()),
        schema: Schema { description: description.to_owned(), ..schema },
        required: true,
    }
}
