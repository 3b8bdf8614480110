//! The headings under which a group's help lists its commands.

use agent_cli_codegen::usage::FOR_AUTHORS;

use crate::base::Result;
use crate::call::app::App;
use crate::manifest::Group;

const COMMANDS: &str = "Commands";
pub(super) const AUTHORS_TOOLS: &str = "Tools for this CLI's authors";

/// The built-ins at the top level, by their usual first words, in the order of the help.
const BUILT_IN: [(&str, &[&str]); 2] = [
    ("Account and setup", &["auth", "profile", "config", "doctor", "completions"]),
    ("Scripts and agents", &["api", "batch", "commands", "explain", "mcp", "skills"]),
];

/// What [`Cli::heading`](crate::Cli::heading) was given: titles, each with the names below it.
#[derive(Clone, Default)]
pub(crate) struct Headings(pub(crate) Vec<(String, Vec<String>)>);

impl Headings {
    fn of(app: &App) -> &[(String, Vec<String>)] {
        app.extensions.get::<Self>().map_or(&[], |headings| &headings.0)
    }

    /// For `Cli::check`.
    pub(crate) fn mistakes(app: &App) -> Result<Vec<String>> {
        let mut mistakes = Vec::new();
        let mut seen = Vec::new();
        for (title, names) in Self::of(app) {
            for name in names {
                if !app.registry.has(name)? {
                    mistakes.push(format!(
                        "the heading `{title}` lists `{name}`, which is no command or group"
                    ));
                } else if seen.contains(&name) {
                    mistakes.push(format!("`{name}` is listed under two headings"));
                }
                seen.push(name);
            }
        }
        Ok(mistakes)
    }
}

/// `children` under their headings: the author's, the product's other commands, then built-ins.
pub(super) fn arrange(app: &App, mut children: Vec<Group>) -> Vec<(&str, Vec<Group>)> {
    let mut take = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<Group> {
        children.extract_if(.., |child| is_wanted(&child.name)).collect()
    };
    let mut own = Vec::new();
    for (title, names) in Headings::of(app) {
        let listed = names.iter().flat_map(|wanted| take(&|name| name == wanted));
        own.push((title.as_str(), listed.collect::<Vec<_>>()));
    }
    let registry = &app.registry;
    let tools = take(&|name| FOR_AUTHORS.iter().any(|it| registry.builtin(it) == Some(name)));
    let mut built_in = Vec::new();
    for (title, words) in BUILT_IN {
        let listed = words.iter().flat_map(|word| {
            take(&|name| !name.contains(' ') && registry.usual_word(name) == Some(word))
        });
        built_in.push((title, listed.collect()));
    }
    let has_own = own.iter().any(|(_, listed)| !listed.is_empty());
    let others = (if has_own { "More commands" } else { COMMANDS }, children);

    // An author's heading with the title of another adds to that one.
    let mut sections: Vec<(&str, Vec<Group>)> = Vec::new();
    let (late, early): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|(title, _)| BUILT_IN.iter().any(|(it, _)| it == title));
    let all = early.into_iter().chain([others]).chain(built_in).chain(late);
    for (title, mut listed) in all.chain([(AUTHORS_TOOLS, tools)]) {
        match sections.iter_mut().find(|(known, _)| *known == title) {
            Some((_, earlier)) => earlier.append(&mut listed),
            None => sections.push((title, listed)),
        }
    }
    sections
}
