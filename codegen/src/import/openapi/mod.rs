//! Swagger 2.0 and OpenAPI 3.x. Where they differ, each reader takes both spellings.

mod answers;
mod body;
mod document;
mod effect;
mod extensions;
mod names;
mod paging;
mod params;
mod paths;
mod resource_name;
mod response;
mod rules;
mod security;
mod servers;
mod tasks;

use serde_json::Value;

use self::document::Document;
pub(super) use self::params::template;
use self::security::Security;
use self::servers::Servers;
use super::naming::keep_argument_names;
use super::{Import, Importer, Operation, Remark, endpoint, list, text};
use crate::Error;
use crate::import::report::{Finding, Findings};
use crate::import::settings::CommandRule;
use crate::manifest::{Command, Effect, Group, Method, Route};
use crate::text::{kebab, one_line, shorten, split_summary};

/// A document only says that something is deprecated, and not why.
const DEPRECATED: &str = "the API will drop it";

/// One operation as the document has it.
struct Source<'a> {
    method: &'a str,
    path: &'a str,
    item: &'a Value,
    operation: &'a Value,
    /// Whether it is under `x-ms-paths`.
    is_extra: bool,
    rules: Vec<&'a CommandRule>,
}

impl Source<'_> {
    /// Charges the budget for the parts that it shares with other operations, since each reads
    /// them again. Four levels reach a parameter's description.
    fn charge_to(&self, document: &Document) -> Result<(), Error> {
        document.budget.spend(self.path.len());
        let inherited = ["security", "consumes", "produces"].map(|key| &document.root()[key]);
        inherited.into_iter().chain([self.item]).try_for_each(|it| document.charge_for(it, 4))
    }

    fn label(&self) -> String {
        let id = Some(text(self.operation, "operationId")).filter(|id| !id.is_empty());
        let id = id.map(|id| format!(" ({id})")).unwrap_or_default();
        one_line(&format!("{} {}{id}", self.method.to_uppercase(), self.path))
    }
}

pub(super) fn read(
    root: Value,
    size: usize,
    importer: &Importer<'_>,
    import: &mut Import,
    findings: &mut Findings,
) -> Result<Vec<Operation>, Error> {
    let version = crate::text::plain(root.get("openapi").unwrap_or(&root["swagger"])).into_owned();
    if !version.starts_with(['2', '3']) {
        return Err(Error::new(format!(
            "version {} is not supported; 2.0 to 3.2 are",
            shorten(&version, 20)
        )));
    }
    let mut document = Document::new(root, size, importer.files, findings)?;
    paths::write_out(&mut document)?;
    let root = document.root();
    let mut sources = paths::sources(&document, &mut import.skipped)?;
    let servers = Servers::new(root, importer);
    let security = Security::choose(&document, &sources, &servers, importer, findings);
    let namer = names::Namer::new(&sources, &document);
    rules::attach(&mut sources, importer, &document, |index, source| {
        let mut command =
            command(&document, source, &servers, &security, importer, &mut Vec::new()).ok()?;
        infer(&document, source, &mut command, &mut Vec::new());
        Some(namer.operation(index, source, command, &document))
    })?;

    let mut operations = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let mut found = Vec::new();
        match command(&document, source, &servers, &security, importer, &mut found) {
            Ok(mut command) => {
                let seems_to_read = infer(&document, source, &mut command, &mut found);
                import.proposals.add(&command, seems_to_read);
                for finding in found {
                    document.budget.spend(endpoint(&command).len() + finding.size());
                    document.budget.check()?;
                    findings.add_for(&command, finding);
                }
                operations.push(namer.operation(index, source, command, &document));
            }
            Err(reason) => import.skipped.push(Remark { name: source.label(), reason }),
        }
        document.budget.check()?;
    }
    tasks::find_reports(&document, &mut operations, findings)?;
    let prefix = [text(root, "basePath"), text(&root["servers"][0], "url")]
        .into_iter()
        .find(|it| it.len() > 1);
    if let Some(prefix) =
        prefix.filter(|_| servers.base.is_none() && importer.settings.base_url.is_none())
    {
        findings.add(Finding::new(format!(
            "The base URL should be of the form …{}",
            shorten(&one_line(prefix), 200)
        )));
    }
    let manifest = &mut import.manifest;
    manifest.types = document.finish(operations.iter_mut().map(|it| &mut it.command), findings);
    manifest.description = shorten(&one_line(text(&root["info"], "title")), 200).into_owned();
    manifest.base_url = servers.base;
    manifest.auth = security.into_auth();
    let group = |tag: &Value| Group {
        aliases: Vec::new(),
        name: namer.group_of_tag(text(tag, "name")),
        summary: first_sentence(text(tag, "description")),
    };
    manifest.groups = list(root, "tags").iter().map(group).collect();
    Ok(operations)
}

fn command(
    document: &Document,
    source: &Source<'_>,
    servers: &Servers<'_>,
    security: &Security,
    importer: &Importer<'_>,
    findings: &mut Vec<Finding>,
) -> Result<Command, String> {
    let operation = document.follow(source.operation)?;
    let method: Method = serde_json::from_value(source.method.to_uppercase().into())
        .map_err(|_| "its method is not supported")?;
    let mut route = Route {
        method,
        path: params::template(source.path)?,
        server: servers.of(document.root(), source)?,
        ..Route::default()
    };
    let (summary, description) = docs(operation, source);
    let mut command = Command {
        operation: Some(one_line(text(operation, "operationId"))).filter(|id| !id.is_empty()),
        summary,
        description,
        effect: source.setting(|rule| rule.effect).unwrap_or(method.effect()),
        deprecated: (operation["deprecated"] == true).then(|| DEPRECATED.to_owned()),
        ..Command::default()
    };
    command.imported = command.operation.is_none();
    let declared = params::declared(document, source)?;
    if source.is_extra {
        route.path = paths::without_marks(&route.path, &declared);
    }
    params::read(document, &declared, security, &mut route, &mut command, findings);
    body::read(document, operation, &declared, &mut route, &mut command)?;
    params::make_names_unique(&mut command.params);
    keep_argument_names(&mut command, &route, &importer.earlier_names);
    response::read(document, operation, &mut route, &mut command)?;
    answers::read(document, operation, &declared, &mut route, &mut command, findings);
    security.apply(document.root(), operation, &declared, &mut command, findings);
    Ok(Command { route: Some(route), ..command })
}

/// Gives `command` the paging and the effect that the document's evidence suggests. Returns whether
/// it is a POST that seems only to read.
fn infer(
    document: &Document,
    source: &Source<'_>,
    command: &mut Command,
    findings: &mut Vec<Finding>,
) -> bool {
    let operation = document.follow(source.operation).unwrap_or(source.operation);
    let Some(mut route) = command.route.take() else { return false };
    let doubt = paging::detect(document, operation, command, &mut route);
    let seems_to_read = source.setting(|rule| rule.effect).is_none()
        && effect::infer(operation, command, &route, findings);
    findings.extend(doubt.filter(|_| seems_to_read || command.effect == Effect::Read));
    params::default_required_fields(command, &route, &document.types());
    command.route = Some(route);
    seems_to_read
}

/// The summary, which a document may leave to the description's first sentence.
fn docs(operation: &Value, source: &Source<'_>) -> (String, String) {
    let description = tidy(text(operation, "description"));
    let candidates = [
        one_line(text(operation, "summary")),
        first_sentence(&description),
        one_line(text(source.item, "summary")),
    ];
    let summary = candidates.into_iter().find(|it| !it.is_empty()).unwrap_or_else(|| {
        let words = kebab(text(operation, "operationId")).replace('-', " ");
        if text(operation, "operationId").is_empty() {
            source.label()
        } else {
            words[..1].to_uppercase() + &words[1..]
        }
    });
    let repeats = description.trim_end_matches('.') == summary.trim_end_matches('.');
    (shorten(&summary, 200).into_owned(), if repeats { String::new() } else { description })
}

fn first_sentence(text: &str) -> String {
    let paragraph = split_summary(&tidy(text)).0;
    shorten(paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end(), 120).into_owned()
}

/// Without the HTML that some documents wrap every paragraph in.
fn tidy(text: &str) -> String {
    let tags = [("<p>", ""), ("</p>", "\n"), ("<code>", "`"), ("</code>", "`")];
    let text = if text.contains("</") {
        tags.iter().fold(text.to_owned(), |text, (tag, with)| text.replace(tag, with))
    } else {
        text.to_owned()
    };
    text.trim().to_owned()
}
