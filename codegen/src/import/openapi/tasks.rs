//! Finds the operation that reports on a task, for a 202 that may not say where that is.

use std::collections::HashMap;

use super::document::Document;
use crate::Error;
use crate::import::Operation;
use crate::import::report::{Finding, Findings, PLACEHOLDER, toml_text};
use crate::manifest::{Command, Location, Method, Returns, Task};
use crate::schema::{Field, Schema, Types};
use crate::text::{escape_step, kebab, placeholders, singular};

/// What APIs call a piece of work.
const TASK_NOUNS: &[&str] = &["job", "task", "operation"];
const ID_WORDS: &[&str] = &["id", "uid", "uuid"];
/// With more reports than this under one noun, none is a good guess.
const MOST_CANDIDATES: usize = 8;

/// A GET of one thing by its ID, such as `/jobs/{id}` or `/jobs/{id}/status`.
struct Report {
    /// The path before the ID.
    collection: String,
    /// The last word of that, in the singular.
    noun: String,
    /// The whole path, with `{task}` for the ID.
    poll: String,
    output: Schema,
    has_status: bool,
    is_untyped: bool,
}

/// The reports of a document, by their nouns.
struct Reports(HashMap<String, Vec<Report>>);

/// Completes each task whose 202 declares no location, and says what was guessed about it.
pub(super) fn find_reports(
    document: &Document,
    operations: &mut [Operation],
    findings: &mut Findings,
) -> Result<(), Error> {
    if operations.iter().all(|it| it.command.task.is_none()) {
        return Ok(());
    }
    let types = document.types();
    let reports = Reports::among(operations, &types);
    for Operation { command, .. } in operations {
        let Some(mut task) = command.task.take() else { continue };
        if task.location {
            command.task = Some(task);
            continue;
        }
        task.location = true;
        let accepted = std::mem::take(&mut task.output);
        let finding = match reports.find(command, &types.fields(&accepted)) {
            Some((id, report)) => {
                document.note(&report.output, &mut Vec::new());
                document.budget.spend(report.poll.len());
                task.id = id;
                task.poll.clone_from(&report.poll);
                task.output = report.output.clone();
                guessed(&task)
            }
            None => unknown(),
        };
        findings.add_for(&*command, finding);
        command.task = Some(task);
        document.budget.check()?;
    }
    Ok(())
}

fn guessed(task: &Task) -> Finding {
    let message =
        format!("If its 202 has no Location, --await polls GET {}, which is a guess", task.poll);
    let id = if task.id.is_empty() { PLACEHOLDER } else { &task.id };
    Finding::new(message).fix_command(key(id, &task.poll))
}

fn unknown() -> Finding {
    let message = "Nothing says where its 202 reports, so --await works only if that has a \
                   Location. Name the path, as in /jobs/{task}, and the pointer to the ID, or set \
                   `task = false`";
    Finding::new(message).fix_command(key(PLACEHOLDER, PLACEHOLDER))
}

/// The key of a `[[commands]]` rule that states a task.
fn key(id: &str, poll: &str) -> String {
    format!("task = {{ id = {}, poll = {} }}", toml_text(id), toml_text(poll))
}

impl Reports {
    fn among(operations: &[Operation], types: &Types) -> Self {
        let mut by_noun: HashMap<_, Vec<_>> = HashMap::new();
        for report in operations.iter().filter_map(|it| Report::of(&it.command, types)) {
            by_noun.entry(report.noun.clone()).or_default().push(report);
        }
        by_noun.retain(|_, reports| reports.len() <= MOST_CANDIDATES);
        Self(by_noun)
    }

    /// Those called `noun` whose path `command` can fill.
    fn called<'a>(&'a self, noun: &str, command: &Command) -> Vec<&'a Report> {
        let is_filled = |name| name == "task" || command.param(name).is_some_and(|it| it.required);
        let reports = self.0.get(noun).into_iter().flatten();
        reports.filter(|it| placeholders(&it.poll).all(is_filled)).collect()
    }

    /// The pointer to the ID among the `fields` of a 202, and the report that it leads to. If the
    /// body has no declared fields, neither is the pointer known.
    fn find(&self, command: &Command, fields: &[&Field]) -> Option<(String, &Report)> {
        let route = command.route.as_ref()?;
        let pointer = |field: &Field| format!("/{}", escape_step(&field.name));
        let path = route.path.trim_end_matches('/');
        let mut own = self.called(&noun_of(path), command);
        own.retain(|it| it.collection == path && route.method == Method::Post);

        // A field such as `job_id` names its report.
        for field in fields {
            let name = kebab(&field.name);
            let Some((kind, last)) = name.rsplit_once('-') else { continue };
            let noun = noun_of(kind);
            let is_work = TASK_NOUNS.contains(&&*noun) || own.iter().any(|it| it.noun == noun);
            if ID_WORDS.contains(&last) && is_work {
                return Some((pointer(field), best(self.called(&noun, command))?));
            }
        }

        let id = fields.iter().find(|it| ID_WORDS.contains(&&*it.name.to_ascii_lowercase()));
        if id.is_none() && !fields.is_empty() {
            return None;
        }
        let id = id.map(|field| pointer(field)).unwrap_or_default();
        // A plain ID after `POST /exports` is the export's, whether or not that has a status.
        if !own.is_empty() {
            own.retain(|it| it.has_status || it.is_untyped || TASK_NOUNS.contains(&&*it.noun));
            return Some((id, best(own)?));
        }
        // After `POST /servers/{id}/start` it may well be the server's.
        let is_about_one_thing =
            command.params.iter().any(|it| it.location == Some(Location::Path));
        let all = TASK_NOUNS.iter().flat_map(|noun| self.called(noun, command)).collect();
        let report = best(all)?;
        let is_likely = (report.output == command.output && report.has_status)
            || (fields.len() <= 4 && has_status(fields))
            || fields.is_empty()
            || (fields.len() == 1 && !is_about_one_thing);
        is_likely.then_some((id, report))
    }
}

/// The report, if all are about the same things. One under `/status` is the surer.
fn best(reports: Vec<&Report>) -> Option<&Report> {
    let collection = &reports.first()?.collection;
    if reports.iter().any(|it| it.collection != *collection) {
        return None;
    }
    reports.into_iter().max_by_key(|it| it.poll.len())
}

impl Report {
    fn of(command: &Command, types: &Types) -> Option<Self> {
        let route = command.route.as_ref()?;
        let needs_more = command
            .params
            .iter()
            .filter(|it| it.required)
            .chain(&route.fixed)
            .any(|it| it.location == Some(Location::Query));
        if route.method != Method::Get || command.returns != Returns::Json || needs_more {
            return None;
        }
        let (collection, last) = route.path.rsplit_once("/{")?;
        let (_, rest) = last.split_once('}')?;
        if !matches!(rest.trim_end_matches('/'), "" | "/status") {
            return None;
        }
        let thing = collection.strip_suffix("/status").unwrap_or(collection);
        let fields = types.fields(&command.output);
        Some(Self {
            collection: collection.to_owned(),
            noun: noun_of(thing),
            poll: format!("{collection}/{{task}}{rest}"),
            has_status: has_status(&fields),
            is_untyped: fields.is_empty(),
            output: command.output.clone(),
        })
    }
}

/// `job` for `/v1/import-jobs`.
fn noun_of(path: &str) -> String {
    let last_step = kebab(path.rsplit('/').next().unwrap_or_default());
    singular(last_step.rsplit('-').next().unwrap_or_default())
}

fn has_status(fields: &[&Field]) -> bool {
    fields.iter().any(|field| ["status", "state"].contains(&&*field.name.to_ascii_lowercase()))
}
