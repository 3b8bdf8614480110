//! The rows of a skill's command table. Whatever a description holds, a row stays one row.

use std::collections::HashMap;

use crate::manifest::{Command, Effect, Manifest, Param, Returns, Surface};
use crate::schema::{Kind, Types};
use crate::text::{Names, code_span, one_line, shorten};
use crate::usage::{element, signature_within};

/// With these limits on its parts, in bytes, any row fits a reference.
const LONGEST_SIGNATURE: usize = 3000;
const LONGEST_REMARK: usize = 1000;

/// The commands under one top-level group, or those that have no group.
pub(super) struct Section<'a> {
    pub(super) name: String,
    pub(super) summary: String,
    pub(super) is_group: bool,
    pub(super) commands: Vec<&'a Command>,
}

pub(super) fn sections(manifest: &Manifest) -> Vec<Section<'_>> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    let ungrouped =
        Names::reserving(manifest.groups.iter().map(|it| it.name.as_str())).claim("top-level", "-");
    let summaries: HashMap<_, _> =
        manifest.groups.iter().map(|it| (&it.name, &it.summary)).collect();
    let mut places = HashMap::new();
    for command in manifest.listed_on(Surface::Skill) {
        let group = command.name.split_once(' ').map(|(group, _)| group);
        let name = crate::text::kebab(group.unwrap_or(&ungrouped));
        let place = *places.entry(name.clone()).or_insert(sections.len());
        if let Some(section) = sections.get_mut(place) {
            section.commands.push(command);
            continue;
        }
        let summary = summaries.get(&name).map(|summary| prose(summary));
        sections.push(Section {
            name,
            summary: summary.unwrap_or_default(),
            is_group: group.is_some(),
            commands: vec![command],
        });
    }
    sections
}

/// The words after a command's summary, which the block's legend explains.
pub(super) fn marks(command: &Command) -> Vec<&'static str> {
    let marks = [
        (command.needs_confirmation(), "confirm"),
        (command.effect != Effect::Read && !command.needs_confirmation(), "write"),
        (command.returns == Returns::Pages, "paged"),
        (command.returns == Returns::Stream, "stream"),
        (command.task.is_some(), "task"),
        (command.piped_param().is_some(), "piped"),
        (command.deprecated.is_some(), "deprecated"),
    ];
    marks.into_iter().filter_map(|(is_set, mark)| is_set.then_some(mark)).collect()
}

pub(super) fn row(command: &Command, types: &Types) -> String {
    let marks = marks(command);
    let mut does = prose(command.summary.trim_end_matches('.'));
    if !marks.is_empty() {
        does = format!("{does} ({})", marks.join(", "));
    }
    for relation in command.relations() {
        if does.len() > LONGEST_REMARK {
            does += "; …";
            break;
        }
        does = format!("{does}; {}", prose(&relation.sentence(Param::spelling)));
    }
    // A flag that takes JSON says nothing of its keys, but an example does.
    let takes_json = command
        .params
        .iter()
        .filter(|param| !param.piped)
        .any(|param| matches!(element(&param.schema, types).kind, Kind::Object { .. }));
    let fits = |example: &&String| !example.contains('\n') && example.len() <= LONGEST_REMARK;
    if let Some(example) = command.examples.iter().find(|it| takes_json && fits(it)) {
        does = format!("{does}, e.g. {}", code(example));
    }
    let signature = signature_within(command, types, LONGEST_SIGNATURE);
    format!("| {} | {does} |", code(format!("{} {signature}", command.name).trim_end()))
}

/// Plain text for a cell. Code spans survive only if none could reach past its end.
fn prose(text: &str) -> String {
    let text =
        shorten(&one_line(text), 160).replace('\\', r"\\").replace('|', r"\|").replace('<', r"\<");
    let is_paired = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    if is_paired { text } else { text.replace('`', r"\`") }
}

/// A code span for a cell.
fn code(text: &str) -> String {
    code_span(&text.replace('|', r"\|"))
}
