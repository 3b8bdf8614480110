//! Shell completion, the one job that needs clap's whole tree.

use agent_cli_codegen::text::{one_line, shorten};
use agent_cli_codegen::usage::{is_switch, variants};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ValueHint};
use clap_complete::Shell;

use super::grammar::{self, Form};
use crate::Format;
use crate::manifest::{Command, Flag, Manifest, split_name};
use crate::schema::{Kind, Types};

pub(crate) fn completions(manifest: &Manifest, shell: Shell) -> String {
    let mut tree = group(manifest, "", grammar::bare(&manifest.name));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut tree, &manifest.name, &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn group(manifest: &Manifest, name: &str, node: clap::Command) -> clap::Command {
    let child = |name: &str, summary: &str| grammar::bare(split_name(name).1).about(inert(summary));
    let groups = manifest.groups.iter().filter(|it| split_name(&it.name).0 == name);
    let commands = manifest.commands.iter().filter(|it| split_name(&it.name).0 == name);
    node.subcommands(groups.map(|it| group(manifest, &it.name, child(&it.name, &it.summary))))
        .subcommands(
            commands.map(|it| child(&it.name, &it.summary).args(args(it, &manifest.types))),
        )
}

fn args(command: &Command, types: &Types) -> Vec<Arg> {
    let spellings = grammar::spellings(command, types);
    let own = spellings.iter().filter(|it| matches!(it.form, Form::Positional | Form::Main)).map(
        |spelling| {
            let (param, schema) = (spelling.param, &spelling.param.schema);
            let arg = spelling.arg(types).help(inert(&schema.description));
            // Shells expand the words of a completion list.
            let labels = variants(schema, types).iter().map(|variant| variant.label());
            let is_plain = |it: &String| {
                !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || "_-./+".contains(c))
            };
            let labels: Vec<_> = labels.filter(is_plain).collect();
            match &types.resolve(schema).kind {
                _ if is_switch(param, types) => arg.num_args(0).require_equals(false),
                _ if !labels.is_empty() => arg.value_parser(PossibleValuesParser::new(labels)),
                Kind::File => arg.value_hint(ValueHint::FilePath),
                _ => arg,
            }
        },
    );
    let framework = Flag::ALL.iter().filter(|flag| flag.is_shown_for(command)).map(|&flag| {
        let arg = grammar::framework_arg(flag).help(inert(flag.help()));
        match flag {
            Flag::OutputFormat => arg.value_parser(Format::NAMES.map(|(name, _)| name)),
            Flag::OutputFile | Flag::InputFile | Flag::EnvFile => {
                arg.value_hint(ValueHint::FilePath)
            }
            _ => arg,
        }
    });
    own.chain(framework).collect()
}

/// A description with nothing that any shell treats as special.
fn inert(text: &str) -> String {
    let is_plain = |c: &char| c.is_alphanumeric() || " .,-_/".contains(*c);
    shorten(&one_line(text), 80).chars().filter(is_plain).collect()
}
