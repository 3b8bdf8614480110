//! `Cli::check`: the mistakes that show only once all commands are together.

use std::collections::HashSet;
use std::fmt;

use agent_cli_codegen::text::{kebab, placeholders};

use crate::base::{Error, Result};
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::options::Options;
use crate::call::validate::{Checker, Relations, Strictness};
use crate::ext::skills::Bundle;
use crate::front::argv::{Headings, update_hook};
use crate::manifest::{
    Command, Flag, Location, Manifest, Param, Returns, SecretFinder, Setting, split_name,
};
use crate::present::missing_field;
use crate::schema::Kind;
use crate::transport::parse_address;

/// What [`Cli::check`](crate::Cli::check) found, a line each.
pub struct Mistakes(Vec<String>);

pub(super) fn check(app: &App, mut found: Vec<String>) -> Result<(), Mistakes> {
    if let Err(error) = whole(app, &mut found) {
        found.push(error.to_string());
    }
    if found.is_empty() { Ok(()) } else { Err(Mistakes(found)) }
}

fn whole(app: &App, found: &mut Vec<String>) -> Result<()> {
    let manifest = app.outline()?;
    names(&manifest, found);
    found.extend(manifest.alias_mistakes());
    for alias in &app.registry.aliases {
        if !app.registry.has(&alias.name)? {
            found.push(format!("there is no `{}` for the alias `{}`", alias.name, alias.word));
        }
    }
    settings(&manifest, found);
    found.extend(manifest.packages.check().err());
    for name in app.registry.hidden_by_builtins() {
        found.push(format!(
            "the built-in `{name}` hides a command of the catalog; rename or drop it"
        ));
    }
    found.extend(Bundle::of(app).mistakes(&manifest));
    found.extend(Headings::mistakes(app)?);
    found.extend(update_hook(app).into_iter().flat_map(|hook| hook.mistakes(app)));
    for address in manifest.base_url.iter().chain(&manifest.trusted_origins) {
        if let Err(cause) = parse_address(address) {
            found.push(format!("an address is invalid: {cause}"));
        }
    }
    for command in &manifest.commands {
        let Some(loaded) = app.registry.load(&command.name)? else { continue };
        let mut own = loaded.definition.mistakes.clone();
        params(&loaded, &mut own);
        route(&loaded, &mut own);
        positionals(&loaded, &mut own);
        completions(&manifest, command, &mut own);
        own.extend(command.relation_mistakes());
        nested_fields(&loaded, &mut own);
        task(command, &mut own);
        own.extend(command.meta_mistake());
        columns(&loaded, &mut own);
        secrets(&loaded, &mut own);
        access(&manifest, command, &mut own);
        for example in &command.examples {
            if let Err(error) = parses(app, &loaded, example) {
                own.push(format!("the example `{example}` fails: {error}"));
            }
        }
        found.extend(own.into_iter().map(|mistake| format!("`{}`: {mistake}", command.name)));
    }
    Ok(())
}

fn names(manifest: &Manifest, found: &mut Vec<String>) {
    let groups = manifest.groups.iter().map(|group| &group.name);
    let mut seen = HashSet::new();
    for name in groups.clone().chain(manifest.commands.iter().map(|command| &command.name)) {
        let (parent, word) = split_name(name);
        if !seen.insert(name) {
            found.push(format!(
                "`{name}` names two commands or groups; a built-in can be renamed or dropped"
            ));
        }
        if kebab(word) != word
            || !(parent.is_empty() || groups.clone().any(|group| group == parent))
        {
            found.push(format!(
                "`{name}` is not one lower-case word, or words joined by hyphens, in a group"
            ));
        }
    }
}

/// `config` and the environment could not reach a key in any other form.
fn settings(manifest: &Manifest, found: &mut Vec<String>) {
    let is_snake = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    for Setting { key, .. } in &manifest.settings {
        if key.is_empty() || !key.chars().all(is_snake) {
            found.push(format!("the setting `{key}` is not in snake case"));
        }
    }
    found
        .extend(manifest.setting_flags.iter().flat_map(|it| manifest.check_setting_flag(it).err()));
}

fn params(loaded: &Loaded, found: &mut Vec<String>) {
    let command = &loaded.definition.command;
    let is_typed = loaded.definition.typed.is_some();
    let mut flags: HashSet<_> = command.params.iter().map(|param| param.flag.as_str()).collect();
    for Param { name, flag, aliases, default, schema, .. } in &command.params {
        if is_typed && Flag::reserved(&kebab(name)).is_some() {
            found.push(format!("`{name}` shadows a framework flag, so it became --{flag}"));
        }
        for alias in aliases.iter().filter(|it| Flag::reserved(it).is_some() || !flags.insert(it)) {
            found.push(format!("the alias --{alias} is taken"));
        }
        for value in default.iter().chain(schema.examples.iter().filter(|_| is_typed)) {
            if !Checker::accepts(&loaded.types, &mut value.clone(), schema) {
                found.push(format!("{value} is not a valid `{name}`"));
            }
        }
    }
    if command.stdin_json && command.piped_param().is_some() {
        found.push("stdin cannot hold both its arguments and its records".to_owned());
    }
}

/// The macro checks these within one struct, but not across its groups.
fn positionals(loaded: &Loaded, found: &mut Vec<String>) {
    if loaded.definition.typed.is_none() {
        return;
    }
    let mut params = loaded.definition.command.ordered_params();
    params.retain(|param| param.position.is_some());
    for [earlier, later] in params.array_windows() {
        if loaded.types.items(&earlier.schema).is_some() {
            found.push(format!("no positional can follow the list `{}`", earlier.name));
        } else if later.required && !earlier.required {
            found.push(format!(
                "a required positional cannot follow the optional `{}`",
                earlier.name
            ));
        }
    }
}

fn completions(manifest: &Manifest, command: &Command, found: &mut Vec<String>) {
    for param in &command.params {
        let Some(completion) = &param.complete else { continue };
        let checked = match manifest.command(&completion.command) {
            Some(lister) => completion.check(command, lister),
            None => Err(format!("`complete` names `{}`, which is no command", completion.command)),
        };
        found.extend(checked.err().map(|mistake| format!("`{}`: {mistake}", param.name)));
    }
}

fn route(loaded: &Loaded, found: &mut Vec<String>) {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    for name in command.task.iter().flat_map(|task| placeholders(&task.poll)) {
        if name != "task" && command.param(name).is_none() {
            found.push(format!("no argument fills `{{{name}}}` in the task's path"));
        }
    }
    let Some(route) = &command.route else { return };
    if let Some(name) = &route.stream_when
        && command.param(name).is_none_or(|it| types.resolve(&it.schema).kind != Kind::Boolean)
    {
        found.push(format!("`stream_when` names `{name}`, which is no boolean argument"));
    }
    let piped = command.piped_param();
    let record = piped.and_then(|piped| types.items(&piped.schema)).map(|it| types.fields(it));
    if piped.is_some() && (command.returns != Returns::Json || command.task.is_some()) {
        found.push("a route that takes piped records returns plain JSON".to_owned());
    }
    if record.as_ref().is_some_and(Vec::is_empty) {
        found.push("a route's piped records need a struct type".to_owned());
    }
    for name in placeholders(&route.path) {
        let fills =
            |param: &Param| param.location == Some(Location::Path) && param.wire_name() == name;
        if !command.params.iter().chain(&route.fixed).any(fills)
            && !record.iter().flatten().any(|field| field.name == name)
        {
            found.push(format!("no field fills `{{{name}}}`"));
        }
    }
    let is_typed = loaded.definition.typed.is_some();
    if is_typed && command.returns == Returns::Pages && types.items(&command.output).is_none() {
        found.push("the `output` of a paged route is a `Vec` of its items".to_owned());
    }
}

fn nested_fields(loaded: &Loaded, found: &mut Vec<String>) {
    let params = &loaded.definition.command.params;
    for (position, param) in params.iter().enumerate() {
        if let Some(earlier) = params[..position].iter().find(|it| it.overlaps(param)) {
            found.push(format!("`{}` and `{}` overlap in the body", earlier.name, param.name));
        }
        if param.nested && (param.piped || param.takes_files(&loaded.types)) {
            found.push(format!("`{}` cannot be nested, as it is piped or a file", param.name));
        }
    }
}

/// A document may be wrong about its API, so only a declared type is held against the columns.
fn columns(loaded: &Loaded, found: &mut Vec<String>) {
    let command = &loaded.definition.command;
    for path in command.columns.iter().filter(|_| loaded.definition.typed.is_some()) {
        if let Some(hint) = missing_field(path, &command.output, &loaded.types) {
            found.push(format!("`columns` names `{path}`, which the data does not have. {hint}"));
        }
    }
}

fn secrets(loaded: &Loaded, found: &mut Vec<String>) {
    let command = &loaded.definition.command;
    if loaded.definition.typed.is_none() {
        return;
    }
    let finder = SecretFinder::new(&loaded.types);
    found.extend(loaded.undeclared_secret().map(str::to_owned));
    if command.secrets.is_some() && !finder.is_returned_by(command) {
        found.push("it has `secrets`, but returns no field marked `#[field(secret)]`".to_owned());
    }
    if command.secret_fields.iter().any(|path| path.is_empty() || path.starts_with('/')) {
        found.push("`secret_fields` takes names or dotted paths".to_owned());
    }
    // A choice between a type and any JSON is any JSON, and so has lost that type's marks.
    let in_use = loaded.types.used_by(command.schemas());
    let mut unused = loaded.types.0.keys().filter(|name| !in_use.0.contains_key(*name));
    if let Some(name) = unused.find(|name| finder.is_holder(name))
        && command.secret_fields.is_empty()
    {
        found.push(format!(
            "the secret in `{name}` is beside a variant that takes any JSON, where it cannot be \
             found; name it in `secret_fields`"
        ));
    }
}

/// The macro cannot see into a rule that commands share.
fn task(command: &Command, found: &mut Vec<String>) {
    let Some(task) = &command.task else { return };
    for pointer in [&task.id, &task.status, &task.result, &task.error] {
        if !pointer.is_empty() && !pointer.starts_with('/') {
            found.push(format!("its task has `{pointer}` where a JSON pointer goes"));
        }
    }
    let needs_poll = !task.location || !task.poll.is_empty();
    if needs_poll && !task.poll.contains("{task}") {
        found.push("its task's path needs `{task}` where the ID goes".to_owned());
    }
    if task.location && task.status.is_empty() && !task.done.is_empty() {
        found.push("its task has `done`, and so needs `status`".to_owned());
    }
    if task.location && command.route.is_none() {
        found.push("a task that follows a 202 needs a route".to_owned());
    }
}

/// The settings and the credentials that `command` names.
fn access(manifest: &Manifest, command: &Command, found: &mut Vec<String>) {
    for key in command.params.iter().filter_map(|param| param.setting.as_ref()) {
        found.extend(manifest.check_argument_setting(key).err());
    }
    let known = manifest.auth.as_ref().map(|auth| auth.secret_names()).unwrap_or_default();
    for name in command.credentials.iter().flatten().filter(|it| !known.contains(&it.as_str())) {
        found.push(format!("no auth plugin has a secret called `{name}`"));
    }
}

/// Whether a caller could type `example` after the command's name.
fn parses(app: &App, loaded: &Loaded, example: &str) -> Result<()> {
    let command = &loaded.definition.command;
    let words = shlex::split(example).ok_or_else(|| Error::invalid("a quote is not closed"))?;
    let (mut input, flags, _) =
        crate::front::argv::parse(app, loaded, &words, crate::host::Caller::Program)?;
    if let Some(json) = flags.get(&Flag::Input) {
        input.args.append(&mut serde_json::from_str(json).map_err(Error::invalid)?);
    }
    let has_more_input =
        flags.contains_key(&Flag::InputFile) || flags.contains_key(&Flag::FromFile);
    // Without the files, an object may lack some of its keys.
    if !has_more_input {
        input.set_nested(loaded);
    }
    Options::parse(flags, command, &mut input.problems);
    input.arrange(loaded);
    // A file or a setting may give what a rule needs.
    if !has_more_input && command.params.iter().all(|param| param.setting.is_none()) {
        Relations::of(command, &input).check(&mut input);
    }
    input.check(loaded, Strictness::Schema, |param| {
        !param.piped && param.setting.is_none() && !has_more_input
    });
    input.verdict(String::new)
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

/// As readable as `Display`, since `unwrap` in a test shows this.
impl fmt::Debug for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Mistakes {}
